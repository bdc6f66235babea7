"""Formalin (C>T) and oxidation (G>T) artefacts, which would pass for sunlight and tobacco.

A tumour's true calls have much the same spectrum at every allele fraction, while damage adds its
spectrum at low fractions only. A hypothesis is a tumour spectrum and perhaps a second spectrum that
joins it below some fraction: damage, or a subclone. Each sample weighs all hypotheses by how well
they predict the classes of its calls, given their fractions. No clonal call is an artefact.
"""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Floats32, Ints, Mask
from tumortracer_tools.genome.consequences import is_substitution
from tumortracer_tools.genome.sequence import COMPLEMENT, LETTERS, UNKNOWN

_A, _C, _G, _T = map(LETTERS.index, "ACGT")

# The classes of calls. The first five are C>T, by the bases on either side: Y is a pyrimidine and
# R a purine. The last is C>T with an unknown context, and so the sum of those five.
_YCG, _RCG, _YCY, _RCY, _NCA, _C_TO_A, _OTHER, _C_TO_T = range(8)
_CLASSES = 8

# Round shares of the first seven classes in the well-known mutational signatures.
_BACKGROUND = (0.06, 0.07, 0.07, 0.06, 0.06, 0.13, 0.55)
_PROCESSES = {  # with the share of tumours in which each stands out
    "ageing and mismatch repair": ((0.20, 0.30, 0.03, 0.06, 0.03, 0.08, 0.30), 0.35),
    "tobacco": ((0.02, 0.02, 0.05, 0.03, 0.03, 0.45, 0.40), 0.12),
    "APOBEC": ((0.05, 0.01, 0.22, 0.01, 0.28, 0.06, 0.37), 0.12),
    "ultraviolet": ((0.12, 0.005, 0.59, 0.015, 0.17, 0.01, 0.09), 0.05),
    "polymerase epsilon": ((0.22, 0.09, 0.02, 0.03, 0.01, 0.36, 0.27), 0.01),
    "temozolomide": ((0.02, 0.03, 0.46, 0.36, 0.09, 0.01, 0.03), 0.002),
}
_EXPOSURES, _FITTED_EXPOSURE = (0.4, 0.75, 1.0), 0.75
_FORMALIN = (0.07, 0.07, 0.31, 0.26, 0.29, 0, 0)
# Repair with uracil glycosylase leaves the damage at methylated CpGs.
_REPAIRED_FORMALIN = (0.25, 0.25, 0.17, 0.16, 0.17, 0, 0)
_OXIDATION = (0, 0, 0, 0, 0, 1, 0)
_DAMAGE = (  # with the share of samples that have each
    (_FORMALIN, 0.02),
    (_REPAIRED_FORMALIN, 0.005),
    (_OXIDATION, 0.02),
    (tuple(np.add(_FORMALIN, _OXIDATION) / 2), 0.002),
)
_SUBCLONE_PRIOR, _UNLISTED_PRIOR = 0.2, 0.1
# The fraction above which the second spectrum dies out, and its odds against the first below that.
_CUTOFFS = np.geomspace(0.002, 0.16, 13)
_DAMAGE_ODDS, _SUBCLONE_ODDS = (2, 6, 20, 100, 500), (10,)

_EDGES = np.geomspace(0.002, 0.35, 28)  # of the bins of fractions; one more bin is for none
_BINS = len(_EDGES) + 2
# No tumour has exactly these spectra, so a bin counts for at most this many calls.
_MOST_EVIDENCE = 40
_BLOCK = 512
# Clonal fractions start a little under the median of the calls that damage cannot make. The lower
# bound lets damage be removed from an impure tumour; the upper allows for drivers on gained copies.
_CLONAL_SHARE, _CLONAL_BOUNDS = 0.8, (0.15, 0.2)


class _Hypotheses(NamedTuple):
    """A cell is a bin of fractions and a class."""

    log_prior: Floats32
    log_class: Floats32  # cells by hypotheses: the chance of the class, given the bin
    damage: Floats32  # hypotheses by cells: the share of the cell's calls that are artefacts


def is_oxidation_class(changes: pd.DataFrame) -> Mask:
    return np.asarray(_classes(changes) == _C_TO_A)


