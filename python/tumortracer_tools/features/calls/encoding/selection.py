"""Telling drivers from passengers: how much each rare finding says about the class."""

import numpy as np
from numpy.random import default_rng

from tumortracer_tools.arrays import Array, Floats, Mask

_CHANCE_DRAWS = 8
_LEAST, _MOST = 0.15, 2.0


def surplus_deviance(carriers: Mask, class_of: Array, burden: Array) -> Floats:
    """For each column, how much more unevenly than by chance it falls among the classes.

    A passenger falls on each class in proportion to that class's mutations.
    """
    classes = np.unique(class_of)
    seen = np.array([carriers[class_of == label].sum(axis=0) for label in classes])
    share = np.array([(burden[class_of == label] + 0.5).sum() for label in classes])[:, None]
    share /= share.sum()

    def deviance(counts: Array) -> Floats:
        expected = share * counts.sum(axis=0) + 1e-9
        return np.asarray(2 * (counts * np.log(np.maximum(counts, 1) / expected)).sum(axis=0))

    rng = default_rng(0)
    by_chance = [deviance(rng.poisson(share * seen.sum(axis=0))) for _ in range(_CHANCE_DRAWS)]
    return np.asarray(deviance(seen) - np.mean(by_chance, axis=0)).clip(0)


def feature_scales(surplus: Floats, carriers: Array) -> list[float]:
    """A scale for each finding. The networks' penalty then weighs most on the passengers."""
    scales: list[float] = ((surplus / (carriers + 5)) ** 0.4).clip(_LEAST, _MOST).round(2).tolist()
    return scales
