"""A tumour's report on A4 pages, for places that cannot show HTML. Lengths are in points."""

from collections.abc import Iterator
from functools import cache
from html import escape
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from unicodedata import bidirectional

from reportlab import platypus
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics, ttfonts

from tumortracer_tools.features.findings.drawing import FAINT, INK, RULE, WIDTH, Drawing

from .file_names import file_stems
from .layout import sections
from .layout.blocks import BAR_COLOURS, Block, Report, TableBlock, is_called

_MARGIN, _PADDING, _BAR_TEXT = 38, 6, 42
_SPAN = A4[0] - 2 * _MARGIN
_LEAST_ROOM = 110  # for a heading and a figure, or the start of a table
_BODY, _SMALL = 7.6, 7
_LONGEST_RUNNING_NAME = 120
_ALL, _FIRST_ROW = ((0, 0), (-1, -1)), ((0, 0), (-1, 0))
_BOXES = {"answer": "#e9f5f3", "against": "#fdf3e1"}
_SHARE_BEFORE_ANCHOR = {"start": 0, "middle": 0.5, "end": 1}


def write_pdf(report: Report, path: Path) -> None:
    name = report["sample"]
    # Names that look alike, or are cut short, still differ in the hash that ends their file names.
    stem = file_stems([name])[name]
    tag = "" if stem == name else f" [{stem.rpartition('-')[2]}]"

    def footer(canvas: Any, document: Any) -> None:
        rest = f"{tag}. Research use only. Page {document.page}"
        line = _text(_printable(name)[:_LONGEST_RUNNING_NAME] + rest, _SMALL, FAINT)
        # Searching and copying find the name as it was typed.
        canvas.addLiteral(
            f"/Span <</ActualText <FEFF{(name + rest).encode('utf-16-be').hex()}>>> BDC"
        )
        line.drawOn(canvas, _MARGIN, _MARGIN - 4 - line.wrap(_SPAN, _MARGIN)[1])
        canvas.addLiteral("EMC")

    story = [
        _text(f"Tissue of origin of {name}{tag}, {report['date']}", 9, bold=True),
        _boxed(report["headline"], 10.5, "answer" if is_called(report) else "against"),
    ]
    is_folded = False
    for section in sections(report):
        is_new_page, is_folded = section.is_folded and not is_folded, section.is_folded
        story.append(
            platypus.PageBreak()
            if is_new_page
            else platypus.CondPageBreak(_LEAST_ROOM * is_folded + 40)
        )
        story.append(_text(section.title, 9.5, bold=True, spaceBefore=6))
        story += [flowable for block in section.blocks for flowable in _flowables(block)]
    story.append(_text(report["notice"], _SMALL, bold=True, spaceBefore=5))
    frame = platypus.Frame(0, 0, *A4, *[_MARGIN] * 4)
    platypus.BaseDocTemplate(
        str(path),
        pagesize=A4,
        pageTemplates=[platypus.PageTemplate(frames=[frame], onPageEnd=footer)],
        title=name,
        creator="TumorTracer Tools",
        initialFontName=_font(False).fontName,
        invariant=True,  # no date and no random id
    ).build(story)


@cache
def _font(bold: bool) -> Any:
    """matplotlib ships fonts with Greek and Cyrillic, and is found here without being imported."""
    package, name = find_spec("matplotlib"), "DejaVuSans-Bold" if bold else "DejaVuSans"
    assert package and package.origin
    font = ttfonts.TTFont(name, Path(package.origin).parent / f"mpl-data/fonts/ttf/{name}.ttf")
    pdfmetrics.registerFont(font)
    return font


def _printable(text: str) -> str:
    """A letter that would be a box, a blank or out of order is given as its code point."""
    letters = " ".join(text.split())
    return "".join(letter if _can_draw(letter) else f"<U+{ord(letter):04X}>" for letter in letters)


@cache
def _can_draw(letter: str) -> bool:
    in_fonts = all(ord(letter) in _font(bold).face.charToGlyph for bold in (False, True))
    # ReportLab writes from left to right, and gives wrong codes to the letters past U+FFFF.
    is_supported = bidirectional(letter) not in ("R", "AL") and letter <= "\uffff"
    return in_fonts and is_supported and letter.isprintable()


