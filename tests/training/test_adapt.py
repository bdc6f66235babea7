"""Adaptation on simulated tumours: it tests the code, not the accuracy."""

import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tumortracer_tools as tt
from tumortracer_tools.example import write_cohort
from tumortracer_tools.features.table_file import write_table
from tumortracer_tools.genome.genes import cancer_genes
from tumortracer_tools.training.adaptation.settings import SETTINGS, AdaptSettings

RELEASED = Path(__file__).parents[1] / "golden" / "released" / "default.model"
KNOWN = ["breast", "kidney", "liver", "lung", "skin", "thyroid"]
MARKED = [*KNOWN, "bone"]
GENES = sorted(cancer_genes())[:120]
USUAL = np.random.default_rng(0).normal(4, 1.5, len(GENES))


def tumours(sizes, seed, signal=1.5, kit=0.0):
    """Each site has 8 marker genes. In the lab's `kit`, it also raises one of each known site's."""
    rng = np.random.default_rng(seed)
    sites = [site for site, size in sizes.items() for _ in range(size)]
    block, place = np.divmod(np.arange(len(GENES))[:, None], 8)
    marked = np.array([MARKED.index(site) for site in sites])
    raised = (place == marked) & (block < len(KNOWN))
    logs = rng.normal(USUAL[:, None] + signal * (block == marked) + kit * raised)
    names = [f"case-{seed}-{at:03}" for at in range(len(sites))]
    matrix = pd.DataFrame(2**logs, pd.Index(GENES, name="gene"), names).reset_index()
    return tt.featurize(expression=matrix, unit="tpm"), pd.DataFrame(
        {"sample": names, "site": sites}
    )


def local(sizes, seed):
    return tumours(sizes, seed, signal=0.5, kit=1.5)


def accuracy(model, features, labels):
    return (model.predict(features)["site"] == labels["site"]).mean()


@pytest.fixture(scope="module")
def parent():
    return tt.train(*tumours(dict.fromkeys(KNOWN, 80), 1), folds=2, name="mother")


@pytest.fixture(scope="module")
def cases():
    return local({"breast": 120, "kidney": 30, "liver": 30, "lung": 30}, 2)


@pytest.fixture(scope="module")
def adapted(parent, cases):
    return tt.adapt(*cases, parent)


