"""Telling one sample's unit from its own values, and converting it to TPM."""

import numpy as np

from tumortracer_tools.arrays import Floats, Ints
from tumortracer_tools.features.options import Unit
from tumortracer_tools.features.table import SampleInfo

MILLION = 1_000_000
MIN_WHOLE_GENES = 10_000
# Among this many genes, one is all but sure to pass MAX_LOG2 if the values are linear.
MIN_GENES_TO_TELL = 30
MAX_LOG2 = 25
# Of log value on log length, for expressed genes: TPM lies near -0.5, and counts near 0.2.
MIN_COUNTS_SLOPE = -0.2
# Normalising between samples lifts the sum of TPM above a million, but not this far.
MAX_TPM_SUM = 5 * MILLION
MAX_TPM_MEDIAN = 250
NOT_TPM = "as given, which is not TPM"
CENTRED = (
    "the values are centred, as z-scores and log ratios are, and no longer say how much of each "
    "gene there is; give TPM or counts, such as cBioPortal's file without zscores in its name"
)
_LOWEST_LEVELS = 20
_MIN_GENES_TO_SEE_A_GAP = 1_000


class UnusableError(Exception):
    """This sample's values do not say how much of each gene there is."""


def to_tpm(values: Floats, gene: Ints, lengths: Floats, unit: Unit) -> tuple[Floats, str, str]:
    """TPM by gene (NaN where not measured), the unit that was found, and how it was scaled.

    `values` has one entry a row of the file, and `gene` gives each row's index in `lengths`.
    """
    measured = ~np.isnan(values)
    values, gene = values[measured], gene[measured]
    if not values.any():
        raise UnusableError("no protein-coding gene has a value other than zero")
    is_stabilised = _are_stabilised_counts(values, unit)
    is_logged = not is_stabilised and _is_logged(values, unit)
    if is_stabilised:
        linear = _unstabilised(values)
    else:
        linear = _unlogged(values) if is_logged else values.clip(min=0)
    present = np.bincount(gene, minlength=len(lengths)) > 0
    level = np.bincount(gene, linear, len(lengths))[present].astype(np.float64)
    is_whole = len(level) >= MIN_WHOLE_GENES

    if is_logged and is_whole and unit == "auto" and np.expm1(values).sum() < 1.02 * MILLION:
        raise UnusableError(
            "the values are too small for log2(TPM+1), and look like natural or base-10 logs; "
            "give TPM, or --unit log2 if they are log2"
        )
    if is_stabilised:
        name, is_counts = "variance-stabilised counts", True
    # With no silent gene, these are intensities, which do not grow with a gene's length.
    elif is_logged and values.min() > 1:
        name, is_counts = "log2 array intensity", False
    elif unit in ("auto", "log2") and is_whole and _are_intensities(level, lengths[present]):
        name, is_counts = "log2 array intensity" if is_logged else "array intensity", False
    else:
        is_counts = unit == "counts" or (
            unit in ("auto", "log2") and _are_counts(level, lengths[present], is_logged, is_whole)
        )
        name = "counts" if is_counts else "FPKM" if unit == "fpkm" else "TPM"
        name = f"log2 {name}" if is_logged else name
    if name.endswith("TPM") and unit in ("auto", "log2") and is_whole and level.sum() > MAX_TPM_SUM:
        name, scale = name.replace("TPM", "counts or FPKM-UQ"), NOT_TPM
    elif is_whole:
        level = level / lengths[present] if is_counts else level
        level, scale = level * (MILLION / level.sum()), "rescaled to a million"
    else:
        scale = NOT_TPM if is_counts or unit == "fpkm" else "as given"
    tpm = np.full(len(lengths), np.nan)
    tpm[present] = level
    return tpm, name, scale


def is_tpm(info: SampleInfo) -> bool:
    """Where the values are not TPM, only their order can be used."""
    return info.accounting.get("scale") != NOT_TPM


