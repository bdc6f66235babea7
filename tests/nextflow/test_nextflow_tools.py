"""Checks by Nextflow's own tools, where they are installed."""

import os
import subprocess

import pytest

from nextflow.pipeline import ROOT, need

pytestmark = pytest.mark.nextflow


def test_nextflows_own_lint_passes(tmp_path):
    need("nextflow")
    commands = subprocess.run(["nextflow", "help"], capture_output=True, text=True, cwd=tmp_path)
    if "\n  lint " not in commands.stdout:
        pytest.skip("NOT TESTED: `nextflow lint` needs Nextflow 25.04 or newer")
    names = ("main.nf", "nextflow.config", "conf", "modules", "subworkflows", "tests/config")
    subprocess.run(["nextflow", "lint", *(ROOT / name for name in names)], cwd=tmp_path, check=True)


def test_the_modules_and_subworkflows_pass_their_nf_tests(tmp_path):
    need("nextflow", "nf-test")
    subprocess.run(
        ["nf-test", "test", "--ci", "modules", "subworkflows"],
        cwd=ROOT,
        env=os.environ | {"NFT_WORKDIR": str(tmp_path)},
        check=True,
    )
