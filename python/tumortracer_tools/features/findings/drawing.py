"""A figure as plain shapes, which both the HTML page and the PDF can draw. y grows downwards."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

WIDTH = 800
INK, FAINT, RULE, BAND = "#1c2530", "#56616d", "#c9d0d7", "#f1f3f5"
LEFT = 42
SPAN = WIDTH - LEFT - 4
THIS_TUMOUR = "This tumour"
Box = tuple[float, float, float, float]  # x, y, width and height


class Text(NamedTuple):
    x: float
    y: float  # of the baseline
    text: str
    anchor: Literal["start", "middle", "end"] = "start"
    size: float = 11  # the least that prints at 7 points
    colour: str = FAINT
    bold: bool = False


@dataclass
class Drawing:
    title: str
    caption: str
    height: float
    boxes: dict[str, list[Box]] = field(default_factory=dict)  # by colour, in drawing order
    texts: list[Text] = field(default_factory=list)

    def box(self, colour: str, x: float, y: float, width: float, height: float) -> None:
        """A negative height goes up from `y`."""
        if width and height:
            self.boxes.setdefault(colour, []).append((x, min(y, y + height), width, abs(height)))

    def panel_title(self, y: float, text: str) -> None:
        self.texts.append(Text(LEFT, y, text, size=12, colour=INK, bold=True))

    def gridline(self, y: float, label: str) -> None:
        self.box(RULE, LEFT, y, SPAN, 0.6)
        self.texts.append(Text(LEFT - 5, y + 3.5, label, "end"))
