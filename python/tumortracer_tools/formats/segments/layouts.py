"""Which columns tell each caller's table, and which of them hold the value.

Where a table has both, the depth ratio is read: it does not rest on a fit of purity and ploidy.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tumortracer_tools.formats.columns import Names
from tumortracer_tools.formats.segments.records import Floats, Unit, log2


@dataclass(frozen=True)
class Layout:
    name: str
    unit: Unit
    values: tuple[Names | str, ...]
    marks: tuple[Names | str, ...] = ()  # further columns that it must have
    convert: Callable[..., Floats] = np.asarray  # from `values` to one number
    first_base: int = 1
    are_bins: bool = False
    has_end: bool = True


def _floored(copies: Floats) -> Floats:
    """PURPLE estimates a deep loss as slightly below zero."""
    return copies.clip(min=0)


def _known(copies: Floats) -> Floats:
    """Several callers write -1 where they could not tell."""
    return np.where(copies <= -1, np.nan, copies)


def _both_alleles(major: Floats, minor: Floats) -> Floats:
    return _known(major) + _known(minor)


LOG2 = (
    *("seg.mean", "segment_mean", "seg.cn", "seg.median.logR", "median_logR", "mean", "log2"),
    *("log2_ratio", "logR", "log_ratio", "log2R", "log2_copy_ratio", "mean_log2_copy_ratio"),
)
# Failing those, a column whose key says so, if there is only one.
LOG2_LIKE = re.compile("log2|logr|lrr|cnlr|seg(ment)?m(ean|edian)")
RATIO = ("total_copy_ratio", "copy_ratio", "depth_ratio", "fold_change")
COPIES = (
    *("total_cn", "total_copy_number", "copy_number", "copy_num", "tcn", "cn", "modal_total_cn"),
    *("nTotal", "cn_total", "total.copy.number.inTumour", "tcn.em", "CNt", "nTot", "cn_tot"),
    *("copies", "corrected_copy_number", "absolute_cn", "absolute_copy_number"),
)
MAJOR = ("nMajor", "major_cn", "major_copy_number", "nMaj", "nAraw", "nA")
MINOR = ("nMinor", "minor_cn", "minor_copy_number", "nMin", "nBraw", "nB")
_GATK = ("LOG2_COPY_RATIO_POSTERIOR_50", "MEAN_LOG2_COPY_RATIO", "Segment_Mean")

# The first that fits is taken. The general ones come last, since callers' files often fit them too.
LAYOUTS = (
    Layout("ASCAT", "copy number", ("nMajor", "nMinor"), convert=_both_alleles),
    Layout("ASCAT", "copy number", ("Tumour TCN",)),
    Layout("CNVkit", "log2 ratio", ("log2",), ("chromosome", "gene"), first_base=0),
    Layout("FACETS", "log2 ratio", ("cnlr.median",)),
    Layout(
        "Control-FREEC ratios",
        "log2 ratio",
        ("Ratio",),
        ("MedianRatio", "Start", "CopyNumber"),
        log2,
        are_bins=True,
        has_end=False,
    ),
    Layout("GATK", "log2 ratio", (_GATK,), ("CONTIG",)),
    Layout("GATK", "log2 ratio", ("LOG2_COPY_RATIO",), ("CONTIG",), are_bins=True),
    Layout("PURPLE", "copy number", ("copyNumber",), ("bafCount",), _floored),
    Layout("Sequenza", "log2 ratio", ("depth.ratio",), ("CNt",), log2),
    Layout("VarScan copyCaller", "log2 ratio", ("adjusted_log_ratio",), are_bins=True),
    Layout("TITAN", "log2 ratio", ("Median_logR",)),
    Layout("ichorCNA", "log2 ratio", (("seg.median.logR", "median"),), (("call", "event"),)),
    Layout("seg", "log2 ratio", (LOG2,)),
    Layout("copy ratio", "log2 ratio", (RATIO,), convert=log2),
    Layout("total copy number", "copy number", (COPIES,), convert=_known),
    Layout("allele copy number", "copy number", (MAJOR, MINOR), convert=_both_alleles),
)
