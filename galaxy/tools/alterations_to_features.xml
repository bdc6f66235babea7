<tool id="tumortracer_alterations_to_features" name="TumorTracer alterations-to-features" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>summarises printed reports to find a tissue of origin</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="keep_names"/>
    <expand macro="edam" topic="topic_0199" operation="operation_3197"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FUNCTIONS@
@LINK_INPUTS@
@LINK_ASSAY@
tumortracer alterations-to-features
@INPUTS@
@BUILD@
@ASSAY@
@SAMPLES@
--output '$output'
    ]]></command>
    <inputs>
        <param name="inputs" type="data" format="@REPORT_FORMATS@" multiple="true" label="Printed reports" help="Typed findings, a table with the columns gene and alteration, or FoundationOne's XML."/>
        <expand macro="naming"/>
        <expand macro="assay" unstated="The sample sheet or FoundationOne's XML says"/>
        <param argument="--build" type="select" optional="true" label="Genome build" help="Needed only if the panel is a BED file.">
            <expand macro="build_choices"/>
        </param>
        <expand macro="samples" help="Lists whose reports these are, in a column named sample, so that a tumour with no row in a cohort's table counts as having no finding. A column named assay may give each one's panel."/>
    </inputs>
    <outputs>
        <expand macro="feature_table" name="output" what="reported"/>
    </outputs>
    <tests>
        <!-- Typed findings -->
        <test expect_num_outputs="1">
            <param name="inputs" value="pancreas.txt" ftype="txt"/>
            <conditional name="sequenced">
                <param name="assay" value="FoundationOne"/>
            </conditional>
            <output name="output" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="pancreas\tgene:KRAS\t1\t.*"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Turns the findings of vendors' printed reports into features. For one patient, **TumorTracer on a printed report** is simpler.

**Input**

@HELP_FINDINGS@

Say which panel was sequenced, because a report does not list the genes that were normal.

@HELP_NAMES@

**Output**

@HELP_FEATURES@

@HELP_RESEARCH_USE@
    ]]></help>
    <expand macro="citations"/>
</tool>
