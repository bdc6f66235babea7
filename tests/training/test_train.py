"""The ensemble method on a simulated cohort: it tests the code, not the accuracy."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier

from tumortracer_tools.example import write_cohort
from tumortracer_tools.features.cohort import as_cohort
from tumortracer_tools.model.file import load_model
from tumortracer_tools.model.manifest import NEVER
from tumortracer_tools.model.scorer import Scorer
from tumortracer_tools.training.export import checked_graph, export
from tumortracer_tools.training.labels import read_labels
from tumortracer_tools.training.priors import class_shares
from tumortracer_tools.training.settings import TrainOptions
from tumortracer_tools.training.splits import group_folds, sample_folds
from tumortracer_tools.training.thresholds import call_threshold, shortlist_threshold


def read(path):
    return pd.read_csv(path, sep="\t", dtype={"sample": str}, keep_default_na=False)


def make_tables(cli, folder, **settings):
    cohort = write_cohort(folder, **settings)
    tables = [folder / f"{kind}.tsv" for kind in ("c", "s", "e")]
    cli("call-to-features", cohort.calls, "-o", tables[0])
    cli("cn-to-genes", cohort.segments, "--build", cohort.build, "-o", tables[1])
    cli("expr-to-features", cohort.expression, "--unit", "tpm", "-o", tables[2])
    return tables, cohort.labels


@pytest.fixture(scope="module")
def cohort(cli, tmp_path_factory):
    return make_tables(cli, tmp_path_factory.mktemp("cohort"))


@pytest.fixture(scope="module")
def trained(cli, cohort, tmp_path_factory):
    folder, (tables, labels) = tmp_path_factory.mktemp("trained"), cohort
    options = ["--labels", labels, "--folds", 3, "--name", "mine", "--source", "a simulation"]
    held_out = ["--held-out", folder / "held.tsv", "--held-out-dir", folder / "held"]
    result = cli("train", *tables, *options, *held_out, "-o", folder / "m.model")
    return folder, options, result


def test_a_model_predicts_new_tumours_from_any_input(cli, trained, tmp_path):
    # The same seed keeps the genes' usual levels; the tumours after the first 36 are new.
    tables, labels = make_tables(cli, tmp_path, per_class=18)
    for given_tables in ([tables[0]], [tables[1]], [tables[2]], tables):
        cli("predict", *given_tables, "--model", trained[0] / "m.model", "-o", tmp_path / "p.tsv")
        table = read(tmp_path / "p.tsv")
        assert (table["site"] == read(labels)["site"])[36:].mean() > 0.85
    assert set(table["model"]) == {"mine"}
    assert list(table.filter(regex="^p_")) == ["p_colorectum", "p_lung", "p_skin"]


def test_trees_learn_copy_number_and_read_nothing_else(cli, trained, tmp_path):
    model = load_model(trained[0] / "m.model")
    tables, labels = make_tables(cli, tmp_path, per_class=18)
    cohort = as_cohort(tables)
    graphs = {name: graph.run for name, graph in model.graphs.items()}
    scorer = Scorer(model.manifest.method, model.classes, graphs, cohort)
    scores = scorer.score("copy_number trees", scorer.rows, {})
    sites = np.array(list(model.classes.values()))[scores.argmax(axis=1)]
    truth = read(labels).set_index("sample")["site"][list(cohort.samples)]
    assert (sites == truth)[read(labels)["sample"][36:]].mean() > 0.85
    assert not scorer.score("copy_number trees", scorer.rows, {"segments": 0}).any()


def test_a_model_carries_its_accuracy_and_origin(cohort, trained):
    folder, _, result = trained
    model = load_model(folder / "m.model")
    assert (model.provenance["source"], model.provenance["patients"]) == ("a simulation", 36)
    right = read(folder / "held/exome_calls.tsv")["site"] == read(cohort[1])["site"]
    assert model.accuracy["exome: calls"]["site_accuracy"] == pytest.approx(right.mean(), abs=1e-4)
    assert len(read(folder / "held.tsv")) == model.accuracy["exome: calls"]["n"] == 36
    assert "Training" in result.stderr


def test_training_is_seeded(cli, cohort, trained, tmp_path):
    cli("train", *cohort[0], *trained[1], "-o", tmp_path / "m.model")
    assert (tmp_path / "m.model").read_bytes() == (trained[0] / "m.model").read_bytes()


def test_shuffled_labels_score_at_chance_and_get_no_call(cli, cohort, tmp_path):
    """The networks can learn 36 tumours by heart, so any leak into the folds would show here."""
    tables, labels = cohort
    sheet = read(labels)
    # The cancers take turns, so each new label gets as many of one as of another.
    sheet = sheet[["sample"]].assign(site=sorted(sheet["site"]))
    sheet.to_csv(tmp_path / "labels.csv", index=False)
    options = ["--labels", tmp_path / "labels.csv", "--folds", 3]
    cli("train", *tables, *options, "-o", tmp_path / "m.model")
    accuracy = load_model(tmp_path / "m.model").accuracy
    assert max(figures["site_accuracy"] for figures in accuracy.values()) < 0.6
    cli("predict", *tables, "--model", tmp_path / "m.model", "-o", tmp_path / "p.tsv")
    assert set(read(tmp_path / "p.tsv")["called"]) == {"no"}


def test_an_extra_sample_is_held_out_only_with_its_scored_patient():
    rows = [(f"p{n}", role) for n in range(6) for role in ("tumour", "extra")] + [("q", "extra")]
    labels = pd.DataFrame(rows, columns=["patient", "role"]).assign(
        label="lung", site="lung", study=""
    )
    folds = sample_folds(labels, TrainOptions(folds=3)).tolist()
    assert folds[0:12:2] == folds[1:12:2]
    assert (sorted(folds[0:12:2]), folds[12]) == ([0, 0, 1, 1, 2, 2], -1)


def test_a_patient_counts_once_in_the_prior_at_their_weight(tmp_path):
    lines = ["sample,patient,site,prior_weight", "a,p,lung,4", "b,p,lung,", "c,q,brain,"]
    (tmp_path / "labels.csv").write_text("\n".join(lines))
    shares = class_shares(read_labels(tmp_path / "labels.csv"))
    # Every class starts from one patient.
    assert shares.to_dict() == pytest.approx({"brain": 2 / 5.5, "lung": 3.5 / 5.5})


def test_a_panel_cohort_trains_a_panel_model(cli, tmp_path):
    cohort = write_cohort(tmp_path)
    panel, exome, model = tmp_path / "panel.tsv", tmp_path / "exome.tsv", tmp_path / "m.model"
    cli("call-to-features", cohort.calls, "--assay", "IMPACT341", "-o", panel)
    cli("train", panel, "--labels", cohort.labels, "--folds", 2, "-o", model)
    assert load_model(model).accuracy["panel: calls"]["site_accuracy"] > 0.6
    cli("call-to-features", cohort.calls, "-o", exome)
    cli("predict", exome, "--model", model, "-o", tmp_path / "p.tsv")
    assert set(read(tmp_path / "p.tsv")["called"]) == {"no"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda sheet: sheet.assign(sample="x" + sheet["sample"]), "names none of the samples"),
        (lambda sheet: sheet[["sample"]], "--label-column"),
        (lambda sheet: sheet.head(9), "at least 5 patients"),
        (lambda sheet: sheet[sheet["site"] == "lung"], "at least two sites"),
        (lambda sheet: sheet.assign(role="control"), "line 2 has a role"),
        (lambda sheet: sheet.assign(prior_weight="-1"), "line 2 has a prior_weight"),
        (lambda sheet: sheet.assign(prior_weight="2,5"), "line 2 has a prior_weight"),
        (lambda sheet: sheet.assign(cancer_type="X"), "line 3 puts its label at another site"),
        (
            lambda sheet: pd.concat([sheet, sheet.tail(1).assign(sample="simulated-001", sex="")]),
            "line 38",
        ),
        (
            lambda sheet: pd.concat(
                [sheet.head(1).assign(site="Colorectum", cancer_type="coadread"), sheet[1:]]
            ),
            "spell",
        ),
    ],
)
def test_bad_labels_are_named(cli, cohort, tmp_path, change, cause):
    change(read(cohort[1])).to_csv(tmp_path / "labels.csv", index=False)
    arguments = [cohort[0][0], "--labels", tmp_path / "labels.csv", "-o", tmp_path / "m.model"]
    assert cause in cli("train", *arguments, fails=True).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["labels.csv"]


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 20).map(str)), min_size=1))
def test_a_patient_is_in_one_fold(samples):
    labels, patients = zip(*samples, strict=True)
    folds = pd.Series(group_folds(labels, patients, 4, seed=0)).groupby(list(patients))
    assert (folds.nunique() == 1).all()
    assert folds.first().between(0, 3).all()


def test_each_label_is_spread_evenly_over_the_folds():
    labels = np.repeat(["a", "b"], [20, 8])
    counts = pd.crosstab(labels, group_folds(labels, range(28), 4, seed=0))
    assert counts.to_numpy().tolist() == [[5] * 4, [2] * 4]


def test_a_study_is_held_out_whole_with_any_that_shares_a_patient():
    studies = {"a": "pq", "b": "qr", "c": "st", "d": "uv", "atlas": "wxyz"}
    rows = [(study, patient) for study, own in studies.items() for patient in own]
    labels = pd.DataFrame(rows, columns=["study", "patient"]).assign(
        label="lung", site="lung", role="tumour"
    )
    options = TrainOptions(folds=3, hold_out="study", split_study=("atlas",))
    folds = sample_folds(labels, options).groupby(labels["study"]).agg(set)
    assert folds["a"] == folds["b"]
    assert sorted(fold for name in "bcd" for fold in folds[name]) == [0, 1, 2]
    assert folds["atlas"] == {0, 1, 2}


def test_whole_studies_are_held_out_and_reported(cli, cohort, tmp_path):
    """Study c has every label wrong, which only a model that saw none of it is sure to miss."""
    sheet = (
        read(cohort[1])
        .drop(columns="site")
        .assign(study=np.repeat(list("abdec"), [9] * 3 + [6, 3]))
    )
    sheet.loc[sheet["study"] == "c", "cancer_type"] = ["LUAD", "MEL", "COAD"]
    sheet.to_csv(tmp_path / "labels.csv", index=False)
    options = ["--labels", tmp_path / "labels.csv", "--folds", 3, "--hold-out", "study"]
    result = cli("train", *cohort[0], *options, "-o", tmp_path / "m.model")
    model = load_model(tmp_path / "m.model")
    assert model.classes == {"COADREAD": "colorectum", "LUAD": "lung", "SKCM": "skin"}
    figures = model.accuracy["exome: calls + segments + expression"]
    assert figures["held_out"] == "studies"
    assert [figures["studies"][name]["site_accuracy"] for name in "ac"] == [1, 0]
    assert "On held-out studies:" in result.stderr and "By study" in result.stderr
    failed = cli(
        "train", *cohort[0], *options, "--split-study", "x", "-o", tmp_path / "x", fails=True
    )
    assert "no labelled sample is of that study" in failed.stderr


def test_a_shortlist_holds_the_true_site_nine_times_in_ten():
    true_site = np.linspace(0.001, 1, 1000)
    assert (true_site >= shortlist_threshold(true_site, np.ones(1000))).mean() == pytest.approx(
        0.9, abs=0.003
    )


def test_the_threshold_is_where_calls_are_95_percent_right():
    scores = np.linspace(1, 0.01, 100)
    assert call_threshold(scores, np.arange(100) < 57) == scores[59]
    assert call_threshold(scores, np.arange(100) < 57, margin=1) == scores[57]
    assert call_threshold(scores, np.ones(100, bool), floor=0.6) == 0.6
    assert call_threshold(scores, np.arange(100) % 2 == 0) == NEVER


def test_an_export_is_checked_and_keeps_nobodys_tumour():
    rows = np.random.default_rng(0).normal(size=(60, 12)).astype(np.float32)
    forest = RandomForestClassifier(9, random_state=0).fit(rows, np.arange(60) % 3)
    graph = export(forest, rows)
    assert graph.run(rows) == pytest.approx(forest.predict_proba(rows), abs=1e-5)
    assert (graph.test_input[:, None] == rows).mean(axis=2).max() < 0.5
    with pytest.raises(RuntimeError, match="differs from its learner"):
        checked_graph(
            graph.read_onnx(), rows, lambda x: forest.predict_proba(x) + 0.01 * (x is rows)
        )
    with pytest.raises(ValueError, match="finite"):
        graph.run(rows * np.nan)
