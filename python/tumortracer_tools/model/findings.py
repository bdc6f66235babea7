"""What might matter in a tumour, each with the edit to its features that would undo it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tumortracer_tools.features.assay import TERT_PROMOTER
from tumortracer_tools.features.table import Kind
from tumortracer_tools.genome.genes import cancer_genes
from tumortracer_tools.model.copy_changes import (
    ARM_CHANGE,
    arm_names,
    arm_of,
    bin_names,
    copy_features,
    focal_changes,
    gene_bins,
)
from tumortracer_tools.model.experts.base import named
from tumortracer_tools.model.experts.exome import SBS6, SBS96
from tumortracer_tools.model.experts.hotspots import parse_change
from tumortracer_tools.model.tumour import Measured, Tumour
from tumortracer_tools.model.usual import ALL, Series, Usual

Family = Literal[
    "mutation", "absence", "spectrum", "burden",
    "gain", "loss", "amplified", "deleted",
    "high", "low",
]  # fmt: skip
# Every finding costs one more prediction, so each family is cut to its likeliest members.
_MOST_GENES, _MOST_ARMS, _MOST_FOCAL = 14, 12, 6
_ABSENCES_A_CLASS, _MARKERS_A_CLASS, _MARKERS_TOGETHER = 4, 4, 12
_SLIGHT_ARM_CHANGE = ARM_CHANGE / 2  # all that a tumour of low purity shows
_CLEAR_EXPRESSION = 1.0  # log2


@dataclass(frozen=True)
class Finding:
    kind: Kind
    family: Family
    subjects: tuple[str, ...]  # the genes or the arm, the most telling first
    undone: Mapping[str, float]  # new values of features; NaN removes the row


def findings(tumour: Tumour, used: Sequence[Kind], usual: Usual, types: list[str]) -> list[Finding]:
    """`types` are the cancer types in question, the answer first."""
    found: list[Finding] = []
    for kind in used:
        own = tumour.inputs[kind]
        if kind == "expression":
            found += _markers(own, usual, types)
            continue
        series = usual.series(kind, own.info.assay, types[0])
        if kind == "calls":
            found += [*_mutations(own, series, types), *_absences(own, series, usual, types)]
            found += _mutation_patterns(own, series, usual.exomes(kind))
        else:
            found += [*_arm_changes(own), *_focal_changes(own, series, types)]
    return found


def mutated_genes(calls: Measured) -> dict[str, list[str]]:
    """The mutated cancer genes, each with its `hotspot:` features."""
    genes: dict[str, list[str]] = {}
    for feature, value in calls.values.items():
        family, _, rest = feature.partition(":")
        if family == "hotspot":
            genes.setdefault(rest.partition(":")[0], []).append(feature)
        elif family == "gene" and value and rest in cancer_genes():
            genes.setdefault(rest, [])
    return genes


def _highest_share(series: Series, event: str, types: list[str]) -> float:
    return max(series.frequency(event, label).share for label in [*types, ALL])


def _mutations(calls: Measured, series: Series, types: list[str]) -> Iterator[Finding]:
    genes = mutated_genes(calls)

    def promise(gene: str) -> tuple[bool, float, str]:
        recurrent = any(change in series.events for change in genes[gene])
        return not recurrent, -_highest_share(series, f"mutated:{gene}", types), gene

    for gene in sorted(genes, key=promise)[:_MOST_GENES]:
        rows = [f"gene:{gene}", f"truncating:{gene}", f"fraction:{gene}", *genes[gene]]
        yield Finding("calls", "mutation", (gene,), dict.fromkeys(rows, np.nan))


def _absences(calls: Measured, series: Series, usual: Usual, types: list[str]) -> Iterator[Finding]:
    """Genes that were sequenced and found intact, though these types often have them mutated."""
    if "burden:nonsynonymous" not in calls.values:
        return
    mutated, measures = mutated_genes(calls), calls.info.assay.measures
    absent: dict[str, str] = {}
    for label in types:
        intact = [g for g in series.common_genes(label) if g not in mutated and measures(g)]
        absent = dict.fromkeys(intact[:_ABSENCES_A_CLASS], label) | absent
    for gene, label in absent.items():
        yield Finding("calls", "absence", (gene,), _typical_mutation(gene, label, series, usual))


def _typical_mutation(gene: str, label: str, series: Series, usual: Usual) -> dict[str, float]:
    carriers = {c: series.frequency(c, label).carriers or 0 for c in series.changes_in(gene)}
    commonest = max(carriers, key=carriers.__getitem__, default="")
    if gene == TERT_PROMOTER:
        return {commonest or f"hotspot:{gene}:c.-124C>T": 1}
    # A gene with no recurrent change is nearly always a suppressor, so it is given a frameshift.
    feature = commonest if carriers.get(commonest) else f"hotspot:{gene}:c.100del1"
    change = parse_change(feature)
    truncating = (change and change.disruptive) or "*" in usual.protein_changes.get(feature, "")
    return {feature: 1, f"gene:{gene}": 1} | ({f"truncating:{gene}": 1} if truncating else {})


def _mutation_patterns(calls: Measured, series: Series, exomes: Series) -> Iterator[Finding]:
    average: dict[str, float] = {}
    for family, names, source in (("sbs6", SBS6, series), ("sbs96", SBS96, exomes)):
        features, shares = named(family, names), source.usual(family, ALL)
        if shares and (total := float(calls.array(features, 0).sum())):
            average |= {name: total * share for name, share in zip(features, shares, strict=True)}
    if average:
        yield Finding("calls", "spectrum", (), average)
    quartiles, burden = exomes.usual("burden", ALL), calls.values.get("burden:nonsynonymous")
    if quartiles and burden and calls.info.assay.kind != "panel":
        scaled = ("burden:nonsynonymous", "burden:silent", "count:")
        rows = {
            f: v * quartiles[1] / burden for f, v in calls.values.items() if f.startswith(scaled)
        }
        yield Finding("calls", "burden", (), rows)


def _arm_changes(segments: Measured) -> Iterator[Finding]:
    ratios = {arm: segments.values.get(f"arm:{arm}", 0) for arm in arm_names()}
    changed = [arm for arm, ratio in ratios.items() if abs(ratio) > _SLIGHT_ARM_CHANGE]
    for arm in sorted(changed, key=lambda arm: -abs(ratios[arm]))[:_MOST_ARMS]:
        features = [f"arm:{arm}", *(f"bin:{name}" for name in bin_names() if arm_of(name) == arm)]
        features += [f"gene:{gene}" for gene, at in gene_bins().items() if arm_of(at) == arm]
        flat = {f: segments.values[f] - ratios[arm] for f in features if f in segments.values}
        yield Finding("segments", "gain" if ratios[arm] > 0 else "loss", (arm,), flat)


def focal_genes(segments: Measured) -> dict[str, float]:
    """Each measured cancer gene: 1 if amplified, -1 if deleted, else 0."""
    changes = focal_changes(segments.array(copy_features())[None])[0]
    return {g: c for g, c in zip(gene_bins(), changes.tolist(), strict=True) if not np.isnan(c)}


def _focal_changes(segments: Measured, series: Series, types: list[str]) -> Iterator[Finding]:
    """Neighbours are mostly changed by one event, so an arm's genes are taken together."""
    events: dict[tuple[Family, str], list[tuple[float, str]]] = {}
    for gene, change in focal_genes(segments).items():
        if change:
            family: Family = "amplified" if change > 0 else "deleted"
            share = _highest_share(series, f"{family}:{gene}", types)
            events.setdefault((family, arm_of(gene_bins()[gene])), []).append((-share, gene))
    for family, arm in sorted(events, key=lambda event: min(events[event]))[:_MOST_FOCAL]:
        genes = tuple(gene for _, gene in sorted(events[family, arm]))
        level = segments.values.get(f"arm:{arm}", 0)
        rows = {f: level for gene in genes for f in (f"gene:{gene}", f"bin:{gene_bins()[gene]}")}
        rows |= dict.fromkeys(named("call", genes), 0)
        yield Finding("segments", family, genes, {f: rows[f] for f in rows if f in segments.values})


