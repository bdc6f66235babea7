"""Each Galaxy tool offers its command's options, with the same choices, defaults and limits."""

import re
from copy import deepcopy
from pathlib import Path
from xml.etree import ElementTree

import click
import pytest

from tumortracer_tools import __version__
from tumortracer_tools.cli import COMMANDS, main

TOOLS = Path(__file__).resolve().parents[1] / "galaxy" / "tools"
MACROS = ElementTree.parse(TOOLS / "macros.xml").getroot()
TOKENS = {token.get("name"): token.text for token in MACROS.iter("token")}

UNWRAPPED = {"example", "merge", "toome-study"}
WRAPPED = [name for name in COMMANDS if name not in UNWRAPPED]
# The tool passes these itself, so the form has no field for them.
SET_BY_TOOL = {
    "--output",
    "--outdir",
    "--files",
    "--report",
    "--pdf",
    "--held-out",
    "--threads",
    "--discordant",
}
# Galaxy starts a job for each tumour of a collection, in place of `run --files`.
NOT_OFFERED = {"run": {"--example", "--files", "--keep-going"}, "train": {"--held-out-dir"}}


def expanded(parent):
    """The children of `parent`, with macros in place of each <expand>."""
    for child in parent:
        if child.tag != "expand":
            child[:] = list(expanded(child))
            yield child
            continue
        macro = deepcopy(MACROS.find(f"xml[@name='{child.get('macro')}']"))
        for holder in macro.findall(".//yield/.."):
            holder.extend(child)
        for param in macro.iter("param"):
            if param.get("value") == "@DEFAULT@":
                param.set("value", child.get("default"))
        yield from expanded(macro)


def read_tool(name):
    """The flags on the tool's command line, and the form's fields as (flag, element)."""
    tool = ElementTree.parse(TOOLS / f"{name.replace('-', '_')}.xml").getroot()
    template = tool.findtext("command")
    while re.search(r"@\w+@", template):
        template = re.sub(r"@\w+@", lambda match: TOKENS[match[0]], template)
    params = [param for top in expanded(tool.find("inputs")) for param in top.iter("param")]
    fields = [(param.get("argument"), param) for param in params if param.get("argument")]
    line = template.split(f"tumortracer {name}\n")[1]
    passed = set(re.findall(r"(?<!\S)--[a-z-]+", line))
    for flag, param in fields:
        if param.get("type") == "boolean" and re.search(rf"[$.]{flag[2:].replace('-', '_')}", line):
            passed.add(param.get("truevalue"))
    return passed, fields


def read_options(name):
    params = main.get_command(click.Context(main), name).params
    return {max(param.opts, key=len): param for param in params if isinstance(param, click.Option)}


def test_every_command_has_a_tool():
    tools = {path.stem.replace("_", "-") for path in TOOLS.glob("*.xml")} - {"macros"}
    assert tools == {*WRAPPED, "printed-report"}  # a short form for `run`


def test_tools_and_workflows_have_the_package_version():
    assert TOKENS["@TOOL_VERSION@"] == __version__
    workflows = "".join(path.read_text() for path in TOOLS.parent.glob("workflows/*.gxwf.yml"))
    used = set(re.findall(r"tool_version: (.*)", workflows))
    assert used == {f"{__version__}+galaxy{TOKENS['@VERSION_SUFFIX@']}"}


@pytest.mark.parametrize("name", WRAPPED)
def test_tool_offers_and_passes_every_option(name):
    passed, fields = read_tool(name)
    options = read_options(name).keys() - NOT_OFFERED.get(name, set())
    assert passed == options
    assert {flag for flag, _ in fields} == options - SET_BY_TOOL


@pytest.mark.parametrize("name", WRAPPED)
def test_fields_have_their_options_choices_defaults_and_limits(name):
    options = read_options(name)
    for flag, field in read_tool(name)[1]:
        option = options[flag]
        default = option.to_info_dict()["default"]
        assert (field.get("type") == "boolean") == option.is_flag, flag
        chosen = field.find("option[@selected='true']")
        value = field.get("value", "") if chosen is None else chosen.get("value")
        if option.is_flag:
            assert (field.get("checked") == "true") == bool(default), flag
        elif flag != "--assay":
            assert value == ("" if default is None else str(default)), flag
        if isinstance(option.type, click.Choice):
            assert choices(field) == set(option.type.choices), flag
        if isinstance(option.type, click.IntRange | click.FloatRange):
            limits = [field.get(end) and float(field.get(end)) for end in ("min", "max")]
            assert limits == [option.type.min, option.type.max], flag


def choices(field):
    return {option.get("value") for option in field.iter("option")} - {""}


def test_forms_list_the_built_in_panels_and_models():
    from tumortracer_tools.features.assay_file import PANELS
    from tumortracer_tools.model.file import BUILT_IN

    fields = dict(read_tool("run")[1])
    assert choices(fields["--assay"]) - {"unstated", "file"} == {"exome", "genome", *PANELS}
    assert choices(fields["--model"]) - {"history"} == set(BUILT_IN)
