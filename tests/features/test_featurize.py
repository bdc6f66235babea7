"""`featurize` and `run` never mix up patients, nor lose an input without a word."""

import hashlib
import json
import subprocess
import sys

import pandas as pd
import pytest

import tumortracer_tools as tt
from call_fixtures import write_fasta
from tables_in_code import values, write_rows
from tumortracer_tools.example import COLORECTAL, MELANOMA, write_cohort, write_example
from tumortracer_tools.features.sample_names import are_related
from tumortracer_tools.features.table_file import read_table


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    return write_cohort(tmp_path_factory.mktemp("cohort"), per_class=1)


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    return write_example(tmp_path_factory.mktemp("first"), COLORECTAL, "P1")


@pytest.fixture(scope="module")
def second(tmp_path_factory):
    return write_example(tmp_path_factory.mktemp("second"), MELANOMA, "P2")


def predictions(outdir):
    return pd.read_csv(outdir / "predictions.tsv", sep="\t", index_col="sample")


def who_has_what(features):
    return {name: list(features.info(name)) for name in features.samples}


def test_importing_the_package_is_light_and_every_name_resolves():
    script = "import sys, tumortracer_tools; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)
    assert all(callable(getattr(tt, name)) for name in tt.__all__)
    assert not hasattr(tt, "absent")


def test_strings_lists_and_frames_give_the_features_of_their_files(cohort):
    files = {kind: getattr(cohort, kind) for kind in ("calls", "segments", "expression")}
    frames = {kind: pd.read_csv(path, sep="\t", comment="#") for kind, path in files.items()}
    indexed = {
        "calls": [frames["calls"].sample(frac=1, random_state=0)],
        "segments": frames["segments"].astype(dict.fromkeys(frames["segments"].columns[2:], float)),
        "expression": frames["expression"].set_index(frames["expression"].columns[0]),
    }
    indexed["expression"].index.name = None
    expected = tt.featurize(**files)
    for given in ({kind: [str(path)] for kind, path in files.items()}, frames, indexed):
        found = tt.featurize(**given)
        assert found.samples == expected.samples
        for kind in files:
            for name in found.samples:
                assert values(found.tables[kind], name) == values(expected.tables[kind], name)


def test_mistakes_are_named(first):
    for given, cause in [
        ({}, "at least one of"),
        ({"calls": pd.DataFrame({"a": [1]})}, "^the DataFrame of calls"),
        ({"calls": [7]}, "must be a path or a DataFrame"),
        ({"calls": 7}, "must be a path or a DataFrame"),
        ({"calls": "absent.vcf"}, "absent.vcf"),
        ({"segments": first.segments, "build": "mm10"}, "not one of GRCh37, GRCh38"),
    ]:
        with pytest.raises(tt.InputError, match=cause):
            tt.featurize(**given)
    with pytest.raises(TypeError, match="refrence"):
        tt.featurize(calls=first.calls, refrence="x")


@pytest.mark.parametrize(
    ("one", "other", "related"),
    [
        ("P1", "p1", True),
        ("P1_T1", "T1", True),
        ("T1_vs_N1", "PAT_A_T1", True),
        ("P1_DNA", "P1-RNA", True),
        ("P-001", "P001", True),
        ("tumour", "P1", True),
        ("TCGA-A6-2671-01A-11D-1408-10", "TCGA-A6-2671-01", True),
        ("TCGA-A6-2671-01", "TCGA-A6-2671-11", False),
        ("TCGA-A6-2671-01", "TCGA-A6-2672-01", False),
        ("P1", "P10", False),
        ("P1_T1", "P1_T2", False),
        ("P1_T1", "P2_T1", False),
        ("N1", "T1_vs_N1", False),
        ("P1_tumor", "P1_normal", False),
        ("sample_1", "sample_2", False),
        ("sample_1", "P2_1", False),
        ("patientA", "patientB", False),
        ("Пациент", "Больной", False),
    ],
)
def test_related_names(one, other, related):
    assert are_related(one, other) == are_related(other, one) == related


