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
@LABELS@
--method '$recipe.method'
#if $recipe.method == 'toome'
    --top-features '$recipe.top_features'
#end if
--name=$quote(str($model_name))
#if $source
    --source=$quote(str($source))
#end if
--folds '$folds'
--hold-out '$validation.hold_out'
#if $validation.hold_out == 'study'
    #for $study in $validation.split_studies
        --split-study=$quote(str($study.split_study))
    #end for
#end if
--seed '$seed'
--threads "\${GALAXY_SLOTS:-1}"
--held-out '$held_out'
--output '$model'
    ]]></command>
    <inputs>
        <expand macro="features"/>
        <expand macro="labels" column_help="If blank: cancer_type, or else site."/>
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
        <expand macro="model_name" default="custom"/>
        <param argument="--source" type="text" optional="true" label="Where the data came from" help="Stored in the model."/>
        <param argument="--folds" type="integer" min="2" max="20" value="5" label="Cross-validation folds"/>
        <conditional name="validation">
            <param argument="--hold-out" type="select" label="What does a fold hold out?" help="Whole studies show how the model does at another hospital. The labels then need a column named study.">
                <option value="patient" selected="true">Patients</option>
                <option value="study">Studies</option>
            </param>
            <when value="patient"/>
            <when value="study">
                <repeat name="split_studies" title="Study to split by patient">
                    <param argument="--split-study" type="text" optional="false" label="Name of the study" help="Such as one that has every site.">
                        <validator type="empty_field"/>
                    </param>
                </repeat>
            </when>
        </conditional>
        <expand macro="seed"/>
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

Fits a model to tumours of known origin, and tests it on patients that were held out of the fitting. With few tumours, **TumorTracer adapt** is the better choice.

**Input**

Feature tables from the feature tools, and a table of labels::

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
