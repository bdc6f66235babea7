"""A figure for each table of metrics and of chosen genes, all in one look."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from scipy.cluster.hierarchy import leaves_list, linkage

from .metrics import TARGET_ACCURACY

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
_COLOURS = {"expression": BLUE, "mutation": ORANGE, "both": GREEN}
_MOST_GENES = 150
_MOST_SETS = 20
_MOST_CELLS_WITH_COUNTS = 5000
_ACCURACY = "Accuracy, with 95% interval"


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


def _margins(table: pd.DataFrame, column: str = "accuracy") -> Any:
    return [table[column] - table["low"], table["high"] - table[column]]


def confusion(counts: pd.DataFrame, path: Path) -> None:
    values = counts.to_numpy()
    shares = values / values.sum(axis=1, keepdims=True)
    height, width = (2.2 + min(0.34 * side, 18) for side in values.shape)
    with chart(path, "Tumours by label and answer", width + 1.2, height) as axes:
        image = axes.imshow(100 * shares, cmap="Blues", vmin=0, vmax=100, aspect="auto")
        axes.figure.colorbar(image, ax=axes, shrink=0.7, label="% of the label's tumours")
        axes.set_xticks(range(values.shape[1]), shortened(counts.columns), rotation=90)
        axes.set_yticks(range(len(values)), shortened(counts.index))
        axes.set(xlabel="Answer", ylabel="Label")
        if values.size <= _MOST_CELLS_WITH_COUNTS:
            for row, column in np.argwhere(values):
                ink = "white" if shares[row, column] > 0.55 else "black"
                text = str(values[row, column])
                axes.text(column, row, text, ha="center", va="center", size=7, color=ink)


def _rows(axes: Axes, names: list[str], sizes: "pd.Series[int]") -> None:
    labels = [f"{name} ({n:,})" for name, n in zip(names, sizes, strict=True)]
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)


def per_class(table: pd.DataFrame, path: Path) -> None:
    heights = np.arange(len(table))
    with chart(path, "Recall and precision by class (tumours)", 6, 1.5 + 0.24 * len(table)) as axes:
        margins, label = _margins(table, "recall"), "recall, with 95% interval"
        axes.errorbar(table["recall"], heights, xerr=margins, fmt="o", color=BLUE, label=label)
        axes.plot(table["precision"], heights, "D", ms=4, color=ORANGE, label="precision", zorder=3)
        _rows(axes, shortened(table["class"]), table["n"])
        percent_axis(axes, "x", "")
        axes.figure.legend(loc="outside lower center", ncols=2)


def top_n(table: pd.DataFrame, path: Path) -> None:
    with chart(path, f"Label among the top sites ({table['n'].iloc[0]:,} tumours)") as axes:
        top = table["top"]
        axes.fill_between(top, table["low"], table["high"], color=BLUE, alpha=0.2, lw=0)
        axes.plot(top, table["accuracy"], "o-", color=BLUE, label="model, with 95% interval")
        axes.plot(top, table["by_frequency"], "--", color=ORANGE, label="commonest labels")
        axes.plot(top, table["by_chance"], ":", color=GREY, label="chance")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set_xlabel("Sites considered")
        percent_axis(axes, "y", "Share of tumours")
        axes.legend(loc="lower right")


def _bins(axes: Axes, table: pd.DataFrame) -> None:
    axes.errorbar(table["mean"], table["accuracy"], _margins(table), fmt="o", color=BLUE)
    for mean, low, n in zip(table["mean"], table["low"], table["n"], strict=True):
        below: dict[str, Any] = {"xytext": (0, -9), "textcoords": "offset points", "ha": "center"}
        axes.annotate(f"{n:,}", (mean, low), size=7, color=GREY, **below)
    percent_axis(axes, "y", _ACCURACY)
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.07, 1.02))


def by_confidence(table: pd.DataFrame, path: Path) -> None:
    with chart(path, "Accuracy by confidence (tumours in grey)") as axes:
        _bins(axes, table)
        axes.set_xlabel("Confidence: best minus second-best score")


def calibration(table: pd.DataFrame, path: Path) -> None:
    with chart(path, "Calibration (tumours in grey)", 5, 4.6) as axes:
        axes.plot([0, 1], [0, 1], ":", color=GREY, label="perfect calibration")
        _bins(axes, table)
        axes.set_xlabel("Probability given to the answer")
        axes.legend(loc="lower right")


def by_share_called(table: pd.DataFrame, as_called: tuple[float, float], path: Path) -> None:
    with chart(path, "Accuracy against the share called") as axes:
        called = table["share_called"]
        axes.fill_between(called, table["low"], table["high"], color=BLUE, alpha=0.2, lw=0)
        axes.plot(called, table["accuracy"], color=BLUE, label="most confident first")
        axes.axhline(TARGET_ACCURACY, ls=":", color=GREY, label=f"{TARGET_ACCURACY:.0%}")
        if as_called[0]:
            axes.plot(*as_called, "o", color=RED, label="the model's own calls")
        percent_axis(axes, "x", "Share of tumours called")
        percent_axis(axes, "y", _ACCURACY)
        axes.legend(loc="lower center")


def by_subgroup(table: pd.DataFrame, path: Path) -> None:
    with chart(path, "Accuracy by subgroup (tumours)", 7, 1.3 + 0.24 * len(table)) as axes:
        heights = np.arange(len(table))
        axes.errorbar(table["accuracy"], heights, xerr=_margins(table), fmt="o", color=BLUE)
        names = zip(shortened(table["column"]), shortened(table["subgroup"]), strict=True)
        _rows(axes, [": ".join(pair) for pair in names], table["n"])
        for height in heights[1:][(table["column"] != table["column"].shift()).to_numpy()[1:]]:
            axes.axhline(height - 0.5, color=GREY, lw=0.5)
        tests = axes.secondary_yaxis("right")
        tests.set_ticks(heights, ["" if np.isnan(p) else f"P = {p:.2g}" for p in table["fisher_p"]])
        tests.tick_params(length=0)
        tests.spines["right"].set_visible(False)
        percent_axis(axes, "x", f"{_ACCURACY}; P from Fisher's test")


def by_top_features(table: pd.DataFrame, path: Path) -> None:
    title = f"Accuracy against genes kept ({table['n'].iloc[0]:,} held-out tumours)"
    with chart(path, title) as axes:
        for name, curve in table.groupby("features", sort=False):
            kept, colour = curve["top_features"], _COLOURS[str(name)]
            axes.fill_between(kept, curve["low"], curve["high"], color=colour, alpha=0.15, lw=0)
            axes.plot(kept, curve["accuracy"], "o-", ms=3, color=colour, label=name)
        axes.set_xlabel("Features kept (H)")
        percent_axis(axes, "y", "Accuracy, with 95% interval")
        axes.legend(loc="lower right")


def _clustered(table: pd.DataFrame) -> pd.DataFrame:
    return table.iloc[leaves_list(linkage(table, "average"))] if len(table) > 1 else table


def heat_map(means: pd.DataFrame, title: str, unit: str, path: Path) -> None:
    """Genes by types, best gene first; like rows and like columns are drawn together."""
    logged = _clustered(_clustered(means.head(_MOST_GENES).add(1).apply(np.log2)).T).T
    with chart(path, title, 3 + 0.26 * logged.shape[1], 2 + 0.14 * len(logged)) as axes:
        image = axes.imshow(logged, cmap="viridis", aspect="auto", vmin=0)
        shrink = min(1, 20 / len(logged))
        axes.figure.colorbar(image, ax=axes, shrink=shrink, label=f"log2(mean {unit} + 1)")
        axes.set_xticks(range(logged.shape[1]), shortened(logged.columns), rotation=90)
        axes.set_yticks(range(len(logged)), logged.index, size=7)


def enrichment(table: pd.DataFrame, path: Path) -> None:
    best = table.sort_values("p", kind="stable").head(_MOST_SETS).reset_index(drop=True)
    title = "Gene sets (chosen of candidates)"
    with chart(path, title, 8, 1.6 + 0.24 * len(best)) as axes:
        for name, sets in best.groupby("features"):
            strength = -np.log10(sets["q"].clip(lower=1e-300))
            axes.barh(sets.index, strength, color=_COLOURS[str(name)], label=name)
        parts = zip(shortened(best["gene_set"]), best["chosen"], best["candidates"], strict=True)
        axes.set_yticks(best.index, [f"{name} ({hits} of {size})" for name, hits, size in parts])
        axes.axvline(-np.log10(0.05), ls=":", color=GREY, label="q = 0.05")
        axes.set(xlabel="-log10 q", xlim=(0, None), ylim=(len(best) - 0.5, -0.5))
        axes.figure.legend(loc="outside lower center", ncols=3)
