"""Formalin damage: a flood of C>T at low allele fractions, which would pass for sunlight."""

import numpy as np
import pandas as pd

from tumortracer_tools.features.mutations.changes import allele_fractions
from tumortracer_tools.genome.consequences import is_substitution
from tumortracer_tools.genome.sequence import LETTERS, UNKNOWN
from tumortracer_tools.genome.transcripts import Ints, Mask

FORMALIN = "low-fraction C>T in a sample with formalin damage"
LOW_FRACTION = 0.1
_FEWEST = 20
_A, _C, _G, _T = map(LETTERS.index, "ACGT")


def formalin_artefacts(changes: pd.DataFrame, coding: Mask, calls: pd.DataFrame) -> Mask:
    """The low-fraction C>T changes of each sample in which they look like damage."""
    sample, left, ref, right, alt = (
        changes[name].to_numpy() for name in ("sample", "left", "ref", "right", "alt")
    )
    fraction = allele_fractions(changes, calls)
    snv = coding & is_substitution(changes) & np.isfinite(fraction)
    low = snv & (fraction.round(4) <= LOW_FRACTION)
    forward = ref == _C
    c_to_t = snv & np.where(forward, alt == _T, (ref == _G) & (alt == _A))
    suspect: Mask = low & c_to_t

    def count(which: Mask) -> Ints:
        return np.bincount(sample[which], minlength=sample.max(initial=0) + 1)

    suspects, high = count(suspect), count(snv & ~low)
    flooded = (suspects >= _FEWEST) & (suspects >= 0.8 * count(low)) & (suspects >= high)

    # An impure melanoma has such calls too, but nearly all of its own follow a pyrimidine.
    before = np.where(forward, left, right)
    after_pyrimidine = np.where(forward, np.isin(left, [_C, _T]), np.isin(right, [_G, _A]))
    known = count(suspect & (before != UNKNOWN))
    by_context = count(suspect & after_pyrimidine) < 0.8 * known
    by_contrast = (high >= 5) & (count(c_to_t & ~low) < 0.7 * high)
    suspect &= (flooded & np.where(known >= _FEWEST, by_context, by_contrast))[sample]
    return suspect
