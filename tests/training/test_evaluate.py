import io
import json
import subprocess
import sys

import pandas as pd
import pytest
from scipy.stats import binomtest

from tumortracer_tools.errors import InputError
from tumortracer_tools.evaluation import metrics
from tumortracer_tools.evaluation.evaluate import evaluate
from tumortracer_tools.evaluation.inputs import read_answers
from tumortracer_tools.evaluation.intervals import mean_share, share
from tumortracer_tools.training.accuracy import measure

PREDICTIONS = """\
sample,site,site_probability,cancer_type,called,confidence,p_lung,p_skin,p_soft_tissue
a,lung,0.9,LUAD,yes,0.8,0.9,0.1,0
b,lung,0.9,LUAD,yes,0.8,0.9,0.1,0
c,skin,0.6,SKCM,no,0.2,0.4,0.6,0
d,,,,no,,,,
e,soft_tissue,1,SARC,yes,1,0,0,1
f,lung,0.7,LUAD,yes,0.4,0.7,0.3,0
g,skin,0.5,SKCM,no,0,0.5,0.5,0
h,lung,0.9,LUSC,yes,0.8,0.9,0.1,0
"""
LABELS = """\
Sample,Site,Cancer Type,centre
a,lung,LUAD,x
b,Lung,LUSC,x
c,lung,LUAD,y
d,lung,LUAD,y
e,Soft tissue,SARC,x
f,other,OS,z
g,brain,GBM,z
h,unknown,,z
never predicted,lung,LUAD,x
"""


@pytest.fixture
def files(tmp_path):
    def write(predictions=PREDICTIONS, labels=LABELS):
        (tmp_path / "predictions.csv").write_text(predictions)
        (tmp_path / "labels.csv").write_text(labels)
        return tmp_path / "predictions.csv", tmp_path / "labels.csv"

    return write


@pytest.fixture
def sites(files):
    return read_answers(*files(), subgroups=["Centre"])[0]


def test_summary_counts_no_answer_and_calls_on_other_sites_as_wrong(sites):
    summary = metrics.summary(sites).set_index("measure")
    expected = {
        "accuracy": (5, 3 / 5),
        "balanced_accuracy": (5, (2 / 4 + 1) / 2),
        "accuracy_with_others": (7, 3 / 7),
        "answered": (7, 6 / 7),
        "called": (7, 4 / 7),
        "called_accuracy": (4, 3 / 4),
        "uncalled_accuracy": (3, 0),
        "others_uncalled": (2, 1 / 2),
        "unlabelled_called": (1, 1),
        "share_at_95_accuracy": (7, 3 / 7),
        "calibration_error": (6, (0.2 + 0.6 + 0.7 + 0.5) / 6),
        "mean_accuracy_by_centre": (5, 1 / 2),
    }
    assert list(summary.index) == list(expected)
    for name, pair in expected.items():
        assert tuple(summary.loc[name, ["n", "value"]]) == pytest.approx(pair), name
    assert sites.unpredicted == 1


def test_per_class_and_confusion(sites):
    lung = metrics.per_class(sites).set_index("class").loc["lung"]
    found = lung[["n", "recall", "precision", "f1", "specificity"]].tolist()
    assert found == pytest.approx([4, 1 / 2, 2 / 3, 4 / 7, 2 / 3])
    counts = metrics.confusion(sites).loc["lung"].to_dict()
    assert counts == {"lung": 2, "soft_tissue": 0, "(no answer)": 1, "skin": 1}


def test_a_wrong_call_of_a_site_that_is_nobodys_label_is_shown(files, tmp_path):
    result = evaluate(*files(PREDICTIONS.replace("c,skin,0.6,SKCM,no", "c,skin,0.6,SKCM,yes")))
    wrong = result.per_class.set_index("class")["wrong_calls"]
    assert wrong[wrong > 0].to_dict() == {"lung": 1, "skin": 1}
    assert "Wrong calls, by their answer: skin (1), lung (1)." in repr(result)
    result.write(tmp_path / "out")
    cases = pd.read_csv(tmp_path / "out/discordant.tsv", sep="\t")
    assert cases.drop(columns="probability").to_numpy().tolist() == [
        ["f", "other", "lung", "yes"],
        ["c", "lung", "skin", "yes"],
        ["g", "brain", "skin", "no"],
    ]


def test_top_n_beside_frequency_and_chance(sites):
    table = metrics.top_n(sites)
    assert table["accuracy"].tolist() == [0.6, 0.8, 0.8]
    assert table["by_frequency"].tolist() == [0.8, 1, 1]
    assert table["by_chance"].tolist() == pytest.approx([1 / 3, 2 / 3, 1])


def test_equal_confidences_are_called_together(sites):
    assert metrics.by_share_called(sites)["n"].tolist() == [1, 3, 4, 5, 6]
    bins = metrics.by_confidence(sites)
    assert bins[["from", "n"]].to_numpy().tolist() == [
        [0, 1],
        [0.2, 1],
        [0.4, 1],
        [0.8, 2],
        [0.9, 1],
    ]


