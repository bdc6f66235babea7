"""The stains that were done, and those that would help."""

from collections.abc import Iterator
from typing import Any

from tumortracer_tools.model.stains import MOST_EFFECT
from tumortracer_tools.taxonomy import site_name
from tumortracer_tools.wording import capitalised, percent

from .blocks import Block, Cell, Paragraph, Report, TableBlock, bar_colour

_UNREVIEWED = (
    "The table of stains was compiled from published series by a language model, and awaits a "
    "pathologist's review."
)


def done(report: Report) -> Iterator[Block]:
    if not (stains := report["stains"]):
        return
    first = report["ranking"][0]
    site, before = first["site_name"], percent(stains["without"])
    header = ["Result", *(f"Positive in {name}" for name in stains["types"])]
    header.append(f"This result alone takes {site} from {before} to")
    rows = [
        [
            Cell(f"{one['stain']} {one['result']}"),
            *map(_share, one["published"]),
            Cell(percent(one["value_with"]), bar=one["value_with"]),
        ]
        for one in stains["results"]
    ]
    yield TableBlock(
        "done", header, [24, *[24] * len(stains["types"]), 28], rows, bar_colour(report)
    )
    after = percent(first["value"])
    effect = f"leave {site} at" if after == before else f"take {site} from {before} to"
    text = f"Together, the stains {effect} {after}."
    if stains["first_without"] != first["site"]:
        text += f" Without them, {site_name(stains['first_without'])} would rank first."
    yield Paragraph(text)
    yield Paragraph(
        f"Related stains count once, and all together change a type's odds at most "
        f"{MOST_EFFECT}-fold. They can withhold a call, but never make one. Where a share is not "
        "known (?), that of similar types is used. " + _UNREVIEWED,
        "note",
    )


def suggested(types: list[dict[str, Any]]) -> Iterator[Block]:
    names = [stain["stain"] for stain in types[0]["stains"]]
    rows = [[Cell(capitalised(kind["type_name"])), *map(_share, kind["stains"])] for kind in types]
    yield TableBlock("stains", ["Positive in", *names], [30, *[70 / len(names)] * len(names)], rows)
    yield Paragraph(
        "These are published shares, not this tumour's results. No stain is specific, and ? "
        "means that the table has no figure. " + _UNREVIEWED,
        "note",
    )


def _share(figure: dict[str, Any]) -> Cell:
    if figure["share"] is None:
        return Cell("?")
    return Cell(f"{figure['share']:.0%}", f"of {figure['n']:,}" if figure["n"] else "")


def sources(report: Report) -> Iterator[Block]:
    results = report["stains"]["results"] if report["stains"] else []
    figures = [figure for one in results for figure in one["published"]]
    figures += [stain for kind in report["next_steps"]["stains"] for stain in kind["stains"]]
    if names := "; ".join(dict.fromkeys(filter(None, (figure["source"] for figure in figures)))):
        yield Paragraph(f"{names}.", "note")
