"""Stored models and feature tables of format 3 give the answers that they always gave."""

import gzip
import json
import subprocess

import pytest

import tumortracer_tools as tt
from golden.freeze_format3 import FOLDER, contents
from golden.test_golden import TABLES, assert_golden
from tumortracer_tools.features.table_file import read_table

KINDS = ["calls", "segments", "expression", "fusions"]
# The default model of 1103bbe, which git's history keeps after it is replaced.
DEFAULT_BLOB = "ce903ad0e518ca004c5af3a906510c0363c181ba"


@pytest.fixture(scope="module")
def tables():
    """Those of format 1 too, so that both formats meet in one cohort."""
    return list(map(read_table, TABLES + [FOLDER / f"tables/{kind}.tsv.gz" for kind in KINDS]))


@pytest.mark.filterwarnings("ignore:.str. is not supported as a fill")  # an empty column
@pytest.mark.parametrize("name", ["default", "ensemble", "adapted", "toome", "tumortracer"])
def test_a_stored_model_gives_its_answers(name, tables, tmp_path):
    path = FOLDER / f"{name}.model"
    if name == "default":
        path = tmp_path / "default.model"
        path.write_bytes(subprocess.check_output(["git", "show", DEFAULT_BLOB], cwd=FOLDER))
    model = tt.load_model(path)
    assert_golden(model.predict(tables), f"1103bbe/{name}")
    with_patients = model.predict(tables, FOLDER / "tables/patients.tsv")
    assert_golden(with_patients, f"1103bbe/{name}.with-patients")


@pytest.mark.parametrize("kind", KINDS)
def test_a_table_opens_whole(kind):
    frozen = json.loads(gzip.decompress((FOLDER / f"tables/{kind}.json.gz").read_bytes()))
    assert contents(read_table(FOLDER / f"tables/{kind}.tsv.gz")) == frozen
