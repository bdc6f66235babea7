<tool id="tumortracer_evaluate" name="TumorTracer evaluate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>scores predictions against known tissues of origin</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="keep_names"/>
    <expand macro="edam" topic="topic_3474" operation="operation_2428"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FUNCTIONS@
$link('predictions', $predictions)
$link('labels', $labels)
tumortracer evaluate
'$link_of("predictions", $predictions)'
@LABELS@
#for $split in $subgroups
    --subgroup=$quote(str($split.subgroup))
#end for
--outdir out
&& mv out/summary.tsv '$summary'
    ]]></command>
    <inputs>
        <param name="predictions" type="data" format="tabular,tsv,csv" label="Predictions" help="From TumorTracer predict, or the held-out predictions from TumorTracer train."/>
        <param argument="--labels" type="data" format="@SHEET_FORMATS@" label="Labels" help="A table with a column named sample, and site, cancer_type or both."/>
        <param argument="--label-column" type="text" optional="true" label="Column of true labels" help="If blank: site and cancer_type."/>
        <repeat name="subgroups" title="Subgroup">
            <param argument="--subgroup" type="text" optional="false" label="Column by which to split accuracy" help="From the labels or the predictions, such as sex or inputs.">
                <validator type="empty_field"/>
            </param>
        </repeat>
    </inputs>
    <outputs>
        <data name="summary" format="tabular" label="TumorTracer on ${on_string}: accuracy">
            <actions>
                <action name="column_names" type="metadata" default="level,measure,n,value,low,high"/>
            </actions>
        </data>
        <collection name="tables" type="list" label="TumorTracer on ${on_string}: evaluation tables">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.tsv" directory="out" format="tsv"/>
        </collection>
        <collection name="figures" type="list" label="TumorTracer on ${on_string}: evaluation figures">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.png" directory="out" format="png"/>
        </collection>
    </outputs>
    <tests>
        <!-- Accuracy by sex -->
        <test expect_num_outputs="3">
            <param name="predictions" value="predictions.tsv" ftype="tabular"/>
            <param name="labels" value="labels.tsv" ftype="tabular"/>
            <repeat name="subgroups">
                <param name="subgroup" value="sex"/>
            </repeat>
            <output name="summary" ftype="tabular">
                <metadata name="column_names" value="level,measure,n,value,low,high"/>
                <assert_contents>
                    <has_line_matching expression="site\taccuracy\t36\t.*"/>
                </assert_contents>
            </output>
            <output_collection name="tables" type="list" count="10">
                <element name="by_subgroup" ftype="tsv">
                    <assert_contents>
                        <has_text text="female"/>
                    </assert_contents>
                </element>
            </output_collection>
            <output_collection name="figures" type="list" count="9">
                <element name="confusion" ftype="png">
                    <assert_contents>
                        <has_size min="5000"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
        <!-- No such column of labels -->
        <test expect_failure="true" expect_exit_code="1">
            <param name="predictions" value="predictions.tsv" ftype="tabular"/>
            <param name="labels" value="labels.tsv" ftype="tabular"/>
            <param name="label_column" value="organ"/>
            <assert_stderr>
                <has_text text="has no column 'organ'"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Compares predictions with the tumours' known origins. Use tumours on which the model was not trained, or the held-out predictions from **TumorTracer train**.

**Output**

The *accuracy* table gives each measure with its number of tumours and its confidence interval. Two collections hold the rest, as tables and as figures:

=================== ==============================================================
``confusion``       Which sites are mistaken for which
``per_class``       How many of each site's tumours are found, and how surely
``top_n``           How often the true site is among the first few
``by_confidence``   Accuracy at each level of confidence
``by_share_called`` Accuracy when only the surest tumours are called
``calibration``     Whether a probability of 90% is right 90% of the time
``by_subgroup``     Accuracy in each subgroup, if you asked for any
``discordant``      Every tumour whose answer is not its label
=================== ==============================================================

@HELP_RESEARCH_USE@
    ]]></help>
    <expand macro="citations"/>
</tool>