@dataclass(frozen=True)
class Levels:
    """A tumour's marker genes as log2(TPM + 1), and the way back to its own unit."""

    of: Mapping[str, float]
    slope: float = 1
    offset: float = 0

    @property
    def is_rescaled(self) -> bool:
        return (self.slope, self.offset) != (1, 0)

    def as_given(self, level: float) -> float:
        return max(float(2 ** ((level - self.offset) / self.slope)) - 1, 0)


def marker_levels(expression: Measured, usual: Usual) -> Levels:
    levels = np.log2(1 + np.maximum(expression.array(named("gene", usual.marker_genes)), 0))
    known, slope, offset = np.isfinite(levels), 1.0, 0.0
    if (
        "array" in expression.info.accounting.get("unit", "")
        and known.any()
        and levels[known].std()
    ):
        # An array's intensities are not TPM, so they are given the mean and spread that TPM has.
        classes = usual.all_levels()[:, known]
        slope = float(np.nanstd(classes) / levels[known].std())
        offset = float(np.nanmean(classes) - slope * levels[known].mean())
    scaled = np.maximum(levels * slope + offset, 0).tolist()
    of = {
        gene: level for gene, level, ok in zip(usual.marker_genes, scaled, known, strict=True) if ok
    }
    return Levels(of, slope, offset)


def _markers(expression: Measured, usual: Usual, types: list[str]) -> Iterator[Finding]:
    """The answer's markers that are high, and the markers that the answer or its rival lacks."""
    levels = marker_levels(expression, usual)

    def reset(genes: Sequence[str], label: str) -> Finding:
        targets = ((gene, usual.level(gene, label)) for gene in genes)
        rows = {f"gene:{gene}": levels.as_given(to) for gene, to in targets if to is not None}
        return Finding("expression", "high" if label == ALL else "low", tuple(genes), rows)

    def above(gene: str, label: str) -> float:
        level = usual.level(gene, label)
        return 0 if level is None else levels.of[gene] - level

    seen: set[str] = set()
    for label in types[:2]:
        measured = [gene for gene in usual.markers.get(label, ()) if gene in levels.of]
        # A marker is on when it is nearer to its class's level than to the usual one.
        high = [g for g in measured if above(g, ALL) >= max(_CLEAR_EXPRESSION, -above(g, label))]
        low = [g for g in measured if -above(g, label) > max(_CLEAR_EXPRESSION, above(g, ALL))]
        for genes, undone_to in ((high, ALL), (low, label)):
            genes = [gene for gene in genes if gene not in seen][:_MARKERS_TOGETHER]
            seen.update(genes)
            yield from (reset([gene], undone_to) for gene in genes[:_MARKERS_A_CLASS])
            if len(genes) > _MARKERS_A_CLASS:
                yield reset(genes, undone_to)
