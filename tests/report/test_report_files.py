import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from changed_models import changed
from tumortracer_tools.features.table_file import write_table
from tumortracer_tools.model.file import save_model
from tumortracer_tools.model.predict import predict
from tumortracer_tools.report.content.trust import trust
from tumortracer_tools.report.file_names import file_stems
from tumortracer_tools.report.terminal import summary
from tumortracer_tools.wording import percent

AWKWARD = ["../x", "<script>", "=1+1", "index", "INDEX", "T1", "t1", "a b", "a/b", "a_b", "x_mqc"]


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@given(st.sets(st.text(min_size=1) | st.sampled_from([*AWKWARD, "nul", "..", "x" * 300])))
def test_any_names_give_safe_and_distinct_files(names):
    names |= set(file_stems(names).values())  # even a sample named after another's file
    stems = [stem.lower() for stem in file_stems(names).values()]
    assert len(set(stems)) == len(names)
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9._-]{0,140}", stem) for stem in stems)
    assert not {"index", "nul", "x_mqc"} & set(stems)


def test_plain_names_stay_as_they_are():
    names = ["TCGA-A1-A0SB", "P_01.tumour", "007"]
    assert list(file_stems(names).values()) == names


def test_awkward_names_stay_inside_the_folder(reported, named, read_json):
    folder = reported(named(*AWKWARD))
    assert {path.name for path in folder.parent.iterdir()} == {"predictions.tsv", "report"}
    index = read_json(folder / "index.json")["tumours"]
    assert [read_json(folder / f"{t['file']}.json")["sample"] for t in index] == sorted(AWKWARD)
    assert len(list(folder.glob("*.html"))) == len(AWKWARD) + 1


def test_the_json_holds_the_row_and_the_frequencies(reported, read_json, simulated):
    cohort, labels = simulated
    colorectal = list(pd.read_csv(labels, sep="\t").query("cancer_type == 'COADREAD'")["sample"])
    changes = ["hotspot:APC:c.2626C>T", "hotspot:APC:c.4348C>T"]
    has = cohort.tables["calls"].matrix(colorectal, ["gene:APC", *changes], 0) > 0
    # With two changes in it, a gene is counted as a whole.
    name = colorectal[has.all(axis=1).argmax()]
    folder = reported(cohort.select([name]).only("calls"))
    report = read_json(folder / f"{name}.json")
    [row] = pd.read_csv(folder.parent / "predictions.tsv", sep="\t", na_filter=False).to_dict(
        "records"
    )
    assert report["prediction"] == row
    assert report["ranking"][0]["value"] == row["site_probability"]
    [apc] = [item for item in report["evidence"]["for"] if item["finding"].startswith("APC R")]
    assert apc["in_type"] == percent(has[:, 0].mean())
    assert apc["in_rival"] == "under 13%"  # under 5 of the 40 others
    spectrum = report["figures"]["spectrum"]
    assert len(spectrum["tumour"]) == len(spectrum["usual"]) == 96


def test_reports_are_small_and_the_same_every_time(reported, named):
    first, second = (contents(reported(named("$a$ 肺"), pdf=True)) for _ in range(2))
    assert first == second
    assert max(map(len, first.values())) < 1e6
    [pdf] = [content for path, content in first.items() if path.suffix == ".pdf"]
    assert pdf.startswith(b"%PDF") and len(re.findall(rb"/Type /Page\b", pdf)) == 2


def test_a_model_without_profiles_or_accuracy_still_reports(reported, named, trained, read_json):
    bare = changed(trained(), profiles={}, accuracy={})
    report = read_json(reported(named("t"), bare, pdf=True) / "t.json")
    assert report["evidence"]["for"] == [] and report["findings"]["mutations"]
    assert "no accuracy figures" in report["trust"]["statements"][0]


def test_a_batch_of_only_unusable_tumours_is_reported(reported, named, read_json):
    report = read_json(reported(named("t", marked=["t"]).only("calls"), pdf=True) / "t.json")
    assert report["headline"] == "No call, because <i>x</i>.vcf is cut short."
    assert (report["ranking"], report["evidence"], report["figures"]) == ([], None, {})


