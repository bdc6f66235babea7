"""Reading a printed report: its words, its files, and what it refuses."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tumortracer_tools as tt
from tumortracer_tools.features.alterations.changes import hotspots
from tumortracer_tools.features.alterations.typed import read_lines

XML = """<?xml version="1.0"?>{}
<rr:ResultsReport xmlns:rr="urn:report"><variant-report specimen="S1">
<quality-control status="{}"/>
<short-variant gene="KRAS" protein-effect="G12D" status="known"/>
<short-variant gene="ATM" protein-effect="V2424G" status="unknown"/>
<copy-number-alteration gene="CDKN2A" type="loss"/>
<rearrangement targeted-gene="FGFR2" other-gene="BICC1"/>
<microsatellite-instability status="MSS"/><tumor-mutation-burden score="2.5" status="low"/>
</variant-report></rr:ResultsReport>"""
WORDS = ("KRAS", "G12D", "not", "loss", "and", "no", "VUS")
TYPED = "KRAS G12D\nATM V2424G (VUS)\nCDKN2A loss\nFGFR2-BICC1 fusion\nMSS\nTMB 2.5 muts/Mb"


def features(text):
    return {name: value for one in read_lines(text.splitlines()) for name, value in one.features}


@pytest.fixture
def table(tmp_path):
    def read(text, **options):
        (path := tmp_path / "report.txt").write_text(text)
        options = {"assay": "FoundationOne"} | options
        return tt.featurize(alterations=path, **options).tables["alterations"]

    return read


def values(table):
    return dict(zip(table.rows["feature"], table.rows["value"], strict=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("KRAS G12D", "gene:KRAS hotspot:KRAS:p.G12D"),
        ("APC R1450*", "gene:APC truncating:APC hotspot:APC:p.R1450*"),
        ("TP53 splice site 376-1G>A", "gene:TP53 truncating:TP53 hotspot:TP53:c.376-1G>A"),
        ("EGFR exon 19 deletion", "gene:EGFR hotspot:EGFR:p.E746del"),
        ("EGFR exon 19 del (E746_A750del)", "gene:EGFR hotspot:EGFR:p.E746del"),
        ("MET exon 14 skipping", "gene:MET truncating:MET hotspot:MET:exon14_skipping"),
        ("TERT promoter -124C>T", "hotspot:TERT_promoter:c.-124C>T"),
        ("TMPRSS2-ERG", "rearranged:TMPRSS2 rearranged:ERG fusion:ERG::TMPRSS2"),
        ("FGFR2 fusion", "rearranged:FGFR2"),
        ("NKX2-1 mutation", "gene:NKX2-1"),
        ("MLL2 mutated", "gene:KMT2D"),
    ],
)
def test_a_phrase_gives_the_features_that_a_file_would(text, expected):
    assert features(text) == dict.fromkeys(expected.split(), 1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("CDKN2A/B loss", {"call:CDKN2A": -2, "call:CDKN2B": -2}),
        ("HER2 amplification", {"call:ERBB2": 2}),
        ("CCND1 and FGF3 amplification", {"call:CCND1": 2, "call:FGF3": 2}),
        ("Amplifications: MYC, MDM2", {"call:MYC": 2, "call:MDM2": 2}),
        ("TMB 12,5 muts/Mb", {"burden:per_megabase": 12.5, "summary:tmb_high": 1}),
        ("MSI-H; TMB low", {"summary:msi_high": 1, "summary:tmb_high": 0}),
        ("MSI-High not detected", {"summary:msi_high": 0}),
    ],
)
def test_copy_number_and_biomarkers(text, expected):
    assert features(text) == expected


@pytest.mark.parametrize(
    "text", ["kras g12d", "KRAS p.Gly12Asp", "K-RAS p.(G12D)", "- KRAS G12D (VAF 23%)", "KRASG12D"]
)
def test_spellings_of_one_change_are_alike(text):
    assert features(text) == features("KRAS G12D")


@pytest.mark.parametrize(
    "text",
    [
        "BRAF V600E not detected",
        "BRAF: wild type",
        "BRAF V600E, not detected",
        "No mutation in BRAF or NRAS",
        "Negative for ALK, ROS1",
        "Not detected:\nBRAF V600E\nHER2 amplification",
        "HER2 not amplified",
        "TMB cannot be determined",
    ],
)
def test_what_was_not_detected_is_no_finding(text):
    assert features(f"KRAS G12D\n{text}") == features("KRAS G12D")


@pytest.mark.parametrize(
    "text",
    [
        "KRASS G12D",
        "HER2 positive",
        "KRAS G12D perhaps",
        "BRAF unlikely",
        "MYC loss gain",
        "AR-V7",
        "KRAS G12D 0%",
    ],
)
def test_a_phrase_that_is_not_understood_stops_the_run_and_is_quoted(table, text):
    with pytest.raises(tt.InputError, match=f"line 2: '{text}'"):
        table(f"TP53 R175H\n{text}")


@given(st.lists(st.sampled_from([*",;:()-/7", *WORDS]), max_size=9))
def test_any_words_give_a_finding_in_their_own_gene_or_a_clear_error(words):
    try:
        found = features(" ".join(words))
    except tt.InputError:
        return
    assert all("KRAS" in name for name in found)


def test_an_indel_counts_alike_by_its_protein_and_by_its_bases():
    assert hotspots("hotspot:EGFR:p.E746del") == hotspots("hotspot:EGFR:c.2236del15")


def test_text_a_table_and_xml_give_the_same_features(table):
    rows = [line.replace(" ", "\t", 1) for line in TYPED.splitlines()[:3]]
    rows += ["FGFR2\tFGFR2-BICC1 fusion", "\tMSS", "\tTMB 2.5"]
    typed = values(table(TYPED))
    assert typed["vus:ATM"] == 1
    assert values(table("\n".join(["Gene\tAlteration", *rows]))) == typed
    assert values(table(XML.format("", "Pass"), assay=None)) == typed


def test_xml_is_refused_with_entities_and_marked_if_it_failed(table):
    with pytest.raises(tt.InputError, match="DOCTYPE"):
        table(XML.format('<!DOCTYPE r [<!ENTITY e "KRAS">]>', "Pass"))
    assert table(XML.format("", "Fail")).samples["S1"].problems


def test_a_maf_of_protein_changes_says_nothing_of_copy_number(table):
    found = values(table("Hugo_Symbol\tHGVSp_Short\nKRAS\tp.G12D\n"))
    assert found == features("KRAS G12D") | {"unmeasured:segments": 1, "unmeasured:fusions": 1}


def test_a_listed_sample_without_rows_has_no_finding(table):
    sheet = pd.DataFrame({"sample": ["a", "b", "c"]})
    read = table("sample,gene,alteration\na,KRAS,G12D\nb,MYC,amplification\n", samples=sheet)
    assert (list(read.samples), set(read.rows["sample"])) == (["a", "b", "c"], {"a", "b"})


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("KRAS G12D", {"assay": None}, "give --assay"),
        ("KRAS G12D", {"assay": "Caris"}, "a file that lists its genes"),
        ("MSS\nMSI-H", {}, "has both"),
        ("MYC loss\nMYC amplification", {}, "has both"),
        ("\n\n", {}, "report.txt"),
    ],
)
def test_an_incomplete_or_contradictory_report_is_refused(table, text, options, message):
    with pytest.raises(tt.InputError, match=message):
        table(text, **options)


def test_a_numbered_finding_is_no_comment():
    assert features("# from the vendor\n#1 KRAS G12D\n#2: MSS") == features("KRAS G12D, MSS")


def test_a_shared_table_does_not_lend_its_only_samples_findings(tmp_path):
    (tmp_path / "table.csv").write_text("sample,gene,alteration\na,KRAS,G12D\n")
    (tmp_path / "files.csv").write_text("sample,alterations\na,table.csv\nb,table.csv\n")
    read = tt.featurize(files=tmp_path / "files.csv", assay="TSO500").tables["alterations"]
    assert (list(read.samples), set(read.rows["sample"])) == (["a", "b"], {"a"})
