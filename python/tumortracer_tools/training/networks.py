"""Fitting small neural networks and logistic regressions on a stream of lessons."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_matrix
from sklearn.neural_network import MLPClassifier

from tumortracer_tools.features.table import Matrix
from tumortracer_tools.training.dropout import DropoutNetwork, as_plain_layers
from tumortracer_tools.training.teachers.base import Lessons, Teacher

_BATCH = 512


@dataclass(frozen=True)
class Network:
    hidden: int  # units in its one hidden layer; none makes a logistic regression
    penalty: float
    step: float


@dataclass(frozen=True)
class Recipe:
    networks: Sequence[Network]
    rounds: int
    lessons: int  # freshly drawn in each round
    dropout: bool = False  # only such networks take a teacher's offsets

    @property
    def batch(self) -> int:
        return min(_BATCH, self.lessons // 2)

    @property
    def averaged(self) -> range:
        """The mean of the later rounds' weights generalises better than the last ones do."""
        return range(int(0.4 * self.rounds), self.rounds)


def fit_networks(teacher: Teacher, recipe: Recipe, rng: Generator) -> list[MLPClassifier]:
    networks = [
        MLPClassifier(
            (network.hidden,) if network.hidden else (),
            alpha=network.penalty,
            learning_rate_init=network.step,
            batch_size=recipe.batch,
            # A generator rather than a seed, which would shuffle every round alike.
            random_state=np.random.RandomState(rng.integers(2**31)),
        )
        for network in recipe.networks
    ]
    means: list[list[Any]] = [[0] * (4 if one.hidden else 2) for one in recipe.networks]
    for done in range(recipe.rounds):
        features, classes, _ = _lessons(teacher, recipe, rng)
        for network, mean in zip(networks, means, strict=True):
            network.partial_fit(features, classes, classes=np.arange(len(teacher.classes)))
            if done in recipe.averaged:
                for at, weights in enumerate(network.coefs_ + network.intercepts_):
                    mean[at] += weights / len(recipe.averaged)
    return [_with_layers(network, mean) for network, mean in zip(networks, means, strict=True)]


def fit_dropout_networks(teacher: Teacher, recipe: Recipe, rng: Generator) -> list[MLPClassifier]:
    """Each has lessons of its own, and is handed back as scikit-learn's for the export."""
    return [plain_network(_mean_weights(teacher, one, recipe, rng)) for one in recipe.networks]


def _mean_weights(teacher: Teacher, settings: Network, recipe: Recipe, rng: Generator) -> list[Any]:
    inputs = teacher.lessons(1, rng).features.shape[1]
    network = DropoutNetwork(inputs, settings.hidden, teacher.sites, settings.penalty, rng)
    starts = range(0, recipe.lessons - recipe.batch + 1, recipe.batch)
    sums = [np.zeros_like(part) for part in network.weights]
    for done in range(recipe.rounds):
        lessons = _lessons(teacher, recipe, rng)
        for start in starts:
            batch = Lessons._make(part[start : start + recipe.batch] for part in lessons)
            network.learn(batch, settings.step)
            if done in recipe.averaged:
                for total, part in zip(sums, network.weights, strict=True):
                    total += part
    return [total / (len(recipe.averaged) * len(starts)) for total in sums]


def plain_network(weights: list[Any]) -> MLPClassifier:
    """From the weights of a DropoutNetwork."""
    layers = as_plain_layers(weights)
    if layers[1].shape[1] == 2:  # scikit-learn has one output for two classes: their log odds
        layers[1], layers[3] = np.diff(layers[1]), np.diff(layers[3])
    inputs, hidden = layers[0].shape
    network = MLPClassifier((hidden,), random_state=0)
    network.partial_fit(np.zeros((1, inputs), np.float32), [0], classes=range(weights[2].shape[1]))
    return _with_layers(network, layers)


def _lessons(teacher: Teacher, recipe: Recipe, rng: Generator) -> Lessons:
    features, classes, offsets = teacher.lessons(recipe.lessons, rng)
    is_sparse = np.count_nonzero(features[:256]) < 0.1 * features[:256].size
    return Lessons(_sparse(features) if is_sparse else features, classes, offsets)


def _with_layers(network: MLPClassifier, layers: list[Any]) -> MLPClassifier:
    network.coefs_ = [_compressible(weights) for weights in layers[: network.n_layers_ - 1]]
    network.intercepts_ = layers[network.n_layers_ - 1 :]
    return network


def _compressible(weights: np.ndarray) -> np.ndarray:
    """Rounding to a grid costs no accuracy, and lets the model file shrink to a quarter."""
    rounded: np.ndarray = np.round(weights * 512) / 512 + np.float32(0)
    return rounded


def _sparse(dense: Matrix) -> csr_matrix:
    # Many times faster than letting SciPy search the floats themselves.
    rows, columns = np.divmod(np.flatnonzero(dense != 0), dense.shape[1])
    return csr_matrix((dense[rows, columns], (rows, columns)), dense.shape)