def test_two_patients_are_joined_only_when_told(cli, first, second, tmp_path):
    arguments = ["run", "--calls", first.calls, "--segments", second.segments, "--outdir", tmp_path]
    message = cli(*arguments, fails=True).stderr
    assert "'P1'" in message and "'P2'" in message and "--sample" in message
    assert not list(tmp_path.iterdir())

    cli(*arguments, "--sample", "X")
    assert predictions(tmp_path)["inputs"].to_dict() == {"X": "calls+segments"}
    inputs = json.loads((tmp_path / "report/X.json").read_text())["inputs"]
    for kind, path, name in [("calls", first.calls, "P1"), ("segments", second.segments, "P2")]:
        own = inputs[kind]["accounting"]
        assert (own["file"], own["sample name"]) == (path.name, name)
        assert own["sha256"] == hashlib.sha256(path.read_bytes()).hexdigest()
    assert str(first.calls.parent) not in (tmp_path / "report/X.html").read_text()


def test_related_names_are_joined_and_take_the_sheets_assay(first, tmp_path, caplog):
    other = write_example(tmp_path, COLORECTAL, "P1_cnv")
    sheet = pd.DataFrame({"sample": ["P1"], "assay": ["IMPACT468"]})
    for samples, assay in [(None, "exome"), (sheet, "IMPACT468")]:
        found = tt.featurize(calls=first.calls, segments=other.segments, samples=samples)
        assert who_has_what(found) == {"P1": ["calls", "segments"]}
        segments = found.info("P1")["segments"]
        assert (segments.assay.name, segments.accounting["sample name"]) == (assay, "P1_cnv")
    assert "Joined as one tumour" in caplog.text


def test_every_file_of_a_repeated_option_is_used(cli, first, second, tmp_path):
    calls = ["--calls", first.calls, second.calls]
    for segments in (
        ["--segments", second.segments, "--segments", first.segments],
        ["--segments", second.segments, first.segments],
    ):
        cli("run", *calls, *segments, "--outdir", tmp_path)
        assert predictions(tmp_path)["inputs"].tolist() == ["calls+segments"] * 2
    for kind, own in [("calls", second.calls), ("segments", second.segments)]:
        info = read_table(tmp_path / f"{kind}.features.tsv").samples["P2"]
        assert info.accounting["file"] == own.name


def test_run_takes_gene_calls_beside_segments(cli, first, tmp_path):
    genes = write_rows(tmp_path / "cna.txt", [("Hugo_Symbol", "P1"), ("MYC", 2)])
    out = ["--build", "GRCh38", "--outdir", tmp_path / "out"]
    cli("run", "--segments", first.segments, "--segments", genes, *out)
    assert {"call:MYC", "arm:8q"} <= values(read_table(out[-1] / "segments.features.tsv")).keys()
    twice = cli("run", "--segments", first.segments, first.segments, *out, fails=True)
    assert "two inputs of segments" in twice.stderr
    write_rows(genes, [("Hugo_Symbol", "P2"), ("MYC", 2)])
    assert "--sample" in cli("run", "--segments", first.segments, genes, *out, fails=True).stderr


def test_a_sheet_selects_from_every_input_and_says_so(cli, cohort, tmp_path):
    sheet = write_rows(tmp_path / "s.tsv", [["sample"], ["simulated-002"]])
    kinds = ("calls", "segments", "expression")
    inputs = [word for kind in kinds for word in (f"--{kind}", getattr(cohort, kind))]
    result = cli("run", *inputs, "--samples", sheet, "--outdir", tmp_path)
    assert predictions(tmp_path).index.tolist() == ["simulated-002"]
    for kind in kinds:
        assert f"Samples of {kind} left out, not in the sheet: 2" in result.stderr
    cli("expr-to-features", cohort.expression, "--samples", sheet, "-o", tmp_path / "e.tsv")
    assert list(read_table(tmp_path / "e.tsv").samples) == ["simulated-002"]
    with pytest.raises(tt.InputError, match="lists none of the samples of the expression"):
        tt.featurize(expression=cohort.expression, samples=pd.DataFrame({"sample": ["X"]}))


