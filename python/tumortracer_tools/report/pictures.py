"""The numbers behind the figures: the tumour beside the usual picture of one cancer type."""

from collections.abc import Callable, Sequence
from typing import Any

from tumortracer_tools.features.table import Kind
from tumortracer_tools.model.copy_changes import bin_names, gene_bins
from tumortracer_tools.model.experts.base import named
from tumortracer_tools.model.experts.exome import SBS6, SBS96
from tumortracer_tools.model.findings import focal_genes, marker_levels
from tumortracer_tools.model.tumour import Measured, Tumour
from tumortracer_tools.model.usual import ALL, Usual
from tumortracer_tools.report.evidence_words import FEWEST_CONTEXTS

_MARKERS_DRAWN = 10
_COMMON_FOCAL = 0.02
Picture = dict[str, Any]


def pictures(tumour: Tumour, used: Sequence[Kind], usual: Usual, label: str) -> dict[str, Picture]:
    makers: dict[Kind, dict[str, Callable[[Measured, Usual, str], Picture | None]]] = {
        "calls": {"spectrum": _spectrum},
        "segments": {"copy_number": _copy_number, "gene_copy_number": _gene_copy_number},
        "expression": {"markers": _markers},
    }
    made = {
        name: make(tumour.inputs[kind], usual, label)
        for kind in used
        for name, make in makers[kind].items()
    }
    return {name: picture for name, picture in made.items() if picture}


def _spectrum(calls: Measured, usual: Usual, label: str) -> Picture | None:
    counts = calls.array(named("sbs96", SBS96), 0)
    names, shares = SBS96, usual.exomes("calls").usual("sbs96", label)
    if counts.sum() < FEWEST_CONTEXTS or not shares:
        names, counts = SBS6, calls.array(named("sbs6", SBS6), 0)
        shares = usual.series("calls", calls.info.assay, label).usual("sbs6", label)
    if not counts.sum():
        return None
    return {"classes": names, "tumour": [round(n) for n in counts.tolist()], "usual": shares}


def _ratios(segments: Measured) -> list[float | None]:
    ratios = (segments.values.get(f"bin:{name}") for name in bin_names())
    return [None if ratio is None else round(ratio, 2) for ratio in ratios]


def _copy_number(segments: Measured, usual: Usual, label: str) -> Picture | None:
    if all(ratio is None for ratio in _ratios(segments)):
        return None
    mean = usual.exomes("segments").usual("bins", label)
    return {"bins": bin_names(), "tumour": _ratios(segments), "usual": mean}


def _gene_copy_number(segments: Measured, usual: Usual, label: str) -> Picture | None:
    """For a table of gene calls, which has no profile to draw."""
    changes = focal_genes(segments)
    if not changes or any(ratio is not None for ratio in _ratios(segments)):
        return None
    series = usual.series("segments", segments.info.assay, label)
    genes = []
    for gene, change in changes.items():
        shares = {f: series.frequency(f"{f}:{gene}", label).share for f in ("amplified", "deleted")}
        rounded = {f: round(share, 3) * (share >= _COMMON_FOCAL) for f, share in shares.items()}
        if change or any(rounded.values()):
            genes.append({"gene": gene, "bin": gene_bins()[gene], "tumour": int(change)} | rounded)
    return {"bins": bin_names(), "genes": genes, "has_usual": series.has(label)}


def _markers(expression: Measured, usual: Usual, label: str) -> Picture | None:
    levels = marker_levels(expression, usual)
    genes = [gene for gene in usual.markers.get(label, ()) if gene in levels.of][:_MARKERS_DRAWN]
    if not genes:
        return None
    return {
        "genes": genes,
        "tumour": [round(levels.of[gene], 2) for gene in genes],
        "usual": [usual.level(gene, label) for gene in genes],
        "all_types": [usual.level(gene, ALL) for gene in genes],
        "rescaled": levels.is_rescaled,
    }
