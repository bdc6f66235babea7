"""Fitting scikit-learn's networks and boosted trees on a stream of augmented examples."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.random import Generator
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_selection import f_classif
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from tumortracer_tools.arrays import Indices, Matrix

from .settings import ENCODERS, NetworkSettings, TreeSettings

Draw = Callable[[int], tuple[Matrix, Indices]]  # so many new examples: their features and classes
WEIGHT_STEP = 1 / 256  # weights are rounded to this, which lets a file hold each in one byte


def fit_learners(
    settings: NetworkSettings | TreeSettings, draw: Draw, samples: int, classes: int, rng: Generator
) -> dict[str, list[Any]]:
    """A small cohort gets fewer examples and narrower networks, to train quickly."""
    enough = max(settings.examples_per_sample * samples, settings.min_examples)
    settings = replace(settings, examples=min(settings.examples, enough))
    if isinstance(settings, TreeSettings):
        return {"trees": [_fit_trees(settings, draw, classes, rng)]}
    hidden = [min(size, max(samples // 8, 24)) for size in settings.hidden]
    return {"networks": _fit_networks(replace(settings, hidden=hidden), draw, classes, rng)}


def _fit_networks(wanted: NetworkSettings, draw: Draw, classes: int, rng: Generator) -> list[Any]:
    a_round = wanted.examples // ENCODERS.rounds
    batch = min(ENCODERS.max_batch, max(a_round // ENCODERS.steps_per_round, ENCODERS.min_batch))
    networks = [
        MLPClassifier(
            wanted.hidden,
            # scikit-learn divides it by the batch.
            alpha=wanted.penalty * batch / ENCODERS.max_batch,
            learning_rate_init=wanted.learning_rate,
            batch_size=batch,
            shuffle=True,  # examples that were drawn together share a gene set
            random_state=rng.integers(2**31),
        )
        for _ in range(wanted.networks)
    ]
    # The mean of the later rounds' weights generalises better than the last ones do.
    sums: list[list[Any]] = [[0] * 2 * (len(wanted.hidden) + 1) for _ in networks]
    for done in range(ENCODERS.rounds):
        features, truth = draw(a_round // batch * batch)
        for network, totals in zip(networks, sums, strict=True):
            network.partial_fit(features, truth, classes=np.arange(classes))
            for at, part in enumerate(network.coefs_ + network.intercepts_):
                totals[at] += part * (done >= ENCODERS.averaged_from)
    for network, totals in zip(networks, sums, strict=True):
        means = [total / (ENCODERS.rounds - ENCODERS.averaged_from) for total in totals]
        layers = len(network.coefs_)
        network.coefs_ = [np.round(mean / WEIGHT_STEP) * WEIGHT_STEP for mean in means[:layers]]
        network.intercepts_ = means[layers:]
        del network._optimizer  # twice the size of the weights
    return networks


def _fit_trees(wanted: TreeSettings, draw: Draw, classes: int, rng: Generator) -> Any:
    features, truth = draw(wanted.examples)
    while len(np.unique(truth)) < classes:
        more, their_truth = draw(len(truth))
        features, truth = np.vstack([features, more]), np.append(truth, their_truth)
    varying = np.flatnonzero(np.ptp(features, axis=0))
    with np.errstate(divide="ignore"):  # a feature may vary only between the classes
        contrast = f_classif(features[:, varying], truth)[0]
    columns = np.sort(varying[np.argsort(-contrast, kind="stable")[: wanted.features]])
    chooser = ColumnTransformer([("chosen", "passthrough", columns.tolist())])
    trees = HistGradientBoostingClassifier(
        learning_rate=wanted.learning_rate,
        max_iter=wanted.rounds,
        max_leaf_nodes=wanted.leaves,
        l2_regularization=wanted.penalty,
        max_features=wanted.split_share,
        max_bins=wanted.bins,
        early_stopping=False,
        random_state=rng.integers(2**31),
    )
    with threadpool_limits(1, "openmp"):  # OpenMP keeps its limit by thread
        trees.fit(chooser.fit_transform(features), truth)
    # ONNX holds a threshold in 32 bits, and one on a common value would turn on its last bit.
    for tree in chain.from_iterable(trees._predictors):
        tree.nodes["num_threshold"] = (tree.nodes["num_threshold"] + 1e-4).astype(np.float32)
    return make_pipeline(chooser, trees)
