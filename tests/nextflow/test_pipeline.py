import json
import re
import shutil

import pytest

from nextflow import callers
from nextflow.pipeline import (
    ROOT,
    SIMULATED,
    TEST_PROFILE,
    command_line,
    nextflow,
    read_predictions,
    write_sheet,
)
from tumortracer_tools import __version__
from tumortracer_tools.features.table_file import read_table

pytestmark = pytest.mark.nextflow
COLORECTAL, LUNG = SIMULATED / "colorectal.vcf", SIMULATED / "lung.vcf"


def test_the_test_profile_gives_the_command_lines_predictions(cli, tmp_path):
    run = nextflow(tmp_path, "-profile", "test")

    assert run.predictions == command_line(cli, tmp_path, TEST_PROFILE)
    assert run.processes("COMPLETED").count("PREDICT") == 2
    assert "WARN" not in run.log
    assert "Tumours: 2 with calls, 2 with segments, 1 with expression, 1 with fusions" in run.log
    assert {path.name for path in run.outdir.iterdir()} == {
        "predictions.tsv",
        "report",
        "pipeline_info",
    }
    report = run.outdir / "report"
    for sample in TEST_PROFILE:
        assert sample in (report / f"{sample}.html").read_text()
        assert f"{sample}.html" in (report / "index.html").read_text()
    assert json.loads((report / "tumortracer_mqc.json").read_text())["data"][0].keys() == {
        *TEST_PROFILE
    }
    assert (
        f"tumortracer: {__version__}\n" in (run.outdir / "pipeline_info/versions.yml").read_text()
    )


def test_odd_names_stay_text(cli, tmp_path):
    marker = tmp_path / "ran"
    names = [
        f"$(touch {marker})",
        f"a'; touch {marker}; '",
        f'`touch {marker}` "b", \\n %s',
        "../Jürgen 患者 *",
        "=1+1",
        "--help",
        "007",
    ]
    calls = tmp_path / "Ann's files (2024) & more" / '-a "b"; c.vcf'
    calls.parent.mkdir()
    shutil.copy(COLORECTAL, calls)
    rows = [{"sample": name, "sex": "F", "calls": calls} for name in names]

    run = nextflow(tmp_path, "--input", write_sheet(tmp_path / "samples.csv", rows))

    tumours = {name: ["--calls", calls, "--sex", "female"] for name in names}
    assert run.predictions == command_line(cli, tmp_path, tumours)
    assert len(list(run.outdir.glob("report/*.html"))) == len(names) + 1
    assert not marker.exists()


def test_a_spreadsheets_sheet_with_two_files_of_calls_and_two_panels(cli, tmp_path):
    snvs = callers.strelka(tmp_path / "snvs.vcf", callers.SNVS)
    indels = callers.strelka(tmp_path / "indels.vcf", [callers.APC_FRAMESHIFT])
    for kit, genes in {"a": "APC\nKRAS\nTP53\nEGFR\n", "b": "SMAD4\nBRAF\nTP53\n"}.items():
        (tmp_path / kit).mkdir()
        (tmp_path / kit / "genes.txt").write_text(genes)
    lines = [
        "\ufeffTumours of May;;;;",
        "Sample ID;Gender;Calls;Segments;Assay",
        "pair ;XY;snvs.vcf;NA;",
        ";;;;",
        "kit a;;snvs.vcf;;a/genes.txt",
        'kit b;unknown;"snvs.vcf";;b/genes.txt',
        "impact;;snvs.vcf;;IMPACT468",
        "pair;;indels.vcf",
    ]
    (tmp_path / "samples.csv").write_bytes("\r\n".join(lines).encode())

    run = nextflow(tmp_path, "--input", "samples.csv", "--save_features")

    assert run.predictions == command_line(
        cli,
        tmp_path,
        {
            "pair": ["--calls", snvs, "--calls", indels, "--sex", "male"],
            "kit a": ["--calls", snvs, "--assay", tmp_path / "a/genes.txt"],
            "kit b": ["--calls", snvs, "--assay", tmp_path / "b/genes.txt"],
            "impact": ["--calls", snvs, "--assay", "IMPACT468"],
        },
    )
    features = "".join(path.read_text() for path in run.outdir.glob("features/*"))
    assert "pair\tcount:deletion\t1\t" in features
    assert "kit a\tgene:KRAS\t" in features
    assert "kit b\tgene:KRAS\t" not in features


