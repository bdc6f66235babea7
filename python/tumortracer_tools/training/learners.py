"""Fitting scikit-learn's networks and forests on a stream of augmented examples."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator
from sklearn.ensemble import RandomForestClassifier
from sklearn.neural_network import MLPClassifier

from tumortracer_tools.arrays import Indices, Matrix

from .settings import SETTINGS, ForestSettings, LearnerSettings, NetworkSettings

Draw = Callable[[int], tuple[Matrix, Indices]]  # so many new examples: their features and classes
WEIGHT_STEP = 1 / 256  # weights are rounded to this, which lets a file hold each in one byte


def fit_learners(
    settings: LearnerSettings, draw: Draw, samples: int, classes: int, rng: Generator
) -> dict[str, list[Any]]:
    """A small cohort gets fewer examples and narrower networks, to train quickly."""
    wanted = max(SETTINGS.examples_per_sample * samples, settings.min_examples)
    examples = min(settings.examples, wanted)
    widest = max(samples // 8, 24)
    networks = [
        replace(n, hidden=tuple(min(h, widest) for h in n.hidden)) for n in settings.networks
    ]
    learners = {
        "networks": _fit_networks(networks, draw, examples // SETTINGS.rounds, classes, rng)
    }
    if settings.forest:
        forest = replace(settings.forest, examples=min(settings.forest.examples, examples // 10))
        learners["forest"] = [_fit_forest(forest, draw, classes, rng)]
    return learners


def _fit_networks(
    wanted: Sequence[NetworkSettings], draw: Draw, a_round: int, classes: int, rng: Generator
) -> list[Any]:
    batch = min(SETTINGS.max_batch, max(a_round // SETTINGS.steps_per_round, SETTINGS.min_batch))
    networks = [
        MLPClassifier(
            network.hidden,
            # scikit-learn divides it by the batch.
            alpha=network.penalty * batch / SETTINGS.max_batch,
            learning_rate_init=network.learning_rate,
            batch_size=batch,
            shuffle=True,  # examples that were drawn together share a gene set
            random_state=rng.integers(2**31),
        )
        for network in wanted
    ]
    # The mean of the later rounds' weights generalises better than the last ones do.
    sums: list[list[Any]] = [[0] * 2 * (len(network.hidden) + 1) for network in wanted]
    for done in range(SETTINGS.rounds):
        features, truth = draw(a_round // batch * batch)
        for network, totals in zip(networks, sums, strict=True):
            network.partial_fit(features, truth, classes=np.arange(classes))
            for at, part in enumerate(network.coefs_ + network.intercepts_):
                totals[at] += part * (done >= SETTINGS.averaged_from)
    for network, totals in zip(networks, sums, strict=True):
        means = [total / (SETTINGS.rounds - SETTINGS.averaged_from) for total in totals]
        layers = len(network.coefs_)
        network.coefs_ = [np.round(mean / WEIGHT_STEP) * WEIGHT_STEP for mean in means[:layers]]
        network.intercepts_ = means[layers:]
        del network._optimizer  # twice the size of the weights
    return networks


def _fit_forest(wanted: ForestSettings, draw: Draw, classes: int, rng: Generator) -> Any:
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
    for tree in forest.estimators_:  # tiny shares would take up most of a model file
        shares = tree.tree_.value
        shares *= shares >= np.minimum(SETTINGS.min_leaf_share, shares.max(axis=2, keepdims=True))
        shares /= shares.sum(axis=2, keepdims=True)
    return forest
