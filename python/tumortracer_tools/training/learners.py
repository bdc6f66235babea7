"""Fitting scikit-learn's networks and forests on a stream of augmented examples."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from sklearn.ensemble import RandomForestClassifier
from sklearn.neural_network import MLPClassifier

from tumortracer_tools.features.table import Matrix
from tumortracer_tools.modalities.measurements import Rows

Draw = Callable[[int], tuple[Matrix, Rows]]  # so many new examples: their features and classes
WEIGHT_STEP = 1 / 256  # weights are rounded to this, which lets a file hold each in one byte
_ROUNDS, _AVERAGED_FROM, _BATCH, _SMALLEST_BATCH = 100, 40, 512, 64
_EXAMPLES_A_SAMPLE, _STEPS_A_ROUND = 40, 4
_LEAST_LEAF_SHARE = 0.01


class Network(NamedTuple):
    hidden: tuple[int, ...]  # none makes a logistic regression
    penalty: float
    step: float


class Forest(NamedTuple):
    trees: int
    leaves: int
    examples: int


@dataclass(frozen=True)
class Settings:
    networks: Sequence[Network]
    examples: int  # that the networks see in all, each once
    fewest_examples: int
    forest: Forest | None = None


# By encoder. One that is not listed gets the first's.
SETTINGS = {
    "dna": Settings(
        [Network((384,), 0.1, 5e-3), Network((), 0.02, 1e-2)],
        900_000,
        6400,
        Forest(50, 256, 50_000),
    ),
    "expression": Settings([Network((512, 256), 0.25, 3e-3)] * 2, 600_000, 25_600),
}


def fit_learners(
    settings: Settings, draw: Draw, samples: int, classes: int, rng: Generator
) -> dict[str, list[Any]]:
    """A small cohort gets fewer examples and narrower networks, which keeps a trial run quick."""
    examples = min(settings.examples, max(_EXAMPLES_A_SAMPLE * samples, settings.fewest_examples))
    widest = max(samples // 8, 24)
    networks = [
        n._replace(hidden=tuple(min(h, widest) for h in n.hidden)) for n in settings.networks
    ]
    learners = {"networks": _fit_networks(networks, draw, examples // _ROUNDS, classes, rng)}
    if settings.forest:
        forest = settings.forest._replace(examples=min(settings.forest.examples, examples // 10))
        learners["forest"] = [_fit_forest(forest, draw, classes, rng)]
    return learners


def _fit_networks(
    wanted: Sequence[Network], draw: Draw, a_round: int, classes: int, rng: Generator
) -> list[Any]:
    batch = min(_BATCH, max(a_round // _STEPS_A_ROUND, _SMALLEST_BATCH))
    networks = [
        MLPClassifier(
            network.hidden,
            alpha=network.penalty * batch / _BATCH,  # scikit-learn divides it by the batch
            learning_rate_init=network.step,
            batch_size=batch,
            shuffle=True,  # examples that were drawn together share a gene set
            random_state=rng.integers(2**31),
        )
        for network in wanted
    ]
    # The mean of the later rounds' weights generalises better than the last ones do.
    sums: list[list[Any]] = [[0] * 2 * (len(network.hidden) + 1) for network in wanted]
    for done in range(_ROUNDS):
        features, truth = draw(a_round // batch * batch)
        for network, totals in zip(networks, sums, strict=True):
            network.partial_fit(features, truth, classes=np.arange(classes))
            for at, part in enumerate(network.coefs_ + network.intercepts_):
                totals[at] += part * (done >= _AVERAGED_FROM)
    for network, totals in zip(networks, sums, strict=True):
        means, layers = (
            [total / (_ROUNDS - _AVERAGED_FROM) for total in totals],
            len(network.coefs_),
        )
        network.coefs_ = [np.round(own / WEIGHT_STEP) * WEIGHT_STEP for own in means[:layers]]
        network.intercepts_ = means[layers:]
        del network._optimizer  # twice the size of the weights
    return networks


def _fit_forest(wanted: Forest, draw: Draw, classes: int, rng: Generator) -> Any:
    features, truth = draw(wanted.examples)
    weights = np.ones(len(truth))
    # A class that was never drawn must still have its column.
    absent = np.setdiff1d(np.arange(classes), truth)
    truth[: len(absent)], weights[: len(absent)] = absent, 0
    forest = RandomForestClassifier(
        wanted.trees,
        max_leaf_nodes=wanted.leaves,
        min_samples_leaf=5,
        max_samples=0.5,
        random_state=rng.integers(2**31),
    ).fit(features, truth, weights)
    for tree in forest.estimators_:  # most of a file's size would be shares next to nothing
        shares = tree.tree_.value
        shares *= shares >= np.minimum(_LEAST_LEAF_SHARE, shares.max(axis=2, keepdims=True))
        shares /= shares.sum(axis=2, keepdims=True)
    return forest
