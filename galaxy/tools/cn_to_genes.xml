<tool id="tumortracer_cn_to_genes" name="TumorTracer cn-to-genes" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>summarises copy number to find a tissue of origin</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="keep_names"/>
    <expand macro="edam" topic="topic_3958" operation="operation_3197"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FUNCTIONS@
@LINK_INPUTS@
@LINK_ASSAY@
tumortracer cn-to-genes
@INPUTS@
@BUILD@
@ASSAY@
@SAMPLES@
#if $tumor_column
    --tumor-column=$quote(str($tumor_column))
#end if
$all_genes
--output '$output'
    ]]></command>
    <inputs>
        <param name="inputs" type="data" format="@TABLE_OR_VCF@" multiple="true" label="Copy-number segments" help="A SEG file or a caller's own segments, plain or compressed."/>
        <expand macro="naming"/>
        <param argument="--build" type="select" label="Genome build" help="Segments do not show their build, so you must state it.">
            <option value="" selected="true">Choose a build</option>
            <expand macro="build_choices"/>
            <validator type="empty_field" message="Choose the build on which the segments were called."/>
        </param>
        <expand macro="assay"/>
        <expand macro="samples" help="Lists the tumours to use, in a column named sample. A column named assay may give each one's panel."/>
        <expand macro="tumor_column"/>
        <param argument="--all-genes" type="boolean" truevalue="--all-genes" falsevalue="" checked="false" label="Report every gene" help="The models need only the cancer genes."/>
    </inputs>
    <outputs>
        <expand macro="feature_table" name="output" what="copy-number"/>
    </outputs>
    <tests>
        <!-- A compressed cohort -->
        <test expect_num_outputs="1">
            <param name="inputs" value="cohort.seg.gz" ftype="tabular.gz"/>
            <conditional name="naming">
                <param name="source" value="inside"/>
            </conditional>
            <param name="build" value="GRCh38"/>
            <output name="output" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="simulated-001\tgene:MYC\t.*"/>
                    <has_line_matching expression="simulated-036\tarm:8q\t.*"/>
                </assert_contents>
            </output>
        </test>
        <!-- One dataset that cannot be used, and the rest finished -->
        <test expect_num_outputs="1">
            <param name="inputs" value="colon.seg,labels.tsv"/>
            <conditional name="naming">
                <param name="source" value="element"/>
                <param name="keep_going" value="true"/>
            </conditional>
            <param name="build" value="GRCh38"/>
            <output name="output" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="colon\tgene:MYC\t0\.\d+\tgain"/>
                    <has_line_matching expression="labels\tinfo:problem\t.*no known copy-number format.*"/>
                </assert_contents>
            </output>
        </test>
        <!-- Not segments -->
        <test expect_failure="true" expect_exit_code="1">
            <param name="inputs" value="labels.tsv" ftype="tabular"/>
            <param name="build" value="GRCh38"/>
            <assert_stderr>
                <has_text text="is in no known copy-number format"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Turns each tumour's copy-number segments into gains and losses of cancer genes, chromosome arms and stretches of about 10 Mb. Each value is a log2 ratio against the tumour's own baseline, so callers that put zero in different places agree.

**Input**

Segments in SEG format, or as written by CNVkit, ASCAT, FACETS, Sequenza, PURPLE, GATK or Control-FREEC. A table of discrete calls, with a row for each gene and a column for each tumour, is read too; to use both for a tumour, run this tool on each, and give both tables to **TumorTracer predict**. Give a caller's whole file: a tumour whose segments miss much of the genome gets no call.

@HELP_NAMES@

**Output**

@HELP_FEATURES@

@HELP_RESEARCH_USE@
    ]]></help>
    <expand macro="citations"/>
</tool>