def artefact_probability(changes: pd.DataFrame, fraction: Floats32, trusted: Mask) -> Floats32:
    """For each coding change, given the sample's others. The `trusted` are known to be true."""
    kind = np.where(trusted, _OTHER, _classes(changes))
    bins = np.where(np.isnan(fraction), _BINS - 1, np.searchsorted(_EDGES, fraction))
    cell, sample = bins * _CLASSES + kind, changes["sample"].to_numpy()
    is_suspect = (kind != _OTHER) & (bins != len(_EDGES))
    # Fewer suspects could not outweigh the prior, and most panels have fewer.
    rows = np.flatnonzero((np.bincount(sample, is_suspect) >= 4)[sample])
    rows = rows[np.argsort(sample[rows], kind="stable")]
    numbered = pd.factorize(sample[rows])[0]
    probability = np.zeros(len(changes), np.float32)
    for block in np.split(np.arange(len(rows)), np.flatnonzero(np.diff(numbered // _BLOCK)) + 1):
        if len(block):
            samples, cells = numbered[block] % _BLOCK, cell[rows[block]]
            probability[rows[block]] = _damage_by_cell(samples, cells)[samples, cells]
    certain = pd.Series(np.where(kind == _OTHER, fraction, np.nan)[rows])
    median = certain.groupby(numbered).transform("median").fillna(1).to_numpy()
    probability[rows[fraction[rows] >= (_CLONAL_SHARE * median).clip(*_CLONAL_BOUNDS)]] = 0
    return probability.round(3)  # so that rounding errors do not vary with the other samples


def _classes(changes: pd.DataFrame) -> Ints:
    left, ref, right, alt = (changes[name].to_numpy() for name in ("left", "ref", "right", "alt"))
    at_c = is_substitution(changes) & ((ref == _C) | (ref == _G))
    before, after, alt = (
        np.where(ref == _G, COMPLEMENT[opposite], base)
        for base, opposite in ((left, right), (right, left), (alt * at_c, alt * at_c))
    )
    by_context = np.where(after == _G, _YCG, _YCY) + ((before == _A) | (before == _G))
    by_context[after == _A] = _NCA
    c_to_t = np.where((before == UNKNOWN) | (after == UNKNOWN), _C_TO_T, by_context)
    return np.select([at_c & (alt == _T), at_c & (alt == _A)], [c_to_t, _C_TO_A], _OTHER)


def _damage_by_cell(sample: Ints, cell: Ints) -> Floats32:
    size, hypotheses = _BINS * _CLASSES, _hypotheses()
    counts = np.bincount(sample * size + cell, minlength=(sample.max() + 1) * size)
    by_bin = counts.reshape(-1, _BINS, _CLASSES)
    evidence = by_bin / (1 + by_bin.sum(axis=2, keepdims=True) / _MOST_EVIDENCE)
    score = evidence.reshape(-1, size).astype(np.float32) @ hypotheses.log_class
    score += hypotheses.log_prior
    score = np.column_stack([score, _unlisted_spectrum_score(evidence.sum(axis=1))])
    # The floor keeps clear of subnormal numbers, which are slow.
    weight = np.exp((score - score.max(axis=1, keepdims=True)).clip(-30))
    return np.asarray(weight[:, :-1] @ hypotheses.damage / weight.sum(axis=1, keepdims=True))


def _unlisted_spectrum_score(counts: Floats32) -> Floats32:
    """The score of no damage and a spectrum fitted to the sample, less the BIC penalty."""
    seen = counts[:, :_C_TO_T].copy()
    seen[:, :_C_TO_A] += counts[:, _C_TO_T:] / _C_TO_A
    # Without some background in it, a flood of damage would pass for the tumour's spectrum.
    fitted = _FITTED_EXPOSURE * seen / seen.sum(axis=1, keepdims=True)
    shares = _with_any_context(fitted + (1 - _FITTED_EXPOSURE) * np.array(_BACKGROUND))
    penalty = (len(_BACKGROUND) - 1) / 2 * np.log1p(counts.sum(axis=1))
    score = np.log(_UNLISTED_PRIOR) + (counts * np.log(shares)).sum(axis=1) - penalty
    return np.asarray(score, np.float32)


def _with_any_context(shares: Floats32) -> Floats32:
    return np.column_stack([shares, shares[:, :_C_TO_A].sum(axis=1)])


@cache
def _hypotheses() -> _Hypotheses:
    processes = [*_PROCESSES.values()]
    processes.append((_BACKGROUND, 1 - sum(prior for _, prior in processes)))
    tumours = [processes[-1]] + [
        (tuple(np.average([pure, _BACKGROUND], 0, [share, 1 - share])), prior / len(_EXPOSURES))
        for (pure, prior), share in product(_PROCESSES.values(), _EXPOSURES)
    ]
    seconds = [(_BACKGROUND, 0.0, 1.0, False, 1.0)]  # none
    for spectra, all_odds, is_damage, scale in (
        (_DAMAGE, _DAMAGE_ODDS, True, 1),
        (processes, _SUBCLONE_ODDS, False, _SUBCLONE_PRIOR),
    ):
        scale /= len(all_odds) * len(_CUTOFFS)
        seconds += [
            (spectrum, odds, cutoff, is_damage, prior * scale)
            for (spectrum, prior), odds, cutoff in product(spectra, all_odds, _CUTOFFS)
        ]
    tumour, tumour_prior = (np.array(part, np.float32) for part in zip(*tumours, strict=True))
    second, low_odds, cutoffs, damages, second_prior = (
        np.array(part, np.float32) for part in zip(*seconds, strict=True)
    )
    tumour, second = map(_with_any_context, (tumour, second))

    middles = np.array([0, *np.sqrt(_EDGES[1:] * _EDGES[:-1]), 1, 0], np.float32)
    # Second spectra by bins by classes; then tumours by those.
    decay = np.exp(-((middles / cutoffs[:, None]) ** 3).clip(max=30))
    ratio = low_odds[:, None, None] * decay[..., None]
    added = ratio * second[:, None]
    both = tumour[:, None, None] + added
    return _Hypotheses(
        np.log(np.outer(tumour_prior, second_prior)).ravel(),
        np.log(both / (1 + ratio)).reshape(-1, _BINS * _CLASSES).T,
        (added * damages[:, None, None] / both).reshape(-1, _BINS * _CLASSES),
    )
