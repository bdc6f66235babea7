"""Imports point one way, nothing reaches the network, and predicting needs no scikit-learn."""

import ast
import subprocess
import sys
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import tumortracer_tools
from tumortracer_tools.features.registry import EVIDENCE
from tumortracer_tools.kinds import KINDS

TOP = "tumortracer_tools"
PACKAGE = Path(tumortracer_tools.__file__).parent
LAYERS = [
    *("version", "arrays", "data", "errors", "kinds", "output", "progress", "taxonomy"),
    *("wording", "genome", "formats", "features", "example", "model", "evaluation", "training"),
    *("papers", "report", "library", "__init__", "cli", "__main__"),
]
FORBIDDEN = {"pickle", "joblib", "socket", "urllib", "http", "requests"}
FILES = {
    ".".join([TOP, *path.relative_to(PACKAGE).with_suffix("").parts]).removesuffix(
        ".__init__"
    ): path
    for path in PACKAGE.rglob("*.py")
}
# The only modules that import by name, and all that they can import so.
BY_NAME = {
    TOP: {f"{TOP}.{module}" for module in tumortracer_tools._MODULES.values()},
    f"{TOP}.features.registry": {
        f"{TOP}.features.{evidence.folder}{part}"
        for evidence in EVIDENCE.values()
        for part in ("", ".modality", ".findings")
    },
}


def imports(module, source=None):
    """Wherever they stand: in a function, or only for the type checker."""
    package = module if FILES[module].stem == "__init__" else module.rpartition(".")[0]
    found = set(BY_NAME.get(module, ()))
    for node in ast.walk(ast.parse(source or FILES[module].read_text())):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{base}.{alias.name}" for alias in node.names]
            found |= {name if name in FILES or TOP not in name else base for name in names}
    return found


GRAPH = {module: imports(module) for module in FILES}


def layer(module):
    return LAYERS.index(FILES[module].relative_to(PACKAGE).parts[0].removesuffix(".py"))


def test_no_module_imports_itself_by_way_of_others():
    TopologicalSorter(GRAPH).prepare()


def test_a_cycle_through_a_lazy_import_would_be_seen():
    module = f"{TOP}.model.model"
    lazy = imports(module, "def predict():\n    from .predict import predict")
    with pytest.raises(CycleError):
        TopologicalSorter(GRAPH | {module: lazy}).prepare()


def test_every_import_by_name_is_in_the_graph():
    importing = {module for module, names in GRAPH.items() if "importlib.import_module" in names}
    assert importing == BY_NAME.keys()
    assert set().union(*BY_NAME.values()) <= FILES.keys()


def test_imports_point_down():
    pairs = [(module, name) for module, names in GRAPH.items() for name in names & FILES.keys()]
    assert [(module, name) for module, name in pairs if layer(name) > layer(module)] == []


def test_nothing_reaches_the_network_or_unpickles():
    names = {name for names in GRAPH.values() for name in names}
    assert not {name.partition(".")[0] for name in names} & FORBIDDEN


def test_no_folder_holds_over_16_files():
    folders = [path for path in [PACKAGE, *PACKAGE.rglob("*")] if path.is_dir()]
    sizes = {folder: sum(item.is_file() for item in folder.iterdir()) for folder in folders}
    crowded = {folder.name for folder, size in sizes.items() if size > 16}
    assert crowded <= {"cli", "__pycache__"}


def test_the_registry_has_every_kind():
    assert tuple(EVIDENCE) == KINDS
    assert tuple(evidence.modality.kind for evidence in EVIDENCE.values()) == KINDS


@pytest.mark.parametrize("model", ["default", "tumortracer-pm", "toome"])
def test_predicting_imports_no_learner(model, tmp_path):
    code = (
        "import sys; from tumortracer_tools.cli import main\n"
        "main(sys.argv[1:], standalone_mode=False)\n"
        "assert not {'sklearn', 'skl2onnx', 'onnx'} & sys.modules.keys()"
    )
    arguments = ["run", "--example", "--model", model, "--outdir", tmp_path]
    subprocess.run([sys.executable, "-c", code, *arguments], check=True, capture_output=True)


def test_help_imports_no_heavy_library():
    code = (
        "import sys; from tumortracer_tools.cli import main\n"
        "main(['--help'], standalone_mode=False)\n"
        "assert not {'numpy', 'pandas'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
