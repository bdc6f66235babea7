import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from paper_cohorts import GENES, SITES, read, table, tumour, write_cohort
from tumortracer_tools.features.assay import Assay
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.library.model import Model, load_model
from tumortracer_tools.model.manifest import NEVER, Manifest, Toome, TumorTracer
from tumortracer_tools.model.predict import predict
from tumortracer_tools.model.published.tumortracer import inputs
from tumortracer_tools.model.published.votes import Votes, require_confidence, tally
from tumortracer_tools.papers.forests import Forest, Tree
from tumortracer_tools.papers.toome_genes import Candidates, top
from tumortracer_tools.papers.tumortracer import site_forests
from tumortracer_tools.papers.validation import validate

RECIPES = {
    "pm": ("tumortracer", "calls"),
    "cn": ("tumortracer", "calls", "segments"),
    "toome": ("toome", "calls", "expression"),
}


def train(cli, folder, recipe, *more, fails=False):
    method, *kinds = RECIPES[recipe]
    return cli(
        *("train", *(folder / f"{kind}.tsv" for kind in kinds), "--labels", folder / "labels.tsv"),
        *("--method", method, "--folds", 3, "--top-features", 6, *more),
        *("--held-out", folder / f"{recipe}.tsv", "-o", folder / f"{recipe}.model"),
        fails=fails,
    )


@pytest.fixture(scope="module")
def trained(cli, tmp_path_factory):
    folder = write_cohort(tmp_path_factory.mktemp("cohort"))
    for recipe in RECIPES:
        train(cli, folder, recipe)
    return folder


@pytest.fixture(scope="module")
def answer(trained):
    models = {recipe: load_model(trained / f"{recipe}.model") for recipe in RECIPES}

    def run(recipe, features, sex=None, **info):
        tables = [table(kind, {"T": own}, **info) for kind, own in features.items()]
        return predict(models[recipe], Cohort.of(tables, {"T": sex} if sex else {})).iloc[0]

    return run


@pytest.mark.parametrize("recipe", RECIPES)
def test_new_tumours_are_called_rightly(answer, recipe):
    for site, (cancer_type, *_) in SITES.items():
        row = answer(recipe, tumour(site))
        assert (row["site"], row["cancer_type"], row["called"]) == (site, cancer_type, "yes")
        assert row["inputs"] == "+".join(RECIPES[recipe][1:])


@pytest.mark.parametrize("recipe", ["pm", "toome"])
def test_the_model_file_does_not_depend_on_threads(cli, trained, tmp_path, recipe):
    train(cli, write_cohort(tmp_path), recipe, "--threads", 2)
    for name in (f"{recipe}.model", f"{recipe}.tsv"):
        assert (tmp_path / name).read_bytes() == (trained / name).read_bytes()


def without(features, kind, prefix):
    kept = {name: v for name, v in features[kind].items() if not name.startswith(prefix)}
    return features | {kind: kept}


PROSTATE = tumour("prostate")
FEW_MUTATIONS = PROSTATE | {"calls": PROSTATE["calls"] | {"burden:nonsynonymous": 2}}
FEW_CONTEXTS = without(PROSTATE, "calls", "sbs96:")
FEW_CONTEXTS["calls"]["sbs96:A[T>G]A"] = 3
PANEL = Assay("small", "panel", frozenset(GENES))


