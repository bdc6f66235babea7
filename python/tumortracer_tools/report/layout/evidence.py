"""The evidence behind the answer, and what it was made from."""

import math
from collections.abc import Iterator
from typing import Any

from tumortracer_tools.features.registry import EVIDENCE
from tumortracer_tools.features.table import CHECKSUM, FILE
from tumortracer_tools.wording import amount, capitalised, counted

from .blocks import BAR_COLOURS, Block, Cell, Paragraph, Report, TableBlock, bar_colour, is_called

_REST = "other cancers"


def evidence(report: Report) -> Iterator[Block]:
    if not (items := report["evidence"]):
        return
    first, second = report["ranking"][:2]
    site = first["site_name"]
    tables = {
        "for": (f"For {site}" if is_called(report) else f"Towards {site}", _REST, "log_odds"),
        "against": (f"Against {site}", _REST, "log_odds"),
        "over_runner_up": (
            f"Against the runner-up, {second['site_name']}",
            second["type_name"],
            "log_odds_over_runner_up",
        ),
    }
    weights = [abs(item[key]) for name, (*_, key) in tables.items() for item in items[name]]
    if not items["for"]:
        yield Paragraph(
            f"No single finding is known to be clearly commoner in {first['type_name']}."
        )
    for name, (title, compared, key) in tables.items():
        rows = []
        for item in items[name]:
            rival = item["rival"] if item["rival"] and compared == _REST else ""
            usual = [Cell(item["in_type"]), Cell(item["in_rival"], rival)]
            weight = Cell(_factor(item[key]), bar=abs(item[key]) / max(*weights, 1))
            rows.append([Cell(item["finding"], item["note"]), *usual, weight])
        if rows:
            header = [title, f"In {first['type_name']}", f"In {compared}", "Weight"]
            colour = BAR_COLOURS["against"] if name == "against" else bar_colour(report)
            yield TableBlock(name, header, [42, 18, 27, 13], rows, colour)
    if keystone := items["rests_on"]:
        yield Paragraph(
            f"Of these findings, the model leans most on: {keystone['finding']}. Asked again "
            f"without that, it gives {site} {amount(keystone['value_without'], report['measure'])}."
        )
    if weights:
        yield Paragraph(
            "A weight is the ratio of the two values beside it: how often training tumours have "
            "the finding, or their usual level of a marker gene. The model reads all findings "
            "together, so weights do not multiply into its answer.",
            "note",
        )


def _factor(log_ratio: float) -> str:
    sign = "\N{MULTIPLICATION SIGN}" if log_ratio > 0 else "\N{DIVISION SIGN}"
    return f"{sign}{float(f'{math.exp(abs(log_ratio)):.2g}'):,g}"


def inputs(report: Report) -> Iterator[Block]:
    rows = []
    for kind, about in report["inputs"].items():
        facts = {FILE: None, "assay": about["assay"], "build": about["build"]} | about["accounting"]
        facts[CHECKSUM] = facts.pop(CHECKSUM, None)
        text = "; ".join(f"{key}: {value}" for key, value in facts.items() if value)
        problems = "".join(f"Problem: {problem}. " for problem in about["problems"])
        name = Cell(capitalised(EVIDENCE[kind].title), "" if about["used"] else "not used")
        rows.append([name, Cell(problems + capitalised(text))])
    made_by = f"{_model(report['model'])}. Report: TumorTracer Tools {report['tumortracer']}."
    rows.append([Cell("Model"), Cell(made_by)])
    yield TableBlock("accounting", [], [13, 87], rows, small=True)


def _model(model: dict[str, Any]) -> str:
    about = f"{model['name']} (method {model['method']}, fingerprint {model['fingerprint']}), "
    if parent := model["adapted_from"]:
        about += f"adapted from {parent['name']} ({parent['fingerprint']}), "
    about += f"trained with version {model['trained_with']}"
    if model["patients"]:
        about += f" on {counted(model['patients'], 'patient')}"
    return f"{about}. Data: {model['source'].rstrip('.')}" if model["source"] else about
