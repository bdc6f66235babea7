import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tumortracer_tools.features.assay import Assay
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.findings.profiles import ClassProfiles, Frequency
from tumortracer_tools.features.findings.tumour import tumours
from tumortracer_tools.features.findings.usual import log_ratio, share_with, share_without
from tumortracer_tools.features.registry import EVIDENCE
from tumortracer_tools.features.table import FeatureTable
from tumortracer_tools.model.predict import predict, score
from tumortracer_tools.report.content.explanation import explain
from tumortracer_tools.report.layout import evidence as evidence_blocks
from tumortracer_tools.report.layout.blocks import TableBlock
from tumortracer_tools.report.write import reports

TIMES = "\N{MULTIPLICATION SIGN}"


def explained(model, cohort):
    return list(explain(model, cohort, score(model, cohort)))


def findings(tumour, kind, model):
    profiles = ClassProfiles(model.manifest.profiles)
    return list(EVIDENCE[kind].reporter.findings(tumour.inputs[kind], profiles, ["COADREAD"]))


def edited(cohort, kind, values):
    """One tumour's table with these rows replaced, as a user might do it in an editor."""
    table, [sample] = cohort.tables[kind], cohort.samples
    states = {
        f: "gain" if v > 0.2 else "loss" if v < -0.2 else "neutral" for f, v in values.items()
    }
    rows = [(sample, f, value, states[f]) for f, value in values.items() if not np.isnan(value)]
    kept = table.rows[~table.rows["feature"].isin(values)].to_numpy().tolist()
    rows = pd.DataFrame([*kept, *rows], columns=table.rows.columns)
    return replace(
        cohort, tables={**cohort.tables, kind: FeatureTable.of(kind, table.samples, rows)}
    )


@pytest.mark.parametrize("method", ["ensemble", "tumortracer", "toome"])
@pytest.mark.parametrize("sample", ["simulated-001", "simulated-002", "simulated-003"])
def test_the_value_without_a_finding_is_what_the_model_gives_an_edited_table(
    trained, simulated, method, sample
):
    model, cohort = trained(method), simulated[0].select([sample])
    [own] = explained(model, cohort)
    top, site = min(own.evidence, key=lambda item: item.without), model.sites.index(own.sites[0])
    before = score(model, cohort).sites[0, site]
    after = score(model, edited(cohort, top.finding.kind, top.finding.undone)).sites[0, site]
    assert after < before
    assert 1 - after == pytest.approx(1 - top.without, rel=1e-3)


def shown_number(text):
    number = float(re.search(r"\d[\d,.]*", text)[0].replace(",", ""))
    return number / 100 if "%" in text else number


@pytest.mark.parametrize("kinds", [("calls",), ("segments",), ("calls", "segments", "expression")])
def test_each_weight_on_the_page_is_the_ratio_of_the_values_beside_it(trained, simulated, kinds):
    cohort, checked = simulated[0].select(simulated[0].samples[:9]).only(*kinds), 0
    for report in reports(trained(), cohort, score(trained(), cohort)):
        for table in (
            block for block in evidence_blocks.evidence(report) if type(block) is TableBlock
        ):
            for finding, *values, weight in table.rows:
                smaller, larger = sorted(shown_number(cell.text) for cell in values)
                assert shown_number(weight.text) == pytest.approx(larger / smaller, rel=0.06)
                is_commoner = shown_number(values[0].text) == larger
                is_for = is_commoner != finding.text.startswith("Low ")
                assert is_for == (table.name != "against") == weight.text.startswith(TIMES)
                checked += 1
    assert checked >= 18


@pytest.mark.parametrize(
    ("share", "own", "rival", "texts", "ratio"),
    [
        (share_without, (12, 100), (270, 1000), ("88%", "73%"), 88 / 73),
        (share_without, (None, 1000), (50, 100), ("over 99%", "50%"), 99 / 50),
        (share_with, (50, 100), (None, 125), ("50%", "under 4%"), 12.5),
        (share_with, (None, 20), (9, 1000), ("under 25%", "0.9%"), 1),
        (share_with, (None, 0), (9, 1000), ("not known", "0.9%"), 1),
    ],
)
def test_a_bound_gives_the_least_ratio_that_it_allows(share, own, rival, texts, ratio):
    usual = [share(Frequency(*counts)) for counts in (own, rival)]
    assert (usual[0].text, usual[1].text) == texts
    assert np.exp(log_ratio(*usual)) == pytest.approx(ratio)


def test_what_a_tumour_has_comes_before_what_it_lacks(trained, simulated):
    cohort = simulated[0].select(simulated[0].samples[:9]).only("calls")
    lists = [
        [item["finding"].startswith("No ") for item in report["evidence"][name]]
        for report in reports(trained(), cohort, score(trained(), cohort))
        for name in ("for", "over_runner_up")
    ]
    assert any(map(any, lists))
    assert all(own == sorted(own) and not any(own[:1]) for own in lists)


def test_every_input_is_heard_though_the_answer_is_certain(trained, simulated):
    report = trained().explain(simulated[0].select(["simulated-001"]))["simulated-001"]
    assert report["ranking"][0]["by_input"]["expression"] > 0.99
    kinds = {item["input"] for item in report["evidence"]["for"]}
    assert kinds == {"calls", "segments", "expression"}


def test_a_missing_driver_counts_against_the_answer(trained, simulated):
    cohort = simulated[0].select(["simulated-001"]).only("calls")
    apc = [name for name in cohort.tables["calls"].features if ":APC" in name]
    lacking = edited(cohort, "calls", dict.fromkeys(apc, np.nan))
    report = trained().explain(lacking)["simulated-001"]
    assert report["ranking"][0]["site"] == "colorectum"
    assert "No APC mutation" in [item["finding"] for item in report["evidence"]["against"]]


def test_a_gene_that_was_not_sequenced_is_never_called_absent(trained, simulated):
    calls = simulated[0].tables["calls"].select(["simulated-003"])  # a melanoma
    panel = Assay("panel", "panel", frozenset({"BRAF", "KRAS"}))
    cut = replace(calls, samples={n: replace(i, assay=panel) for n, i in calls.samples.items()})

    def absent(table):
        [tumour] = tumours(Cohort.of([table]), [], 0)
        found = findings(tumour, "calls", trained())
        return {finding.subjects[0] for finding in found if finding.family == "absence"}

    assert {"APC", "KRAS"} <= absent(calls)
    assert absent(cut) == {"KRAS"}


def test_an_arm_is_flattened_with_its_bins_and_genes(trained, simulated):
    names = simulated[0].samples
    highest = simulated[0].tables["segments"].matrix(names, ["arm:13q"]).argmax()
    [tumour] = tumours(simulated[0].select([names[highest]]), [], 0)
    found = findings(tumour, "segments", trained())
    [gain] = [finding for finding in found if finding.subjects == ("13q",)]
    assert gain.family == "gain"
    assert {"arm:13q", "bin:13q:01", "gene:RB1"} <= gain.undone.keys()
    assert max(map(abs, gain.undone.values())) < 0.02


def test_a_cohort_is_explained_as_its_tumours_are_alone(trained, simulated):
    model, cohort = trained(), simulated[0].select(simulated[0].samples[:35])
    together = explained(model, cohort)
    assert [own.sites[0] for own in together] == list(predict(model, cohort)["site"])
    for own in together[30:]:
        [alone] = explained(model, cohort.select([own.tumour.sample]))
        weights = [[item.without for item in one.evidence] for one in (own, alone)]
        assert weights[0] == pytest.approx(weights[1], abs=2e-3)
