"""A report's content as headings, paragraphs, tables and figures, for HTML and PDF alike."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from tumortracer_tools.report.drawing import Drawing
from tumortracer_tools.report.figures import drawings
from tumortracer_tools.report.wording import (
    INPUT_NAMES,
    amount,
    capitalised,
    counted,
    listed,
    percent,
)

Report = dict[str, Any]
_SITES_SHOWN, _FEW_SITES = 5, 12
_WORTH_SHOWING = 0.2  # from one input alone, for a site lower in the ranking
_LARGEST_FACTOR = 1000
BAR_COLOURS = {"answer": "#2A8C82", "muted": "#9AA4AE", "against": "#C77B1E"}


class Paragraph(NamedTuple):
    text: str
    style: Literal["body", "note"] = "body"


class Cell(NamedTuple):
    text: str
    note: str = ""
    bar: float | None = None  # from 0 to 1, drawn beside the text


class Table(NamedTuple):
    name: str
    header: Sequence[str]
    widths: Sequence[float]  # in proportion
    rows: Sequence[Sequence[Cell]]
    colour: str = BAR_COLOURS["muted"]


Block = Paragraph | Table | Drawing


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    blocks: Sequence[Block]


def is_called(report: Report) -> bool:
    return bool(report["prediction"]["called"] == "yes")


def sections(report: Report) -> Iterator[Section]:
    called = is_called(report)
    if report["ranking"]:
        title = "Sites in the order to examine them" if called else "Ranking only: not an answer"
        yield Section("ranking", title, list(_ranking(report)))
        yield Section("trust", "How far to trust it", list(_trust(report["trust"])))
    if report["evidence"]:
        title = "Evidence" if called else "What moved the ranking"
        yield Section("evidence", title, list(_evidence(report)))
    if report["figures"]:
        name = report["ranking"][0]["type_name"]
        title = f"Beside the usual {name}" if called else "Beside the best-ranked type: not a call"
        yield Section(
            "figures", title.replace("usual a ", "usual "), drawings(report["figures"], name)
        )
    yield Section("inputs", "Inputs and versions", list(_inputs(report)))


def _colour(report: Report) -> str:
    return BAR_COLOURS["answer" if is_called(report) else "muted"]


def _ranking(report: Report) -> Iterator[Block]:
    measure, ranking = report["measure"], report["ranking"]
    kinds = list(ranking[0]["by_input"]) if len(ranking[0]["by_input"]) > 1 else []
    rows = [
        [
            Cell(
                f"{rank}. {capitalised(site['site_name'])}",
                site["type_name"] if site["cancer_type"] != site["site"] else "",
            ),
            Cell(amount(site["value"], measure), bar=site["value"]),
            *(Cell(amount(site["by_input"][kind], measure)) for kind in kinds),
        ]
        for rank, site in enumerate(ranking, start=1)
        if rank <= _SITES_SHOWN or max(site["by_input"].values(), default=0) >= _WORTH_SHOWING
    ]
    header = ["Site, and its likeliest type", capitalised(measure)]
    header += [f"{capitalised(INPUT_NAMES[kind])} alone" for kind in kinds]
    yield Table("sites", header, [50, 22, *[13] * len(kinds)], rows, _colour(report))
    known = f"{len(ranking)} sites"
    if len(ranking) <= _FEW_SITES:
        known = f"only {listed(sorted(site['site_name'] for site in ranking))}"
    notes = [f"The model knows {known}. A tumour from elsewhere may be taken for one of them."]
    if (report["unnamed"] or 0) >= 0.01:
        notes.append(
            f"It gives {percent(report['unnamed'])} to cancers that it cannot name, which is "
            "spread evenly over all sites."
        )
    if measure == "score":
        notes.append("A score is a share of the trees' votes, not a probability.")
    yield Paragraph(" ".join(notes), "note")


def _trust(trust: dict[str, Any]) -> Iterator[Block]:
    yield Paragraph(" ".join(trust["statements"]))
    if trust["classes"]:
        header = ["Class", "Patients in training", "Held out with these inputs"]
        header += ["Recall: its tumours found", "Precision: its answers right"]
        rows = [
            [
                Cell(capitalised(own["name"]), own["level"]),
                *(Cell(f"{own[key]:,}") for key in ("training_patients", "held_out")),
                *(Cell(percent(own[key])) for key in ("recall", "precision")),
            ]
            for own in trust["classes"]
        ]
        yield Table("classes", header, [38, 13, 15, 16, 18], rows)
        note = "Recall and precision count every best-ranked answer, called or not."
        if others := [f"{name} ({n:,})" for name, n in trust["wrongly_given_to"].items()]:
            note += f" Those wrongly given this site came from {listed(others)}, among others."
        yield Paragraph(note, "note")


def _evidence(report: Report) -> Iterator[Block]:
    evidence, (first, second) = report["evidence"], report["ranking"][:2]
    site, rest = first["site_name"], "other cancers"
    tables = {
        "for": (f"For {site}" if is_called(report) else f"Towards {site}", rest, "log_odds"),
        "against": (f"Against {site}", rest, "log_odds"),
        "over_runner_up": (
            f"Against the runner-up, {second['site_name']}",
            second["type_name"],
            "log_odds_over_runner_up",
        ),
    }
    weights = [abs(item[key]) for name, (*_, key) in tables.items() for item in evidence[name]]
    if not weights:
        yield Paragraph("No single finding moves the model's answer.")
        return
    for name, (title, rival, key) in tables.items():
        rows = [
            [
                Cell(item["finding"], item["note"]),
                Cell(item["in_type"]),
                Cell(item["in_rival"], item["rival"] if item["rival"] and rival == rest else ""),
                Cell(_factor(item[key]), bar=abs(item[key]) / max(*weights, 1)),
            ]
            for item in evidence[name]
        ]
        if rows:
            header = [title, f"In {first['type_name']}", f"In {rival}", "Weight"]
            colour = BAR_COLOURS["against"] if name == "against" else _colour(report)
            yield Table(name, header, [38, 17, 31, 14], rows, colour)
    odds = "the odds" if report["measure"] == "probability" else "the odds of the trees' votes"
    yield Paragraph(
        f"The weight is how much a finding multiplies {odds}: the model was asked again with that "
        "one finding undone. Findings overlap, so weights do not add up. The middle columns "
        "describe the training tumours.",
        "note",
    )


def _factor(log_odds: float) -> str:
    sign = "\N{MULTIPLICATION SIGN}" if log_odds > 0 else "\N{DIVISION SIGN}"
    factor = math.exp(abs(log_odds))
    if factor > _LARGEST_FACTOR:
        return f"{sign}{_LARGEST_FACTOR}+"
    return f"{sign}{factor:.1f}" if factor < 10 else f"{sign}{float(f'{factor:.2g}'):.0f}"


def _inputs(report: Report) -> Iterator[Block]:
    rows = []
    for kind, own in report["inputs"].items():
        facts = {"assay": own["assay"], "build": own["build"]} | own["accounting"]
        text = "; ".join(f"{key}: {value}" for key, value in facts.items() if value)
        problems = "".join(f"Problem: {problem}. " for problem in own["problems"])
        name = Cell(capitalised(INPUT_NAMES[kind]), "" if own["used"] else "not used")
        rows.append([name, Cell(problems + capitalised(text))])
    model = report["model"]
    about = (
        f"{model['name']} (method {model['method']}, fingerprint {model['fingerprint']}), "
        f"trained with version {model['trained_with']}"
    )
    if model["patients"]:
        about += f" on {counted(model['patients'], 'patient')}"
    if model["source"]:
        about += f". Data: {model['source']}"
    rows += [
        [Cell("Sex"), Cell(report["sex"] or "not given")],
        [Cell("Model"), Cell(about)],
        [Cell("Tool"), Cell(f"TumorTracer Tools {report['tumortracer']}")],
    ]
    yield Table("accounting", [], [16, 84], rows)
