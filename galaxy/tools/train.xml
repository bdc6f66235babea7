<tool id="tumortracer_train" name="TumorTracer train" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>fits a tissue-of-origin model to your labelled tumours</description>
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
tumortracer train
@FEATURES@
--labels '$link_of("labels", $labels)'
#if $label_column
    --label-column=$quote(str($label_column))
#end if
--method '$recipe.method'
#if $recipe.method == 'toome'
    --top-features '$recipe.top_features'
#end if
--name=$quote(str($model_name))
#if $source
    --source=$quote(str($source))
#end if
--folds '$folds'
--seed '$seed'
--threads "\${GALAXY_SLOTS:-1}"
--held-out '$held_out'
--output '$model'
    ]]></command>
    <inputs>
        <expand macro="features"/>
        <param argument="--labels" type="data" format="@SHEET_FORMATS@" label="Labels" help="A table with a column named sample and a column of labels."/>
        <param argument="--label-column" type="text" optional="true" label="Column to learn" help="If blank: cancer_type, or else site."/>
        <conditional name="recipe">
            <param argument="--method" type="select" label="Method">
                <option value="ensemble" selected="true">Ensemble, as in the default model</option>
                <option value="tumortracer">TumorTracer's published recipe</option>
                <option value="toome">TOOme's published recipe</option>
            </param>
            <when value="ensemble"/>
            <when value="tumortracer"/>
            <when value="toome">
                <param argument="--top-features" type="integer" min="1" value="80" label="Number of features to keep"/>
            </when>
        </conditional>
        <param name="model_name" argument="--name" type="text" value="custom" optional="false" label="Name of the model" help="Shown in its predictions and reports.">
            <validator type="empty_field"/>
        </param>
        <param argument="--source" type="text" optional="true" label="Where the data came from" help="Stored in the model."/>
        <param argument="--folds" type="integer" min="2" max="20" value="5" label="Cross-validation folds"/>
        <param argument="--seed" type="integer" min="0" max="2147483647" value="0" label="Random seed" help="The same inputs and seed give the same model."/>
    </inputs>
    <outputs>
        <data name="model" format="zip" label="TumorTracer on ${on_string}: model"/>
        <expand macro="prediction_table" name="held_out" what="held-out predictions"/>
    </outputs>
    <tests>
        <!-- A named model -->
        <test expect_num_outputs="2">
            <param name="features" value="cohort.features.tsv.gz" ftype="tabular.gz"/>
            <param name="labels" value="labels.tsv" ftype="tabular"/>
            <param name="label_column" value="site"/>
            <param name="model_name" value="three sites"/>
            <param name="folds" value="2"/>
            <output name="model" ftype="zip">
                <assert_contents>
                    <has_archive_member path=".*\.onnx"/>
                </assert_contents>
            </output>
            <output name="held_out" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="37"/>
                    <has_line_matching expression="simulated-001\t.*\tthree sites\b.*"/>
                </assert_contents>
            </output>
        </test>
        <!-- No such column of labels -->
        <test expect_failure="true" expect_exit_code="1">
            <param name="features" value="cohort.features.tsv.gz" ftype="tabular.gz"/>
            <param name="labels" value="labels.tsv" ftype="tabular"/>
            <param name="label_column" value="organ"/>
            <assert_stderr>
                <has_text text="has no column 'organ'"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Fits a model to tumours of known origin, and tests it on patients that were held out of the fitting.

**Input**

Feature tables from **TumorTracer call-to-features**, **cn-to-genes** and **expr-to-features**, and a table of labels::

    sample  site   cancer_type  patient  sex
    T1      lung   LUAD         P1       female
    T2      lung   LUSC         P2       male
    T3      skin   SKCM         P3       male

Only ``sample`` and one column of labels are needed. Give ``patient`` if anyone has several samples: otherwise the model is tested on patients that it has seen, and looks better than it is.

**Output**

- The *model*. In **TumorTracer predict**, choose *A model from the history*.
- The *held-out predictions*, one for each tumour. Give them and the labels to **TumorTracer evaluate**. Predicting the training tumours with the finished model is no test of it.

@HELP_RESEARCH_USE@
    ]]></help>
    <expand macro="citations"/>
</tool>