def test_subgroups_have_fishers_test(sites):
    table = metrics.by_subgroup(sites).set_index("subgroup")
    assert table.loc["x", ["n", "accuracy", "fisher_p"]].tolist() == pytest.approx([3, 1, 0.1])
    assert table.loc["z", ["tumours", "n", "called_accuracy"]].tolist() == [2, 0, 0]


@pytest.mark.parametrize(("hits", "n"), [(0, 7), (7, 7), (81, 263)])
def test_intervals_are_wilsons(hits, n):
    expected = binomtest(hits, n).proportion_ci(method="wilson")
    assert share(hits, n)[1:] == pytest.approx(expected, abs=1e-6)
    assert mean_share([hits], [n])[1:] == pytest.approx(expected, abs=1e-6)


def frame(text):
    return pd.read_csv(io.StringIO(text))


def accuracies(predictions, labels, **settings):
    """By level: n and accuracy."""
    rows = evaluate(frame(predictions), frame(labels), **settings).summary
    rows = rows[rows["measure"] == "accuracy"]
    return {row.level: (row.n, row.value) for row in rows.itertuples()}


def test_types_are_scored_beside_sites_or_alone():
    assert accuracies(PREDICTIONS, LABELS) == {"site": (5, 0.6), "cancer_type": (5, 0.4)}
    labels = "sample,site,diagnosis\na,lung,LUAD\nb,lung,LUSC\n"
    assert accuracies(PREDICTIONS, labels, label_column="diagnosis") == {"cancer_type": (2, 0.5)}


def test_a_model_that_names_only_sites_is_not_scored_on_types():
    predictions = "sample,site,cancer_type\na,lung,lung\n"
    for labels in LABELS, "sample,cancer_type\na,LUAD\n":
        assert accuracies(predictions, labels) == {"site": (1, 1)}


@pytest.mark.parametrize("column", ["cancer_type", "oncotree"])
def test_codes_alone_are_scored_on_sites_and_types(column):
    labels = f"sample,{column}\na,TCGA-LUAD\nb,sclc\nc,ACRM\ne,DDLS\nf,COAD\ng,LUDA\n"
    settings = {} if column == "cancer_type" else {"label_column": column}
    assert accuracies(PREDICTIONS, labels, **settings) == {"site": (4, 1), "cancer_type": (4, 0.75)}
    result = evaluate(frame(PREDICTIONS), frame(labels), **settings)
    assert "LUDA (1), colorectum (1)" in result.notes[0]


@pytest.mark.parametrize(
    ("answers", "labels", "accuracy"),
    [
        (("COADREAD", "COADREAD"), ("COAD", "READ"), 1),
        (("COAD", "COAD"), ("COAD", "READ"), 0.5),
        (("ESCA", "ESCC"), ("ESCC", "ESCC"), 0.5),
    ],
)
def test_a_code_is_merged_into_its_type_unless_the_model_gives_it(answers, labels, accuracy):
    tables = ("sample,cancer_type\na,{}\nb,{}\n".format(*own) for own in (answers, labels))
    assert accuracies(*tables) == {"cancer_type": (2, accuracy)}


def test_a_type_has_the_site_that_the_model_gives_it():
    predictions = "sample,site,cancer_type\na,bowel,COADREAD\nb,lung,LUAD\nc,lung,mine\n"
    labels = "sample,cancer_type\na,READ\nb,mine\nc,LUSC\n"
    assert accuracies(predictions, labels) == {"site": (3, 1), "cancer_type": (3, 1 / 3)}


def test_studies_are_reported_unasked_and_may_be_chosen(cli, files, tmp_path):
    predictions, labels = files(labels=LABELS.replace("centre", "Study").replace("SC,x", "SC,X"))
    result = cli("evaluate", predictions, "--labels", labels, "--outdir", tmp_path / "out")
    table = pd.read_csv(tmp_path / "out/by_study.tsv", sep="\t", index_col="study").fillna(-1)
    assert table[["tumours", "n", "accuracy", "called", "called_accuracy"]].T.to_dict("list") == {
        "x": [3, 3, 1, 1, 1],
        "y": [2, 2, 0, 0, -1],
        "z": [2, 0, -1, 0.5, 0],
    }
    assert "site mean_accuracy_by_study 5 0.500" in " ".join(result.output.split())

    chosen = evaluate(predictions, labels, studies="y")
    assert (chosen.by_study["study"].tolist(), chosen.notes) == (["y"], [])
    with pytest.raises(InputError, match="has no study 'w'"):
        evaluate(predictions, labels, studies=["x", "w"])


def test_frames_and_file_names_give_the_same_result(files):
    named = evaluate(*map(str, files()), subgroups="centre")
    framed = evaluate(frame(PREDICTIONS), frame(LABELS).set_index("Sample"), subgroups=["centre"])
    assert repr(named) == repr(framed)
    pd.testing.assert_frame_equal(named.top_n, framed.top_n)
    assert named.by_study.empty


