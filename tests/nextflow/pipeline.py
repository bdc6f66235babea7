"""Running the real engine, and the command line that it must agree with."""

import csv
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SIMULATED = ROOT / "assets/simulated"
# The test profile's sheet, as options of `tumortracer run`.
TEST_PROFILE = {
    "simulated-colorectal": [
        *("--calls", SIMULATED / "colorectal.vcf"),
        *("--segments", SIMULATED / "colorectal.seg"),
        *("--sex", "male", "--biopsy-site", "liver"),
    ],
    "simulated-lung": [
        *("--calls", SIMULATED / "lung.vcf"),
        *("--expression", SIMULATED / "lung.tpm.tsv"),
        *("--fusions", SIMULATED / "lung.fusions.tsv"),
        *("--sex", "female"),
    ],
    "simulated-melanoma": ["--segments", SIMULATED / "melanoma.seg"],
}


@dataclass
class Run:
    log: str
    tasks: list[dict]
    outdir: Path

    @property
    def predictions(self):
        return read_predictions(self.outdir / "predictions.tsv")

    def processes(self, status):
        """The short names of the tasks that ended with `status`, such as PREDICT."""
        names = [task["process"] for task in self.tasks if task["status"] == status]
        return sorted(name.rsplit("_", 1)[-1] for name in names)


def need(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"NOT TESTED: {', '.join(missing)} not on PATH")


def nextflow(folder, *args, script=ROOT, config="", fails=False, environment=None):
    """Run `script` from `folder`, writing to its `results`."""
    need("nextflow")
    (folder / "test.config").write_text(
        "trace { enabled = true; overwrite = true; raw = true; file = 'trace.tsv'\n"
        "  fields = 'process,status,attempt,memory,time,container,workdir' }\n" + config
    )
    command = ["nextflow", "run", script, "-c", "test.config", "--outdir", "results", *args]
    done = subprocess.run(
        list(map(str, command)),
        cwd=folder,
        env=os.environ
        | {"NXF_ANSI_LOG": "false", "NXF_HOME": str(folder / ".nextflow-home")}
        | (environment or {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=900,
    )
    assert (done.returncode != 0) == fails, done.stdout
    trace = folder / "trace.tsv"
    return Run(done.stdout, read_tsv(trace) if trace.exists() else [], folder / "results")


def read_tsv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def read_predictions(path):
    rows = read_tsv(path)
    by_sample = {row["sample"]: row for row in rows}
    assert len(by_sample) == len(rows)
    return by_sample


def write_sheet(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list({column: None for row in rows for column in row}))
        writer.writeheader()
        writer.writerows(rows)
    return path


def command_line(cli, folder, tumours, *options):
    """Each tumour's prediction from its own `tumortracer run`, with no sheet and no batch."""
    predictions = {}
    for number, (sample, inputs) in enumerate(tumours.items()):
        outdir = folder / f"command-line-{number}"
        cli("run", f"--sample={sample}", "--build", "GRCh38", *inputs, *options, "--outdir", outdir)
        predictions |= read_predictions(outdir / "predictions.tsv")
    return predictions


def code_blocks(page, language, heading):
    text = (ROOT / "docs" / page).read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)
