"""The shipped tables of common inherited variants and of somatic hotspots."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Floats, Ints, Mask
from tumortracer_tools.data import DATA
from tumortracer_tools.genome.builds import Build
from tumortracer_tools.genome.consequences import is_substitution

# The fields of a change that its key packs, and how many values each can take.
_KEY = {"start": 1 << 38, "removed": 256, "added": 256, "ref": 5, "alt": 4}


def variant_keys(changes: pd.DataFrame) -> Ints:
    """One number a change, in genome order. An indel is known by its locus and lengths alone."""
    fields = changes[list(_KEY)].assign(alt=changes["alt"] * is_substitution(changes))
    columns = tuple(fields[name].to_numpy() for name in _KEY)
    return np.asarray(np.ravel_multi_index(columns, tuple(_KEY.values()), mode="clip"))


def unpacked(keys: Ints) -> pd.DataFrame:
    return pd.DataFrame(dict(zip(_KEY, np.unravel_index(keys, tuple(_KEY.values())), strict=True)))


def table_path(build: Build) -> Path:
    return DATA / f"variants.{build}.npz"


@cache
def common_variants(build: Build) -> tuple[Ints, Floats]:
    """Sorted keys of the variants that 1% or more of chromosomes carry, and their frequencies."""
    with np.load(table_path(build)) as arrays:
        return np.cumsum(arrays["common_step"]), arrays["common_percent"] / 100


@cache
def hotspots(build: Build) -> Ints:
    """Sorted keys of the changes in cancer genes that recur in patients' tumours."""
    with np.load(table_path(build)) as arrays:
        return np.cumsum(arrays["hotspot_step"])


def is_among(keys: Ints, table: Ints) -> Mask:
    """As `np.isin` for a sorted table, which it would sort again."""
    return np.asarray(table[np.searchsorted(table, keys).clip(max=len(table) - 1)] == keys)
