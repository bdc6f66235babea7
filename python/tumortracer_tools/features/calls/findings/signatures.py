"""The mutation burden, and the hallmarks of the best-known mutational signatures."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Mask, Matrix
from tumortracer_tools.features.assay import Assay
from tumortracer_tools.features.calls.filters.somatic import TUMOUR_ONLY
from tumortracer_tools.features.names import COUNT, NONSYNONYMOUS, SBS96, SILENT
from tumortracer_tools.features.table import SampleInfo
from tumortracer_tools.genome.substitutions import CONTEXTS
from tumortracer_tools.genome.transcripts import transcripts

FEWEST_CONTEXTS = 15  # substitutions with known flanking bases, to speak of their pattern
LEAST_MEGABASES = 0.8
HIGH_BURDEN, LOW_BURDEN = 10, 1  # protein-changing mutations a megabase
_LEAST_INDEL_SHARE, _FEWEST_INDELS = 0.1, 5  # a few may all be drivers
_STANDARD_ERRORS = 1.64  # a share must be over its limit with 95% confidence
PATTERN_FEATURES = [
    *SBS96.of(CONTEXTS),
    NONSYNONYMOUS,
    SILENT,
    *COUNT.of(["insertion", "deletion"]),
]
SIGNATURE_NAMES = {
    "tobacco": "tobacco damage",
    "ultraviolet": "ultraviolet damage",
    "APOBEC": "APOBEC activity",
    "POLE": "POLE deficiency",
    "mismatch repair": "mismatch-repair deficiency",
}


class Hallmark(NamedTuple):
    classes: str  # a pattern for some of the 96
    least: float  # their share of all substitutions


# A signature needs all of its hallmarks. The first is its best known, and the rest tell it from
# processes that share that one.
SIGNATURES = {
    "tobacco": [
        Hallmark(r".\[C>A\].", 0.25),
        Hallmark(r"C\[C>A\].", 0.06),  # C>A after a C
        Hallmark(r".\[T>A\].", 0.02),
    ],
    "ultraviolet": [
        Hallmark(r"[CT]\[C>T\].", 0.6),  # C>T after a C or T
        Hallmark(r"C\[C>T\].|T\[C>T\]C", 0.25),  # C>T in CCN or TCC
        Hallmark(r"T\[C>T\].", 0.25),  # C>T after a T
    ],
    "APOBEC": [
        Hallmark(r"T\[C>[TG]\][AT]", 0.25),  # C>T or C>G in TCA or TCT
        Hallmark(r"T\[C>G\][AT]", 0.06),  # C>G in TCA or TCT
    ],
    "POLE": [
        Hallmark(r"T\[C>A\]T|T\[C>T\]G", 0.2),  # C>A in TCT or C>T in TCG
        Hallmark(r"T\[C>A\]T", 0.06),  # C>A in TCT
    ],
}
MISMATCH_REPAIR, HIGH, LOW = "mismatch repair", "high burden", "low burden"
PATTERNS = [*SIGNATURES, MISMATCH_REPAIR, HIGH, LOW]


@cache
def coding_megabases(assay: Assay) -> float:
    """Of the genes that the assay covers whole. The builds hardly differ in this."""
    genes = transcripts("GRCh37")
    counted = genes.isoform == ""
    if assay.kind == "panel":
        counted &= np.isin(genes.symbol, list(assay.genes))
    return float(genes.length[counted].sum() / 1e6)


def why_no_rate(info: SampleInfo) -> str:
    """Why these calls cannot give mutations a megabase; empty if they can."""
    if info.accounting.get(TUMOUR_ONLY):
        return "without a normal sample, inherited variants would inflate it"
    if len(info.assay.partial_genes) > len(info.assay.genes) / 10:
        return "the panel covers many genes only in part"
    return "the panel is too small" if coding_megabases(info.assay) < LEAST_MEGABASES else ""


@cache
def _in_hallmark(hallmark: Hallmark) -> Matrix:
    return np.asarray(pd.Index(CONTEXTS).str.fullmatch(hallmark.classes), np.float32)


def patterns(values: Matrix, infos: list[SampleInfo]) -> Matrix:
    """From samples by PATTERN_FEATURES, samples by PATTERNS: 1, 0, or NaN if it cannot be told."""
    spectra, burden = np.nan_to_num(values[:, : len(CONTEXTS)]), values[:, len(CONTEXTS)]
    silent, insertions, deletions = np.nan_to_num(values[:, len(CONTEXTS) + 1 :]).T
    total = spectra.sum(axis=1)
    found = {
        name: np.where(
            total >= FEWEST_CONTEXTS,
            np.all(
                [_is_over(spectra @ _in_hallmark(h), total, h.least) for h in hallmarks], axis=0
            ),
            np.nan,
        )
        for name, hallmarks in SIGNATURES.items()
    }
    rate = burden / [np.nan if why_no_rate(i) else coding_megabases(i.assay) for i in infos]
    has_rate = np.where(np.isnan(rate), np.nan, 1)
    rich_in_indels = _is_over(insertions + deletions, burden + silent, _LEAST_INDEL_SHARE)
    rich_in_indels &= insertions + deletions >= _FEWEST_INDELS
    found["POLE"] *= ~(rate < HIGH_BURDEN)
    found[MISMATCH_REPAIR] = has_rate * (rate >= HIGH_BURDEN) * rich_in_indels
    found[HIGH] = has_rate * (rate >= HIGH_BURDEN)
    # One mutation more or less takes a panel across the lower limit.
    found[LOW] = np.where([i.assay.kind == "panel" for i in infos], np.nan, has_rate)
    found[LOW] *= rate < LOW_BURDEN
    return np.column_stack([found[name] for name in PATTERNS]).astype(np.float32)


def _is_over(count: Matrix, total: Matrix, share: float) -> Mask:
    over: Mask = count > share * total + _STANDARD_ERRORS * np.sqrt(total * share * (1 - share))
    return over
