"""Levels as any laboratory might measure them."""

from functools import cache

import numpy as np
from numpy.random import Generator

from tumortracer_tools.arrays import Indices, Matrix
from tumortracer_tools.features.encoding.noise import chance, normal, uniform

from .components import Components

_CLEAN, _DONOR_PLATFORM, _OWN_PLATFORM, _WITH_FLOOR = 0.25, 0.7, 0.5, 0.55
_ATTENUATION, _BLEND, _NOISE, _WORST_NOISE = 0.6, 1.5, 0.9, 2.5


@cache
def _stored_noise() -> Matrix:
    return normal(np.random.default_rng(0), (1 << 22,))


def noise(rng: Generator, like: Matrix) -> Matrix:
    """Standard normal. Drawing it afresh would take longer than learning from it."""
    start = rng.integers(len(_stored_noise()) - like.size)
    return _stored_noise()[start : start + like.size].reshape(like.shape)


def roughness(rng: Generator, count: int) -> Matrix:
    """A column that scales each example's distortions; some laboratories add very few."""
    return np.where(chance(rng, _CLEAN, (count, 1)), uniform(rng, 0, 0.4, count), np.float32(1))


def measured(
    levels: Matrix,
    parts: Components,
    genes: Indices,
    source: int | None,
    rough: Matrix,
    rng: Generator,
) -> Matrix:
    """From logs to values. `source` is the one whose gene set this is, if any."""
    count, borrowed = len(levels), parts.donor_platforms[:, genes]

    def amount(most: float, skew: int = 1) -> Matrix:
        return most * uniform(rng, 0, 1, count) ** skew * rough

    # Some probes follow their gene weakly, or not at all.
    usual = parts.profiles[np.ix_(~parts.is_normal, genes)].mean(axis=0)
    levels -= (levels - usual) * ((1 + 0.7 * noise(rng, levels)) * amount(_ATTENUATION, 2)).clip(
        max=1
    )
    # One study's effect, and a random blend of all, since no two studies differ alike.
    blend = normal(rng, (count, len(borrowed))) / np.float32(np.sqrt(len(borrowed)))
    blend = (blend - blend.mean(axis=1, keepdims=True)) * amount(_BLEND)
    strength = uniform(rng, 0.4, 1.3, count) * chance(rng, _DONOR_PLATFORM, (count, 1)) * rough
    if source is not None:
        at_home = chance(rng, _OWN_PLATFORM, (count, 1))
        levels += at_home * uniform(rng, 0.6, 1.2, count) * parts.platforms[source, genes]
        strength *= ~at_home
    blend[np.arange(count), rng.integers(len(borrowed), size=count)] += strength[:, 0]
    levels += blend @ borrowed
    # Old arrays and degraded RNA are several times as noisy as most samples.
    levels += noise(rng, levels) * (amount(_NOISE) + amount(_WORST_NOISE, 5))
    # An array has a background, whose noise stays where it was subtracted. Sequencing has none,
    # and shows nothing of the faintest genes.
    floor = uniform(rng, -1, 4, count).clip(0, 2) + noise(rng, levels)
    floor *= np.exp2(uniform(rng, -2, 3.5, count))
    has_floor = chance(rng, _WITH_FLOOR * rough, (count, 1))
    values = np.exp2(levels) + np.where(has_floor, floor, -0.9 - amount(10, 6))
    return np.asarray(np.maximum(values, 0, out=values))
