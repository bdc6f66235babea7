<tool id="tumortracer_call_to_features" name="TumorTracer call-to-features" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>summarises somatic variants to find a tissue of origin</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="keep_names"/>
    <expand macro="edam" topic="topic_0199" operation="operation_3197"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FUNCTIONS@
@LINK_INPUTS@
#if $naming.source == 'element' and $naming.indels
    #if sorted([name_of(dataset) for dataset in $naming.indels]) != sorted($names)
        $stop('the datasets of indels must have the same names as those of calls')
    #end if
    #for $number, $dataset in enumerate($naming.indels, 1)
        #set $folder = 'indels/%d' % $number
        @LINK_AND_LIST@
    #end for
#end if
@LINK_ASSAY@
@LINK_GERMLINE@
tumortracer call-to-features
@INPUTS@
@CALL_OPTIONS@
@BUILD@
@ASSAY@
@SAMPLES@
--output '$output'
    ]]></command>
    <inputs>
        <param name="inputs" type="data" format="@CALL_FORMATS@" multiple="true" label="Somatic variants" help="VCF, MAF or a caller's own table, plain or compressed."/>
        <expand macro="naming">
            <param name="indels" type="data" format="@CALL_FORMATS@" multiple="true" optional="true" label="Indels, if they are in files of their own" help="Strelka and VarScan write them apart. Each must have the same name as its tumour's other file."/>
        </expand>
        <expand macro="context"/>
        <param argument="--build" type="select" optional="true" label="Genome build" help="Needed only where neither the variants nor the reference show it.">
            <expand macro="build_choices"/>
        </param>
        <expand macro="assay"/>
        <expand macro="samples" help="Lists who was sequenced, in a column named sample, so that a tumour without variants is kept. A column named assay may give each one's panel."/>
        <expand macro="selection"/>
    </inputs>
    <outputs>
        <expand macro="feature_table" name="output" what="mutation"/>
    </outputs>
    <tests>
        <!-- Several datasets, a panel from the history, and a read filter -->
        <test expect_num_outputs="1">
            <param name="inputs" value="colon.vcf,skin.vcf.gz"/>
            <conditional name="context">
                <param name="source" value="none"/>
            </conditional>
            <conditional name="sequenced">
                <param name="assay" value="file"/>
                <param name="file" value="panel.txt" ftype="txt"/>
            </conditional>
            <section name="selection">
                <param name="min_tumor_reads" value="2"/>
            </section>
            <output name="output" ftype="tabular">
                <metadata name="column_names" value="sample,feature,value,note"/>
                <assert_contents>
                    <has_line_matching expression="colon\thotspot:KRAS:c.35G&gt;A\t1\tG12D"/>
                    <has_line_matching expression="skin\thotspot:BRAF:c.1799T&gt;A\t1\tV600E"/>
                    <not_has_text text="gene:TP53"/>
                </assert_contents>
            </output>
        </test>
        <!-- A built-in genome -->
        <test expect_num_outputs="1">
            <param name="inputs" value="one_call.vcf" ftype="vcf"/>
            <conditional name="context">
                <param name="source" value="cached"/>
                <param name="reference" value="simulated"/>
            </conditional>
            <output name="output" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="one_call\tsbs96:A\[C&gt;T\]G\t1\t"/>
                </assert_contents>
            </output>
        </test>
        <!-- A genome from the history, and a typed name -->
        <test expect_num_outputs="1">
            <param name="inputs" value="one_call.vcf" ftype="vcf"/>
            <conditional name="naming">
                <param name="source" value="typed"/>
                <param name="sample" value="my tumour"/>
            </conditional>
            <conditional name="context">
                <param name="source" value="history"/>
                <param name="reference" value="reference.fasta.gz" ftype="fasta.gz"/>
            </conditional>
            <output name="output" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="my tumour\tsbs96:A\[C&gt;T\]G\t1\t"/>
                </assert_contents>
            </output>
        </test>
        <!-- The wrong build -->
        <test expect_failure="true" expect_exit_code="1">
            <param name="inputs" value="colon.vcf" ftype="vcf"/>
            <conditional name="context">
                <param name="source" value="none"/>
            </conditional>
            <param name="build" value="GRCh37"/>
            <assert_stderr>
                <has_text text="its contig lengths are those of GRCh38"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Turns each tumour's somatic mutations into the features that point to its tissue of origin: mutated genes, hotspots such as KRAS G12D, the number of mutations, and their spectrum. The variants need no annotation. A whole genome also gives its spectrum and density.

**Input**

Somatic variants on GRCh37 or GRCh38, as VCF or MAF, from callers such as Mutect2, Strelka, VarScan, MuSE and VarDict. Use the caller's final, filtered file: inherited variants and artefacts mislead the model. If a gene panel was sequenced, say which.

@HELP_NAMES@

**Output**

@HELP_FEATURES@

@HELP_RESEARCH_USE@
    ]]></help>
    <expand macro="citations"/>
</tool>