def test_the_notebook_view_keeps_text_as_text():
    labels = frame(LABELS.replace("brain", "<b>").replace("centre", "study").replace(",z", ",<i>"))
    page = evaluate(frame(PREDICTIONS), labels)._repr_html_()
    assert "<td>balanced_accuracy</td>" in page
    assert ("&lt;b&gt; (1)" in page, "<b>" in page, "<i>" in page) == (True, False, False)


def test_the_figures_that_a_model_stores():
    predictions = frame(PREDICTIONS).fillna({"site": "", "cancer_type": ""})[:7]
    labels = pd.DataFrame(
        {
            "site": ["lung", "lung", "lung", "lung", "soft_tissue", "other", "skin"],
            "label": ["LUAD", "LUSC", "LUAD", "LUAD", "SARC", "OS", "SKCM"],
            "study": ["x", "x", "y", "y", "x", "y", ""],
        },
        index=list("abcdefg"),
    )
    stored = json.loads(json.dumps(measure(predictions, labels), allow_nan=False))
    expected = {"n": 7, "named": 6, "site_accuracy": 0.6667, "type_accuracy": 0.5}
    expected |= {"called": 0.5714, "called_accuracy": 0.75, "uncalled": 3, "uncalled_right": 0.3333}
    assert {key: stored[key] for key in expected} == expected
    assert stored["studies"] == {
        "x": {"n": 3, "site_accuracy": 1, "called": 1, "called_accuracy": 1},
        "y": {"n": 3, "site_accuracy": 0, "called": 0.3333, "called_accuracy": 0},
    }
    assert [band["n"] for band in stored["by_probability"]] == [1, 1, 1, 1, 0, 2, 0, 0, 1]
    assert stored["types"]["LUSC"]["mistaken_for"] == {"LUAD": 1}
    assert "studies" not in measure(predictions, labels.assign(study=""))


@pytest.mark.parametrize(
    ("predictions", "labels", "cause"),
    [
        (PREDICTIONS, "sample,site\nq,lung\n", "none of the predicted samples"),
        (PREDICTIONS, "sample,tissue\na,lung\n", "--label-column"),
        (PREDICTIONS, "sample,site\na,lung\na,skin\n", "line 3 repeats"),
        (PREDICTIONS, "sample,site\na,C34.9\n", "a name that the model gives"),
        (PREDICTIONS, "sample,site\na,\n", "no label for any"),
        (PREDICTIONS + "a,lung\n", LABELS, "line 10 repeats"),
        ("sample,site,confidence\na,lung,85\n", LABELS, "line 2: confidence is '85'"),
        ("sample,site,called\na,lung,maybe\n", LABELS, "neither yes nor no"),
        ("sample,answer\na,lung\n", LABELS, "no column 'site'"),
    ],
)
def test_bad_input_names_its_cause(files, predictions, labels, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(*files(predictions, labels))


def test_the_command_writes_the_same_files_twice_and_keeps_text_as_text(cli, files, tmp_path):
    predictions, labels = files(labels=LABELS.replace("brain", r"=$\nope{$"))
    runs = []
    for out in (tmp_path / "one", tmp_path / "two"):
        result = cli(
            "evaluate", predictions, "--labels", labels, "--subgroup", "centre", "--outdir", out
        )
        runs.append({path.name: path.read_bytes() for path in out.iterdir()})
    assert runs[0] == runs[1]
    assert len(runs[0]) == 20
    assert b"\n'=$" in runs[0]["per_class.tsv"]
    assert "other (1)" in result.output

    predictions, labels = files("sample,site\na,lung\nb,skin\n")
    cli("evaluate", predictions, "--labels", labels, "--outdir", out)
    assert {path.stem for path in out.iterdir()} == {
        "summary",
        "confusion",
        "per_class",
        "discordant",
    }
    assert pd.read_csv(out / "summary.tsv", sep="\t")["value"][0] == 0.5


@pytest.mark.parametrize(
    "labels", ["sample,site,centre\nf,other,\n", "sample,site,centre\nd,lung,x\n"]
)
def test_a_cohort_with_nothing_to_get_right(cli, files, tmp_path, labels):
    predictions, labels = files(labels=labels)
    cli("evaluate", predictions, "--labels", labels, "--subgroup", "centre", "--outdir", tmp_path)
    summary = pd.read_csv(tmp_path / "summary.tsv", sep="\t", index_col="measure")
    assert summary.loc["accuracy_with_others", "value"] == 0


def test_tables_need_neither_scikit_learn_nor_matplotlib(files):
    code = (
        "import sys; from tumortracer_tools.evaluation.evaluate import evaluate; "
        "evaluate(*sys.argv[1:]); sys.exit('sklearn' in sys.modules or 'matplotlib' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, *files()]).returncode == 0
