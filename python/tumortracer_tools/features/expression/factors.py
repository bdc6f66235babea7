"""A transcriptome as a fixed row of numbers, whichever genes were measured and in whatever unit."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from msgspec import Struct

from tumortracer_tools.arrays import Indices, Mask, Matrix
from tumortracer_tools.features.table import FeatureTable

_SAMPLES_AT_ONCE = 1024


class UsualLevels(Struct, frozen=True, eq=False):
    """Each array has a row a gene. The first `core` genes are those that most studies measure."""

    core: int
    mean_levels: np.ndarray  # log2(TPM + 1), over cancer types
    log_lengths: np.ndarray

    @property
    def width(self) -> int:
        return len(self.mean_levels)

    def scores(self, values: Matrix, genes: Indices) -> Matrix:
        """A column a gene: its shift, or zero if it is not measured. All rows have `genes`."""
        shifts = np.zeros((len(values), len(self.mean_levels)), np.float32)
        shifts[:, genes] = level_shifts(values, self.mean_levels[genes], self.log_lengths[genes])
        return shifts

    def of_table(self, table: FeatureTable, samples: Sequence[str], names: list[str]) -> Matrix:
        """`scores` for any samples; all zero for one without genes."""
        scores = np.zeros((len(samples), self.width), np.float32)
        if not table.samples:
            return scores
        values = table.rows["value"].to_numpy()
        waiting = rows_read(table, samples, names, self.core)
        for start in range(0, len(samples), _SAMPLES_AT_ONCE):
            by_gene_set: dict[bytes, dict[int, Matrix]] = {}
            for at, (rows, genes) in enumerate(islice(waiting, _SAMPLES_AT_ONCE), start):
                if len(rows):
                    by_gene_set.setdefault(genes.tobytes(), {})[at] = values[rows]
            for key, group in by_gene_set.items():
                levels = np.array(list(group.values()), np.float32)
                scores[list(group)] = self.scores(levels, np.frombuffer(key, np.intp))
        return scores


class Factors(UsualLevels, frozen=True, eq=False):
    """Factor analysis with missing values: the scores are the factors' expected values, given the
    measured genes. A gene that was not measured is left out of the fit, and never counts as usual.
    """

    centre: np.ndarray  # of the shifts from `mean_levels`
    noise: np.ndarray  # the standard deviation that the factors leave
    loadings: np.ndarray  # a column a factor; in units of the noise, as whole numbers of `steps`
    steps: np.ndarray  # one a factor, and not a gene

    @property
    def width(self) -> int:
        return len(self.steps) + 2

    def scores(self, values: Matrix, genes: Indices) -> Matrix:
        """Columns: each factor, the log misfit, the count of genes. All rows have `genes`."""
        shifts = level_shifts(values, self.mean_levels[genes], self.log_lengths[genes])
        # In 32 bits, a row's rounding would depend on the other rows.
        shifts = ((shifts - self.centre[genes]) / self.noise[genes]).astype(np.float64)
        loadings = self.loadings[genes] * self.steps
        moments = shifts @ loadings
        scores = np.linalg.solve(loadings.T @ loadings + np.eye(len(self.steps)), moments.T).T
        misfit = ((shifts**2).sum(axis=1) - (scores * moments).sum(axis=1)) / len(genes)
        counts = np.full(len(values), len(genes))
        return np.column_stack([scores, np.log(misfit.clip(min=1e-3)), counts]).astype(np.float32)


def is_read(genes: Indices, core: int) -> Mask:
    """Only core genes, since rare cancers are known on no others; all if those are few."""
    is_core = genes < core
    return np.asarray(is_core | (is_core.sum() < core / 3))


def rows_read(
    table: FeatureTable, samples: Sequence[str], names: list[str], core: int
) -> Iterator[tuple[Indices, Indices]]:
    """For each sample, its rows that are read and their indices in `names`, in that order."""
    gene_of, feature = table.indices("feature", names), table.codes("feature")
    for rows in table.rows_of(samples):
        row_of = np.full(len(names) + 1, -1)  # the last is for the features that are not named
        row_of[gene_of[feature[rows]]] = rows
        genes = np.flatnonzero(row_of[:-1] >= 0)
        genes = genes[is_read(genes, core)]
        yield row_of[genes], genes


def level_shifts(values: Matrix, mean_levels: Matrix, log_lengths: Matrix) -> Matrix:
    """How far each gene's rank moves it from its mean level. No unit or log changes a rank."""
    with np.errstate(divide="ignore"):
        logs = np.log2(np.maximum(values, 0))
    # Counts differ from TPM by a trend with length, so any such trend is taken out.
    length_free = logs - log_lengths * slope(logs, log_lengths, mean_levels)
    return quantile_normalised(length_free, mean_levels) - mean_levels


def quantile_normalised(values: Matrix, reference: Matrix) -> Matrix:
    """Each known value becomes the one of its rank in `reference`, among its row's known columns.

    Ties get the lowest of theirs, but those at the bottom, which can be most, get their mean.
    `reference` has no value below zero.
    """
    unknown = np.isnan(values)
    # NumPy sorts several times faster without NaN.
    last = np.where(unknown, np.float32(np.inf), np.float32(0))
    filled = np.fmin(values, np.inf, dtype=np.float32)
    order = np.argsort(filled, axis=1) + values.shape[1] * np.arange(len(values))[:, None]
    ordered, targets = filled.take(order), np.sort(reference + last, axis=1)
    bottom = targets.mean(axis=1, where=ordered == ordered[:, :1])
    targets[:, 1:][ordered[:, 1:] == ordered[:, :-1]] = 0
    targets[:, 0] = bottom
    normalised = np.empty(values.size, np.float32)
    normalised[order] = np.maximum.accumulate(targets, axis=1)
    return np.where(unknown, np.float32(np.nan), normalised.reshape(values.shape))


def slope(values: Matrix, along: Matrix, beside: Matrix) -> Matrix:
    """The slope of each row's finite values on `along`, in a regression that has `beside` too."""
    known = np.isfinite(values)
    design = np.column_stack([along, beside, np.ones_like(along)]).astype(np.float64)
    pairs = (design[:, :, None] * design[:, None]).reshape(len(design), -1)
    inverses = np.linalg.pinv((known @ pairs).reshape(-1, 3, 3), rcond=1e-10, hermitian=True)
    moments = np.where(known, values, 0) @ design
    return np.asarray((inverses[:, 0] * moments).sum(axis=1, keepdims=True), np.float32)