@pytest.mark.parametrize(
    ("recipe", "features", "extra", "reason", "ranked"),
    [
        *[(r, PROSTATE, {"sex": "female"}, "does not fit a female", True) for r in RECIPES],
        *[(r, PROSTATE, {"problems": ("looks germline",)}, "germline", True) for r in RECIPES],
        ("pm", PROSTATE, {"assay": PANEL}, "not a panel", True),
        ("pm", FEW_MUTATIONS, {}, "too few protein-changing", True),
        ("pm", FEW_CONTEXTS, {}, "known context (3;", True),
        ("pm", without(PROSTATE, "calls", "sbs96:"), {}, "--reference", True),
        ("pm", without(PROSTATE, "calls", ("burden:", "gene:")), {}, "needs somatic calls", False),
        ("pm", {"calls": {"burden:nonsynonymous": 0}}, {}, "too few", False),
        ("pm", {"expression": PROSTATE["expression"]}, {}, "needs somatic calls", False),
        ("cn", {"calls": PROSTATE["calls"]}, {}, "needs copy-number segments", False),
        ("cn", PROSTATE | {"segments": {"call:SPOP": 1}}, {}, "needs copy-number", False),
        ("cn", without(PROSTATE, "segments", ("gene:C", "gene:P")), {}, "cover only", True),
        ("toome", {"calls": PROSTATE["calls"]}, {}, "needs gene expression", False),
        ("toome", without(PROSTATE, "expression", "gene:PAX8"), {}, "such as PAX8", True),
        ("toome", PROSTATE | {"expression": {"gene:KLK3": 200}}, {}, "lacks 5 of", False),
    ],
)
def test_no_call_and_why(answer, recipe, features, extra, reason, ranked):
    row = answer(recipe, features, **extra)
    assert row["called"] == "no"
    assert reason in row["reason"]
    assert (row["site"] != "") == ranked == np.isfinite(row["p_prostate"])


@pytest.mark.parametrize("features", [{"expression": PROSTATE["expression"]}, FEW_MUTATIONS])
def test_toome_uses_expression_alone_without_usable_calls(answer, features):
    row = answer("toome", features)
    assert (row["site"], row["called"], row["inputs"]) == ("prostate", "yes", "expression")


def test_toome_keeps_the_planted_genes_of_both_kinds(trained):
    chosen = load_model(trained / "toome.model").manifest.method.medians["calls+expression"]
    assert {kind: set(genes) for kind, genes in chosen.items()} == {
        "calls": {"APC", "VHL", "SPOP"},
        "expression": {"CDX2", "PAX8", "KLK3"},
    }


def test_a_gene_or_input_that_some_tumours_lack_teaches_nothing(cli, tmp_path):
    def change(name, features):
        if name.startswith("kidney"):
            del features["expression"]["gene:KLK3"]
        if name == "prostate00":
            del features["calls"]

    train(cli, write_cohort(tmp_path, change=change), "toome")
    model = load_model(tmp_path / "toome.model")
    assert all("KLK3" not in own["expression"] for own in model.manifest.method.medians.values())
    assert read(tmp_path / "toome.tsv").loc["prostate00", "inputs"] == "expression"
    assert model.provenance["samples_by_input"] == {"calls": 35, "expression": 36}


def test_toome_asks_for_no_calls_when_it_keeps_no_mutation(cli, tmp_path):
    def change(name, features):
        features["calls"] = {"burden:nonsynonymous": 40, "gene:TTN": 1}

    train(cli, write_cohort(tmp_path, change=change), "toome")
    assert list(load_model(tmp_path / "toome.model").graphs) == ["expression"]


def test_a_label_without_an_input_stops_training(cli, tmp_path):
    write_cohort(tmp_path, change=lambda name, own: "kidney" in name and own.pop("segments"))
    assert "KIRC has 0" in train(cli, tmp_path, "cn", fails=True).output
    assert not (tmp_path / "cn.model").exists()


def test_shuffled_labels_score_near_chance_and_make_no_calls(cli, tmp_path):
    labels = read(write_cohort(tmp_path) / "labels.tsv")
    labels.index = pd.Index(np.random.default_rng(0).permutation(labels.index), name="sample")
    labels.assign(role=["extra"] + ["tumour"] * 35).to_csv(tmp_path / "labels.tsv", sep="\t")
    for recipe in ("pm", "toome"):
        train(cli, tmp_path, recipe)
        model = load_model(tmp_path / f"{recipe}.model")
        assert set(model.manifest.method.call_confidence.values()) == {NEVER}
        for accuracy in model.accuracy.values():
            assert (accuracy["n"], accuracy["called"]) == (35, 0)
            assert accuracy["site_accuracy"] < 0.6


