"""A tumour's report on A4 pages, for places that cannot show HTML. Lengths are in points."""

from collections.abc import Sequence
from itertools import accumulate, zip_longest
from pathlib import Path

from tumortracer_tools.report.blocks import (
    BAR_COLOURS,
    Block,
    Cell,
    Paragraph,
    Report,
    Table,
    is_called,
)
from tumortracer_tools.report.drawing import FAINT, INK, RULE, WIDTH, Drawing, Text
from tumortracer_tools.report.layout import sections
from tumortracer_tools.report.pdf_pages import SPAN, Strip, wrap, write_pages

_BODY, _SMALL, _TINY = 7.6, 6.6, 5.8
_LEADING = 1.25
_PADDING, _BAR_TEXT = 6, 42
_LONGEST_RUNNING_NAME = 60
_BOXES = {"answer": "#e9f5f3", "against": "#fdf3e1"}
Lines = list[list[Text]]


def write_pdf(report: Report, path: Path) -> None:
    strips = [
        *_text(f"Tissue of origin of {report['sample']}", 9, bold=True, below=4),
        *_boxed(report["headline"], 10.5, "answer" if is_called(report) else "against"),
    ]
    for section in sections(report):
        own = _kept(_text(section.title, 9.5, bold=True, above=6)) if section.title else []
        own += [strip for block in section.blocks for strip in _strips(block)]
        if own and section.name == "evidence":
            own[0].starts_page = True
        strips += own
    strips += _text(report["notice"], _SMALL, bold=True, above=5)
    name = " ".join(report["sample"].split())[:_LONGEST_RUNNING_NAME]
    write_pages(strips, report["sample"], f"{name}. Research use only.", path)


def _strips(block: Block) -> list[Strip]:
    if isinstance(block, Table):
        return _table(block)
    if isinstance(block, Drawing):
        caption = _text(f"{block.title}. {block.caption}", _SMALL, FAINT, above=3, below=2)
        return [*_kept(caption), Strip(block, SPAN / WIDTH)]
    return _paragraph(block)


def _paragraph(block: Paragraph) -> list[Strip]:
    if block.style == "warning":
        return _boxed(block.text, _BODY, "against")
    size, colour = (_SMALL, FAINT) if block.style == "note" else (_BODY, INK)
    return _text(block.text, size, colour, above=2)


def _kept(strips: list[Strip]) -> list[Strip]:
    for strip in strips:
        strip.keep_with_next = True
    return strips


def _row(columns: Sequence[Lines], size: float, above: float, below: float) -> list[Strip]:
    """A strip for each line of the columns, so that only a row taller than a page is divided."""
    lines = list(zip_longest(*columns, fillvalue=[]))
    strips = []
    for at, line in enumerate(lines):
        top, is_last = above if at == 0 else 0, at == len(lines) - 1
        texts = [text._replace(y=top + size) for cell in line for text in cell]
        drawing = Drawing("", "", top + _LEADING * size + below * is_last, texts=texts)
        strips.append(Strip(drawing, keep_with_next=not is_last))
    return strips


def _text(
    text: str,
    size: float,
    colour: str = INK,
    bold: bool = False,
    above: float = 0,
    below: float = 0,
    inset: float = 0,
) -> list[Strip]:
    lines = wrap([Text(inset, 0, text, size=size, colour=colour, bold=bold)], SPAN - 2 * inset)
    return _row([lines], size, above, below)


def _gap(height: float) -> Strip:
    return Strip(Drawing("", "", height))


def _boxed(text: str, size: float, kind: str) -> list[Strip]:
    strips = _text(text, size, bold=True, above=3, below=5, inset=_PADDING)
    for strip in strips:
        height = strip.height + 0.5  # an overlap, or a viewer may show a seam
        strip.drawing.box(_BOXES[kind], 0, 0, SPAN, height)
        strip.drawing.box(BAR_COLOURS[kind], -1.5, 0, 3, height)
    return [*strips, _gap(3)]


def _table(table: Table) -> list[Strip]:
    widths = [SPAN * share / sum(table.widths) for share in table.widths]
    places = list(zip(accumulate(widths, initial=0.0), widths, strict=False))
    header = _header(table.header, places) if table.header else []
    rows = [strip for row in table.rows for strip in _body_row(table, row, places)]
    for strip in rows:
        strip.header = header
    return [*_kept([_gap(3), *header]), *rows]


def _header(titles: Sequence[str], places: Sequence[tuple[float, float]]) -> list[Strip]:
    columns = [
        wrap([Text(x, 0, title, "start", _SMALL, FAINT if x else INK, not x)], width - _PADDING)
        for title, (x, width) in zip(titles, places, strict=True)
    ]
    depth = max(map(len, columns))
    at_bottom: list[Lines] = [[[]] * (depth - len(lines)) + lines for lines in columns]
    return _ruled(_row(at_bottom, _SMALL, 1, 1.5), FAINT, 0.4)


def _body_row(
    table: Table, cells: Sequence[Cell], places: Sequence[tuple[float, float]]
) -> list[Strip]:
    size = _TINY if table.small else _BODY
    placed = list(zip(cells, places, strict=True))
    columns = []
    for cell, (x, width) in placed:
        note = [Text(x, 0, f"({cell.note})", size=_SMALL)] if cell.note else []
        texts = [Text(x, 0, cell.text, size=size, colour=INK), *note]
        columns.append(wrap(texts, width - _PADDING))
    strips = _row(columns, size, 1, 1.5)
    for cell, (x, width) in placed:
        length = max(width - _BAR_TEXT - _PADDING, 0) * (cell.bar or 0)
        if length > 0.2:  # a viewer draws any less as a line
            strips[0].drawing.box(table.colour, x + _BAR_TEXT, 3.5, length, 5)
    return _ruled(strips, RULE, 0.3)


def _ruled(strips: list[Strip], colour: str, thickness: float) -> list[Strip]:
    strips[-1].drawing.box(colour, 0, strips[-1].height, SPAN, -thickness)
    return strips
