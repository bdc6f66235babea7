"""The profiles with every gene against which training samples are read, as log2(TPM + 1)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tumortracer_tools.arrays import Indices, Mask, Matrix
from tumortracer_tools.features.expression.factors import quantile_normalised

_COMPLETE = 0.9  # the share of the genes from which a normal sample is a reference itself


@dataclass(frozen=True)
class References:
    """First the profiles that were given; then the mean sample of each class that has none."""

    profiles: Matrix
    labels: NDArray[np.object_]
    is_normal: Mask
    samples: Indices  # those that are the given profiles


def references(levels: Matrix, known: Mask, labels: pd.DataFrame) -> References:
    """`labels` has a row for each row of `levels`, and `known` says which are measured."""
    label, role = labels["label"].to_numpy(), labels["role"].to_numpy()
    is_complete = known.mean(axis=1) >= _COMPLETE
    given = np.flatnonzero((role == "profile") | ((role == "normal") & is_complete))
    others = sorted(set(label) - set(label[given]))
    means = [pd.DataFrame(levels[label == name]).mean().to_numpy() for name in others]
    profiles = _completed(np.vstack([levels[given], *means]).astype(np.float32), len(given))
    names = np.array([*label[given], *others], object)
    return References(profiles, names, np.isin(names, label[role == "normal"]), given)


def nearest(levels: Matrix, profiles: Matrix) -> Indices:
    """For each row, the profile that correlates best with it, over the genes that it has."""
    known = np.isfinite(levels).astype(np.float32)
    count = np.maximum(known.sum(axis=1, keepdims=True), 1)
    centred = np.nan_to_num(levels - np.nansum(levels, axis=1, keepdims=True) / count)
    spread = known @ (profiles**2).T - (known @ profiles.T) ** 2 / count
    return np.asarray((centred @ profiles.T / np.sqrt(spread.clip(min=1e-3))).argmax(axis=1))


def _completed(profiles: Matrix, given: int) -> Matrix:
    """A missing gene is taken from the nearest complete profile.

    The rows after the first `given` are means of samples in any unit, and get that one's scale.
    """
    filled = np.where(np.isnan(profiles), pd.DataFrame(profiles).median().fillna(0), profiles)
    measured = np.isfinite(profiles[:given]).mean(axis=1)
    complete = filled[:given][measured >= _COMPLETE].astype(np.float32)
    if not len(complete):
        return filled.astype(np.float32)
    donors = complete[nearest(profiles, complete)]
    scaled = np.vstack([profiles[:given], quantile_normalised(profiles[given:], donors[given:])])
    return np.where(np.isnan(scaled), donors, scaled)