def test_resume_redoes_only_the_batch_of_a_new_tumour_or_what_an_option_changes(tmp_path):
    segments = SIMULATED / "colorectal.seg"
    rows = [{"sample": f"t{n}", "calls": COLORECTAL, "segments": segments} for n in range(7)]
    args = ["--input", tmp_path / "samples.csv", "--build", "GRCh38", "--batch_size", 4, "-resume"]
    write_sheet(tmp_path / "samples.csv", rows)
    before = nextflow(tmp_path, *args)
    earlier = before.predictions
    assert before.processes("COMPLETED").count("PREDICT") >= 2

    write_sheet(tmp_path / "samples.csv", [{"sample": "new", "calls": LUNG}, *reversed(rows)])
    added = nextflow(tmp_path, *args)
    assert added.processes("COMPLETED") == ["CALLTOFEATURES", "MERGE", "PREDICT"]
    assert added.predictions == earlier | {"new": added.predictions["new"]}
    assert (added.outdir / "report/new.html").exists()

    filtered = nextflow(tmp_path, *args, "--min_tumor_af", "0.25")
    assert set(filtered.processes("CACHED")) == {"CNTOGENES"}
    assert filtered.predictions["t0"] != earlier["t0"]


def test_a_bad_tumour_is_named_and_fails_the_run_unless_told_to_keep_going(cli, tmp_path):
    (tmp_path / "cut.vcf").write_bytes(LUNG.read_bytes()[:3000].rstrip()[:-3])
    good = {"sample": "good", "calls": COLORECTAL, "biopsy_site": "somewhere"}
    rows = [good, {"sample": "cut short", "calls": "cut.vcf"}]
    sheet = write_sheet(tmp_path / "samples.csv", rows)

    failed = nextflow(tmp_path, "--input", sheet, "--keep_going", "false", fails=True)
    assert "Error: sample 'cut short': " in failed.log
    assert failed.processes("FAILED") == ["CALLTOFEATURES"]
    assert not (failed.outdir / "predictions.tsv").exists()

    run = nextflow(tmp_path, "--input", sheet, "--keep_going")
    assert "WARN: cut short will get no call" in run.log
    assert re.search("WARN: Ignored values of biopsy.*somewhere", run.log)
    predictions = run.predictions
    bad = predictions.pop("cut short")
    assert (bad["called"], bad["site"]) == ("no", "")
    assert "cut.vcf" in bad["reason"]
    assert predictions == command_line(cli, tmp_path, {"good": ["--calls", COLORECTAL]})


def test_a_killed_task_is_retried_with_more_memory_and_time(tmp_path):
    sheet = write_sheet(tmp_path / "samples.csv", [{"sample": "a", "calls": LUNG}])
    config = """process { withName: TUMORTRACER_CALLTOFEATURES {
        beforeScript = { task.attempt == 1 ? 'exit 137' : '' } } }"""

    run = nextflow(tmp_path, "--input", sheet, "-stub", config=config)

    killed, retried = [task for task in run.tasks if task["process"].endswith("CALLTOFEATURES")]
    assert (killed["status"], retried["status"]) == ("FAILED", "COMPLETED")
    assert int(retried["memory"]) > int(killed["memory"])
    assert int(retried["time"]) > int(killed["time"])


def test_a_real_cohort_gives_the_command_lines_predictions(cli, shared, tmp_path):
    study = shared / "data/outside/pancreas_utsw_2015"
    calls, segments = study / "calls.maf.gz", study / "segments.seg.gz"
    fasta = shared / "data/reference/GRCh37.sparse.fa.gz"
    cli(
        *("run", "--calls", calls, "--segments", segments, "--reference", fasta),
        *("--build", "GRCh37", "--outdir", tmp_path / "own"),
    )
    own = read_predictions(tmp_path / "own/predictions.tsv")
    rows = [
        {"sample": sample, kind: path}
        for kind, path in {"calls": calls, "segments": segments}.items()
        for sample in read_table(tmp_path / f"own/{kind}.features.tsv").samples
    ]
    sheet = write_sheet(tmp_path / "samples.csv", rows)

    run = nextflow(tmp_path, "--input", sheet, "--fasta", fasta, "--build", "GRCh37")

    assert len(own) > 100
    assert run.predictions == own


def test_the_launcher_runs_the_checkout_when_the_tools_are_not_installed(tmp_path):
    sheet = write_sheet(tmp_path / "samples.csv", [{"sample": "a", "calls": LUNG}])
    config = """process.beforeScript = 'export PATH=/usr/bin:/bin'
        process.afterScript = 'command -v tumortracer > used.txt'"""

    run = nextflow(tmp_path, "--input", sheet, config=config)

    assert run.predictions["a"]["site"]
    assert {path.read_text() for path in tmp_path.glob("work/*/*/used.txt")} == {
        f"{ROOT}/bin/tumortracer\n"
    }
