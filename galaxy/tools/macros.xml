<macros>
    <token name="@TOOL_VERSION@">0.3.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">24.2</token>
    <token name="@CALL_FORMATS@">vcf,vcf_bgzip,bcf,maf,maf.gz,tabular,tabular.gz,tsv,csv,txt</token>
    <token name="@TABLE_FORMATS@">tabular,tabular.gz,tsv,csv,txt</token>
    <token name="@TABLE_OR_VCF@">tabular,tabular.gz,tsv,csv,txt,vcf,vcf_bgzip</token>
    <token name="@REPORT_FORMATS@">txt,tabular,tsv,csv,xml</token>
    <token name="@SHEET_FORMATS@">tabular,tsv,csv,txt</token>

    <!-- Galaxy's sanitiser would rewrite a name such as O'Neil or Müller, which would then match no
         sample sheet. Every name and free text goes through `quote` instead. -->
    <xml name="keep_names">
        <options sanitize="false"/>
    </xml>
    <xml name="edam" tokens="topic,operation">
        <edam_topics>
            <edam_topic>topic_2640</edam_topic>
            <edam_topic>@TOPIC@</edam_topic>
        </edam_topics>
        <edam_operations>
            <edam_operation>@OPERATION@</edam_operation>
        </edam_operations>
    </xml>
    <xml name="requirements">
        <requirements>
            <!-- No public channel has this package: administrators install it from the source. -->
            <requirement type="package" version="@TOOL_VERSION@">tumortracer-tools</requirement>
        </requirements>
        <version_command>tumortracer --version</version_command>
    </xml>

    <!-- Parts of commands -->

    <token name="@FUNCTIONS@"><![CDATA[
#import re
#from shlex import quote
#set $name_of = lambda dataset: ' '.join(re.sub(r'(?i)(?<=.)(\.(vcf|bcf|maf|seg|cns|sf|tsv|csv|txt|tabular|gz|bgz))+\Z', '', dataset.element_identifier).split())
#set $link_of = lambda folder, dataset: folder + '/' + (re.sub(r'[^\w.-]', '_', dataset.element_identifier, flags=re.ASCII).lstrip('.')[:100] or 'input')
#set $link = lambda folder, dataset: "mkdir -p '%s' && ln -s '%s' '%s' &&" % (folder, dataset, link_of(folder, dataset))
#set $stop = lambda message: 'echo %s >&2 && false &&' % quote('Error: ' + message)
    ]]></token>
    <!-- Two datasets of one name would be read as one tumour. -->
    <token name="@LINK_INPUTS@"><![CDATA[
#set $names = [name_of(dataset) for dataset in $inputs]
#if $naming.source == 'element' and len(set($names)) < len($names)
    #set $twice = max($names, key=names.count)
    $stop('two datasets are named "%s"; give each tumour a name of its own' % $twice)
#end if
printf 'sample\tpath\n' > files.tsv &&
#set $paths = []
#for $number, $dataset in enumerate($inputs, 1)
    #set $folder = 'input/%d' % $number
    @LINK_AND_LIST@
    #silent $paths.append($link_of($folder, $dataset))
#end for
    ]]></token>
    <token name="@LINK_AND_LIST@"><![CDATA[
    $link($folder, $dataset)
    printf '"%s"\t%s\n' $quote($name_of($dataset).replace('"', '""')) '$link_of($folder, $dataset)' >> files.tsv &&
    ]]></token>
    <token name="@INPUTS@"><![CDATA[
#if $naming.source == 'element'
    --files files.tsv
    $naming.keep_going
#else
    #for $path in $paths
        '$path'
    #end for
    #if $naming.source == 'typed'
        --sample=$quote(str($naming.sample))
    #end if
#end if
    ]]></token>
    <!-- A workflow step that was skipped passes on a null of type expression.json. -->
    <token name="@LINK_FEATURES@"><![CDATA[
#set $tables = [dataset for dataset in $features if dataset.ext != 'expression.json']
#if not $tables
    $stop('give variants, copy number, expression, fusions or a printed report')
#end if
#for $number, $dataset in enumerate($tables, 1)
    $link('features/%d' % $number, $dataset)
#end for
    ]]></token>
    <token name="@FEATURES@"><![CDATA[
#for $number, $dataset in enumerate($tables, 1)
    '$link_of("features/%d" % $number, $dataset)'
#end for
    ]]></token>
    <token name="@LINK_ASSAY@"><![CDATA[
#if $sequenced.assay == 'file'
    $link('assay', $sequenced.file)
#end if
    ]]></token>
    <token name="@ASSAY@"><![CDATA[
#if $sequenced.assay == 'file'
    --assay '$link_of("assay", $sequenced.file)'
#elif $sequenced.assay != 'unstated'
    --assay '$sequenced.assay'
#end if
    ]]></token>
    <token name="@BUILD@"><![CDATA[
#if $build
    --build '$build'
#end if
    ]]></token>
    <token name="@SAMPLES@"><![CDATA[
#if $samples
    --samples '$samples'
#end if
    ]]></token>
    <token name="@LINK_GERMLINE@"><![CDATA[
#if $selection.germline_resource
    $link('germline', $selection.germline_resource)
    #if $selection.germline_resource.is_of_type('vcf_bgzip') and $selection.germline_resource.metadata.tabix_index
        ln -s '$selection.germline_resource.metadata.tabix_index' '${link_of("germline", $selection.germline_resource)}.tbi' &&
    #end if
#end if
    ]]></token>
    <token name="@CALL_OPTIONS@"><![CDATA[
#if $context.source == 'cached'
    --reference '$context.reference.fields.path'
#elif $context.source == 'history'
    --reference '$context.reference'
#elif $context.source == 'spectrum'
    --spectrum '$context.spectrum'
#end if
#if $selection.tumor_column
    --tumor-column=$quote(str($selection.tumor_column))
#end if
#if $selection.germline_resource
    --germline-resource '$link_of("germline", $selection.germline_resource)'
#end if
$selection.pool
#if str($selection.min_tumor_af)
    --min-tumor-af '$selection.min_tumor_af'
#end if
#if str($selection.min_tumor_reads)
    --min-tumor-reads '$selection.min_tumor_reads'
#end if
#if str($selection.max_normal_af)
    --max-normal-af '$selection.max_normal_af'
#end if
#if str($selection.max_normal_reads)
    --max-normal-reads '$selection.max_normal_reads'
#end if
    ]]></token>
    <token name="@MODEL@"><![CDATA[
#if $classifier.model == 'history'
    --model '$classifier.file'
#else
    --model '$classifier.model'
#end if
    ]]></token>
    <token name="@LABELS@"><![CDATA[
--labels '$link_of("labels", $labels)'
#if $label_column
    --label-column=$quote(str($label_column))
#end if
    ]]></token>
    <token name="@PATIENT@"><![CDATA[
#if $sex
    --sex '$sex'
#end if
#if $clinical.biopsy_site
    --biopsy-site=$quote(str($clinical.biopsy_site))
#end if
#if str($clinical.age)
    --age '$clinical.age'
#end if
#if $clinical.histology
    --histology=$quote(str($clinical.histology))
#end if
#if $clinical.excluded_sites
    --excluded-sites=$quote(str($clinical.excluded_sites))
#end if
    ]]></token>
    <token name="@PDF@"><![CDATA[
#if 'pdf' in str($reports).split(',')
    --pdf
#end if
    ]]></token>
    <token name="@PREDICT_OPTIONS@"><![CDATA[
@MODEL@
@PATIENT@
#if $clinical.stains
    --stains=$quote(str($clinical.stains))
#end if
@SAMPLES@
@PDF@
--threads "\${GALAXY_SLOTS:-1}"
    ]]></token>

    <!-- Inputs -->

    <xml name="sample">
        <param argument="--sample" type="text" optional="false" label="Name of the tumour" help="If the file holds several tumours, this picks the one of that name.">
            <validator type="empty_field"/>
        </param>
    </xml>
    <xml name="naming">
        <conditional name="naming">
            <param name="source" type="select" label="How are the tumours named?" help="A tumour's inputs are joined by its name.">
                <option value="element" selected="true">One tumour a dataset: use the dataset's or collection element's name</option>
                <option value="inside">Many tumours in a dataset: use the names inside it</option>
                <option value="typed">One tumour in all: type its name</option>
            </param>
            <when value="element">
                <yield/>
                <param argument="--keep-going" type="boolean" truevalue="--keep-going" falsevalue="" checked="false" label="Finish the other tumours if a dataset cannot be used" help="That tumour then gets no call, and the reason is given."/>
            </when>
            <when value="inside"/>
            <when value="typed">
                <expand macro="sample"/>
            </when>
        </conditional>
    </xml>
    <xml name="build_choices">
        <option value="GRCh37">GRCh37 (hg19)</option>
        <option value="GRCh38">GRCh38 (hg38)</option>
    </xml>
    <xml name="panels">
        <option value="IMPACT341">The MSK-IMPACT panel of 341 genes</option>
        <option value="IMPACT410">The MSK-IMPACT panel of 410 genes</option>
        <option value="IMPACT468">The MSK-IMPACT panel of 468 genes</option>
        <option value="IMPACT505">The MSK-IMPACT panel of 505 genes</option>
        <option value="TSO500">TruSight Oncology 500</option>
        <option value="FoundationOne">FoundationOne CDx</option>
        <option value="FMI-T4b">FMI-T4b</option>
        <option value="FMI-T5a">FMI-T5a</option>
        <option value="FMI-T7">FMI-T7</option>
        <option value="FMI-R2">FMI-R2</option>
        <option value="FMI-sarcoma">FMI-sarcoma</option>
        <option value="OncoPanel-1">OncoPanel-1</option>
        <option value="OncoPanel-3">OncoPanel-3</option>
        <option value="UCSF500">UCSF500</option>
        <option value="Guardant-73">Guardant-73</option>
        <option value="GRAIL-508">GRAIL-508</option>
        <option value="Tempus-xT">Tempus-xT</option>
    </xml>
    <xml name="assay" token_unstated="An exome or a whole genome">
        <conditional name="sequenced">
            <param argument="--assay" type="select" label="What was sequenced?" help="A panel must be stated, or its missing genes would be read as unaltered.">
                <option value="unstated" selected="true">@UNSTATED@</option>
                <option value="exome">An exome</option>
                <option value="genome">A whole genome</option>
                <expand macro="panels"/>
                <option value="file">Another panel, described in the history</option>
            </param>
            <when value="unstated"/>
            <when value="exome"/>
            <when value="genome"/>
            <when value="IMPACT341"/>
            <when value="IMPACT410"/>
            <when value="IMPACT468"/>
            <when value="IMPACT505"/>
            <when value="TSO500"/>
            <when value="FoundationOne"/>
            <when value="FMI-T4b"/>
            <when value="FMI-T5a"/>
            <when value="FMI-T7"/>
            <when value="FMI-R2"/>
            <when value="FMI-sarcoma"/>
            <when value="OncoPanel-1"/>
            <when value="OncoPanel-3"/>
            <when value="UCSF500"/>
            <when value="Guardant-73"/>
            <when value="GRAIL-508"/>
            <when value="Tempus-xT"/>
            <when value="file">
                <param name="file" type="data" format="bed,tabular,txt" label="The panel's regions (BED) or list of genes"/>
            </when>
        </conditional>
    </xml>
    <xml name="context">
        <conditional name="context">
            <param name="source" type="select" label="Reference genome" help="The bases on either side of each mutation give its spectrum, such as that of sunlight or tobacco. Use the genome on which the variants were found.">
                <option value="cached" selected="true">Use a built-in genome</option>
                <option value="history">Use a genome from the history</option>
                <option value="spectrum">None: use a ready-counted spectrum from the history</option>
                <option value="none">None: use a MAF's context column, or do without</option>
            </param>
            <when value="cached">
                <param argument="--reference" type="select" label="Built-in genome">
                    <options from_data_table="fasta_indexes">
                        <validator type="no_options" message="This server has no built-in genome. Choose another source above."/>
                    </options>
                </param>
            </when>
            <when value="history">
                <param argument="--reference" type="data" format="fasta,fasta.gz" label="Genome (FASTA)"/>
            </when>
            <when value="spectrum">
                <param argument="--spectrum" type="data" format="@SHEET_FORMATS@" label="SBS96 matrix" help="As SigProfiler writes it: 96 rows, and a column for each tumour. A whole genome's needs no variants beside it."/>
            </when>
            <when value="none"/>
        </conditional>
    </xml>
    <xml name="tumor_column">
        <param argument="--tumor-column" type="text" optional="true" label="The tumour's column in the VCF" help="Needed only where the file does not say which column is the tumour."/>
    </xml>
    <xml name="unit">
        <param argument="--unit" type="select" label="Unit of an expression matrix">
            <option value="auto" selected="true">Tell it from the values</option>
            <option value="tpm">TPM</option>
            <option value="fpkm">FPKM or RPKM</option>
            <option value="counts">Read counts, or counts per million</option>
            <option value="log2">log2 values</option>
        </param>
    </xml>
    <xml name="samples" tokens="help">
        <param argument="--samples" type="data" format="@SHEET_FORMATS@" optional="true" label="Sample sheet" help="@HELP@"/>
    </xml>
    <xml name="selection">
        <section name="selection" title="Which variants count" expanded="false" help="By default, those that the caller passed as somatic.">
            <expand macro="tumor_column"/>
            <param argument="--germline-resource" type="data" format="vcf,vcf_bgzip" optional="true" label="Population allele frequencies" help="For a tumour without a matched normal: a VCF such as gnomAD's. As vcf_bgzip it is read by its index, which is far quicker."/>
            <param argument="--pool" type="boolean" truevalue="--pool" falsevalue="" checked="false" label="Pool several regions as one tumour" help="Type the tumour's name above."/>
            <param argument="--min-tumor-af" type="float" min="0" max="1" optional="true" label="Lowest allele fraction in the tumour"/>
            <param argument="--min-tumor-reads" type="integer" min="0" optional="true" label="Fewest variant reads in the tumour"/>
            <param argument="--max-normal-af" type="float" min="0" max="1" optional="true" label="Highest allele fraction in the normal"/>
            <param argument="--max-normal-reads" type="integer" min="0" optional="true" label="Most variant reads in the normal"/>
        </section>
    </xml>
    <xml name="features">
        <param name="features" type="data" format="tabular,tabular.gz" multiple="true" label="Feature tables" help="From TumorTracer call-to-features, cn-to-genes, expr-to-features, fusions-to-features and alterations-to-features. Select every table that you have: they are joined by the tumours' names."/>
    </xml>
    <xml name="model_file">
        <param name="file" type="data" format="zip" label="Model file" help="From TumorTracer train or adapt. When you upload one, set its type to zip."/>
    </xml>
    <xml name="labels" tokens="column_help">
        <param argument="--labels" type="data" format="@SHEET_FORMATS@" label="Labels" help="A table with a column named sample and a column of labels."/>
        <param argument="--label-column" type="text" optional="true" label="Column to learn" help="@COLUMN_HELP@"/>
    </xml>
    <xml name="model_name" tokens="default">
        <param name="model_name" argument="--name" type="text" value="@DEFAULT@" optional="false" label="Name of the model" help="Shown in its predictions and reports.">
            <validator type="empty_field"/>
        </param>
    </xml>
    <xml name="seed">
        <param argument="--seed" type="integer" min="0" max="2147483647" value="0" label="Random seed" help="The same inputs and seed give the same model."/>
    </xml>
    <xml name="sex">
        <param argument="--sex" type="select" optional="true" label="Sex of the patient" help="For one tumour. It rules out the organs of the other sex.">
            <option value="female">Female</option>
            <option value="male">Male</option>
        </param>
    </xml>
    <xml name="patient">
        <param argument="--biopsy-site" type="text" optional="true" label="Where the biopsy was taken" help="Such as liver, lymph node or primary."/>
        <param argument="--age" type="float" min="0" max="120" optional="true" label="Age in years"/>
        <param argument="--histology" type="text" optional="true" label="Histology" help="Such as adenocarcinoma or squamous."/>
        <param argument="--excluded-sites" type="text" optional="true" label="Sites that the work-up ruled out" help="Separated by commas, such as lung, breast."/>
    </xml>
    <xml name="reports">
        <param name="reports" type="select" multiple="true" optional="true" display="checkboxes" label="Reports">
            <option value="pdf" selected="true">A PDF for each tumour, to read in Galaxy</option>
            <option value="html">Web pages with a cohort overview, to download</option>
            <option value="multiqc">A summary for MultiQC</option>
        </param>
    </xml>
    <xml name="predict_inputs" tokens="samples_help">
        <expand macro="sex"/>
        <section name="clinical" title="What else is known" expanded="false" help="For one tumour; for several, use a sample sheet. A text that is not understood is ignored, and the job's messages say so.">
            <expand macro="patient"/>
            <param argument="--stains" type="text" optional="true" label="Stains" help="Such as CK7+, CK20-, TTF-1+."/>
        </section>
        <expand macro="samples" help="@SAMPLES_HELP@"/>
        <conditional name="classifier">
            <param argument="--model" type="select" label="Model">
                <option value="default" selected="true">Default: any mix of inputs</option>
                <option value="tumortracer-pm">TumorTracer's published recipe: variants</option>
                <option value="tumortracer-pm-cn">TumorTracer's published recipe: variants and copy number</option>
                <option value="toome">TOOme's published recipe: variants and expression</option>
                <option value="history">A model from the history</option>
            </param>
            <when value="default"/>
            <when value="tumortracer-pm"/>
            <when value="tumortracer-pm-cn"/>
            <when value="toome"/>
            <when value="history">
                <expand macro="model_file"/>
            </when>
        </conditional>
        <expand macro="reports"/>
    </xml>

    <!-- Outputs -->

    <xml name="feature_table" tokens="name,what">
        <data name="@NAME@" format="tabular" label="TumorTracer on ${on_string}: @WHAT@ features">
            <actions>
                <action name="column_names" type="metadata" default="sample,feature,value,note"/>
            </actions>
            <yield/>
        </data>
    </xml>
    <xml name="prediction_table" tokens="name,what" token_on="${on_string}">
        <data name="@NAME@" format="tabular" label="TumorTracer on @ON@: @WHAT@">
            <actions>
                <action name="column_names" type="metadata" default="sample,site,site_probability,cancer_type,type_probability,called,reason,confidence,inputs,model,reason_code,shortlist,group,group_probability"/>
            </actions>
        </data>
    </xml>
    <xml name="report_outputs" token_on="${on_string}">
        <collection name="pdf" type="list" label="TumorTracer on @ON@: reports">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.pdf" directory="out/report" format="pdf"/>
            <filter>reports and 'pdf' in reports</filter>
        </collection>
        <data name="html" format="html" label="TumorTracer on @ON@: web pages">
            <filter>reports and 'html' in reports</filter>
        </data>
        <data name="multiqc" format="json" from_work_dir="out/report/tumortracer_mqc.json" label="TumorTracer on @ON@: MultiQC summary">
            <filter>reports and 'multiqc' in reports</filter>
        </data>
    </xml>
    <token name="@KEEP_WEB_PAGES@"><![CDATA[
#if 'html' in str($reports).split(',')
    && cp out/report/index.html '$html'
    && mkdir -p '$html.files_path'
    && cp out/report/*.html '$html.files_path'
#end if
    ]]></token>

    <!-- Help -->

    <token name="@HELP_NAMES@"><![CDATA[
**Names**

Give one dataset, several, or a collection: one job reads them all and writes one table. Each tumour is named after its dataset or collection element, less an ending such as ``.vcf.gz``, ``.seg`` or ``.tsv``. For a file that holds many tumours, choose *use the names inside it*.
    ]]></token>
    <token name="@HELP_FEATURES@"><![CDATA[
The output is a feature table with the columns ``sample``, ``feature``, ``value`` and ``note``. Its ``input:`` rows say what was read, kept and dropped. Give it unedited to **TumorTracer predict**, **train** or **adapt**.
    ]]></token>
    <token name="@HELP_FINDINGS@"><![CDATA[
Put each finding on a line of its own, or separate them with commas. These all work: ``KRAS G12D``, ``EGFR exon 19 deletion``, ``CDKN2A/B loss``, ``HER2 amplification``, ``EML4::ALK``, ``TMB 12 muts/Mb``, ``MSS`` and ``ATM V2424G (VUS)``. Give all the findings, since a gene that you leave out counts as normal. A phrase that is not understood stops the job, and the job's message quotes it.
    ]]></token>
    <token name="@HELP_PREDICTIONS@"><![CDATA[
**Reading the result**

Open a tumour's PDF in the *reports* collection first. It gives the answer, how far to trust it, and the evidence. The *predictions* table has a row for each tumour:

===================== ==========================================================
``site``              The best-ranked site, even when there is no call
``site_probability``  Its probability
``cancer_type``       The best-ranked type of cancer, with ``type_probability``
``called``            ``yes`` or ``no``. **With no, do not act on the site**
``reason``            Why there is no call; ``reason_code`` is for programs
``shortlist``         The sites that are worth a work-up, best first
``group``             A wider group of cancers, where that much is sure
``confidence``        The best score minus the second best
``inputs``, ``model`` What the answer rests on
``p_lung``, ...       The probability of each site
===================== ==========================================================

Galaxy shows the web pages as source text unless your administrator allows them. Download them to read them in a browser.
    ]]></token>
    <token name="@HELP_RESEARCH_USE@"><![CDATA[
.. class:: warningmark

For research use. This is not a diagnostic device. A model can name only the sites on which it was trained.
    ]]></token>
    <xml name="citations">
        <citations>
            <citation type="bibtex">@article{marquard2015,
                author = {Marquard, Andrea Marion and others},
                title = {TumorTracer: a method to identify the tissue of origin from the somatic mutations of a tumor specimen},
                journal = {BMC Medical Genomics}, volume = {8}, year = {2015},
                doi = {10.1186/s12920-015-0130-0}}</citation>
            <citation type="bibtex">@article{he2020,
                author = {He, Binsheng and others},
                title = {TOOme: A Novel Computational Framework to Infer Cancer Tissue-of-Origin by Integrating Both Gene Mutation and Expression},
                journal = {Frontiers in Bioengineering and Biotechnology}, volume = {8}, year = {2020},
                doi = {10.3389/fbioe.2020.00394}}</citation>
        </citations>
    </xml>
</macros>
