"""The tests that ship with each tool and workflow, run by planemo."""

import json
import os
import subprocess

import pytest
import yaml
from galaxy.server import TOOLS

pytestmark = pytest.mark.galaxy

TOOL_FILES = sorted(set(TOOLS.glob("*.xml")) - {TOOLS / "macros.xml"})
WORKFLOWS = sorted((TOOLS.parent / "workflows").glob("*.gxwf.yml"))


def statuses(galaxy, path, folder):
    planemo = f"{os.environ['PLANEMO_ENV']}/bin/planemo"
    server = ["--engine", "external_galaxy", "--galaxy_url", galaxy.url, "--no_shed_install"]
    keys = ["--galaxy_admin_key", galaxy.key, "--galaxy_user_key", galaxy.key]
    subprocess.run(
        [planemo, "--directory", folder, "test", *server, *keys, path], cwd=folder, timeout=1800
    )
    results = [
        test["data"] for test in json.loads((folder / "tool_test_output.json").read_text())["tests"]
    ]
    for result in results:
        print(result.get("execution_problem"), result.get("output_problems"))
        print((result.get("job") or {}).get("stderr"))
    return [result["status"] for result in results]


@pytest.mark.parametrize("tool", TOOL_FILES, ids=lambda path: path.stem)
def test_tool(galaxy, tool, tmp_path):
    assert statuses(galaxy, tool, tmp_path) == ["success"] * tool.read_text().count("<test ")


@pytest.mark.parametrize("workflow", WORKFLOWS, ids=lambda path: path.stem)
def test_workflow(galaxy, workflow, tmp_path):
    cases = yaml.safe_load(workflow.with_name(f"{workflow.stem}-tests.yml").read_text())
    assert statuses(galaxy, workflow, tmp_path) == ["success"] * len(cases)
