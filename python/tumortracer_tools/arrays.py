"""The kinds of NumPy array, by the names that annotations use, and lookups and counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Mask = NDArray[np.bool_]
Ints = NDArray[np.int64]
Indices = NDArray[np.intp]  # of rows or columns
Floats = NDArray[np.float64]
Floats32 = NDArray[np.float32]
Matrix = NDArray[np.float32]  # a row a sample
Probabilities = NDArray[np.float64]  # samples by classes or sites


def commonest(names: Sequence[str], counts: Array, most: int, fewest: int = 1) -> list[str]:
    order = np.argsort(-counts, kind="stable")[:most]
    return [names[at] for at in order if counts[at] >= fewest]


def indices_in(wanted: Sequence[str], among: Sequence[str]) -> list[int]:
    index = {name: at for at, name in enumerate(among)}
    return [index[name] for name in wanted]


def tally(rows: Array, columns: Array, shape: tuple[int, int]) -> Matrix:
    """How often each cell is listed. A row or column of -1 is not counted."""
    counts, counted = np.zeros(shape, np.float32), (rows >= 0) & (columns >= 0)
    np.add.at(counts, (rows[counted], columns[counted]), 1)
    return counts
