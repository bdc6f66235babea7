"""Fitting small neural networks and logistic regressions on a stream of lessons."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_matrix
from sklearn.neural_network import MLPClassifier

from tumortracer_tools.features.table import Matrix
from tumortracer_tools.training.teachers.base import Teacher

_BATCH = 512


@dataclass(frozen=True)
class Network:
    hidden: tuple[int, ...]  # no hidden layer makes a logistic regression
    penalty: float
    step: float


@dataclass(frozen=True)
class Recipe:
    networks: Sequence[Network]
    rounds: int
    lessons: int  # freshly drawn in each round


def fit_networks(teacher: Teacher, recipe: Recipe, rng: Generator) -> list[MLPClassifier]:
    networks = [
        MLPClassifier(
            network.hidden,
            alpha=network.penalty,
            learning_rate_init=network.step,
            batch_size=min(_BATCH, recipe.lessons // 2),
            # A generator rather than a seed, which would shuffle every round alike.
            random_state=np.random.RandomState(rng.integers(2**31)),
        )
        for network in recipe.networks
    ]
    # The mean of the later rounds' weights generalises better than the last ones do.
    averaged = range(int(0.4 * recipe.rounds), recipe.rounds)
    means: list[list[Any]] = [[0] * 2 * (len(one.hidden) + 1) for one in recipe.networks]
    for done in range(recipe.rounds):
        features, classes = teacher.lessons(recipe.lessons, rng)
        if np.count_nonzero(features[:256]) < 0.1 * features[:256].size:
            features = _sparse(features)
        for network, mean in zip(networks, means, strict=True):
            network.partial_fit(features, classes, classes=np.arange(len(teacher.classes)))
            if done in averaged:
                for at, weights in enumerate(network.coefs_ + network.intercepts_):
                    mean[at] += weights / len(averaged)
    for network, mean in zip(networks, means, strict=True):
        network.coefs_ = [_compressible(weights) for weights in mean[: network.n_layers_ - 1]]
        network.intercepts_ = mean[network.n_layers_ - 1 :]
    return networks


def _compressible(weights: np.ndarray) -> np.ndarray:
    """Rounding to a grid costs no accuracy, and lets the model file shrink to a quarter."""
    rounded: np.ndarray = np.round(weights * 512) / 512 + np.float32(0)
    return rounded


def _sparse(dense: Matrix) -> csr_matrix:
    # Many times faster than letting SciPy search the floats themselves.
    rows, columns = np.divmod(np.flatnonzero(dense != 0), dense.shape[1])
    return csr_matrix((dense[rows, columns], (rows, columns)), dense.shape)
