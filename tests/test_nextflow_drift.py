"""The Nextflow wrappers and the packaging must keep up with the command line. Needs no engine."""

import json
import re
import tomllib
from pathlib import Path

import click
import pytest
import yaml
from packaging.requirements import Requirement

from tumortracer_tools import __version__
from tumortracer_tools.cli import COMMANDS, main
from tumortracer_tools.features.options import CLINICAL
from tumortracer_tools.formats import sheets

ROOT = Path(__file__).resolve().parents[1]
MODULES = ROOT / "modules/tissueoforigin/tumortracer"
SCHEMA = json.loads((ROOT / "nextflow_schema.json").read_text())
PARAMETERS = {
    name: rule for group in SCHEMA["$defs"].values() for name, rule in group["properties"].items()
}
DEPENDENCIES = {
    requirement.name: requirement.specifier
    for requirement in map(
        Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    )
}

# The pipeline itself does what `run` does, and a study is no step of a pipeline.
WITHOUT_MODULE = {"example", "run", "toome-study"}
NOT_EXPOSED = {
    # The sheet behind --files names the samples, with their assays and tumour columns.
    "call-to-features": {"--sample", "--samples", "--tumor-column", "--pool"},
    "cn-to-genes": {"--sample", "--samples", "--tumor-column"},
    "expr-to-features": {"--sample", "--samples"},
    "fusions-to-features": {"--sample", "--tumor-column"},
    "alterations-to-features": {"--sample"},
    # The sheet behind --samples carries these.
    "predict": {f"--{name.replace('_', '-')}" for name in CLINICAL},
    "train": {"--held-out-dir"},
}
WRAPPED = [name for name in COMMANDS if name not in WITHOUT_MODULE]


def options_of(name):
    command = main.get_command(click.Context(main), name)
    return {max(p.opts, key=len): p for p in command.params if isinstance(p, click.Option)}


def flags(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


def script_of(name):
    module = (MODULES / name.replace("-", "") / "main.nf").read_text()
    return module[module.index("script:") : module.index("stub:")]


def config_of(name):
    process = f"TUMORTRACER_{name.replace('-', '').upper()}"
    config = (ROOT / "conf/modules.config").read_text()
    return re.search(rf"withName: {process} {{\n(.*?)\n    }}", config, re.S)[1]


def test_every_command_has_a_module():
    assert {path.parent.name for path in MODULES.glob("*/main.nf")} == {
        name.replace("-", "") for name in WRAPPED
    }


@pytest.mark.parametrize("name", WRAPPED)
def test_a_module_and_its_configuration_pass_exactly_the_commands_options(name):
    assert f"tumortracer {name} " in script_of(name)
    passed = flags(script_of(name)) | flags(config_of(name))
    assert passed ^ NOT_EXPOSED.get(name, set()) == set(options_of(name))


@pytest.mark.parametrize("name", WRAPPED)
def test_a_parameter_takes_the_values_that_its_option_takes(name):
    options = options_of(name)
    for flag in flags(config_of(name)) | ({"--build"} & options.keys()):
        option, parameter = options[flag], flag[2:].replace("-", "_")
        rule = PARAMETERS[parameter]
        assert flag == "--build" or f"params.{parameter}" in config_of(name)
        kinds = {"boolean": "boolean", "integer range": "integer", "float range": "number"}
        assert rule["type"] == kinds.get(option.type.name, "string"), flag
        assert rule.get("enum", []) == list(getattr(option.type, "choices", [])), flag
        assert rule.get("minimum") == getattr(option.type, "min", None), flag
        assert rule.get("maximum") == getattr(option.type, "max", None), flag


def test_the_configuration_declares_the_schemas_parameters_and_defaults():
    block = re.search(r"^params {\n(.*?)^}", (ROOT / "nextflow.config").read_text(), re.M | re.S)[1]
    declared = {name: json.loads(value) for name, value in re.findall(r"(\w+) = (.*)", block)}
    assert declared == {name: rule.get("default") for name, rule in PARAMETERS.items()}


def test_the_pipeline_reads_the_words_for_sex_as_the_tools_do():
    source = (ROOT / "subworkflows/pipeline/sample_sheet.nf").read_text()
    words = {
        word: sex.strip("'") or None
        for sex, spellings in re.findall(r"^ +(female|male|''): \[(.*)\],$", source, re.M)
        for word in re.findall(r"'(.*?)'", spellings)
    }
    assert words == sheets._SEXES | dict.fromkeys(sheets._UNKNOWN)


def test_the_pipeline_passes_on_every_clinical_fact():
    features = (ROOT / "subworkflows/tissueoforigin/tumortracer_features/main.nf").read_text()
    assert str([*(name for name in CLINICAL if name != "sex"), "patient"]) in features
    assert str([*CLINICAL, "patient"]) in script_of("predict")


@pytest.mark.parametrize("name", WRAPPED)
def test_a_module_stands_alone_and_names_this_versions_image_and_package(name):
    folder = MODULES / name.replace("-", "")
    assert "include {" not in (folder / "main.nf").read_text()
    assert f"/tumortracer-tools:{__version__}'" in (folder / "main.nf").read_text()
    environment = yaml.safe_load((folder / "environment.yml").read_text())
    assert environment["dependencies"] == [f"local::tumortracer-tools={__version__}"]


def test_the_modules_copies_of_a_function_are_the_same():
    """nf-core installs a module's folder alone, so modules cannot share a file."""
    source = "".join(path.read_text() for path in MODULES.glob("*/main.nf"))
    names = [name for _, name in set(re.findall(r"^(def (\w+).*?^})", source, re.M | re.S))]
    assert sorted(names) == ["safeName", "shellQuote", "writeFilesSheet", "writeSheet"]


def test_the_pipeline_has_the_packages_version():
    assert f"version = '{__version__}'" in (ROOT / "nextflow.config").read_text()


def test_the_conda_profile_has_the_packages_dependencies():
    environment = yaml.safe_load((ROOT / "containers/conda/dependencies.yml").read_text())
    pinned = dict(line.split("==") for line in environment["dependencies"][-1]["pip"])
    assert pinned.keys() == DEPENDENCIES.keys()
    assert [name for name, version in pinned.items() if version not in DEPENDENCIES[name]] == []
