"""Each training transcriptome as a profile, the effects of its platform and group, and variation.

Platform and gene set follow the cancer in any collection of studies. Taken apart, the four can be
put together again at random. All levels are log2(TPM + 1). A source is one study's samples with
about the same number of genes, and a group is a source's samples of one class.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Indices, Mask, Matrix
from tumortracer_tools.features.expression.factors import quantile_normalised

from .references import References, nearest, references

FEWEST_IN_A_SOURCE = 8
_WIDE = 0.3  # the share of the core genes from which a source's effect is put on others


@dataclass(frozen=True)
class Components:
    profiles: Matrix
    is_normal: Mask  # by profile
    usual: Matrix  # the mean of the tumours' profiles
    genes: Mask  # by source: which it measures
    platforms: Matrix  # by source; zero where not measured
    donor_platforms: Matrix  # those that are measured well enough to put on any sample
    effects: Matrix  # by group, beyond its platform's
    variation: Matrix  # by sample; NaN where not measured, and throughout a given profile
    is_profile: Mask
    profile_of: Indices
    source_of: Indices
    group_of: Indices


def components(levels: Matrix, labels: pd.DataFrame, core: int) -> Components:
    """`labels` has a row for each row of `levels`, which become the variation."""
    known = np.isfinite(levels)
    given = references(levels, known, labels)
    is_profile = np.isin(np.arange(len(levels)), given.samples)
    labels = labels.assign(size=np.round(3 * np.log1p(known.sum(axis=1))), given=is_profile)
    source_of = _numbered(labels, "study", "size", "given")
    group_of = _numbered(labels.assign(source=source_of), "source", "label")
    genes = np.array(
        [known[source_of == number].mean(axis=0) >= 0.5 for number in np.unique(source_of)]
    )
    first = np.unique(group_of, return_index=True)[1]
    source, sizes = source_of[first], np.bincount(group_of)

    profile_of = np.zeros(len(levels), np.intp)
    effects = np.zeros((len(first), levels.shape[1]), np.float32)
    profile_of[given.samples], levels[given.samples] = np.arange(len(given.samples)), np.nan
    for group in np.flatnonzero(~is_profile[first]):
        rows = np.flatnonzero(group_of == group)
        columns = np.flatnonzero(known[rows].any(axis=0))
        block, label = np.ix_(rows, columns), labels["label"].iloc[rows[0]]
        profile_of[rows], effects[group, columns], levels[block] = _apart(
            levels[block], columns, label, given
        )

    # Where a class's profile is only its own samples' mean, they show no platform against it.
    is_normal = given.is_normal[profile_of[first]]
    has_profile = profile_of[first] < len(given.samples)
    shows_effect = ~is_profile[first] & (has_profile | ~(has_profile & ~is_normal).any())
    counted = shows_effect & ~is_normal
    weights = (source == np.arange(len(genes))[:, None]) * counted * sizes / (sizes + 8)
    platforms = (weights @ effects / (weights.sum(axis=1, keepdims=True) + 0.05)).astype(np.float32)
    tumours = np.bincount(source, sizes * counted)
    is_donor = (tumours >= FEWEST_IN_A_SOURCE) & (genes[:, :core].mean(axis=1) >= _WIDE)
    return Components(
        profiles=given.profiles,
        is_normal=given.is_normal,
        usual=given.profiles[~given.is_normal].mean(axis=0),
        genes=genes,
        platforms=platforms,
        donor_platforms=platforms[is_donor] if is_donor.any() else np.zeros_like(platforms[:1]),
        effects=(effects - platforms[source]) * shows_effect[:, None],
        variation=levels,
        is_profile=is_profile,
        profile_of=profile_of,
        source_of=source_of,
        group_of=group_of,
    )


def _numbered(labels: pd.DataFrame, *by: str) -> Indices:
    return np.asarray(labels.groupby(list(by)).ngroup(), np.intp)


def _apart(
    levels: Matrix, columns: Indices, label: str, given: References
) -> tuple[Indices, Matrix, Matrix]:
    """One group's profiles, its whole effect, and its samples' variation."""
    options = np.flatnonzero(given.labels == label)
    chosen = options[nearest(levels, given.profiles[np.ix_(options, columns)])]
    profiles = given.profiles[np.ix_(chosen, columns)]
    residuals = quantile_normalised(levels, profiles) - profiles
    effect = np.nansum(residuals, axis=0) / (np.isfinite(residuals).sum(axis=0) + 2)
    return chosen, effect, residuals - effect
