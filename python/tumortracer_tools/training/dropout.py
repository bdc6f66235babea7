"""A network with what scikit-learn's lacks, and sparse panels gain from.

It has dropout, a linear path beside its hidden layer, and a loss that half forgives another type
of the right site.
"""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.special import softmax

from tumortracer_tools.training.teachers.base import Lessons

_DROPOUT = 0.4
_SITE_SHARE = 0.5  # of the loss
_MOMENTUM, _MEMORY = 0.9, 0.999  # Adam's decay rates
_ALWAYS_ON = 32  # lifts the linear path clear of ReLU's bend; softmax ignores the shift


class DropoutNetwork:
    def __init__(
        self, inputs: int, hidden: int, sites: NDArray[Any], penalty: float, rng: Generator
    ) -> None:
        """`sites` has each class's site."""
        self._hidden, self._penalty, self._rng = hidden, penalty, rng
        self._same_site = sites[:, None] == sites
        # The first layer's last columns are the linear path.
        first = np.pad(rng.normal(0, 0.03, (inputs, hidden)), ((0, 0), (0, len(sites))))
        start = (first, np.zeros(first.shape[1]), rng.normal(0, 0.08, (hidden, len(sites))))
        self.weights = [part.astype(np.float32) for part in start]
        self._moments = [(np.zeros_like(part), np.zeros_like(part)) for part in self.weights]
        self._steps = 0

    def gradients(self, batch: Lessons) -> list[NDArray[Any]]:
        """Of the mean loss of a batch, with the penalty scaled as scikit-learn scales it."""
        (first, bias, second), (features, classes, offsets) = self.weights, batch
        hidden, linear = np.hsplit(features @ first + bias, [self._hidden])
        kept = self._rng.random(hidden.shape, np.float32) >= _DROPOUT
        slope = ((hidden > 0) & kept) / np.float32(1 - _DROPOUT)
        active = hidden * slope
        error = softmax(active @ second + linear + offsets, axis=1)
        at_site = (error + 1e-12) * self._same_site[classes]
        error -= _SITE_SHARE * at_site / at_site.sum(axis=1, keepdims=True)
        error[np.arange(len(classes)), classes] -= 1 - _SITE_SHARE
        error /= len(classes)
        inner, decay = np.hstack([error @ second.T * slope, error]), self._penalty / len(classes)
        return [
            features.T @ inner + decay * first,
            inner.sum(axis=0),
            active.T @ error + decay * second,
        ]

    def learn(self, batch: Lessons, step: float) -> None:
        """One step of Adam."""
        self._steps += 1
        step *= (1 - _MEMORY**self._steps) ** 0.5 / (1 - _MOMENTUM**self._steps)
        gradients = self.gradients(batch)
        for part, gradient, (mean, square) in zip(
            self.weights, gradients, self._moments, strict=True
        ):
            mean += (1 - _MOMENTUM) * (gradient - mean)
            square += (1 - _MEMORY) * (gradient * gradient - square)
            part -= step * mean / (np.sqrt(square) + 1e-6)


def as_plain_layers(weights: list[NDArray[Any]]) -> list[NDArray[Any]]:
    """The same function as a plain ReLU network: both layers' weights, then their biases."""
    first, bias, second = weights
    hidden, classes = second.shape
    lift = np.repeat(np.array([0, _ALWAYS_ON], np.float32), [hidden, classes])
    second = np.vstack([second, np.eye(classes, dtype=np.float32)])
    return [first, second, bias + lift, np.zeros(classes, np.float32)]
