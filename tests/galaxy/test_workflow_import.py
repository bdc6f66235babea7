import pytest
from galaxy.server import WORKFLOWS

pytestmark = pytest.mark.galaxy


@pytest.mark.parametrize("path", WORKFLOWS, ids=lambda path: path.stem)
def test_a_workflow_sets_every_field(galaxy, path):
    """planemo lets Galaxy fill the gaps, but a user would be sent to the editor first."""
    imported = galaxy.post("workflows", {"workflow": {"yaml_content": path.read_text()}})
    opened = galaxy.get(f"workflows/{imported['id']}/download?style=editor")
    assert opened["upgrade_messages"] == {}
    assert not any(step["errors"] for step in opened["steps"].values())
