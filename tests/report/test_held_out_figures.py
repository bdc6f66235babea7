import pandas as pd
import pytest

from tumortracer_tools.evaluation.evaluate import evaluate
from tumortracer_tools.model.scores import added_input
from tumortracer_tools.training.accuracy import measure, with_further_inputs

UPPER_GI = "pancreatobiliary and upper gastrointestinal"
TUMOURS = pd.DataFrame(
    [
        ("a", "lung", "LUAD", "lung", "yes", "lung", "thoracic"),
        ("b", "biliary", "CHOL", "pancreas", "no", "pancreas;biliary;liver", UPPER_GI),
        ("c", "lung", "LUAD", "head_neck", "no", "head_neck;cervix", "squamous"),
        ("d", "other", "NBL", "lung", "no", "lung;skin", ""),
    ],
    columns=["sample", "true_site", "true_type", "site", "called", "shortlist", "group"],
)
PREDICTIONS = TUMOURS.drop(columns=["true_site", "true_type"]).assign(
    cancer_type="LUAD", site_probability=0.5
)
LABELS = TUMOURS.set_index("sample")[["true_site", "true_type"]].set_axis(["site", "label"], axis=1)


def figures(labels, predictions=PREDICTIONS):
    summary = evaluate(predictions, labels.reset_index()).summary.query("level == 'site'")
    return {row.measure: (row.n, row.value) for row in summary.itertuples()}


def test_shortlists_and_groups_are_scored_with_and_without_a_call():
    found = figures(LABELS.rename(columns={"label": "cancer_type"}))
    assert found["shortlist_coverage"] == (3, pytest.approx(2 / 3))
    assert found["shortlist_size"] == (3, 2)
    assert found["uncalled_shortlist_coverage"] == (2, 0.5)
    assert found["grouped"] == (4, 0.75)
    assert found["uncalled_group_accuracy"] == (2, 0.5)


def test_without_types_a_group_is_right_if_the_site_has_such_a_cancer():
    assert figures(LABELS[["site"]])["uncalled_group_accuracy"] == (2, 1)


def test_a_table_without_wider_answers_gets_no_figures_for_them():
    found = figures(LABELS[["site"]], PREDICTIONS.drop(columns="group").assign(shortlist=""))
    assert not [name for name in found if "shortlist" in name or "group" in name]


def test_a_model_stores_them_and_counts_cancers_of_other_sites_as_wrong():
    stored = measure(PREDICTIONS, LABELS)
    assert stored["uncalled_shortlist_size"] == {"n": 2, "value": 2.5}
    assert (stored["uncalled"], stored["uncalled_right"]) == (3, 0)


def test_a_further_input_is_judged_on_the_tumours_that_had_no_call_without_it():
    richer = PREDICTIONS.assign(site=["lung", "biliary", "skin", "lung"], called="yes")[:3]
    held_out = {"exome: calls": PREDICTIONS, "exome: calls + segments": richer}
    found = with_further_inputs({name: {} for name in held_out}, held_out, LABELS)
    assert found["exome: calls"]["further_inputs"] == {
        "segments": {"n": 2, "called": 2, "right": 1}
    }
    assert found["exome: calls + segments"]["further_inputs"] == {}


@pytest.mark.parametrize(
    ("setting", "richer", "added"),
    [
        ("panel: calls + sex", "panel: calls + gene copy number + sex", "gene copy number"),
        ("expression", "exome: calls + expression", "calls"),
        ("panel: calls", "exome: calls + segments", None),
        ("exome: calls", "exome: calls + segments + sex", None),
    ],
)
def test_only_one_input_may_differ(setting, richer, added):
    assert added_input(setting, richer) == added
