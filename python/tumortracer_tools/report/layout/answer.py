"""The answer, what would settle it, and how far to trust it."""

from collections.abc import Iterator
from typing import Any

from tumortracer_tools.features.registry import EVIDENCE
from tumortracer_tools.model.scores import LOW_PROBABILITY
from tumortracer_tools.report.content.patient import ignored_sentences, understood
from tumortracer_tools.wording import amount, capitalised, counted, listed, percent, wider_answers

from . import stains
from .blocks import Block, Cell, Paragraph, Report, TableBlock, bar_colour

_SITES_SHOWN, _MOST_SITES, _FEW_SITES = 4, 8, 12
_WORTH_SHOWING = 0.2  # a lower site is shown if one input, or no context, gives it this much
_FURTHER_INPUTS = {
    "calls": "mutations",
    "segments": "copy-number segments",
    "genome_spectrum": "a whole genome's spectrum",
    "expression": "gene expression",
    "density": "a whole genome's density of mutations",
    "alterations": "a panel's printed report",
    "sex": "the patient's sex",
}


def summary(report: Report) -> Iterator[Block]:
    yield from (Paragraph(text, "warning") for text in report["warnings"])
    prediction = report["prediction"]
    if wider := wider_answers(prediction):
        rows = [[Cell(name), Cell(capitalised(text))] for name, text in wider.items()]
        yield TableBlock("wider", [], [16, 84], rows)
        if prediction["reason_code"] != LOW_PROBABILITY:
            yield Paragraph("The reason for no call casts doubt on the shortlist too.", "note")


def ranking(report: Report) -> Iterator[Block]:
    measure, sites = report["measure"], report["ranking"]
    if not sites:
        return
    kinds = list(sites[0]["by_input"]) if len(sites[0]["by_input"]) > 1 else []
    titles = [f"{capitalised(EVIDENCE[kind].title)} alone" for kind in kinds]
    others = [[site["by_input"][kind] for kind in kinds] for site in sites]
    if report["context"]["understood"] and sites[0]["without_context"] is not None:
        titles.append("Without the clinical context")
        others = [
            [*values, site["without_context"]] for values, site in zip(others, sites, strict=True)
        ]
    shortlist = report["prediction"]["shortlist"].split(";")[:_MOST_SITES]
    rows = []
    for rank, (site, values) in enumerate(zip(sites, others, strict=True), start=1):
        is_notable = site["site"] in shortlist or max(values, default=0) >= _WORTH_SHOWING
        if rank <= _SITES_SHOWN or is_notable:
            type_name = site["type_name"] if site["cancer_type"] != site["site"] else ""
            name = Cell(f"{rank}. {capitalised(site['site_name'])}", type_name)
            overall = Cell(amount(site["value"], measure), bar=site["value"])
            rows.append([name, overall, *(Cell(amount(value, measure)) for value in values)])
    header = ["Site, and its likeliest type", capitalised(measure), *titles]
    yield TableBlock("sites", header, [58, 20, *[13] * len(titles)], rows, bar_colour(report))
    yield Paragraph(" ".join([*_context(report), *ignored_sentences(report["context"])]))
    yield Paragraph(" ".join(_limits(report)), "note")


def _context(report: Report) -> Iterator[str]:
    context, sites, measure = report["context"], report["ranking"], report["measure"]
    if not context["understood"]:
        yield f"No clinical context was {'used' if context['given'] else 'given'}."
        return
    yield f"Clinical context ({understood(context)})"
    first = sites[0]
    if first["without_context"] is None:
        yield "can withhold a call, but does not change this model's scores."
    else:
        before, after = (amount(first[key], measure) for key in ("without_context", "value"))
        if before == after:
            yield f"left {first['site_name']} at {after}."
        else:
            yield f"took {first['site_name']} from {before} to {after}."
        if (bare := max(sites, key=lambda site: site["without_context"])) is not first:
            yield f"Without it, {bare['site_name']} would rank first."


def _limits(report: Report) -> Iterator[str]:
    sites = report["ranking"]
    known = f"{len(sites)} sites"
    if len(sites) <= _FEW_SITES:
        known = f"only {listed(sorted(site['site_name'] for site in sites))}"
    yield f"The model knows {known}. A tumour from elsewhere may be taken for one of them."
    if (report["unnamed"] or 0) >= 0.01:
        yield (
            f"It gives {percent(report['unnamed'])} to cancers that it cannot name, which is "
            "spread evenly over all sites."
        )
    if report["measure"] == "score":
        yield "A score is a share of the trees' votes, not a probability."


def next_steps(report: Report) -> Iterator[Block]:
    steps = report["next_steps"]
    for kind, facts in report["inputs"].items():
        if facts["problems"]:
            yield Paragraph(f"First mend the file of {EVIDENCE[kind].title}, or run without it.")
    if signs := steps["signs_of_little_tumour"]:
        yield Paragraph(f"Check how much of the sample is tumour, since {listed(signs)}.")
    if steps["inputs"] or steps["other_assays"]:
        header = ["A further input", "Tumours that it gave a call", "Those calls right"]
        rows = [_further_input(step) for step in steps["inputs"] + steps["other_assays"]]
        yield TableBlock("further", header, [30, 52, 18], rows)
    if steps["stains"]:
        yield from stains.suggested(steps["stains"])


def _further_input(step: dict[str, Any]) -> list[Cell]:
    tumours = counted(step["n"], "held-out tumour")
    bases = {
        True: f"of {tumours} that had no call without it",
        False: f"of those that had no call without it, as estimated from {tumours}",
    }
    basis = (
        bases[step["paired"]] if "paired" in step else f"of all {tumours}, from this input alone"
    )
    return [
        Cell(capitalised(_FURTHER_INPUTS.get(step["input"], step["input"]))),
        Cell(percent(step["called"]), basis),
        Cell(percent(step["right"])),
    ]


def trust(report: Report) -> Iterator[Block]:
    if report["trust"]:
        yield Paragraph(" ".join(report["trust"]["statements"]))


def record(report: Report) -> Iterator[Block]:
    if (figures := report["trust"]) and figures["classes"]:
        header = ["Class", "Patients in training", "Held out with these inputs"]
        header += ["Recall: its tumours found", "Precision: its answers right"]
        rows = [
            [
                Cell(capitalised(group["name"]), group["level"]),
                *(Cell(f"{group[key]:,}") for key in ("training_patients", "held_out")),
                *(Cell(percent(group[key])) for key in ("recall", "precision")),
            ]
            for group in figures["classes"]
        ]
        yield TableBlock("classes", header, [38, 13, 15, 16, 18], rows)
        note = "Recall and precision count every best-ranked answer, called or not."
        if others := [f"{name} ({n:,})" for name, n in figures["wrongly_given_to"].items()]:
            note += f" Those wrongly given this site came from {listed(others)}, among others."
        yield Paragraph(note, "note")
