"""Copy-number changes that may have moved the answer, and the features' values without each."""

from collections.abc import Iterator
from functools import cache, lru_cache
from math import isnan
from typing import Any

from tumortracer_tools.features.copy_number import regions
from tumortracer_tools.features.findings.profiles import ClassProfiles, Series
from tumortracer_tools.features.findings.tumour import Finding, Measured
from tumortracer_tools.features.names import ARM, BIN, CALL, EXON_LOSS, GENE

# Every finding costs one more prediction, so each family is cut to its likeliest members.
_MOST_ARMS, _MOST_FOCAL = 12, 6


def findings(segments: Measured, profiles: ClassProfiles, types: list[str]) -> Iterator[Finding]:
    series = profiles.series("segments", segments.info.assay, types[0])
    yield from _arm_changes(segments)
    yield from focal_events(segments, series, types)


def _arm_changes(segments: Measured) -> Iterator[Finding]:
    ratios = {arm: segments.values.get(ARM + arm, 0) for arm in regions.arm_names()}
    changed = [arm for arm, ratio in ratios.items() if abs(ratio) > regions.ARM_CHANGE + 1e-6]
    for arm in sorted(changed, key=lambda arm: -abs(ratios[arm]))[:_MOST_ARMS]:
        features = _features_on(arm)
        flat = {f: segments.values[f] - ratios[arm] for f in features if f in segments.values}
        yield Finding("segments", "gain" if ratios[arm] > 0 else "loss", (arm,), flat)


@cache
def _features_on(arm: str) -> list[str]:
    bins = [name for name in regions.bin_names() if regions.arm_of(name) == arm]
    genes = [gene for gene, name in regions.gene_bins().items() if name in bins]
    return [ARM + arm, *BIN.of(bins), *GENE.of(genes)]


@lru_cache(maxsize=64)  # a batch's findings, tables and figures all ask
def focal_genes(segments: Measured) -> dict[str, float]:
    """Each measured cancer gene: 1 if amplified, -1 if deleted, else 0."""
    changes = regions.focal_changes(segments.array(regions.copy_features())[None])[0]
    by_gene = zip(regions.gene_bins(), changes.tolist(), strict=True)
    return {gene: change for gene, change in by_gene if not isnan(change)}


def reported_genes(segments: Measured) -> list[tuple[int, dict[str, Any]]]:
    """The amplified (1) and the deeply lost (-1) genes, for the table and the figure alike."""
    changes = {gene: int(change) for gene, change in focal_genes(segments).items() if change}
    genes = []
    for gene, change in changes.items():
        # A gene's call may rest on a few exons, and then its ratio does not show it.
        ratio = segments.values.get(GENE + gene, 0)
        log2 = round(ratio, 2) if ratio * change > regions.DEEP_RATIO else None
        genes.append((change, {"gene": gene, "log2": log2}))
    return genes + [
        (-1, {"gene": gene, "log2": round(segments.values[EXON_LOSS + gene], 2), "in_part": True})
        for gene in regions.SUPPRESSORS
        if EXON_LOSS + gene in segments.values and gene not in changes
    ]


def focal_events(segments: Measured, series: Series, types: list[str]) -> Iterator[Finding]:
    """Neighbours are mostly changed by one event, so an arm's genes are taken together."""
    events: dict[tuple[str, str], list[tuple[float, str]]] = {}
    bin_of = regions.gene_bins()
    for gene, change in focal_genes(segments).items():
        if change:
            family = "amplified" if change > 0 else "deleted"
            share = series.highest_share(f"{family}:{gene}", types)
            events.setdefault((family, regions.arm_of(bin_of[gene])), []).append((-share, gene))
    for family, arm in sorted(events, key=lambda event: min(events[event]))[:_MOST_FOCAL]:
        genes = tuple(gene for _, gene in sorted(events[family, arm]))
        level = segments.values.get(ARM + arm, 0)
        rows = {f: level for gene in genes for f in (GENE + gene, BIN + bin_of[gene])}
        rows |= dict.fromkeys(CALL.of(genes), 0)
        yield Finding("segments", family, genes, {f: rows[f] for f in rows if f in segments.values})
