"""Rare inherited variants in a tumour that was sequenced without a normal sample.

A sample's common variants show at which allele fractions its inherited variants lie, whatever its
purity and copy number. Its other calls are fitted as a mixture of that profile and somatic calls.
"""

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Floats, Ints
from tumortracer_tools.genome.transcripts import POSITION_BITS, locus

# How many rare coding variants a person has for each common one in the shipped table.
RARE_PER_COMMON = 0.08
_MOST_RARE_PER_COMMON = 0.3
# About the chance that a tumour has a given passenger mutation. A variant that people carry more
# often is that much likelier to be inherited.
_SOMATIC_FREQUENCY = 1e-6
_UNMEASURED_ODDS = 0.1  # so that without a fraction, only a variant known in people goes
# Capture and mapping biases outweigh counting error beyond this depth.
_USUAL_DEPTH, _MOST_DEPTH = 100, 250
_NEIGHBOURS = 40  # on each side, within the chromosome
_SKEWED_IN_NORMALS = 0.12
_STEPS = 12

_GRID = np.linspace(0.01, 0.99, 50)


def _evenly(low: float, high: float) -> Floats:
    inside = (low <= _GRID) & (high >= _GRID)
    return np.asarray(inside / inside.sum())


_DIPLOID = 0.9 * _evenly(0.46, 0.52) + 0.1 * _evenly(0.98, 1)
_SOMATIC = np.array([_evenly(0, 0.15), _evenly(0.1, 0.3), _evenly(0.2, 0.45), _evenly(0, 1)])


def inherited_odds(rare: pd.DataFrame, common: pd.DataFrame) -> Floats:
    """For each of one sample's `rare` calls; both tables have `start`, `fraction` and `depth`.

    `common` is in genome order, and `rare` has `frequency` too. A call without a fraction goes
    by its frequency alone.
    """
    measured = rare["fraction"].notna().to_numpy()
    by_fraction = _likelihood(rare[measured])
    profiles = _profiles(common[common["fraction"].notna()], rare["start"].to_numpy()[measured])
    likelihood = np.column_stack([(by_fraction * profiles).sum(axis=1), by_fraction @ _SOMATIC.T])
    # Where the common variants were filtered out, nothing limits the rare ones.
    most = _MOST_RARE_PER_COMMON * len(common) or len(rare)
    counts = np.ones(likelihood.shape[1])
    for _ in range(_STEPS):
        counts = _expected_counts(likelihood, counts) + 0.5
        counts[0] = min(counts[0], most)

    odds = np.ones(len(rare))
    odds[measured] = likelihood[:, 0] * counts[0] / (likelihood[:, 1:] @ counts[1:])
    odds[~measured] = _UNMEASURED_ODDS
    odds *= np.fmax(rare["frequency"].to_numpy() / _SOMATIC_FREQUENCY, 1)
    return odds


def is_imbalanced(common: pd.DataFrame) -> bool:
    """Whether many heterozygous variants are clearly off one half, as only a tumour's are."""
    skew = (common["fraction"] - 0.5).abs().to_numpy()
    is_heterozygous = skew < 0.4
    skewed = is_heterozygous & (skew > 0.05 + np.sqrt(1 / _depths(common)))  # two standard errors
    return bool(skewed.sum() >= 5 + _SKEWED_IN_NORMALS * is_heterozygous.sum())


def _profiles(common: pd.DataFrame, loci: Ints) -> Floats:
    """Loci by true fractions: where an inherited variant would lie, by the common ones nearby."""
    likelihood, counts = _likelihood(common), np.ones(len(_GRID))
    for _ in range(_STEPS):  # this takes out counting error
        counts = _expected_counts(likelihood, counts) + 5 * _DIPLOID + 1e-9
    each = likelihood * counts / (likelihood @ counts)[:, None]
    running = np.cumsum(np.pad(each, ((1, 0), (0, 0))), axis=0)

    starts, contig = common["start"].to_numpy(), loci >> POSITION_BITS
    index = np.searchsorted(starts, loci)
    first = np.maximum(index - _NEIGHBOURS, np.searchsorted(starts, locus(contig, 0)))
    last = np.minimum(index + _NEIGHBOURS, np.searchsorted(starts, locus(contig + 1, 0)))
    nearby = running[last] - running[first] + counts / counts.sum()
    # A variant is as likely to be on either copy, and a rare one is seldom on both.
    is_whole = _GRID > 0.95
    halves = nearby * ~is_whole
    nearby = (halves + halves[:, ::-1]) / 2 + nearby * is_whole / 3
    return np.asarray(nearby / nearby.sum(axis=1, keepdims=True))


def _depths(calls: pd.DataFrame) -> Floats:
    depth = calls["depth"].to_numpy(float)
    return np.where(depth > 0, depth.clip(max=_MOST_DEPTH), _USUAL_DEPTH)


def _likelihood(calls: pd.DataFrame) -> Floats:
    """Calls by true fractions: binomial, each row up to a factor."""
    depth = _depths(calls)
    reads = depth * calls["fraction"].to_numpy(float)
    score = np.outer(reads, np.log(_GRID)) + np.outer(depth - reads, np.log1p(-_GRID))
    return np.asarray(np.exp((score - score.max(axis=1, keepdims=True)).clip(-50)))


def _expected_counts(likelihood: Floats, counts: Floats) -> Floats:
    """One step of expectation-maximisation: the calls of each of a mixture's components."""
    return np.asarray(counts * (1 / (likelihood @ counts) @ likelihood))