def test_features_are_the_papers():
    calls = {"burden:nonsynonymous": 9, "gene:APC": 2, "sbs96:A[C>A]A": 9, "sbs96:T[T>G]T": 3}
    tables = [
        table("calls", {"T": calls}),
        table("segments", {"T": {"gene:APC": -0.4, "gene:VHL": 2.5}}),
    ]
    method = TumorTracer(genes=["APC", "SPOP", "VHL"], mean_spectrum=[0] * 96)
    (values,) = inputs(Cohort.of(tables), method, "calls+segments").values
    assert values.tolist() == [2, 0, 0, 0.75, *[0] * 94, 0.25, -1, 0, 1]


def test_each_site_has_500_full_trees_on_balanced_draws():
    values = np.random.default_rng(0).normal(size=(130, 9)).astype(np.float32)
    forest = site_forests(values, np.repeat([0, 1], [30, 100]), [0])
    assert (len(forest.trees), forest.voters) == (1000, 500)
    for tree in forest.trees:
        nodes = tree.nodes
        assert (nodes.n_node_samples[0], nodes.value[0, 0, 0]) == (2 * 19, 0.5)  # 0.632 of 30
        assert not nodes.impurity[nodes.children_left == -1].any()


def test_the_graph_splits_neighbouring_floats_as_scikit_learn_does():
    values = (np.arange(40, dtype=np.float32) * 2**-13 + 1024)[:, None]
    nodes = DecisionTreeClassifier().fit(values, np.arange(40) % 2).tree_
    forest = Forest([Tree(nodes, nodes.value[:, 0].argmax(axis=1))], 2, 1)
    assert forest.graph(values).run(values)[:, 1].tolist() == [0, 1] * 20


def test_held_out_rows_reach_neither_ranking_nor_forest():
    values = np.asfortranarray(np.random.default_rng(0).normal(size=(60, 30)), dtype=np.float32)
    codes, rows = np.arange(60) % 3, np.arange(40)
    leaky = values.copy(order="F")
    leaky[40:] = 100 * codes[40:, None]
    results = []
    for matrix in (values, leaky):
        given = Candidates(pd.DataFrame(), codes, pd.DataFrame(), matrix)
        importance = given.importance(rows, [0])
        columns = top(importance, 5)
        results.append((importance, given.forest(columns, rows, [0]).votes(values[:, columns])))
    np.testing.assert_equal(*results)


def small_model():
    classes = {"A1": "a", "A2": "a", "B": "b", "X": "other"}
    return Model(Manifest(name="m", classes=classes, method=Toome()))


@pytest.mark.parametrize(
    ("votes", "reason"),
    [
        ([0.4, 0.4, 0.2, 0], ""),
        ([0.2, 0.1, 0.1, 0.6], "cannot name"),
        ([0.2, 0.25, 0.15, 0.4], "most trees"),
        ([0.3, 0.3, 0.4, 0], "confidence 0.200 is under the 0.300"),
    ],
)
def test_votes_become_a_call_only_when_clear(votes, reason):
    cohort = Cohort.of([table("calls", {"T": {}})])
    scores = tally(small_model(), cohort, Votes(np.array([votes]), ["calls"], [[]]))
    (reasons,) = require_confidence(scores, [0.3]).reasons
    assert (reason in reasons[0].message) if reason else not reasons


def test_a_fold_meets_a_threshold_learned_without_it():
    names = [f"T{at:02}" for at in range(60)]
    fold = np.repeat([0, 1], 30)
    labels = pd.DataFrame({"site": np.where(fold, "b", "a"), "role": "tumour"}, index=names)
    cohort = Cohort.of([table("calls", {name: {} for name in names})])
    votes = np.tile([0.9, 0, 0.1, 0], (60, 1))  # right in the first fold, wrong in the second
    labels = labels.assign(label=labels["site"], fold=fold)
    model, votes = small_model(), Votes(votes, ["calls"] * 60, [[]] * 60)
    held_out = validate(model, model.manifest.method, cohort, labels, votes)
    assert held_out["called"].tolist() == ["no"] * 30 + ["yes"] * 30
