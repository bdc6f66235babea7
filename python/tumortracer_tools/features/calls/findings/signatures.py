"""The mutation burden, and the hallmarks of the best-known mutational signatures."""

from functools import cache

import numpy as np

from tumortracer_tools.arrays import Mask, Matrix
from tumortracer_tools.data import shipped_toml
from tumortracer_tools.features.assay import Assay
from tumortracer_tools.features.calls.coding_calls import whole_genes
from tumortracer_tools.features.calls.encoding.spectrum import matching
from tumortracer_tools.features.calls.filters.somatic import TUMOUR_ONLY
from tumortracer_tools.features.names import COUNT, NONSYNONYMOUS, SBS96, SILENT
from tumortracer_tools.features.table import SampleInfo
from tumortracer_tools.genome.substitutions import CONTEXTS
from tumortracer_tools.genome.transcripts import transcripts

FEWEST_CONTEXTS = 15  # substitutions with known flanking bases, to speak of their pattern
LEAST_MEGABASES = 0.8
HIGH_BURDEN, LOW_BURDEN = 10, 1  # protein-changing mutations a megabase
_LEAST_INDEL_SHARE, _FEWEST_INDELS = 0.06, 5  # of short ones; a few may all be drivers
_STANDARD_ERRORS = 1.64  # a share must be over its limit with 95% confidence
_INDELS = COUNT.of(["insertion", "deletion", "long_deletion"])
PATTERN_FEATURES = [*SBS96.of(CONTEXTS), NONSYNONYMOUS, SILENT, *_INDELS]
_RULES = shipped_toml("calls/signatures")
SIGNATURE_NAMES: dict[str, str] = _RULES["names"]
SIGNATURES: dict[str, dict[str, float]] = _RULES["hallmarks"]
MISMATCH_REPAIR, HIGH, LOW = "mismatch repair", "high burden", "low burden"
PATTERNS = [*SIGNATURES, MISMATCH_REPAIR, HIGH, LOW]


@cache
def coding_megabases(assay: Assay) -> float:
    """Of the genes that the assay covers whole. The builds hardly differ in this."""
    genes = transcripts("GRCh37")
    counted = whole_genes(assay, genes) & (genes.isoform == "")
    return float(genes.length[counted].sum() / 1e6)


def why_no_rate(info: SampleInfo) -> str:
    """Why these calls cannot give mutations a megabase; empty if they can."""
    if info.accounting.get(TUMOUR_ONLY):
        return "without a normal sample, inherited variants would inflate it"
    if len(info.assay.partial_genes) > len(info.assay.genes) / 10:
        return "the panel covers many genes only in part"
    return "the panel is too small" if coding_megabases(info.assay) < LEAST_MEGABASES else ""


def patterns(values: Matrix, infos: list[SampleInfo]) -> Matrix:
    """From samples by PATTERN_FEATURES, samples by PATTERNS: 1, 0, or NaN if it cannot be told."""
    spectra, burden = np.nan_to_num(values[:, : len(CONTEXTS)]), values[:, len(CONTEXTS)]
    silent, insertions, deletions, long_deletions = np.nan_to_num(values[:, len(CONTEXTS) + 1 :]).T
    total = spectra.sum(axis=1)
    shown = {}
    for name, hallmarks in SIGNATURES.items():
        met = [_is_over(spectra @ matching(key), total, least) for key, least in hallmarks.items()]
        shown[name] = np.where(total >= FEWEST_CONTEXTS, np.all(met, axis=0), np.nan)
    rate = burden / [np.nan if why_no_rate(i) else coding_megabases(i.assay) for i in infos]
    has_rate = np.where(np.isnan(rate), np.nan, 1)
    # Slippage in a repeat gains or loses a base or two. Long deletions come from broken strands.
    slipped = insertions + deletions - long_deletions
    rich_in_indels = _is_over(slipped, burden + silent, _LEAST_INDEL_SHARE)
    rich_in_indels &= slipped >= _FEWEST_INDELS
    shown["POLE"] *= ~(rate < HIGH_BURDEN)
    shown[MISMATCH_REPAIR] = has_rate * (rate >= HIGH_BURDEN) * rich_in_indels
    shown[HIGH] = has_rate * (rate >= HIGH_BURDEN)
    # One mutation more or less takes a panel across the lower limit.
    shown[LOW] = np.where([i.assay.kind == "panel" for i in infos], np.nan, has_rate)
    shown[LOW] *= rate < LOW_BURDEN
    return np.column_stack([shown[name] for name in PATTERNS]).astype(np.float32)


def _is_over(count: Matrix, total: Matrix, share: float) -> Mask:
    over: Mask = count > share * total + _STANDARD_ERRORS * np.sqrt(total * share * (1 - share))
    return over
