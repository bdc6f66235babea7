"""The look that every figure shares."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, ORANGE, GREEN, RED, GREY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#777777"
_LONGEST_LABEL = 40
_STYLE = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "font.size": 9,
    "legend.frameon": False,
    "text.parse_math": False,  # a label with dollar signs stays text
}


@contextmanager
def chart(path: Path, title: str, width: float = 6.0, height: float = 4.2) -> Iterator[Axes]:
    """Yield axes to draw on, then save them as a PNG."""
    with style.context(["default", _STYLE]):
        figure = Figure(figsize=(width, height), layout="constrained")
        axes = figure.add_subplot(title=title)
        yield axes
        figure.savefig(path, dpi=130, bbox_inches="tight", metadata={"Software": None})


def percent_axis(axes: Axes, which: str, label: str) -> None:
    axes.set(**{f"{which}lim": (-0.02, 1.02), f"{which}label": label})
    axis = axes.xaxis if which == "x" else axes.yaxis
    axis.set_major_formatter(PercentFormatter(1))
    axis.grid(color="#E8E8E8")
    axes.set_axisbelow(True)


def shortened(labels: Iterable[object]) -> list[str]:
    texts = map(str, labels)
    return [t if len(t) <= _LONGEST_LABEL else f"{t[: _LONGEST_LABEL - 1]}…" for t in texts]
