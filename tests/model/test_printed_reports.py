"""The shipped model on typed reports and stains."""

import json

import numpy as np
import pandas as pd
import pytest

import tumortracer_tools as tt
from tumortracer_tools.example import write_cohort, write_example
from tumortracer_tools.genome.substitutions import CONTEXTS

COLON = "APC R1450*, APC R876*, KRAS G12D, TP53 R175H, SMAD4 R361H"
VAGUE = "TP53 R273H, CDKN2A loss"
LUNG_STAINS, COLON_STAINS = "CK7+, CK20-, CDX2-, TTF-1+, napsin A+", "CK7-, CK20+, CDX2+"


@pytest.fixture(scope="module")
def model():
    return tt.load_model()


@pytest.fixture
def typed(tmp_path):
    def cohort(text, assay="FoundationOne", **inputs):
        (path := tmp_path / "report.txt").write_text(text)
        return tt.featurize(alterations=path, assay=assay, sample="t", **inputs)

    return cohort


@pytest.mark.parametrize(
    ("text", "sex", "site"),
    [
        (COLON, "female", "colorectum"),
        ("EGFR exon 19 deletion, TP53 R248Q, NKX2-1 amplification", "female", "lung"),
        ("TMPRSS2-ERG, PTEN loss, AR amplification", "male", "prostate"),
        ("PIK3CA H1047R, CDH1 Q23*, ESR1 D538G", "female", "breast"),
        ("VHL R161*, PBRM1 E860fs*5, SETD2 Q1200*", "male", "kidney"),
    ],
)
def test_a_textbook_report_is_called(model, typed, text, sex, site):
    answer = model.predict(typed(text), sex=sex).iloc[0]
    assert (answer["site"], answer["called"], answer["inputs"]) == (site, "yes", "alterations")


@pytest.mark.parametrize("text", [VAGUE, "TP53 mutation", "KRAS not detected, MSS, TMB low"])
def test_a_report_that_says_little_gets_no_call(model, typed, text):
    assert model.predict(typed(text), sex="female").at[0, "called"] == "no"


def test_a_report_joins_expression_but_not_the_calls_behind_it(model, typed, tmp_path):
    example = write_example(tmp_path / "example")
    matrix = write_cohort(tmp_path / "cohort").expression
    tpm = pd.read_csv(matrix, sep="\t", comment="#", index_col=0).iloc[:, :1]
    joined = model.predict(typed(COLON, expression=tpm))
    assert joined.at[0, "inputs"] == "expression+alterations"
    with pytest.raises(tt.InputError, match="count twice"):
        model.predict(typed(COLON, calls=example.calls))


def test_a_report_joins_a_genomes_spectrum(model, typed, tmp_path):
    usual = model.manifest.profiles["genome_spectrum"]["skin"]
    counts = pd.DataFrame({"MutationType": CONTEXTS, "t": np.array(usual["shares"]) * 50_000})
    counts.round().to_csv(spectrum := tmp_path / "sbs96.tsv", sep="\t", index=False)
    alone = model.predict(typed(VAGUE, "genome")).iloc[0]
    both = model.predict(typed(VAGUE, "genome", spectrum=spectrum)).iloc[0]
    assert (both["inputs"], both["site"]) == ("genome_spectrum+alterations", "skin")
    assert alone["p_skin"] < 0.3
    with pytest.raises(tt.InputError, match="--assay genome"):
        typed(VAGUE, spectrum=spectrum)


@pytest.mark.parametrize("stains", [LUNG_STAINS, COLON_STAINS, "p40+, p16+, HPV+", "PAX8+, WT1+"])
@pytest.mark.parametrize("text", [VAGUE, "KRAS G12C, TP53 R273L", "KRAS G12D, PIK3CA E545K"])
def test_stains_never_make_a_call_or_a_group_and_their_effect_is_bounded(
    model, typed, text, stains
):
    before, after = (model.predict(typed(text), stains=one).iloc[0] for one in (None, stains))
    assert after["called"] == "no" or before["called"] == "yes"
    assert after["group"] in ("", before["group"])
    old, new = (row.filter(regex="^p_").astype(float) for row in (before, after))
    ratios = (new / old)[(old > 0.01) & (new > 0.001)]
    assert ratios.max() / ratios.min() <= 105
    assert not old.equals(new)


def test_stains_reorder_the_sites_and_the_shortlist(model, typed):
    lung, colon = (
        model.predict(typed("KRAS G12V, TP53 R273H"), stains=stains).iloc[0]
        for stains in (LUNG_STAINS, COLON_STAINS)
    )
    assert (lung["site"], lung["shortlist"].split(";")[0]) == ("lung", "lung")
    assert (colon["site"], colon["shortlist"].split(";")[0]) == ("colorectum", "colorectum")


def test_stains_withhold_a_call_only_if_they_speak_against_it(model, typed):
    cohort = typed("APC R1450*, KRAS G12V, TP53 R175H")
    plain, fitting, against = (
        model.predict(cohort, stains=stains).iloc[0] for stains in (None, COLON_STAINS, LUNG_STAINS)
    )
    assert (plain["called"], fitting["called"]) == ("yes", "yes")
    assert (against["called"], against["reason_code"]) == ("no", "stains_conflict")


def test_the_page_shows_what_was_read_and_each_stains_effect(cli, tmp_path):
    (tmp_path / "p.txt").write_text(f"{VAGUE}, her2 amp\nBRAF V600E not detected")
    (tmp_path / "sheet.csv").write_text('sample,stains\np,"TTF1+, ck20 neg, p40 focal, <b>+"\n')
    inputs = ("--alterations", tmp_path / "p.txt", "--samples", tmp_path / "sheet.csv")
    cli("run", *inputs, "--assay", "Tempus xT", "--pdf", "--outdir", tmp_path / "out")
    report = json.loads((tmp_path / "out/report/p.json").read_text())
    page = (tmp_path / "out/report/p.html").read_text()
    assert report["findings"]["alterations"] == ["TP53 R273H", "CDKN2A loss", "ERBB2 amplification"]
    assert report["findings"]["no_finding"] == ["BRAF V600E not detected"]
    ttf1, ck20 = report["stains"]["results"]
    assert (report["ranking"][0]["site"], ck20["result"]) == ("lung", "negative")
    assert ttf1["value_with"] > 2 * report["stains"]["without"]
    offered = {one["stain"] for row in report["next_steps"]["stains"] for one in row["stains"]}
    assert offered
    assert not offered & {"TTF-1", "CK20", "p40"}
    assert "by a language model, and awaits a pathologist" in page
    assert "&lt;b&gt;+" in page