def _are_stabilised_counts(values: Floats, unit: Unit) -> bool:
    """DESeq2's VST lifts a count of zero well above 1, where array intensities lie too.

    Intensities run on smoothly down to their lowest. Counts come in steps, which the log spreads
    apart at the low end: there is nothing between no read and one.
    """
    if values.min() <= 1 or values.max() > MAX_LOG2 or (values == values.round()).all():
        return False
    if unit not in ("auto", "log2"):
        return unit == "counts"
    levels, genes = np.unique(values, return_counts=True)
    if len(levels) < MIN_GENES_TO_TELL:
        return False
    precision = np.diff(levels).min()
    if _has_zeros(values) and len(values) >= _MIN_GENES_TO_SEE_A_GAP:
        reads = _unstabilised(values)
        is_between = (reads < 0.15) | (values < levels[0] + 1.5 * precision)
        between, few = (np.count_nonzero(among & (reads > 0)) for among in (is_between, reads < 3))
        return bool(few >= 20 and between < 0.05 * few)
    # Even where the genes with few reads were filtered out, the lowest that remain share values.
    lowest = levels[:_LOWEST_LEVELS]
    are_whole_intensities = np.allclose(np.exp2(lowest), np.exp2(lowest).round(), rtol=0, atol=0.05)
    return bool(
        np.median(genes[:_LOWEST_LEVELS]) >= 3
        and np.median(np.diff(lowest)) > 3 * precision
        and not are_whole_intensities
    )


def _has_zeros(values: Floats) -> bool:
    """Whether many genes share the lowest value, as those with no read do."""
    return bool(np.count_nonzero(values == values.min()) > max(len(values) / 100, 1))


def _unstabilised(values: Floats) -> Floats:
    """The exact inverse of DESeq2's parametric VST, given its value for a count of zero."""
    level = np.exp2(values)
    counts: Floats = (level - level.min()) ** 2 / level if _has_zeros(values) else level
    return counts


def _is_logged(values: Floats, unit: Unit) -> bool:
    top = values.max()
    if values.min() < 0:
        middle, upper = np.quantile(values, [0.5, 0.75])
        if (middle < 0.75 or upper < 2) and np.mean(values < 0) > 0.02:
            raise UnusableError(CENTRED)
        if (top > MAX_LOG2 or unit not in ("auto", "log2")) and np.mean(values < 0) > 0.1:
            raise UnusableError("many values are negative, which TPM and counts never are")
    if unit == "log2":
        if top > 2 * MAX_LOG2:
            raise UnusableError(f"the values reach {top:g}, so they are not log2")
        return True
    if top > MAX_LOG2:
        return False
    if unit != "auto":
        if len(values) >= MIN_WHOLE_GENES and (values != values.round()).any():
            raise UnusableError(f"the values reach only {top:g}, so they are logs and not {unit}")
        return False
    if len(values) < MIN_GENES_TO_TELL:
        raise UnusableError(f"{len(values)} genes are too few to tell TPM from log2; give --unit")
    if top <= 1:
        raise UnusableError(
            "no value is above 1, as when each gene is scaled across a cohort; give TPM or counts"
        )
    if (values == values.round()).all():
        raise UnusableError(f"the values are whole numbers up to {top:g}: too few reads, or no TPM")
    return True


def _unlogged(values: Floats) -> Floats:
    """Values below zero show that less than 1 was added before the log, as Xena adds 0.001."""
    added = 2 ** min(values.min(), 0)
    linear: Floats = (np.exp2(values) - added).clip(min=0)
    return linear


def _are_counts(level: Floats, lengths: Floats, was_logged: bool, is_whole: bool) -> bool:
    total, expressed = level.sum(), level > 0
    are_whole_numbers = not was_logged and bool(np.mean(level[expressed] % 1 == 0) > 0.9)
    if not is_whole:
        is_too_high = total > 1.1 * MILLION or (
            len(level) >= MIN_GENES_TO_TELL and np.median(level) > MAX_TPM_MEDIAN
        )
        return are_whole_numbers or bool(is_too_high and not was_logged)
    if total <= 1.1 * MILLION and not are_whole_numbers:
        return False
    if total > 1.1 * MILLION and are_whole_numbers:
        return True
    return _slope(level, lengths) > MIN_COUNTS_SLOPE


def _are_intensities(level: Floats, lengths: Floats) -> bool:
    """Too high for TPM, but unlike counts never silent, and no higher for a long gene."""
    return level.sum() > MAX_TPM_SUM and not _has_zeros(level) and _slope(level, lengths) < 0


def _slope(level: Floats, lengths: Floats) -> float:
    clear = level >= np.quantile(level[level > 0], 0.25)
    return float(np.polyfit(np.log(lengths[clear]), np.log(level[clear]), 1)[0])
