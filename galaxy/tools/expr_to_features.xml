<tool id="tumortracer_expr_to_features" name="TumorTracer expr-to-features" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>prepares gene expression to find a tissue of origin</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="keep_names"/>
    <expand macro="edam" topic="topic_0203" operation="operation_2495"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FUNCTIONS@
@LINK_INPUTS@
tumortracer expr-to-features
@INPUTS@
--unit '$unit'
@SAMPLES@
--output '$output'
    ]]></command>
    <inputs>
        <param name="inputs" type="data" format="@TABLE_FORMATS@" multiple="true" label="Gene expression" help="A row for each gene, plain or compressed."/>
        <expand macro="naming"/>
        <expand macro="unit"/>
        <expand macro="samples" help="Lists the tumours to use, in a column named sample."/>
    </inputs>
    <outputs>
        <expand macro="feature_table" name="output" what="expression"/>
    </outputs>
    <tests>
        <!-- A matrix of many tumours -->
        <test expect_num_outputs="1">
            <param name="inputs" value="cohort.tsv" ftype="tabular"/>
            <conditional name="naming">
                <param name="source" value="inside"/>
            </conditional>
            <param name="unit" value="tpm"/>
            <output name="output" ftype="tabular">
                <assert_contents>
                    <has_text text="simulated-036"/>
                    <has_line_matching expression="CDX2(\t[\d.]+){36}"/>
                </assert_contents>
            </output>
        </test>
        <!-- Not expression -->
        <test expect_failure="true" expect_exit_code="1">
            <param name="inputs" value="colon.vcf" ftype="vcf"/>
            <assert_stderr>
                <has_text text="holds variants, not expression"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Turns each tumour's RNA-seq expression into transcripts per million (TPM) of the protein-coding genes, under their current names.

**Input**

Human gene-level expression, as written by RSEM, Salmon, STAR or HTSeq, or a matrix with a row for each gene and a column for each tumour. Genes may be named by symbol, Ensembl id or Entrez id.

@HELP_NAMES@

**Output**

@HELP_FEATURES@

@HELP_RESEARCH_USE@
    ]]></help>
    <expand macro="citations"/>
</tool>
