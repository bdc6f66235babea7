"""What a page is made of, in HTML and PDF alike."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from tumortracer_tools.features.findings.drawing import Drawing

Report = dict[str, Any]
BAR_COLOURS = {"answer": "#2A8C82", "muted": "#9AA4AE", "against": "#C77B1E"}


class Paragraph(NamedTuple):
    text: str
    style: Literal["body", "note", "warning"] = "body"


class Cell(NamedTuple):
    text: str
    note: str = ""
    bar: float | None = None  # from 0 to 1, drawn beside the text
    more: Sequence[str] = ()  # further items of the text's list, which are folded away


class TableBlock(NamedTuple):
    name: str
    header: Sequence[str]
    widths: Sequence[float]  # in proportion
    rows: Sequence[Sequence[Cell]]
    colour: str = BAR_COLOURS["muted"]
    small: bool = False


Block = Paragraph | TableBlock | Drawing


class Section(NamedTuple):
    name: str
    title: str
    blocks: Sequence[Block]
    is_folded: bool  # on a screen; on paper, these sections begin a new sheet


def is_called(report: Report) -> bool:
    return bool(report["prediction"]["called"] == "yes")


def bar_colour(report: Report) -> str:
    return BAR_COLOURS["answer" if is_called(report) else "muted"]
