"""`run` and `predict` with the shipped model, on simulated tumours."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import tumortracer_tools
from tables_in_code import whole_chromosomes, write_seg
from tumortracer_tools.example import MELANOMA, write_cohort, write_example
from tumortracer_tools.model.file import load_model

MODELS = Path(tumortracer_tools.__file__).parent / "data" / "models"
COLUMNS = [
    "sample",
    "site",
    "site_probability",
    "cancer_type",
    "type_probability",
    "called",
    "reason",
    "confidence",
    "inputs",
    "model",
]


def read(path):
    return pd.read_csv(path, sep="\t", dtype={"sample": str}, keep_default_na=False)


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return write_example(tmp_path_factory.mktemp("example"))


@pytest.fixture(scope="module")
def calls_table(cli, example):
    table = example.calls.with_name("calls.tsv")
    cli("call-to-features", example.calls, "-o", table)
    return table


def test_the_example_is_called_colorectal_and_says_it_is_simulated(cli, tmp_path):
    result = cli("run", "--example", "--outdir", tmp_path)
    table = read(tmp_path / "predictions.tsv")
    assert list(table.columns[:10]) == COLUMNS
    assert list(table.columns[10:14]) == ["reason_code", "shortlist", "group", "group_probability"]
    assert list(table.columns[14:]) == [f"p_{site}" for site in load_model().sites]
    row = table.iloc[0]
    assert (row.site, row.cancer_type, row.called) == ("colorectum", "COADREAD", "yes")
    assert row.inputs == "calls+segments"
    assert row.p_colorectum == row.site_probability
    assert table.filter(regex="^p_").sum(axis=1)[0] == pytest.approx(1, abs=0.002)
    assert "simulated" in result.output
    assert "colon or rectum" in result.stdout


def test_run_equals_its_steps_and_repeats_byte_for_byte(cli, example, calls_table, tmp_path):
    for name in ("one", "two"):
        cli(
            "run",
            "--calls",
            example.calls,
            "--segments",
            example.segments,
            "--outdir",
            tmp_path / name,
        )
    files = sorted(p.relative_to(tmp_path / "one") for p in (tmp_path / "one").rglob("*.*"))
    assert len(files) > 4
    for file in files:
        assert (tmp_path / "one" / file).read_bytes() == (tmp_path / "two" / file).read_bytes()
    cli("cn-to-genes", example.segments, "--build", "GRCh38", "-o", tmp_path / "cn.tsv")
    cli("predict", calls_table, tmp_path / "cn.tsv", "--threads", 2, "-o", tmp_path / "p.tsv")
    assert (tmp_path / "p.tsv").read_bytes() == (tmp_path / "one/predictions.tsv").read_bytes()


def test_predict_says_so_when_no_names_join(cli, calls_table, tmp_path):
    other = write_example(tmp_path, MELANOMA, "another-name")
    cli("cn-to-genes", other.segments, "--build", "GRCh38", "-o", tmp_path / "cn.tsv")
    result = cli("predict", calls_table, tmp_path / "cn.tsv", "-o", tmp_path / "p.tsv")
    assert "none were joined" in result.stderr
    assert len(read(tmp_path / "p.tsv")) == 2


def test_a_sample_does_not_depend_on_its_batch(cli, tmp_path):
    cohort = write_cohort(tmp_path, per_class=3)
    inputs = ["--calls", cohort.calls, "--segments", cohort.segments]
    cli("run", *inputs, "--outdir", tmp_path / "all")
    cli("run", *inputs, "--sample", "simulated-005", "--outdir", tmp_path / "one")
    lines = (tmp_path / "all/predictions.tsv").read_text().splitlines()
    assert len(lines) == 10
    assert (tmp_path / "one/predictions.tsv").read_text().splitlines()[1] == lines[5]


def test_sex_rules_sites_out_but_not_the_breast(cli, tmp_path):
    bland = write_seg(tmp_path / "bland.seg", S=whole_chromosomes({}))
    found = {}
    for sex in ("F", "male"):
        cli(
            "run",
            "--segments",
            bland,
            "--build",
            "GRCh37",
            "--sex",
            sex,
            "--outdir",
            tmp_path / sex,
        )
        found[sex] = read(tmp_path / sex / "predictions.tsv").iloc[0]
    assert found["F"].p_prostate == 0 < found["male"].p_prostate
    assert found["male"].p_endometrium == 0 < found["F"].p_endometrium
    assert found["male"].p_breast > 0
    assert found["F"].reason_code == "weak_evidence"


def test_a_sample_without_evidence_gets_no_site(cli, example, tmp_path):
    empty = tmp_path / "empty.vcf"
    lines = example.calls.read_text().splitlines(keepends=True)
    empty.write_text("".join(line for line in lines if line.startswith("#")))
    cli("run", "--calls", empty, "--sex", "male", "--outdir", tmp_path / "out")
    row = read(tmp_path / "out/predictions.tsv").iloc[0]
    assert (row.site, row.cancer_type, row.site_probability, row.called) == ("", "", "", "no")
    assert "too few mutations" in row.reason


def test_predicting_imports_no_scikit_learn_and_unpickles_nothing(tmp_path):
    script = (
        "import sys\n"
        "def watch(event, args):\n"
        "    assert event != 'pickle.find_class' and not event.startswith('socket.'), event\n"
        "sys.addaudithook(watch)\n"
        "from tumortracer_tools.cli import main\n"
        f"main(['run', '--example', '--outdir', {str(tmp_path)!r}], standalone_mode=False)\n"
        "assert not {'sklearn', 'skl2onnx', 'matplotlib'} & sys.modules.keys()\n"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
    assert (tmp_path / "predictions.tsv").exists()


def test_help_imports_no_heavy_library():
    script = (
        "import sys\n"
        "from tumortracer_tools.cli import main\n"
        "main(['--help'], standalone_mode=False)\n"
        "assert not {'numpy', 'pandas', 'pysam', 'onnxruntime'} & sys.modules.keys()\n"
    )
    result = subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
    assert b"call-to-features" in result.stdout


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))


def flip_a_byte(path):
    content = bytearray((MODELS / "default.model").read_bytes())
    content[len(content) // 2] ^= 0xFF
    path.write_bytes(content)


def change_member(ending, change):
    def damage(path):
        rewritten(
            MODELS / "default.model", path, lambda n, b: change(b) if n.endswith(ending) else b
        )

    return damage


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.write_text("sample\tsite\n"), "not a model file"),
        (lambda path: path.write_bytes((MODELS / "default.model").read_bytes()[:9999]), "damaged"),
        (flip_a_byte, "damaged"),
        (change_member(".onnx", lambda b: b[:-999]), "damaged"),
        (change_member(".output.npy", lambda b: b[:128] + bytes(len(b) - 128)), "test vectors"),
        (change_member(".json", lambda b: b.replace(b'"format":4', b'"format":9')), "upgrade"),
        (change_member(".json", lambda b: b.replace(b'"class_shares"', b'"x"')), "damaged"),
    ],
)
def test_a_damaged_model_stops_the_run(cli, calls_table, tmp_path, damage, cause):
    model = tmp_path / "bad.model"
    damage(model)
    output = ["-o", tmp_path / "p.tsv", "--report", tmp_path / "report"]
    result = cli("predict", calls_table, "--model", model, *output, fails=True)
    assert "bad.model" in result.stderr
    assert cause in result.stderr
    assert list(tmp_path.iterdir()) == [model]


def test_one_bad_input_leaves_no_output(cli, example, tmp_path):
    bad = tmp_path / "bad.seg"
    bad.write_bytes(b"\x00\x01\xff")
    arguments = ["--calls", example.calls, "--segments", bad, "--outdir", tmp_path / "out"]
    assert "bad.seg" in cli("run", *arguments, fails=True).stderr
    assert list(tmp_path.iterdir()) == [bad]


def test_mistaken_arguments_are_named(cli, calls_table, example, tmp_path):
    sheet, out = tmp_path / "sheet.csv", tmp_path / "out"
    sheet.write_text("sample,sex\nsomebody-else,F\n")
    mistakes = {
        "names none of the samples": ["predict", calls_table, "--samples", sheet, "-o", out],
        "two inputs of calls": ["predict", calls_table, calls_table, "-o", out],
        "not a feature table": ["predict", example.calls, "-o", out],
        "is not female, male": ["predict", calls_table, "--sex", "7", "-o", out],
        "neither a model file": ["predict", calls_table, "--model", "best", "-o", out],
        "is also an input": ["predict", calls_table, "-o", calls_table],
        "at least one of": ["run", "--outdir", out],
        "takes no others": ["run", "--example", "--sex", "F", "--outdir", out],
        "--build": ["run", "--segments", example.segments, "--outdir", out],
    }
    for cause, arguments in mistakes.items():
        assert cause in cli(*arguments, fails=True).stderr
        assert not out.exists()


@pytest.mark.parametrize(
    "words",
    [
        "predict {table} --model {kept} -o {kept}",
        "cn-to-genes {table} --assay {kept} -o {kept}",
        "train {table} --labels {kept} --held-out {kept} -o new",
        "adapt {table} --labels {table} --model {kept} --report {kept} -o new",
        "adapt {table} --labels {kept} -o kept.model",
    ],
)
def test_no_output_replaces_an_input(cli, calls_table, tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    kept = tmp_path / "kept.validation.html"
    kept.write_text("mine")
    arguments = [word.format(table=calls_table, kept=kept) for word in words.split()]
    assert "is also an input" in cli(*arguments, fails=True).stderr
    assert kept.read_text() == "mine"


def test_the_shipped_models_stay_under_40_mb():
    sizes = [path.stat().st_size for path in MODELS.glob("*.model")]
    assert len(sizes) == 4
    assert sum(sizes) < 40e6
