"""What a tumour without a call is given, and what the report says of its patient."""

from dataclasses import replace

import pandas as pd
import pytest

from changed_models import changed
from tumortracer_tools.features.cohort import as_cohort
from tumortracer_tools.model.predict import score
from tumortracer_tools.report.content.next_steps import further_inputs, next_steps
from tumortracer_tools.report.content.stains import suggested_stains
from tumortracer_tools.report.content.trust import trust
from tumortracer_tools.report.html import tumour_page
from tumortracer_tools.report.html.cohort_view import agreement
from tumortracer_tools.report.write import reports
from tumortracer_tools.taxonomy import lookup


def test_further_inputs_are_ranked_and_paired_figures_are_preferred(trained):
    paired = {"segments": {"n": 100, "called": 30, "right": 27}, "sex": {"n": 5, "called": 5}}
    accuracy = {
        "exome: calls": {"n": 500, "called": 0.4, "further_inputs": paired},
        "exome: calls + segments": {"n": 300, "called": 0.9},
        "exome: calls + expression": {"n": 200, "called": 0.85},
        "exome: calls + fusions": {"n": 200, "called": 0.3},
        "panel: calls + sex": {"n": 200, "called": 0.99},
    }
    assert further_inputs(changed(trained(), accuracy=accuracy), "exome: calls") == [
        {"input": "expression", "called": 0.75, "right": None, "n": 200, "paired": False},
        {"input": "segments", "called": 0.3, "right": 0.9, "n": 100, "paired": True},
    ]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({}, "Expect lower accuracy"),
        ({"held_out": "studies", "studies": {"a": {}, "b": {}}}, "whole studies (2)"),
        ({"held_out": "patients", "simulated_assay": True}, "assay was simulated"),
        ({"held_out": "local"}, "It had no case of lung"),
        ({"uncalled_shortlist_coverage": {"n": 400, "value": 0.87}}, "site for 87% of 400"),
    ],
)
def test_trust_says_where_its_figures_come_from(trained, keys, said):
    accuracy = {"x": {"n": 10, "called": 0.5} | keys}
    model = changed(trained(), accuracy=accuracy, provenance={"local": {"sites": {"skin": 9}}})
    row = {"called": "no", "site": "lung", "shortlist": "lung;skin", "group": ""}
    assert said in " ".join(trust(model, "x", row)["statements"])


@pytest.mark.parametrize("first", ["SKCM", "PRAD", "GIST", "THCA", "BRCA"])
def test_each_leading_type_has_a_positive_stain_and_no_row_is_unknown(first):
    labels = [first, "LUAD", "COADREAD", "MPN"]
    suggested = suggested_stains({lookup(label).site: label for label in labels})
    results = {
        row["cancer_type"]: {s["stain"]: s["result"] for s in row["stains"]} for row in suggested
    }
    assert all("positive" in results[label].values() for label in labels[:3])
    assert all(set(row.values()) != {"not known"} for row in results.values())
    assert first != "SKCM" or results[first]["SOX10"] == "positive"


def test_an_uncalled_tumour_is_sent_for_another_assay_and_a_check_of_its_content(trained):
    alone = {"n": 500, "called": 0.6, "called_accuracy": 0.96}
    model = changed(trained(), accuracy={"expression": alone, "genome_spectrum": alone})
    row = {"called": "no", "shortlist": "", "inputs": "calls", "reason_code": "low_probability"}

    def steps(fraction, **changes):
        findings = {"mutations": [{"allele_fraction": 0.03}, {"allele_fraction": fraction}]}
        return next_steps(model, "panel: calls", row | changes, [], (), findings)

    assert [step["input"] for step in steps(0.4)["other_assays"]] == [
        "expression",
        "genome_spectrum",
    ]
    assert len(steps(0.4, inputs="calls+expression")["other_assays"]) == 1
    assert steps(0.4)["signs_of_little_tumour"] == steps(None)["signs_of_little_tumour"] == []
    assert steps(0.06)["signs_of_little_tumour"] == ["every mutation is in under 10% of the reads"]
    assert not any(steps(0.06, called="yes").values())


def test_the_context_is_shown_with_what_it_changed_and_what_was_ignored(trained, named):
    sheet = pd.DataFrame({"sample": ["t"], "excluded_sites": "colon; Atlantis"})
    report = trained().explain(named("t").only("calls"), sheet)["t"]
    page = tumour_page(report)
    assert report["ranking"][0]["site"] != "colorectum"
    assert "Without it, colon or rectum would rank first." in page
    assert "Ignored, as not understood: excluded sites Atlantis." in page
    assert "casts doubt on the shortlist" in page


def test_a_contradicted_sex_stands_under_the_headline(trained, named):
    report = trained().explain(named("t"))["t"]
    cohort = named("t")
    table = cohort.tables["expression"]
    noted = {"t": table.samples["t"].noting({"sex check": "stated female, but Y is expressed"})}
    cohort = replace(cohort, tables={**cohort.tables, "expression": replace(table, samples=noted)})
    [warned] = reports(trained(), cohort, score(trained(), cohort))
    page = tumour_page(warned)
    assert report["warnings"] == []
    assert page.index("The patient is stated female") < page.index('id="ranking"')


def test_the_index_has_the_sheet_but_not_where_files_lie(reported, named, read_json):
    columns = {"patient": "P", "ward": "east", "calls": "/home/me/t.vcf", "age": "61"}
    cohort = as_cohort(named("t").only("calls"), pd.DataFrame({"sample": ["t"]} | columns))
    [tumour] = read_json(reported(cohort) / "index.json")["tumours"]
    assert (tumour["patient"], tumour["sheet"]) == ("P", {"age": "61", "ward": "east"})


@pytest.mark.parametrize(
    ("samples", "outcome"),
    [
        ([("lung", "yes"), ("lung", "yes"), ("skin", "no")], "calls agree"),
        ([("lung", "yes"), ("skin", "yes")], "calls disagree"),
        ([("lung", "yes"), ("lung", "no")], "same best site"),
        ([("lung", "no"), ("skin", "no")], "different best sites"),
        ([("lung", "yes"), ("", "no")], "too few usable"),
    ],
)
def test_whether_a_patients_samples_agree(samples, outcome):
    assert agreement([{"site": site, "called": called} for site, called in samples]) == outcome
