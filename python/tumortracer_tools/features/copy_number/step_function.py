"""One tumour's segments as a step function along the genome, and its means over regions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Floats, Ints, Mask

WINDOW = 1_000_000
MIN_BINS_IN_WINDOW = 3


@dataclass(frozen=True)
class StepFunction:
    """Sorted segments that never overlap. Their starts and ends are from `transcripts.locus`."""

    start: Ints
    end: Ints
    value: Floats

    @classmethod
    def of(cls, start: Ints, end: Ints, value: Floats) -> "StepFunction":
        """Where segments overlap the shorter one holds; of two as long, the higher value."""
        order = np.argsort(start, kind="stable")
        if (start[order][1:] >= end[order][:-1]).all():
            return cls(start[order], end[order], value[order])
        edges = np.unique(np.concatenate([start, end]))
        order = np.lexsort((value, start - end))
        first, last = np.searchsorted(edges, start[order]), np.searchsorted(edges, end[order])
        pieces = np.full(len(edges) - 1, np.nan)
        for left, right, level in zip(first.tolist(), last.tolist(), value[order], strict=True):
            pieces[left:right] = level
        known = ~np.isnan(pieces)
        return cls(edges[:-1][known], edges[1:][known], pieces[known])

    @classmethod
    def of_bins(cls, start: Ints, value: Floats) -> "StepFunction":
        """The median of the bins in each window."""
        window = start - (start & 0xFFFFFFFF) % WINDOW
        by_window = pd.Series(value).groupby(window)
        medians = by_window.median()[by_window.size() >= MIN_BINS_IN_WINDOW]
        windows = medians.index.to_numpy()
        return cls(windows, windows + WINDOW, np.asarray(medians))

    def where(self, kept: Mask) -> "StepFunction":
        return StepFunction(self.start[kept], self.end[kept], self.value[kept])

    @property
    def length(self) -> int:
        return int((self.end - self.start).sum())

    def median(self) -> float:
        """Weighted by length."""
        order = np.argsort(self.value, kind="stable")
        so_far = np.cumsum((self.end - self.start)[order])
        return float(self.value[order[np.searchsorted(so_far, so_far[-1] / 2)]])

    def total(self, weight: Floats, start: Ints, end: Ints) -> Floats:
        """For each region, the sum over its covered bases of their segment's weight."""
        edges = np.column_stack([self.start, self.end]).ravel()
        so_far = np.concatenate([[0], np.cumsum(weight * (self.end - self.start))])
        at_edges = np.repeat(so_far, 2)[1:-1]
        return np.asarray(np.interp(end, edges, at_edges) - np.interp(start, edges, at_edges))

    def extreme(self, start: Ints, end: Ints) -> Floats:
        """For each region that is covered, its value furthest from zero; a loss wins a tie."""
        first = np.searchsorted(self.end, start, side="right")
        extremes = self.value[first]
        last = np.searchsorted(self.start, end)
        for region in np.flatnonzero(last - first > 1).tolist():
            values = self.value[first[region] : last[region]].tolist()
            extremes[region] = min(values) if -min(values) >= max(values) else max(values)
        return extremes
