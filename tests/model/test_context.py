"""The clinical context, on a simulated cohort: it tests the code, not the accuracy."""

import pandas as pd
import pytest

import tumortracer_tools as tt
from tumortracer_tools.example import write_cohort
from tumortracer_tools.features.clinical.context import Context
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.training.priors import context_tables


def test_a_liver_biopsy_counts_against_the_brain_but_not_against_the_liver():
    classes = {"COADREAD": "colorectum", "GBM": "brain", "LIHC": "liver"}
    biopsies = {"COADREAD": ["Liver"] * 60 + ["primary"] * 40, "GBM": ["primary"] * 100}
    biopsies["LIHC"] = ["primary"] * 70 + ["Lung"] * 30
    rows = [(label, place) for label, own in biopsies.items() for place in own]
    names = [str(at) for at in range(len(rows))]
    labels = pd.DataFrame(rows, names, ["label", "biopsy"]).assign(
        patient=names, role="tumour", sex=""
    )
    context = {name: Context(biopsy_site=place) for name, place in labels["biopsy"].items()}
    colon, brain, liver = context_tables(Cohort(names, {}, {}, context), labels, classes)[
        "biopsy_site"
    ]["liver"]
    assert liver == colon > 50 * brain


@pytest.fixture(scope="module")
def answer(tmp_path_factory):
    """For a simulated melanoma, given the columns of a sheet."""
    files = write_cohort(tmp_path_factory.mktemp("cohort"), per_class=15)
    features = tt.featurize(calls=files.calls)
    model, name = tt.train(features, files.labels, folds=2), "simulated-003"

    def predict(**columns):
        sheet = pd.DataFrame([{"sample": name} | columns])
        return model.predict(features.select([name]), sheet).iloc[0]

    return predict


def test_a_context_that_fits_only_adds_to_the_answer(answer):
    plain, told = answer(), answer(histology="Malignant melanoma", excluded_sites="Lung; colon")
    assert (plain["site"], plain["called"], told["called"]) == ("skin", "yes", "yes")
    assert told["p_skin"] == 1 >= plain["p_skin"]


@pytest.mark.parametrize(
    ("columns", "code"),
    [
        ({"excluded_sites": "skin"}, "excluded_site_conflict"),
        ({"histology": "adenocarcinoma"}, "histology_conflict"),
    ],
)
def test_ruling_out_what_the_evidence_shows_gives_no_call(answer, columns, code):
    row = answer(**columns)
    assert (row["called"], row["reason_code"], row["group"]) == ("no", code, "")
    assert "they point to skin" in row["reason"]


def test_a_value_that_is_not_known_is_reported_and_ignored(answer, caplog):
    row = answer(biopsy_site="the moon", histology="odd", excluded_sites="toe")
    assert row.equals(answer(biopsy_site="Not Applicable"))
    assert [text in caplog.text for text in ("the moon", "odd", "toe", "Applicable")] == [
        1,
        1,
        1,
        0,
    ]
