"""A tumour's report on A4 pages, for places that cannot show HTML. Lengths are in points."""

import warnings
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from matplotlib import style
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from tumortracer_tools.report.drawing import FAINT, INK, RULE, WIDTH, Box, Drawing, Text
from tumortracer_tools.report.layout import (
    BAR_COLOURS,
    Block,
    Cell,
    Paragraph,
    Report,
    Table,
    is_called,
    sections,
)

_PAGE_WIDTH, _PAGE_HEIGHT, _MARGIN = 595, 842, 42
_SPAN = _PAGE_WIDTH - 2 * _MARGIN
_BODY, _SMALL, _LEADING, _PADDING = 8.5, 7.5, 1.3, 2.5
_BAR_TEXT = 46
_STYLE = {"pdf.fonttype": 42, "text.parse_math": False}
_ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}


def write_pdf(report: Report, path: Path) -> None:
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        # A letter that the font lacks is drawn as a box, which the reader can see.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        pages = _Pages(f"Tissue of origin of {report['sample']}")
        pages.headline(report["headline"], is_called(report))
        for section in sections(report):
            for at, block in enumerate(section.blocks):
                strips = _strips(block)
                if at == 0:
                    strips.insert(0, _lines(section.title, 11, INK, bold=True, above=9))
                pages.add(strips)
        pages.add([_lines(report["notice"], _SMALL, INK, bold=True, above=8)])
        metadata = {"CreationDate": None, "Creator": "TumorTracer Tools", "Title": report["sample"]}
        with PdfPages(path, metadata=metadata) as document:
            for figure in pages.figures:
                document.savefig(figure)


@cache
def _letter_width(letter: str, bold: bool) -> float:
    font = FontProperties(size=100, weight="bold" if bold else "normal")

    def width(text: str) -> float:
        return float(text_to_path.get_text_width_height_descent(text, font, False)[0])

    return (width(f"|{letter}|") - width("||")) / 100


def _wrapped(text: str, span: float, size: float, bold: bool) -> list[str]:
    """Broken at spaces, or within a word that is longer than a line."""
    lines, line = [], ""
    for letter in " ".join(text.split()):
        line += letter
        if size * sum(_letter_width(own, bold) for own in line) > span:
            full, _, line = line.rpartition(" ") if " " in line else (line[:-1], "", letter)
            lines.append(full)
    return [*lines, line] if line or not lines else lines


def _lines(
    text: str,
    size: float,
    colour: str,
    bold: bool = False,
    above: float = 2,
    left: float = 0,
    span: float = _SPAN,
) -> Drawing:
    """A strip of the page that holds this text."""
    lines, step = _wrapped(text, span, size, bold), size * _LEADING
    texts = [
        Text(left, above + size + at * step, line, "start", size, colour, bold)
        for at, line in enumerate(lines)
    ]
    return Drawing("", "", above + len(lines) * step + _PADDING, texts=texts)


def _strips(block: Block) -> list[Drawing]:
    if isinstance(block, Paragraph):
        size, colour = (_SMALL, FAINT) if block.style == "note" else (_BODY, INK)
        return [_lines(block.text, size, colour)]
    if isinstance(block, Table):
        titles = [Cell(title) for title in block.header]
        header = [_row(block, titles, True)] if titles else []
        return [*header, *(_row(block, row, False) for row in block.rows), Drawing("", "", 4)]
    scale = _SPAN / WIDTH
    boxes = {c: [Box(*(scale * n for n in box)) for box in own] for c, own in block.boxes.items()}
    texts = [t._replace(x=t.x * scale, y=t.y * scale, size=t.size * scale) for t in block.texts]
    return [
        _lines(block.title, _BODY, INK, bold=True),
        _lines(block.caption, _SMALL, FAINT, above=0),
        Drawing("", "", block.height * scale + 6, boxes, texts),
    ]


def _row(table: Table, cells: Sequence[Cell], is_header: bool) -> Drawing:
    row, left = Drawing("", "", 0), 0.0
    for cell, share in zip(cells, table.widths, strict=True):
        span = _SPAN * share / sum(table.widths)
        text = f"{cell.text} ({cell.note})" if cell.note else cell.text
        bold = is_header and not left
        size = _SMALL if (is_header and not bold) or not table.header else _BODY
        own = _lines(text, size, FAINT if is_header and left else INK, bold, 2, left, span - 6)
        row.texts += own.texts
        row.height = max(row.height, own.height)
        if cell.bar:
            row.box(table.colour, left + _BAR_TEXT, 4.5, (span - _BAR_TEXT - 6) * cell.bar, 6)
        left += span
    row.box(FAINT if is_header else RULE, 0, row.height - 0.4, _SPAN, 0.4)
    return row


class _Pages:
    """Strips are laid down the page, and those added together stay together if they can."""

    def __init__(self, running_title: str) -> None:
        self.figures: list[Figure] = []
        self._title = running_title
        self._turn()

    def _turn(self) -> None:
        self.figures.append(Figure(figsize=(_PAGE_WIDTH / 72, _PAGE_HEIGHT / 72)))
        self._top = float(_MARGIN - 12)
        header = _lines(self._title, 9.5, INK, bold=True, span=_SPAN - 130)
        header.height += 4
        corner = f"Research use only. Page {len(self.figures)}"
        header.texts.append(Text(_SPAN, 11, corner, "end", _SMALL))
        self._draw(header)

    def headline(self, text: str, called: bool) -> None:
        strip = _lines(text, 12, INK, bold=True, above=8, left=14, span=_SPAN - 22)
        strip.height += 5
        strip.box("#e9f5f3" if called else "#fdf3e1", 0, 0, _SPAN, strip.height)
        strip.box(BAR_COLOURS["answer" if called else "against"], 0, 0, 4, strip.height)
        self.add([strip])

    def add(self, strips: Sequence[Drawing]) -> None:
        bottom = _PAGE_HEIGHT - _MARGIN
        if self._top + sum(strip.height for strip in strips) > bottom:
            self._turn()
        for strip in strips:
            if self._top + strip.height > bottom:
                self._turn()
            self._draw(strip)

    def _draw(self, strip: Drawing) -> None:
        figure = self.figures[-1]
        place = Affine2D().translate(_MARGIN, self._top - _PAGE_HEIGHT)
        transform = place.scale(1 / _PAGE_WIDTH, -1 / _PAGE_HEIGHT) + figure.transFigure
        for colour, boxes in strip.boxes.items():
            corners = [[(x, y), (x + w, y), (x + w, y + h), (x, y + h)] for x, y, w, h in boxes]
            figure.add_artist(
                PolyCollection(corners, facecolors=colour, linewidths=0, transform=transform)
            )
        for text in strip.texts:
            figure.text(
                *(text.x, text.y, text.text),
                transform=transform,
                horizontalalignment=_ALIGNMENTS[text.anchor],
                fontsize=text.size,
                fontweight="bold" if text.bold else "normal",
                color=text.colour,
                rotation=90 * text.upright,
                rotation_mode="anchor",
            )
        self._top += strip.height
