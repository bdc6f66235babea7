"""The numbers behind the figures: the tumour beside the usual picture of one cancer type."""

from collections.abc import Callable, Sequence
from typing import Any

from tumortracer_tools.features.names import BIN, SBS6
from tumortracer_tools.features.table import Kind
from tumortracer_tools.genome.substitutions import CONTEXTS, SUBSTITUTIONS
from tumortracer_tools.modalities.calls.findings import spectrum
from tumortracer_tools.modalities.calls.signatures import FEWEST_CONTEXTS
from tumortracer_tools.modalities.expression.findings import marker_levels
from tumortracer_tools.modalities.profiles import ALL, ClassProfiles
from tumortracer_tools.modalities.segments.findings import focal_genes
from tumortracer_tools.modalities.segments.regions import bin_names, gene_bins
from tumortracer_tools.modalities.tumour import Measured, Tumour

_MARKERS_DRAWN = 10
_COMMON_FOCAL = 0.02
Picture = dict[str, Any]


def pictures(
    tumour: Tumour, used: Sequence[Kind], profiles: ClassProfiles, label: str
) -> dict[str, Picture]:
    makers: dict[Kind, dict[str, Callable[[Measured, ClassProfiles, str], Picture | None]]] = {
        "calls": {"spectrum": _spectrum},
        "segments": {"copy_number": _copy_number, "gene_copy_number": _gene_copy_number},
        "expression": {"markers": _markers},
    }
    made = {
        name: make(tumour.inputs[kind], profiles, label)
        for kind in used
        for name, make in makers.get(kind, {}).items()
    }
    return {name: picture for name, picture in made.items() if picture}


def _spectrum(calls: Measured, profiles: ClassProfiles, label: str) -> Picture | None:
    counts = spectrum(calls)
    names, shares = CONTEXTS, profiles.exomes("calls").typical("sbs96", label)
    if counts.sum() < FEWEST_CONTEXTS or not shares:
        names, counts = SUBSTITUTIONS, calls.array(SBS6.of(SUBSTITUTIONS), 0)
        shares = profiles.series("calls", calls.info.assay, label).typical("sbs6", label)
    if not counts.sum():
        return None
    return {"classes": names, "tumour": [round(n) for n in counts.tolist()], "usual": shares}


def _ratios(segments: Measured) -> list[float | None]:
    ratios = (segments.values.get(BIN + name) for name in bin_names())
    return [None if ratio is None else round(ratio, 2) for ratio in ratios]


def _copy_number(segments: Measured, profiles: ClassProfiles, label: str) -> Picture | None:
    if all(ratio is None for ratio in _ratios(segments)):
        return None
    mean = profiles.exomes("segments").typical("bins", label)
    return {"bins": bin_names(), "tumour": _ratios(segments), "usual": mean}


def _gene_copy_number(segments: Measured, profiles: ClassProfiles, label: str) -> Picture | None:
    """For a table of gene calls, which has no profile to draw."""
    changes = focal_genes(segments)
    if not changes or any(ratio is not None for ratio in _ratios(segments)):
        return None
    series = profiles.series("segments", segments.info.assay, label)
    genes = []
    for gene, change in changes.items():
        shares = {f: series.frequency(f"{f}:{gene}", label).share for f in ("amplified", "deleted")}
        rounded = {f: round(share, 3) * (share >= _COMMON_FOCAL) for f, share in shares.items()}
        if change or any(rounded.values()):
            genes.append({"gene": gene, "bin": gene_bins()[gene], "tumour": int(change)} | rounded)
    return {"bins": bin_names(), "genes": genes, "has_usual": series.has(label)}


def _markers(expression: Measured, profiles: ClassProfiles, label: str) -> Picture | None:
    levels = marker_levels(expression, profiles)
    genes = [gene for gene in profiles.markers.get(label, ()) if gene in levels.of][:_MARKERS_DRAWN]
    if not genes:
        return None
    return {
        "genes": genes,
        "tumour": [round(levels.of[gene], 2) for gene in genes],
        "usual": [profiles.level(gene, label) for gene in genes],
        "all_types": [profiles.level(gene, ALL) for gene in genes],
        "rescaled": levels.is_rescaled,
    }
