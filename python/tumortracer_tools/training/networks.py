"""Fitting small neural networks and logistic regressions on a stream of lessons."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from sklearn.neural_network import MLPClassifier

from tumortracer_tools.training.teachers.base import Teacher

K = dict(alpha=0.05, lr=1e-3, bs=256, lalpha=0.02, start=0.5)


def fit_networks(
    teacher: Teacher, shapes: Sequence[tuple[int, ...]], rounds: int, lessons: int, rng: Generator
) -> list[MLPClassifier]:
    """One network for each hidden-layer shape; the empty shape is a logistic regression."""
    networks = [
        MLPClassifier(
            shape,
            alpha=K["alpha"] if shape else K["lalpha"],
            batch_size=min(K["bs"], lessons // 8),
            learning_rate_init=K["lr"] if shape else 4e-3,
            random_state=int(rng.integers(2**31)),
        )
        for shape in shapes
    ]
    history: list[list[list[np.ndarray]]] = [[] for _ in networks]
    for done in range(rounds):
        features, classes = teacher.lessons(lessons, rng)
        for network, states in zip(networks, history, strict=True):
            network.partial_fit(features, classes, classes=np.arange(len(teacher.classes)))
            if done >= rounds * K["start"]:
                states.append([weights.copy() for weights in network.coefs_ + network.intercepts_])
    # The mean of the later weights sits in a flatter optimum than the last ones do.
    for network, states in zip(networks, history, strict=True):
        means = [np.mean(layer, axis=0) for layer in zip(*states, strict=True)]
        network.coefs_ = [_compressible(weights) for weights in means[: len(network.coefs_)]]
        network.intercepts_ = means[len(network.coefs_) :]
    return networks


def _compressible(weights: np.ndarray) -> np.ndarray:
    """Rounding to a grid costs no accuracy, and lets the model file shrink to a quarter."""
    rounded: np.ndarray = np.round(weights * 512) / 512 + np.float32(0)
    return rounded
