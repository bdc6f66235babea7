<tool id="tumortracer_adapt" name="TumorTracer adapt" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>adapts a tissue-of-origin model to your laboratory</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="keep_names"/>
    <expand macro="edam" topic="topic_3474" operation="operation_3664"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FUNCTIONS@
@LINK_FEATURES@
$link('labels', $labels)
tumortracer adapt
@FEATURES@
@LABELS@
@MODEL@
#for $site in $new_sites
    --add-site=$quote(str($site.add_site))
#end for
$local_mix
--name=$quote(str($model_name))
--seed '$seed'
--report '$report'
--discordant '$discordant'
--held-out '$held_out'
--output '$model'
    ]]></command>
    <inputs>
        <expand macro="features"/>
        <expand macro="labels" column_help="If blank: site, or else cancer_type."/>
        <conditional name="classifier">
            <param argument="--model" type="select" label="Model to start from">
                <option value="default" selected="true">Default</option>
                <option value="history">A model from the history</option>
            </param>
            <when value="default"/>
            <when value="history">
                <expand macro="model_file"/>
            </when>
        </conditional>
        <repeat name="new_sites" title="New site">
            <param argument="--add-site" type="text" optional="false" label="Label" help="Needed only for a new site whose name resembles a known one.">
                <validator type="empty_field"/>
            </param>
        </repeat>
        <param argument="--local-mix" type="boolean" truevalue="--local-mix" falsevalue="" checked="false" label="Also adopt this cohort's mix of cancers" help="Only if future patients will have the same mix."/>
        <expand macro="model_name" default="adapted"/>
        <expand macro="seed"/>
    </inputs>
    <outputs>
        <data name="model" format="zip" label="TumorTracer on ${on_string}: adapted model"/>
        <data name="report" format="html" label="TumorTracer on ${on_string}: validation report"/>
        <expand macro="prediction_table" name="held_out" what="held-out predictions"/>
        <data name="discordant" format="tabular" label="TumorTracer on ${on_string}: discordant cases"/>
    </outputs>
    <tests>
        <!-- A named model -->
        <test expect_num_outputs="4">
            <param name="features" value="laboratory.features.tsv.gz" ftype="tabular.gz"/>
            <param name="labels" value="laboratory.labels.tsv" ftype="tabular"/>
            <param name="model_name" value="our laboratory"/>
            <output name="model" ftype="zip">
                <assert_contents>
                    <has_archive_member path=".*\.onnx"/>
                </assert_contents>
            </output>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="our laboratory"/>
                </assert_contents>
            </output>
            <output name="held_out" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="49"/>
                </assert_contents>
            </output>
            <output name="discordant" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="sample\tlabel\tanswer\tcalled\tprobability"/>
                </assert_contents>
            </output>
        </test>
        <!-- Too few patients -->
        <test expect_failure="true" expect_exit_code="1">
            <param name="features" value="cohort.features.tsv.gz" ftype="tabular.gz"/>
            <param name="labels" value="labels.tsv" ftype="tabular"/>
            <assert_stderr>
                <has_text text="patients"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Adapts a model to your own assay and patients, from tumours of known origin, and measures it before and after on patients that were held out.

**Input**

Feature tables of at least 40 patients from two or more sites, and a table of labels with the columns ``sample``, and ``site`` or ``cancer_type``. Give ``patient`` if anyone has several samples.

**Output**

- The *adapted model*. In **TumorTracer predict**, choose *A model from the history*.
- The *validation report*. Download it to read it in a browser.
- The *held-out predictions*, for **TumorTracer evaluate**.
- The *discordant cases*, whose held-out site is not their label.

@HELP_RESEARCH_USE@
    ]]></help>
    <expand macro="citations"/>
</tool>
