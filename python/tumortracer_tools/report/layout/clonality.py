"""Whether a tumour and its patient's other samples are one cancer."""

from collections.abc import Iterator
from typing import Any

from tumortracer_tools.features.findings.reporter import alteration_row
from tumortracer_tools.wording import capitalised

from .blocks import Block, Cell, Paragraph, Report, TableBlock


def same_patient(report: Report) -> Iterator[Block]:
    if not (others := report["same_patient"]):
        return
    header = ["Other sample", "Verdict", "Shared, and how many unrelated tumours have each"]
    header.append("Mutations only here; only there")
    yield TableBlock("relatives", header, [20, 17, 48, 15], list(map(_row, others)))
    note = "To be cautious, each share comes from the cancer type in which it is highest."
    if not all(one["counted"] for other in others for one in other["shared"]):
        note += " The files name no matched normal sample, so what may be inherited is not counted."
    yield Paragraph(note, "note")


def _row(other: dict[str, Any]) -> list[Cell]:
    names = [
        f"{one['alteration']} ({_one_in(one['share']) if one['counted'] else 'not counted'})"
        for one in other["shared"]
    ]
    shared = alteration_row("", names, most=4)
    return [
        Cell(other["sample"]),
        Cell(capitalised(other["verdict"])),
        Cell(shared.text, more=shared.more),
        Cell(f"{other['only_here']:,}; {other['only_there']:,}"),
    ]


def _one_in(share: float) -> str:
    return f"1 in {float(f'{1 / share:.2g}'):g}" if share <= 0.1 else f"{share:.0%}"
