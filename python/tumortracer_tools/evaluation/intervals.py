"""95% intervals for shares."""

import numpy as np
from numpy.typing import ArrayLike

from tumortracer_tools.arrays import Floats

_Z = 1.959964


def share(hits: ArrayLike, n: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """The share, and the ends of its Wilson interval; NaN where `n` is 0."""
    count = np.where(np.asarray(n) > 0, n, np.nan)
    value = np.asarray(hits) / count
    centre = value + _Z**2 / (2 * count)
    half = _Z * np.sqrt(value * (1 - value) / count + _Z**2 / (4 * count**2))
    scale = 1 + _Z**2 / count
    low, high = ((centre - half) / scale).round(12), ((centre + half) / scale).round(12)
    return value, np.clip(low + 0.0, 0, value), np.clip(high, value, 1)


def mean_share(hits: ArrayLike, n: ArrayLike) -> tuple[float, float, float]:
    """The mean of the groups' shares. Their Wilson margins add in quadrature (MOVER)."""
    value, low, high = (part[np.asarray(n) > 0] for part in share(hits, n))
    if not len(value):
        return np.nan, np.nan, np.nan
    mean = float(value.mean())
    below, above = (float(np.linalg.norm(value - end)) / len(value) for end in (low, high))
    return mean, mean - below, mean + above
