"""Strips of boxes and text, flowed onto A4 pages. Lengths are in points, and y grows downwards.

ReportLab's own layout, platypus, takes as long to load and run as all the rest of a PDF.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any

from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from tumortracer_tools.report.drawing import Drawing, Text

_MARGIN = 38
SPAN, _DEPTH = A4[0] - 2 * _MARGIN, A4[1] - 2 * _MARGIN
_FOOT = Text(SPAN, 16, "", "end", 6.6)
_SHARE_BEFORE_ANCHOR = {"start": 0, "middle": 0.5, "end": 1}


@dataclass
class Strip:
    """A drawing as wide as the page, which is never divided."""

    drawing: Drawing
    scale: float = 1
    keep_with_next: bool = False
    starts_page: bool = False
    header: Sequence["Strip"] = field(default=())  # repeated above it at the top of a page

    @property
    def height(self) -> float:
        return self.drawing.height * self.scale


@cache
def _font(bold: bool) -> Any:
    """matplotlib ships fonts with Greek and Cyrillic, and is found here without being imported."""
    package, name = find_spec("matplotlib"), "DejaVuSans-Bold" if bold else "DejaVuSans"
    assert package and package.origin
    font = TTFont(name, Path(package.origin).parent / f"mpl-data/fonts/ttf/{name}.ttf")
    registerFont(font)
    return font


@lru_cache(10_000)
def _width(text: str, size: float, bold: bool) -> float:
    return float(_font(bold).stringWidth(text, size))


def wrap(texts: Sequence[Text], width: float) -> list[list[Text]]:
    """The texts, one after another, as lines of at most `width` that start at their `x`."""
    lines: list[list[Text]] = [[]]
    used = 0.0
    for text in texts:
        space, is_begun = _width(" ", text.size, text.bold), False
        for word in _words(text, width):
            length = _width(word, text.size, text.bold)
            if used and used + length > width:
                lines.append([])
                used, is_begun = 0, False
            begun = lines[-1].pop() if is_begun else text._replace(x=text.x + used, text="")
            lines[-1].append(begun._replace(text=f"{begun.text} {word}".lstrip()))
            used, is_begun = used + length + space, True
    return lines


def _words(text: Text, width: float) -> Iterator[str]:
    """A word that is wider than a line comes in parts."""
    for word in text.text.split():
        start, used = 0, 0.0
        if _width(word, text.size, text.bold) > width:
            for at, letter in enumerate(word):
                length = _width(letter, text.size, text.bold)
                if used and used + length > width:
                    yield word[start:at]
                    start, used = at, 0
                used += length
        yield word[start:]


def paginate(strips: Sequence[Strip]) -> list[list[Strip]]:
    pages: list[list[Strip]] = [[]]
    used, end = 0.0, 0
    for at, strip in enumerate(strips):
        needed = strip.height
        if at == end:  # the first of those that belong together
            end = 1 + next(n for n in range(at, len(strips)) if not strips[n].keep_with_next)
            if (together := sum(own.height for own in strips[at:end])) <= _DEPTH:
                needed = together
        if strip.starts_page or used + needed > _DEPTH:
            pages.append(list(strip.header))
            used = sum(own.height for own in strip.header)
        pages[-1].append(strip)
        used += strip.height
    return pages


def write_pages(strips: Sequence[Strip], title: str, foot: str, path: Path) -> None:
    # Invariant: no date and no random id.
    canvas = Canvas(str(path), A4, invariant=True, initialFontName=_font(False).fontName)
    canvas.setTitle(title)
    canvas.setCreator("TumorTracer Tools")
    for number, page in enumerate(paginate(strips), 1):
        top = A4[1] - _MARGIN
        for strip in page:
            _draw(canvas, strip, top)
            top -= strip.height
        last_line = Drawing("", "", 0, texts=[_FOOT._replace(text=f"{foot} Page {number}")])
        _draw(canvas, Strip(last_line), _MARGIN)
        canvas.showPage()
    canvas.save()


@cache
def _fill(colour: str) -> str:
    return "{:.3f} {:.3f} {:.3f} rg".format(*HexColor(colour).rgb())


def _draw(canvas: Any, strip: Strip, top: float) -> None:
    """Colours and boxes are given as PDF operators, since ReportLab formats numbers slowly."""
    canvas.addLiteral(f"q {strip.scale:.5f} 0 0 {strip.scale:.5f} {_MARGIN} {top:.2f} cm")
    for colour, boxes in strip.drawing.boxes.items():
        shapes = (f"{x:.2f} {-y - h:.2f} {w:.2f} {h:.2f} re f" for x, y, w, h in boxes)
        canvas.addLiteral(" ".join([_fill(colour), *shapes]))
    for (colour, size, bold), texts in groupby(
        strip.drawing.texts, lambda text: (text.colour, text.size, text.bold)
    ):
        canvas.addLiteral(_fill(colour))
        lines = canvas.beginText()
        lines.setFont(_font(bold).fontName, size)
        for text in texts:
            share = _SHARE_BEFORE_ANCHOR[text.anchor]
            back = share and share * _width(text.text, size, bold)
            if text.upright:
                lines.setTextTransform(0, 1, -1, 0, text.x, -text.y - back)
            else:
                lines.setTextOrigin(text.x - back, -text.y)
            lines.textLine(text.text)
        canvas.drawText(lines)
    canvas.addLiteral("Q")