@pytest.fixture(scope="module")
def files(parent, cases, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    parent.save(folder / "parent.model")
    write_table(cases[0].tables["expression"], folder / "features.tsv")
    cases[1].to_csv(folder / "labels.csv", index=False)
    return [
        folder / "features.tsv",
        "--labels",
        folder / "labels.csv",
        "--model",
        folder / "parent.model",
    ]


def test_it_learns_the_labs_kit_and_says_how_well(parent, adapted):
    new = local({"breast": 120, "kidney": 30, "liver": 30, "lung": 30}, 3)
    assert accuracy(adapted, *new) > accuracy(parent, *new) + 0.1
    figures = adapted.provenance["local"]
    assert figures["methods"] == {"expression": "learned"}
    assert AdaptSettings(**figures["settings"]) == SETTINGS
    assert figures["after"]["site_accuracy"] == pytest.approx(accuracy(adapted, *new), abs=0.1)
    assert adapted.accuracy["expression"]["held_out"] == "local"
    assert adapted.accuracy["expression"]["n"] == 210
    assert adapted.provenance["parent"] == {"name": "mother", "fingerprint": parent.fingerprint}


def test_the_before_figure_is_the_parents_own(parent, cases, adapted):
    before = adapted.provenance["local"]["before"]["site_accuracy"]
    assert before == pytest.approx(accuracy(parent, *cases), abs=1e-4)


def test_sites_that_the_lab_lacks_are_kept(parent, adapted):
    elsewhere = tumours({"skin": 500, "thyroid": 500}, 4)
    assert adapted.sites == parent.sites
    assert accuracy(adapted, *elsewhere) > accuracy(parent, *elsewhere) - 0.03


def test_the_labs_mix_is_adopted_only_when_asked(parent, cases, adapted):
    featureless = tumours({"breast": 100}, 5, signal=0)[0]
    mixed = tt.adapt(*cases, parent, local_mix=True)
    old, kept, asked = (m.predict(featureless)["p_breast"].mean() for m in (parent, adapted, mixed))
    assert kept < old + 0.1
    assert asked > kept + 0.15


def test_shuffled_labels_teach_nothing(parent, cases):
    features, labels = cases
    shuffled = labels.assign(site=np.random.default_rng(0).permutation(labels["site"]))
    model = tt.adapt(features, shuffled, parent)
    figures = model.provenance["local"]
    assert figures["before"]["site_accuracy"] <= figures["after"]["site_accuracy"] < 0.35
    assert "fall short" in model.validation


def test_a_patients_copies_do_not_vouch_for_each_other(parent):
    features, labels = tumours(dict.fromkeys(KNOWN[:4], 15), 6, signal=0)
    table = features.tables["expression"]
    matrix = table.rows.pivot(index="feature", columns="sample", values="value").filter(
        like="gene:", axis=0
    )
    matrix = matrix.rename(index=lambda name: name.removeprefix("gene:")).rename_axis("gene")
    copies = pd.concat([matrix.rename(columns=f"{{}}{copy}".format) for copy in "abc"], axis=1)
    sheet = pd.concat(
        labels.assign(sample=labels["sample"] + copy, patient=labels["sample"]) for copy in "abc"
    )
    features = tt.featurize(expression=copies.reset_index(), unit="tpm")
    by_patient, by_sample = (
        tt.adapt(features, one, parent).provenance["local"]["after"]["site_accuracy"]
        for one in (sheet, sheet.drop(columns="patient"))
    )
    assert by_patient < 0.35 < 0.5 < by_sample


def test_a_parent_that_is_right_already_is_not_made_worse(parent):
    model = tt.adapt(*tumours({"lung": 25, "skin": 25}, 7, signal=3), parent)
    new = tumours(dict.fromkeys(KNOWN, 40), 8)
    assert accuracy(model, *new) >= accuracy(parent, *new) - 0.005
    assert model.provenance["local"]["methods"] == {"expression": "probabilities kept"}
    pd.testing.assert_frame_equal(*(m.predict(new[0]).filter(like="p_") for m in (parent, model)))
    least = min(one.call for one in parent.manifest.method.thresholds)
    assert all(one.call >= least for one in model.manifest.method.thresholds)


def test_calls_get_fewer_where_a_few_cases_show_them_wrong(parent):
    # Under 20 calls set no threshold by themselves. Here half of them are labelled otherwise.
    features, labels = tumours(dict.fromkeys(KNOWN, 60), 15, signal=0.8)
    answers = parent.predict(features)
    called = answers[answers["called"] == "yes"].nlargest(16, "site_probability")
    doubtful = answers[answers["called"] == "no"].nsmallest(30, "site_probability")
    labels = pd.concat([called, doubtful])[["sample", "site"]]
    labels.loc[called.index[1::2], "site"] = "other"
    figures = tt.adapt(features, labels, parent).provenance["local"]
    assert figures["after"]["called"] < 0.75 * figures["before"]["called"]


def test_every_wrong_call_is_counted_and_listed(parent, cases):
    labels = cases[1].copy()
    unlabelled = labels["site"].iloc[0]
    labels["site"] = labels["site"].replace(unlabelled, "other")
    adapted = tt.adapt(cases[0], labels, parent)
    answers = adapted.held_out.merge(labels, on="sample", suffixes=("", "_true"))
    wrong = answers[answers["site"] != answers["site_true"]]
    assert set(adapted.discordant["sample"]) == set(wrong["sample"])
    by_site = adapted.validation.partition('id="sites"')[2].partition("</table>")[0]
    counts = re.findall(r"<td>\d+ → (\d+)</td></tr>", by_site)
    assert sum(map(int, counts)) == (wrong["called"] == "yes").sum() > 0


def test_a_site_is_added_from_30_patients(cli, parent, tmp_path):
    model = tt.adapt(*local(dict.fromkeys([*KNOWN[:4], "bone"], 30), 9), parent)
    model.save(tmp_path / "m.model")
    model, (features, labels) = tt.load_model(tmp_path / "m.model"), local({"bone": 40}, 10)
    assert accuracy(model, features, labels) > 0.8
    elsewhere = tumours({"skin": 500, "thyroid": 500}, 4)
    assert accuracy(model, *elsewhere) > accuracy(parent, *elsewhere) - 0.03
    write_table(features.tables["expression"].select(labels["sample"][:1]), tmp_path / "one.tsv")
    cli(
        "predict",
        tmp_path / "one.tsv",
        "--model",
        tmp_path / "m.model",
        "--report",
        tmp_path / "r",
        "-o",
        tmp_path / "p.tsv",
    )
    assert "bone" in (tmp_path / "r" / "case-10-000.html").read_text()


def test_an_adapted_model_can_be_adapted_again(adapted):
    again = tt.adapt(*local(dict.fromkeys(KNOWN, 30), 11), adapted, name="again")
    new = local({"skin": 50, "thyroid": 50}, 12)
    assert again.provenance["parent"]["name"] == "adapted"
    assert accuracy(again, *new) > accuracy(adapted, *new) + 0.1


def test_a_format_1_model_changes_only_for_the_labs_inputs(tmp_path):
    cohort = write_cohort(tmp_path, per_class=20)
    calls = tt.featurize(calls=cohort.calls)
    # To this lab, what the parent takes for lung cancer is kidney cancer.
    labels = pd.read_csv(cohort.labels, sep="\t")[["sample", "site"]].replace("lung", "kidney")
    parent, model = tt.load_model(RELEASED), tt.adapt(calls, labels, RELEASED)
    assert model.predict(calls)["p_kidney"].sum() > parent.predict(calls)["p_kidney"].sum() + 1
    for others in (
        tt.featurize(segments=cohort.segments, build=cohort.build),
        tt.featurize(calls=cohort.calls, assay="IMPACT468"),
    ):
        old, new = (one.predict(others).drop(columns="model") for one in (parent, model))
        pd.testing.assert_frame_equal(old, new)


def test_the_command_writes_the_same_files_each_time_and_names_no_sample(cli, files, tmp_path):
    for name in "ab":
        result = cli("adapt", *files, "--name", "<lab>", "-o", tmp_path / f"{name}.model")
    for suffix in ("model", "validation.html"):
        assert (tmp_path / f"a.{suffix}").read_bytes() == (tmp_path / f"b.{suffix}").read_bytes()
    page, archive = (
        (tmp_path / "a.validation.html").read_text(),
        zipfile.ZipFile(tmp_path / "a.model"),
    )
    assert not any(b"case-2" in archive.read(name) for name in archive.namelist())
    assert "case-2" not in page and "<lab>" not in page and "&lt;lab&gt;" in page
    after = json.loads(archive.read("manifest.json"))["provenance"]["local"]["after"]
    assert all(f"{after['site_accuracy']:.1%}" in text for text in (page, result.stderr))


def test_test_vectors_and_profiles_do_not_depend_on_the_cases(parent, adapted):
    other = tt.adapt(*local(dict.fromkeys(KNOWN[:4], 40), 13), parent)
    [name] = adapted.graphs.keys() - parent.graphs.keys()
    assert np.array_equal(adapted.graphs[name].test_input, other.graphs[name].test_input)
    assert adapted.manifest.profiles == parent.manifest.profiles


def test_labels_may_be_codes_or_names_in_any_case(parent, cases, adapted):
    spelled = {"breast": "BRCA", "kidney": "Kidney", "lung": "Lung adenocarcinoma"}
    model = tt.adapt(cases[0], cases[1].replace(spelled), parent)
    assert model.fingerprint == adapted.fingerprint


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda labels: labels[::7], {}, "at least 40 labelled patients.* share 30"),
        (
            lambda labels: labels.replace("kidney", "kidny"),
            {},
            "'kidny'.*nearest known label is 'kidney'",
        ),
        (
            lambda labels: labels.replace("breast", "Breast cancer"),
            {},
            "nearest known label is 'breast'",
        ),
        (lambda labels: labels[:135].replace("kidney", "zz"), {}, "25 patients .this has 15"),
        (
            lambda labels: labels[:135].replace("kidney", "zz"),
            {"add_sites": ["zz"]},
            "there are 15",
        ),
        (lambda labels: labels[:150].replace("kidney", "bone"), {}, "bone could not be added"),
        (lambda labels: labels, {"add_sites": ["lung"]}, "has that label already"),
        (lambda labels: labels[:120], {}, "two sites"),
    ],
)
def test_unusable_labels_are_refused_with_the_cause(parent, cases, change, options, message):
    with pytest.raises(tt.InputError, match=message):
        tt.adapt(cases[0], change(cases[1]), parent, **options)


def test_another_word_for_a_known_site_is_not_added(parent):
    features, labels = tumours(dict.fromkeys(KNOWN, 30), 14)
    with pytest.raises(tt.InputError, match="nearest known label is 'skin'"):
        tt.adapt(features, labels.replace("skin", "melanoma"), parent)


def test_refusals_leave_no_file(cli, files, tmp_path):
    result = cli("adapt", *files, "--model", "toome", "-o", tmp_path / "m.model", fails=True)
    assert "cannot be adapted" in result.stderr
    assert "also an input" in cli("adapt", *files, "-o", files[-1], fails=True).stderr
    assert not list(tmp_path.iterdir())
