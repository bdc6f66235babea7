"""Figures about chosen genes: how many are needed, where they stand out, and what they do."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import leaves_list, linkage

from .drawing import BLUE, GREEN, GREY, ORANGE, chart, percent_axis, shortened

_COLOURS = {"expression": BLUE, "mutation": ORANGE, "both": GREEN}
_MOST_GENES = 150
_MOST_SETS = 20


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
