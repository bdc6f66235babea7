import pytest

from galaxy.server import WORKFLOWS

pytestmark = pytest.mark.galaxy


@pytest.mark.parametrize("path", WORKFLOWS, ids=lambda path: path.stem)
def test_a_user_can_open_a_workflow(galaxy, path):
    """planemo runs workflows with unset fields or steps that the run form cannot show."""
    imported = galaxy.post("workflows", {"workflow": {"yaml_content": path.read_text()}})
    opened = galaxy.get(f"workflows/{imported['id']}/download?style=editor")
    assert opened["upgrade_messages"] == {}
    assert not any(step["errors"] for step in opened["steps"].values())
    assert galaxy.get(f"workflows/{imported['id']}")["steps"].keys() == opened["steps"].keys()
