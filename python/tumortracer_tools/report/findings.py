"""What was found in the tumour, whatever the model makes of it. An unusable input shows nothing."""

from collections.abc import Callable
from typing import Any

from tumortracer_tools.features.mutations import somatic
from tumortracer_tools.features.names import (
    CALL,
    FUSION,
    GENE,
    INTRAGENIC,
    NONSYNONYMOUS,
    REARRANGED,
)
from tumortracer_tools.features.table import Kind
from tumortracer_tools.formats.calls.records import COMMON
from tumortracer_tools.genome.genes import cancer_genes
from tumortracer_tools.modalities.calls import signatures
from tumortracer_tools.modalities.calls.findings import shown_patterns, spectrum
from tumortracer_tools.modalities.expression.surroundings import surrounding_tissue
from tumortracer_tools.modalities.fusions import event_genes
from tumortracer_tools.modalities.profiles import ALL, ClassProfiles
from tumortracer_tools.modalities.segments.findings import focal_genes
from tumortracer_tools.modalities.segments.regions import DEEP_CALL
from tumortracer_tools.modalities.tumour import Measured, Tumour
from tumortracer_tools.report.mutations import mutations
from tumortracer_tools.taxonomy import type_name

DEEP_RATIO = 1  # log2; a pure tumour reaches it by losing one copy of two
_NOT_THE_TUMOURS = (
    somatic.FORMALIN,
    somatic.OXIDATION,
    COMMON,
    somatic.INHERITED,
    somatic.HAEMATOPOIESIS,
    somatic.MISMAPPED,
)


def findings(tumour: Tumour, profiles: ClassProfiles, label: str | None) -> dict[str, Any]:
    """`label` is the best-ranked cancer type, if the tumour's expression was used."""
    found: dict[str, Any] = {}
    if label and (around := surrounding_tissue(tumour, profiles, label)):
        found["surrounding_tissue"] = around._asdict() | {"beside": type_name(label)}
    for kind, own in tumour.inputs.items():
        if kind in _READERS and not own.info.problems:
            found |= _READERS[kind](own, profiles)
    return found


def _calls(calls: Measured, profiles: ClassProfiles) -> dict[str, Any]:
    account = calls.info.accounting
    removed = {why: account.get(f"dropped, {why}") for why in _NOT_THE_TUMOURS}
    found = {
        "signatures": _signatures(calls),
        "tumour_only": somatic.TUMOUR_ONLY in account,
        "removed": {why: int(n) for why, n in removed.items() if n and n.isdecimal()},
    }
    if NONSYNONYMOUS not in calls.values:  # only a spectrum was given
        return found
    return {"mutations": mutations(calls, profiles), "burden": _burden(calls)} | found


def _burden(calls: Measured) -> dict[str, Any]:
    count, why_not = round(calls.values[NONSYNONYMOUS]), signatures.why_no_rate(calls.info)
    megabases = signatures.coding_megabases(calls.info.assay)
    return {
        "count": count,
        "megabases": round(megabases, 2),
        "per_megabase": None if why_not else round(count / megabases, 1),
        "why_no_rate": why_not,
    }


def _signatures(calls: Measured) -> dict[str, Any]:
    shown, counts = shown_patterns(calls), spectrum(calls)
    known = [*signatures.SIGNATURES, signatures.MISMATCH_REPAIR]
    return {
        "substitutions": round(float(counts.sum())),
        "assessed": [name for name in known if name in shown],
        "found": [name for name in known if shown.get(name)],
    }


def _segments(segments: Measured, profiles: ClassProfiles) -> dict[str, Any]:
    changes, series = focal_genes(segments), profiles.series("segments", segments.info.assay, ALL)

    def is_deep(gene: str) -> bool:
        ratio, call = (abs(segments.values.get(family + gene, 0)) for family in (GENE, CALL))
        return ratio > DEEP_RATIO or call >= DEEP_CALL

    def genes(family: str, sign: int) -> list[dict[str, Any]]:
        names = [gene for gene, change in changes.items() if change == sign and is_deep(gene)]
        names.sort(key=lambda gene: -series.frequency(f"{family}:{gene}", ALL).share)
        ratios = [segments.values.get(GENE + gene) for gene in names]
        return [
            {"gene": gene, "log2": ratio and round(ratio, 2)}
            for gene, ratio in zip(names, ratios, strict=True)
        ]

    return {"amplified": genes("amplified", 1), "deleted": genes("deleted", -1)} if changes else {}


def _fusions(fusions: Measured, _: ClassProfiles) -> dict[str, Any]:
    events = event_genes(fusions)
    placed = {gene for genes in events.values() for gene in genes}
    for name in fusions.values:
        if name.startswith(REARRANGED) and (gene := name.removeprefix(REARRANGED)) not in placed:
            events[name] = [gene]
    rows = [
        {
            "name": fusion_name(name, fusions),
            "genes": genes,
            "five_prime": [order.partition("::")[0] for order in _orders(name, fusions)],
            "cancer_gene": not cancer_genes().isdisjoint(genes),
        }
        for name, genes in sorted(events.items())
    ]
    return {"fusions": rows}


def _orders(feature: str, fusions: Measured) -> list[str]:
    return [order for order in fusions.notes.get(feature, "").split(", ") if "::" in order]


def fusion_name(feature: str, fusions: Measured) -> str:
    """`A::B` means that A is the 5' gene, so it is written only where the source said so."""
    genes = feature.partition(":")[2]
    if orders := _orders(feature, fusions):
        return f"{' and '.join(orders)} fusion"
    if feature.startswith(FUSION):
        return f"fusion between {genes.replace('::', ' and ')}"
    where = "within" if feature.startswith(INTRAGENIC) else "of"
    return f"rearrangement {where} {genes}"


_READERS: dict[Kind, Callable[[Measured, ClassProfiles], dict[str, Any]]] = {
    "calls": _calls,
    "segments": _segments,
    "fusions": _fusions,
}