def test_a_listed_sample_without_calls_is_pointed_out(first, caplog):
    found = tt.featurize(calls=first.calls, samples=pd.DataFrame({"sample": ["P1", "P9"]}))
    assert found.samples == ["P1", "P9"]
    assert "count as having none: 1, such as 'P9'" in caplog.text


def test_a_sheet_of_files_gives_each_patient_their_own(cli, first, second, cohort, tmp_path):
    rows = [
        ("Sample", "Sex", "Calls", "Segments", "Expression"),
        ("A", "F", first.calls, first.segments, ""),
        ("B", "", second.calls, "absent.seg", ""),
        ("simulated-001", "M", "", "", cohort.expression),
        ("C", "", "", "", ""),
    ]
    sheet = write_rows(tmp_path / "files.csv", rows, ",")
    arguments = ["run", "--files", sheet, "--outdir", tmp_path / "out"]
    assert "sample 'B'" in cli(*arguments, fails=True).stderr
    assert "with no input: 1, such as 'C'" in cli(*arguments, "--keep-going").stderr
    found = predictions(tmp_path / "out")
    assert found.loc["A", ["site", "inputs"]].tolist() == ["colorectum", "calls+segments"]
    assert found.at["B", "called"] == "no" and "absent.seg" in found.at["B", "reason"]
    features = tt.featurize(files=sheet, keep_going=True)
    assert features.sex == {"A": "female", "simulated-001": "male"}
    assert features.info("A")["segments"].accounting["sample name"] == "P1"


def test_run_takes_the_unit(cli, cohort, tmp_path):
    arguments = ["run", "--expression", cohort.expression, "--outdir", tmp_path, "--unit"]
    units = []
    for unit in ("counts", "TPM"):
        cli(*arguments, unit)
        table = read_table(tmp_path / "expression.features.tsv")
        units.append(table.samples["simulated-001"].accounting["unit"])
    assert "counts" in units[0] and units[1] == "TPM"


def test_fusions_go_through_their_command_run_and_the_library(cli, first, tmp_path):
    frame = pd.DataFrame(
        {"Sample_Id": ["P1"], "Site1_Hugo_Symbol": "EML4", "Site2_Hugo_Symbol": "ALK"}
    )
    path = tmp_path / "sv.tsv"
    frame.to_csv(path, sep="\t", index=False)
    cli("fusions-to-features", path, "--assay", "IMPACT468", "-o", tmp_path / "f.tsv")
    cli("run", "--calls", first.calls, "--fusions", path, "--outdir", tmp_path)
    tables = [read_table(tmp_path / name) for name in ("f.tsv", "fusions.features.tsv")]
    for table in (*tables, tt.featurize(fusions=frame).tables["fusions"]):
        assert values(table, "P1")["fusion:ALK::EML4"] == 1
    cli("predict", tmp_path / "calls.features.tsv", tmp_path / "f.tsv", "-o", tmp_path / "p.tsv")
    with pytest.raises(tt.InputError, match="--sample NAME"):
        tt.featurize(calls=first.calls, fusions=frame.assign(Sample_Id="P2"))


def test_the_library_gives_the_table_that_run_writes(cli, first, tmp_path):
    cli(
        "run",
        "--calls",
        first.calls,
        "--segments",
        first.segments,
        "--sex",
        "M",
        "--outdir",
        tmp_path,
    )
    features = tt.featurize(calls=str(first.calls), segments=str(first.segments), sex="M")
    found, written = (
        tt.load_model("default").predict(features).set_index("sample"),
        predictions(tmp_path),
    )
    assert found.columns.tolist() == written.columns.tolist()
    assert found.filter(regex="^p_").to_numpy() == pytest.approx(
        written.filter(regex="^p_").to_numpy()
    )


def test_segments_alone_take_the_build_of_the_reference(first, tmp_path):
    fasta = write_fasta(tmp_path / "genome.fa")
    (info,) = tt.featurize(segments=first.segments, reference=fasta).info("P1").values()
    assert info.build == "GRCh38"
