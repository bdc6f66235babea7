"""Fitting small neural networks and logistic regressions on a stream of lessons."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_matrix, issparse
from sklearn.neural_network import MLPClassifier

from tumortracer_tools.features.table import Matrix
from tumortracer_tools.training.deep_fit import DeepFit
from tumortracer_tools.training.deep_network import DeepNetwork
from tumortracer_tools.training.teachers.base import Lessons, Teacher, normal

_BATCH = 512
_BLUR = 0.2


@dataclass(frozen=True)
class Network:
    hidden: int  # units in its first hidden layer; none makes a logistic regression
    penalty: float
    step: float


@dataclass(frozen=True)
class Recipe:
    networks: Sequence[Network]
    rounds: int
    lessons: int  # freshly drawn in each round
    deep: bool = False  # only such networks take a teacher's offsets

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
    means = [_MeanWeights() for _ in networks]
    for done in range(recipe.rounds):
        features, classes, _ = _lessons(teacher, recipe, rng)
        for network, mean in zip(networks, means, strict=True):
            network.partial_fit(features, classes, classes=np.arange(len(teacher.classes)))
            if done in recipe.averaged:
                mean.add(network.coefs_ + network.intercepts_)
    for network, mean in zip(networks, means, strict=True):
        weights, layers = mean.rounded(), len(network.coefs_)
        network.coefs_, network.intercepts_ = weights[:layers], weights[layers:]
    return networks


def fit_deep_networks(teacher: Teacher, recipe: Recipe, rng: Generator) -> list[DeepNetwork]:
    """Each has lessons of its own."""
    return [_fit_deep_network(teacher, settings, recipe, rng) for settings in recipe.networks]


def _fit_deep_network(
    teacher: Teacher, settings: Network, recipe: Recipe, rng: Generator
) -> DeepNetwork:
    inputs = teacher.lessons(1, rng).features.shape[1]
    fit = DeepFit(inputs, settings.hidden, teacher.sites, settings.penalty, rng)
    starts = range(0, recipe.lessons - recipe.batch + 1, recipe.batch)
    mean = _MeanWeights()
    for done in range(recipe.rounds):
        lessons = _lessons(teacher, recipe, rng)
        # Blurred inputs keep a network from knowing a tumour by its exact values.
        values = lessons.features.data if issparse(lessons.features) else lessons.features
        values *= 1 + _BLUR * normal(rng, values.shape)
        for start in starts:
            batch = Lessons._make(part[start : start + recipe.batch] for part in lessons)
            fit.learn(batch, settings.step)
            if done in recipe.averaged:
                mean.add(fit.network)
    return DeepNetwork._make(mean.rounded())


class _MeanWeights:
    def __init__(self) -> None:
        self._sums: list[Matrix] = []
        self._count = 0

    def add(self, weights: Sequence[Matrix]) -> None:
        self._sums = self._sums or [np.zeros_like(part) for part in weights]
        for total, part in zip(self._sums, weights, strict=True):
            total += part
        self._count += 1

    def rounded(self) -> list[np.ndarray]:
        """Rounding matrices to a grid costs no accuracy, and shrinks a model file to a quarter."""
        means = [total / self._count for total in self._sums]
        return [np.round(m * 512) / 512 + np.float32(0) if m.ndim > 1 else m for m in means]


def _lessons(teacher: Teacher, recipe: Recipe, rng: Generator) -> Lessons:
    features, classes, offsets = teacher.lessons(recipe.lessons, rng)
    is_sparse = np.count_nonzero(features[:256]) < 0.1 * features[:256].size
    return Lessons(_sparse(features) if is_sparse else features, classes, offsets)


def _sparse(dense: Matrix) -> csr_matrix:
    # Many times faster than letting SciPy search the floats themselves.
    rows, columns = np.divmod(np.flatnonzero(dense != 0), dense.shape[1])
    return csr_matrix((dense[rows, columns], (rows, columns)), dense.shape)
