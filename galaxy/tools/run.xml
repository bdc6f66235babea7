<tool id="tumortracer_run" name="TumorTracer" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>names a tumour's tissue of origin in one step</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="keep_names"/>
    <expand macro="edam" topic="topic_3474" operation="operation_2990"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FUNCTIONS@
#set $fields = {'calls': $calls, 'indels': $indels, 'segments': $segments, 'genes': $gene_calls, 'expression': $expression, 'fusions': $fusions, 'alterations': $alterations}
#set $given = [dataset for dataset in $fields.values() if dataset]
#set $names = [name_of(dataset) for dataset in $given]
#if not $given and $context.source != 'spectrum'
    $stop('choose variants, copy number, expression, fusions or a printed report')
#end if
## Galaxy pairs collections by position, so a different order would mix two tumours.
#if any([dataset._element_identifier for dataset in $given]) and len(set($names)) > 1
    $stop('these inputs belong to different tumours: %s. Give collections with the same names in the same order' % ', '.join($names))
#end if
#for $folder, $dataset in $fields.items()
    #if $dataset
        $link($folder, $dataset)
    #end if
#end for
@LINK_ASSAY@
@LINK_GERMLINE@
tumortracer run
#if $calls
    --calls '$link_of("calls", $calls)'
#end if
#if $indels
    --calls '$link_of("indels", $indels)'
#end if
#if $segments
    --segments '$link_of("segments", $segments)'
#end if
#if $gene_calls
    --segments '$link_of("genes", $gene_calls)'
#end if
#if $fusions
    --fusions '$link_of("fusions", $fusions)'
#end if
#if $alterations
    --alterations '$link_of("alterations", $alterations)'
#end if
#if $expression
    --expression '$link_of("expression", $expression)'
    --unit '$unit'
#end if
#if $naming.source == 'typed'
    --sample=$quote(str($naming.sample))
#elif $naming.source == 'element' and $names
    --sample=$quote($names[0])
#end if
#if $calls or $indels or $context.source == 'spectrum'
    @CALL_OPTIONS@
#end if
@BUILD@
@ASSAY@
@PREDICT_OPTIONS@
--outdir out
&& mv out/predictions.tsv '$predictions'
@KEEP_WEB_PAGES@
    ]]></command>
    <inputs>
        <param argument="--calls" type="data" format="@CALL_FORMATS@" optional="true" label="Somatic variants" help="VCF, MAF or a caller's own table, from a panel, an exome or a whole genome. Any one of the inputs below will do too."/>
        <param name="indels" type="data" format="@CALL_FORMATS@" optional="true" label="Indels, if they are in a file of their own" help="Strelka and VarScan write them apart."/>
        <param argument="--segments" type="data" format="@TABLE_OR_VCF@" optional="true" label="Copy-number segments"/>
        <param name="gene_calls" type="data" format="@TABLE_OR_VCF@" optional="true" label="Copy number by gene" help="A panel's amplifications and deletions, with or without its segments."/>
        <param argument="--expression" type="data" format="@TABLE_FORMATS@" optional="true" label="Gene expression"/>
        <expand macro="unit"/>
        <param argument="--fusions" type="data" format="@TABLE_OR_VCF@" optional="true" label="Fusions" help="A fusion caller's table, or a VCF of structural variants."/>
        <param argument="--alterations" type="data" format="@REPORT_FORMATS@" optional="true" label="A printed report's findings" help="In place of variants, copy number and fusions. Say below which panel was sequenced. To paste them instead, use the tool TumorTracer on a printed report."/>
        <conditional name="naming">
            <param name="source" type="select" label="How is the tumour named?">
                <option value="element" selected="true">One tumour: use the first dataset's or collection element's name</option>
                <option value="typed">One tumour: type its name</option>
                <option value="inside">Many tumours in each dataset: use the names inside them</option>
            </param>
            <when value="element"/>
            <when value="typed">
                <expand macro="sample"/>
            </when>
            <when value="inside"/>
        </conditional>
        <expand macro="context"/>
        <param argument="--build" type="select" optional="true" label="Genome build" help="Needed for segments without variants, and where neither the variants nor the reference show it.">
            <expand macro="build_choices"/>
        </param>
        <expand macro="assay"/>
        <expand macro="predict_inputs" samples_help="Lists the tumours to use: the column sample, and any of assay, sex, biopsy_site, age, histology, excluded_sites and stains."/>
        <expand macro="selection"/>
    </inputs>
    <outputs>
        <expand macro="prediction_table" name="predictions" what="predictions"/>
        <expand macro="report_outputs"/>
    </outputs>
    <tests>
        <!-- Calls and segments of one tumour -->
        <test expect_num_outputs="2">
            <param name="calls" value="skin.vcf.gz" ftype="vcf_bgzip"/>
            <param name="segments" value="skin.seg" ftype="tabular"/>
            <conditional name="context">
                <param name="source" value="none"/>
            </conditional>
            <output name="predictions" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="2"/>
                    <has_line_matching expression="skin\tskin\t.*calls.*segments.*"/>
                </assert_contents>
            </output>
            <output_collection name="pdf" type="list" count="1">
                <element name="skin" ftype="pdf">
                    <assert_contents>
                        <has_size min="10000"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
        <!-- No input -->
        <test expect_failure="true" expect_exit_code="1">
            <conditional name="context">
                <param name="source" value="none"/>
            </conditional>
            <assert_stderr>
                <has_text text="choose variants, copy number, expression, fusions or a printed report"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Names the organ in which a tumour arose, or says that the evidence is too weak for a call. It is meant for metastases whose primary site is unknown.

**Input**

Any one or more of these, from the same tumour, plain or compressed:

- **Somatic variants** on GRCh37 or GRCh38, as VCF or MAF. Use the caller's final, filtered file. If a gene panel was sequenced, say which. A whole genome is recognised by itself.
- **Copy-number segments**, in SEG format or as written by CNVkit, ASCAT, FACETS, Sequenza, PURPLE, GATK or Control-FREEC.
- **Gene expression** from RNA-seq, with a row for each gene.
- **Fusions**, as written by Arriba, STAR-Fusion, TSO500 or Manta.
- **A whole genome's spectrum**, as SigProfiler's SBS96 matrix. Choose it under *Reference genome*, and say that a whole genome was sequenced.
- **A printed report's findings**, as text, a table or FoundationOne's XML.

With collections, each tumour is a job of its own, and the collections must have the same names in the same order. For one table of many tumours, use the feature tools, such as **TumorTracer call-to-features**, then **TumorTracer predict**.

@HELP_PREDICTIONS@

@HELP_RESEARCH_USE@
    ]]></help>
    <expand macro="citations"/>
</tool>
