<tool id="tumortracer_printed_report" name="TumorTracer on a printed report" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>names the tissue of origin from pasted findings and stains</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="keep_names"/>
    <expand macro="edam" topic="topic_3474" operation="operation_2990"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FUNCTIONS@
ln -s '$typed' findings.txt &&
ln -s '$panel' genes.txt &&
tumortracer run
--alterations findings.txt
--sample=$quote(str($sample))
--assay '$assay'
#if $stains
    --stains=$quote('; '.join(str($stains).splitlines()))
#end if
@PATIENT@
@PDF@
--outdir out
&& mv out/predictions.tsv '$predictions'
@KEEP_WEB_PAGES@
    ]]></command>
    <configfiles>
        <configfile name="typed"><![CDATA[$findings]]></configfile>
        <configfile name="panel"><![CDATA[${'\n'.join(str($genes or '').replace(',', ' ').replace(';', ' ').split())}]]></configfile>
    </configfiles>
    <inputs>
        <param name="findings" type="text" area="true" optional="false" label="The report's findings" help="Paste or type all of them, such as: KRAS G12D, TP53 R175H, CDKN2A/B loss, MSS">
            <validator type="empty_field" message="Paste or type the report's findings."/>
        </param>
        <param argument="--assay" type="select" label="Which panel was sequenced?" help="A report does not list the genes that were normal, so the panel must be known.">
            <option value="unstated" selected="true">Choose the vendor's panel</option>
            <expand macro="panels"/>
            <option value="exome">An exome</option>
            <option value="genome">A whole genome</option>
            <option value="genes.txt">Another panel, whose genes I paste below</option>
            <validator type="regex" negate="true" message="Choose the panel.">unstated</validator>
        </param>
        <param name="genes" type="text" area="true" optional="true" label="The genes of another panel" help="Only for a panel that is not listed above. Copy them from the vendor's report."/>
        <param argument="--stains" type="text" area="true" optional="true" label="Stains" help="Such as: CK7+, CK20-, TTF-1 negative"/>
        <expand macro="sex"/>
        <section name="clinical" title="What else is known" expanded="true" help="The report says how each text was understood.">
            <expand macro="patient"/>
        </section>
        <param argument="--sample" type="text" value="tumour" optional="false" label="Name of the tumour" help="It is printed on the report.">
            <validator type="empty_field"/>
        </param>
        <expand macro="reports"/>
    </inputs>
    <outputs>
        <expand macro="prediction_table" name="predictions" what="predictions" on="a printed report"/>
        <expand macro="report_outputs" on="a printed report"/>
    </outputs>
    <tests>
        <!-- Findings and stains, with no dataset -->
        <test expect_num_outputs="2">
            <param name="findings" value="KRAS G12D, TP53 R175H, CDKN2A/B loss, SMAD4 R361H"/>
            <param name="assay" value="FoundationOne"/>
            <param name="stains" value="CK7+, CK20-"/>
            <output name="predictions" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="tumour\tpancreas\t.*alterations.*"/>
                </assert_contents>
            </output>
            <output_collection name="pdf" type="list" count="1"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Names the organ in which a tumour arose from a vendor's printed report and the pathologist's stains, or says that the evidence is too weak for a call. Nothing needs to be uploaded. If you have the sequencing files, use **TumorTracer** instead, because they say more.

**Findings**

@HELP_FINDINGS@

If your panel is not listed, paste its genes. Do not choose a similar panel, since the genes that yours lacks would count as normal.

**Stains**

These all work: ``CK7+``, ``TTF-1 positive``, ``negative for p40 and CK5/6``, ``ER 90%`` and ``SMAD4 lost``. Stains reorder the sites and can withhold a call, but they never make one.

@HELP_PREDICTIONS@

@HELP_RESEARCH_USE@
    ]]></help>
    <expand macro="citations"/>
</tool>
