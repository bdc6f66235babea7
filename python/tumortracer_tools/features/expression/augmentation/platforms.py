"""Levels as any laboratory might measure them."""

from functools import cache

import numpy as np
from numpy.random import Generator

from tumortracer_tools.arrays import Indices, Matrix
from tumortracer_tools.features.encoding.noise import chance, normal, uniform

from .components import Components

_DONOR_PLATFORM, _ATTENUATION, _BLEND, _NOISE, _WORST_NOISE = 0.7, 0.6, 1.5, 0.9, 2.5


@cache
def _stored_noise() -> Matrix:
    return normal(np.random.default_rng(0), (1 << 22,))


def noise(rng: Generator, like: Matrix) -> Matrix:
    """Standard normal. Drawing it afresh would take longer than learning from it."""
    start = rng.integers(len(_stored_noise()) - like.size)
    return _stored_noise()[start : start + like.size].reshape(like.shape)


def measured(
    levels: Matrix,
    parts: Components,
    genes: Indices,
    source: int | None,
    rough: Matrix,
    rng: Generator,
) -> Matrix:
    """From logs to values. `source` is the one whose gene set this is, if any.

    `rough` scales each example's distortions. At zero, it is as that source would measure it.
    """
    count, borrowed = len(levels), parts.donor_platforms[:, genes]

    def amount(most: float, skew: int = 1) -> Matrix:
        return most * uniform(rng, 0, 1, count) ** skew * rough

    # Some probes follow their gene weakly, or not at all.
    weakened = (1 + 0.7 * noise(rng, levels)) * amount(_ATTENUATION, 2)
    levels -= (levels - parts.usual[genes]) * weakened.clip(max=1)
    # One study's effect, and a random blend of all, since no two studies differ alike.
    blend = normal(rng, (count, len(borrowed))) / np.float32(np.sqrt(len(borrowed)))
    blend = (blend - blend.mean(axis=1, keepdims=True)) * amount(_BLEND)
    strength = uniform(rng, 0.4, 1.3, count) * chance(rng, _DONOR_PLATFORM, (count, 1)) * rough
    blend[np.arange(count), rng.integers(len(borrowed), size=count)] += strength[:, 0]
    levels += blend @ borrowed
    if source is not None:
        levels += (1 - rough) * parts.platforms[source, genes]
    # Old arrays and degraded RNA are several times as noisy as most samples.
    levels += noise(rng, levels) * (amount(_NOISE) + amount(_WORST_NOISE, 5))
    # Shallow sequencing shows nothing of the faintest genes.
    return np.asarray(np.maximum(np.exp2(levels) - 0.9 - amount(10, 6), 0))
