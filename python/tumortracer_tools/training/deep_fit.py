"""Fitting a DeepNetwork, with dropout and a loss that mostly forgives another type of the site."""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.special import softmax

from tumortracer_tools.training.deep_network import DeepNetwork, bend
from tumortracer_tools.training.teachers.base import Lessons

_DROPOUT = 0.4  # of the first hidden layer
_SITE_SHARE = 0.7  # of the loss
_MOMENTUM, _MEMORY = 0.9, 0.999  # Adam's decay rates


class DeepFit:
    def __init__(
        self, inputs: int, hidden: int, sites: NDArray[Any], penalty: float, rng: Generator
    ) -> None:
        """`sites` has each class's site. The second hidden layer is half as wide as the first."""
        self._penalty, self._rng = penalty, rng
        self._same_site = sites[:, None] == sites
        narrow, classes = hidden // 2, len(sites)
        start = DeepNetwork(
            first=rng.normal(0, 0.03, (inputs, hidden)),
            first_bias=np.zeros(hidden),
            second=rng.normal(0, 0.05, (hidden, narrow)),
            second_bias=np.zeros(narrow),
            from_inputs=np.zeros((inputs, classes)),
            from_first=rng.normal(0, 0.08, (hidden, classes)),
            from_second=rng.normal(0, 0.05, (narrow, classes)),
            bias=np.zeros(classes),
        )
        self.network = DeepNetwork._make(part.astype(np.float32) for part in start)
        self._moments = [(np.zeros_like(part), np.zeros_like(part)) for part in self.network]
        self._steps = 0

    def gradients(self, batch: Lessons) -> DeepNetwork:
        """Of the mean loss of a batch, with the penalty scaled as scikit-learn scales it."""
        network, (features, classes, offsets) = self.network, batch
        first, first_slope = bend(features @ network.first + network.first_bias)
        kept = (self._rng.random(first.shape, np.float32) >= _DROPOUT) / np.float32(1 - _DROPOUT)
        first *= kept
        second, second_slope = bend(first @ network.second + network.second_bias)

        error = softmax(network.logits(features, first, second) + offsets, axis=1)
        at_site = (error + 1e-12) * self._same_site[classes]
        error -= _SITE_SHARE * at_site / at_site.sum(axis=1, keepdims=True)
        error[np.arange(len(classes)), classes] -= 1 - _SITE_SHARE
        error /= len(classes)
        at_second = error @ network.from_second.T * second_slope
        at_first = error @ network.from_first.T + at_second @ network.second.T
        at_first *= kept * first_slope

        decay = self._penalty / len(classes)
        return DeepNetwork(
            first=features.T @ at_first + decay * network.first,
            first_bias=at_first.sum(axis=0),
            second=first.T @ at_second + decay * network.second,
            second_bias=at_second.sum(axis=0),
            from_inputs=features.T @ error + decay * network.from_inputs,
            from_first=first.T @ error + decay * network.from_first,
            from_second=second.T @ error + decay * network.from_second,
            bias=error.sum(axis=0),
        )

    def learn(self, batch: Lessons, step: float) -> None:
        """One step of Adam."""
        self._steps += 1
        step *= (1 - _MEMORY**self._steps) ** 0.5 / (1 - _MOMENTUM**self._steps)
        gradients = self.gradients(batch)
        for part, gradient, (mean, square) in zip(
            self.network, gradients, self._moments, strict=True
        ):
            mean += (1 - _MOMENTUM) * (gradient - mean)
            square += (1 - _MEMORY) * (gradient * gradient - square)
            part -= step * mean / (np.sqrt(square) + 1e-6)
