"""What every expert offers."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.table import FeatureTable, Kind, Matrix

# Measurements before any scaling, one row a sample. Under each kind's own name stands whether the
# sample has that input. Training varies these arrays, so it shares `encode` with prediction.
Raw = dict[str, NDArray[Any]]


class Expert(Protocol):
    @property
    def kinds(self) -> tuple[Kind, ...]: ...

    def read(self, cohort: Cohort) -> Raw: ...

    def encode(self, raw: Raw) -> Matrix: ...

    def fingerprints(self, raw: Raw) -> dict[Kind, Matrix]:
        """For each input, the dense pattern by which a wholly unfamiliar sample shows."""


def take(raw: Raw, rows: NDArray[Any]) -> Raw:
    return {name: values[rows] for name, values in raw.items()}


def named(family: str, names: Iterable[str]) -> list[str]:
    return [f"{family}:{name}" for name in names]


def block(parts: Sequence[NDArray[Any]], present: NDArray[np.bool_]) -> Matrix:
    """Join one input's columns. An absent input is all zeros, behind a flag that says so."""
    joined = np.concatenate(
        [part[:, None] if part.ndim == 1 else part for part in (present, *parts)],
        axis=1,
        dtype=np.float32,
    )
    joined[~present] = 0
    return joined


def weighted_sums(rows: NDArray[Any], weights: NDArray[Any]) -> Matrix:
    """As `rows @ weights`, whose rounding in 32 bits would depend on the other rows."""
    return np.asarray(rows @ weights.astype(np.float64), np.float32)


def read_groups(
    table: FeatureTable, samples: Sequence[str], groups: dict[str, list[str]], fill: float
) -> Raw:
    """One matrix for each group of features, in a single pass over the table."""
    matrix = table.matrix(samples, [name for group in groups.values() for name in group], fill)
    return split_groups(matrix, groups)


def split_groups(matrix: Matrix, groups: dict[str, list[str]]) -> Raw:
    ends = np.cumsum([len(group) for group in groups.values()])
    return dict(zip(groups, np.split(matrix, ends[:-1], axis=1), strict=True))


def genome_wide(table: FeatureTable, samples: Sequence[str]) -> NDArray[np.bool_]:
    infos = map(table.samples.get, samples)
    return np.array([info is not None and info.assay.kind != "panel" for info in infos], bool)