def test_trust_quotes_the_band_and_the_class_of_this_call(trained):
    bands = [
        {"from": 0.0, "to": 0.9, "n": 600, "right": 0.5},
        {"from": 0.9, "to": 0.99, "n": 370, "right": 0.93},
        {"from": 0.99, "to": 1.0, "n": 30, "right": 1.0},
    ]
    sites = {
        "lung": {"n": 80, "recall": 0.7, "precision": 0.6, "mistaken_for": {"skin": 2}},
        "skin": {"n": 50, "recall": 0.9, "precision": 0.8, "mistaken_for": {"lung": 4}},
    }
    totals = {"n": 1000, "site_accuracy": 0.8, "called": 0.4, "called_accuracy": 0.95}
    model = changed(trained(), accuracy={"x": totals | {"by_probability": bands, "sites": sites}})

    def said(probability, called="yes"):
        row = {"site": "lung", "cancer_type": "LUAD", "site_probability": probability}
        return trust(model, "x", row | {"called": called, "shortlist": "", "group": ""})

    assert "93% of 370" in said(0.95)["statements"][0]
    assert "30 of 30" in said(1.0)["statements"][0]
    assert said(0.95)["wrongly_given_to"] == {"skin": 4}
    [lung] = said(0.95)["classes"]
    assert (lung["training_patients"], lung["recall"], lung["precision"]) == (20, 0.7, 0.6)
    withheld = " ".join(said(0.95, "no")["statements"])
    # 674 of all 1,000 were right, 380 of them calls. The 80% leaves cancers of other sites out.
    assert "wrong for 51%" in withheld and "93%" not in withheld


def test_the_terminal_gives_answers_or_a_tally(trained, named, reported, simulated):
    cohort = named("a", "b\x1b[2J", marked=["b\x1b[2J"])
    few = summary(predict(trained(), cohort), reported(cohort).parent)
    assert "a: The likely origin is colon or rectum (probability over 99%)" in few
    assert "b?[2J: No call" in few and few.count("not an answer") == 1
    assert len(re.findall(r"^  [123]\. ", few, re.MULTILINE)) == 6
    predictions = predict(trained(), simulated[0])
    tally = summary(predictions, Path("out"))
    assert tally.startswith(f"60 tumours: {(predictions['called'] == 'yes').sum()} called")
    assert len(tally.splitlines()) < 10 and "out/report/index.html" in tally


def test_a_report_imports_no_heavy_library(trained, named, tmp_path):
    save_model(trained(), tmp_path / "m.model")
    write_table(named("t").tables["calls"], tmp_path / "t.tsv")
    command = [sys.executable, "-X", "importtime", "-m", "tumortracer_tools", "predict", "t.tsv"]
    command += ["--model", "m.model", "--report", "report", "--pdf", "-o", "p.tsv"]
    imports = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "jinja2" in imports.stderr
    assert not re.search(r"matplotlib|sklearn|scipy", imports.stderr)


def test_merged_batches_equal_one_run(cli, reported, named, tmp_path):
    cohort = named("b", "T1", "=1+1", "t1", "007", marked=["007"]).only("calls")
    batches = [reported(cohort.select(names)) for names in (["t1", "007"], ["=1+1", "T1", "b"])]
    cli("merge", *batches, "--outdir", tmp_path)
    merged, whole = contents(tmp_path), contents(reported(cohort).parent)
    assert merged.keys() == whole.keys()
    for name in ("predictions.tsv", "report/index.html", "report/tumortracer_mqc.json"):
        assert merged[Path(name)] == whole[Path(name)]
    assert b"'=1+1\t" in merged[Path("predictions.tsv")]


def test_merge_removes_the_reports_of_an_earlier_merge(cli, reported, named, tmp_path):
    for name in ("old", "new"):
        cli("merge", reported(named(name).only("calls")), "--outdir", tmp_path)
    assert {path.name for path in tmp_path.glob("report/*.html")} == {"new.html", "index.html"}


def test_merge_keeps_the_pdfs(cli, reported, named, tmp_path):
    folder = reported(named("t", marked=["t"]).only("calls"), pdf=True)
    cli("merge", folder, "--outdir", tmp_path)
    assert contents(tmp_path) == contents(folder.parent)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("twice", "is also in"),
        ("model", "another model"),
        ("parent", "is not a report folder"),
        ("cut", "is damaged"),
        ("path", "file names do not match"),
        ("page", "b.html"),
    ],
)
def test_merge_names_what_is_wrong(cli, reported, named, trained, tmp_path, fault, message):
    first = reported(named("a"))
    second = reported(named("b"), trained("toome") if fault == "model" else None)
    index = second / "index.json"
    if fault == "cut":
        index.write_text(index.read_text()[:100])
    elif fault == "path":
        index.write_text(index.read_text().replace('"file": "b"', '"file": "../b"'))
    elif fault == "page":
        (second / "b.html").unlink()
    second = {"twice": first, "parent": second.parent}.get(fault, second)
    assert message in cli("merge", first, second, "--outdir", tmp_path / "out", fails=True).output
    assert not list(tmp_path.iterdir())