def _text(
    text: str, size: float, colour: str = INK, bold: bool = False, note: str = "", **style: Any
) -> Any:
    markup = escape(_printable(text))
    if note:
        markup += f' <font size="{_SMALL}" color="{FAINT}">({escape(_printable(note))})</font>'
    style |= {"fontName": _font(bold).fontName, "fontSize": size, "leading": 1.25 * size}
    return platypus.Paragraph(markup, ParagraphStyle("", textColor=colour, **style))


def _boxed(text: str, size: float, kind: str) -> Any:
    box = {"backColor": _BOXES[kind], "borderColor": BAR_COLOURS[kind], "borderWidth": 0.8}
    return _text(text, size, INK, True, "", borderPadding=4, spaceBefore=10, spaceAfter=10, **box)


def _flowables(block: Block) -> Iterator[Any]:
    if isinstance(block, TableBlock):
        yield _table(block)
    elif isinstance(block, Drawing):
        caption = f"{block.title}. {block.caption}"
        yield _text(caption, _SMALL, FAINT, spaceBefore=3, spaceAfter=2, keepWithNext=True)
        yield _Figure(block, _SPAN / WIDTH)
    elif block.style == "warning":
        yield _boxed(block.text, _BODY, "against")
    else:
        size, colour = (_SMALL, FAINT) if block.style == "note" else (_BODY, INK)
        yield _text(block.text, size, colour, spaceBefore=2)


def _table(table: TableBlock) -> Any:
    widths = [_SPAN * share / sum(table.widths) for share in table.widths]
    titles = [
        _text(title, _SMALL, FAINT if n else INK, not n) for n, title in enumerate(table.header)
    ]
    rows: list[list[Any]] = [titles] if titles else []
    for row in table.rows:
        rows.append([])
        for cell, width in zip(row, widths, strict=True):
            words = cell.text + f" and {len(cell.more):,} more" * bool(cell.more)
            text = _text(words, _SMALL if table.small else _BODY, note=cell.note)
            bar = Drawing("", "", 0)
            length = max(width - _BAR_TEXT - _PADDING, 0) * (cell.bar or 0)
            bar.box(table.colour, _BAR_TEXT, 2.5, length, 5)
            # A viewer draws any shorter bar as a line.
            rows[-1].append([_Figure(bar, 1), text] if length > 0.2 else text)
    padding = {"LEFT": 0, "RIGHT": _PADDING, "TOP": 1, "BOTTOM": 1.5}
    style: list[Any] = [(f"{side}PADDING", *_ALL, points) for side, points in padding.items()]
    style += [("VALIGN", *_ALL, "TOP"), ("LINEBELOW", *_ALL, 0.3, RULE)]
    style += [("FONTNAME", *_ALL, _font(False).fontName)]
    if titles:
        style += [("VALIGN", *_FIRST_ROW, "BOTTOM"), ("LINEBELOW", *_FIRST_ROW, 0.4, FAINT)]
    return platypus.Table(
        rows, widths, style=style, repeatRows=int(bool(titles)), splitInRow=1, spaceBefore=3
    )


class _Figure(platypus.Flowable):  # type: ignore[misc]
    def __init__(self, drawing: Drawing, scale: float) -> None:
        super().__init__()
        self._drawing, self._scale, self.height = drawing, scale, drawing.height * scale

    def draw(self) -> None:
        self.canv.transform(self._scale, 0, 0, self._scale, 0, self.height)
        for colour, boxes in self._drawing.boxes.items():
            self.canv.setFillColor(colour)
            for x, y, width, height in boxes:
                self.canv.rect(x, -y, width, -height, stroke=False, fill=True)
        for text in self._drawing.texts:
            font, words = _font(text.bold), _printable(text.text)
            back = _SHARE_BEFORE_ANCHOR[text.anchor] * font.stringWidth(words, text.size)
            line = self.canv.beginText(text.x - back, -text.y)
            line.setFont(font.fontName, text.size)
            line.setFillColor(text.colour)
            line.textLine(words)
            self.canv.drawText(line)
