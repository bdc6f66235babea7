"""The tests that ship with each tool and workflow, run by planemo."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from galaxy.server import TOOLS, WORKFLOWS

pytestmark = pytest.mark.galaxy

TOOL_FILES = sorted(set(TOOLS.glob("*.xml")) - {TOOLS / "macros.xml"})


def run_planemo(galaxy, path, folder):
    planemo = f"{os.environ['PLANEMO_ENV']}/bin/planemo"
    server = ["--engine", "external_galaxy", "--galaxy_url", galaxy.url, "--no_shed_install"]
    keys = ["--galaxy_admin_key", galaxy.key, "--galaxy_user_key", galaxy.key]
    subprocess.run(
        [planemo, "--directory", folder, "test", *server, *keys, path], cwd=folder, timeout=1800
    )
    report = json.loads((folder / "tool_test_output.json").read_text())
    return [test["data"] for test in report["tests"]]


@pytest.fixture(scope="module")
def runs(galaxy, request, tmp_path_factory):
    """The selected files' runs, two at a time: each spends most of its time on one upload."""
    paths = [
        item.callspec.params["path"]
        for item in request.session.items
        if item.module is request.module
    ]
    pool = ThreadPoolExecutor(2)
    yield {
        path: pool.submit(run_planemo, galaxy, path, tmp_path_factory.mktemp(path.stem))
        for path in paths
    }
    pool.shutdown(cancel_futures=True)


def assert_all_pass(results, count):
    for result in results:
        assert result["status"] == "success", result.get("execution_problem") or result.get(
            "output_problems"
        )
    assert len(results) == count


@pytest.mark.parametrize("path", TOOL_FILES, ids=lambda path: path.stem)
def test_tool(runs, path):
    assert_all_pass(runs[path].result(), path.read_text().count("<test "))


@pytest.mark.parametrize("path", WORKFLOWS, ids=lambda path: path.stem)
def test_workflow(runs, path):
    cases = yaml.safe_load(path.with_name(f"{path.stem}-tests.yml").read_text())
    assert_all_pass(runs[path].result(), len(cases))
