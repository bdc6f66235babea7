"""The random draws that augmenters are written in."""

from typing import Any

import numpy as np
from numpy.random import Generator

from tumortracer_tools.arrays import Mask, Matrix


def uniform(rng: Generator, low: float, high: float, rows: int) -> Matrix:
    """A column with one draw for each row."""
    return rng.uniform(low, high, (rows, 1)).astype(np.float32)


def normal(rng: Generator, shape: tuple[int, ...]) -> Matrix:
    return rng.standard_normal(shape, dtype=np.float32)


def chance(rng: Generator, probability: Any, shape: int | tuple[int, ...]) -> Mask:
    return np.asarray(rng.random(shape, dtype=np.float32) < probability)


def thinned(counts: Matrix, share: Any, rng: Generator) -> Matrix:
    return rng.binomial(counts.astype(np.int64), np.clip(share, 0, 1)).astype(np.float32)
