"""What might matter in a tumour's calls, each with the edit that would undo it."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from tumortracer_tools.arrays import Matrix
from tumortracer_tools.features import names
from tumortracer_tools.features.assay import EXOME, TERT_PROMOTER
from tumortracer_tools.features.calls.encoding.hotspots import parse_change
from tumortracer_tools.features.findings.profiles import ALL, MUTATED, ClassProfiles, Series
from tumortracer_tools.features.findings.tumour import Finding, Measured
from tumortracer_tools.genome.genes import cancer_genes
from tumortracer_tools.genome.substitutions import CONTEXTS, SUBSTITUTIONS

from .signatures import PATTERN_FEATURES, PATTERNS, SIGNATURES, coding_megabases, patterns

# Every finding costs one more prediction, so each family is cut to its likeliest members.
_MOST_GENES, _ABSENCES_A_CLASS = 14, 4


def findings(calls: Measured, profiles: ClassProfiles, types: list[str]) -> Iterator[Finding]:
    series = profiles.series("calls", calls.info.assay, types[0])
    yield from _mutations(calls, series, types)
    yield from _absences(calls, series, profiles, types)
    yield from _patterns(calls, series, profiles.exomes("calls"))


@lru_cache(maxsize=64)  # a batch's findings, tables and evidence all ask
def mutated_genes(calls: Measured) -> dict[str, list[str]]:
    """The mutated cancer genes, each with its `hotspot:` features."""
    genes: dict[str, list[str]] = {}
    for feature, value in calls.values.items():
        rest = feature.partition(":")[2]
        if feature.startswith(names.HOTSPOT):
            genes.setdefault(rest.partition(":")[0], []).append(feature)
        elif feature.startswith(names.GENE) and value and rest in cancer_genes():
            genes.setdefault(rest, [])
    return genes


def _mutations(calls: Measured, series: Series, types: list[str]) -> Iterator[Finding]:
    genes = mutated_genes(calls)

    def priority(gene: str) -> tuple[bool, float, str]:
        recurrent = any(change in series.events for change in genes[gene])
        return not recurrent, -series.highest_share(MUTATED + gene, types), gene

    for gene in sorted(genes, key=priority)[:_MOST_GENES]:
        rows = [names.GENE + gene, names.TRUNCATING + gene, names.FRACTION + gene, *genes[gene]]
        yield Finding("calls", "mutation", (gene,), dict.fromkeys(rows, np.nan))


def _absences(
    calls: Measured, series: Series, profiles: ClassProfiles, types: list[str]
) -> Iterator[Finding]:
    """Genes that were sequenced and found intact, though these types often have them mutated."""
    if names.NONSYNONYMOUS not in calls.values:
        return
    mutated, measures = mutated_genes(calls), calls.info.assay.measures
    absent: dict[str, str] = {}
    for label in types:
        intact = [g for g in series.common_genes(label) if g not in mutated and measures(g)]
        absent = dict.fromkeys(intact[:_ABSENCES_A_CLASS], label) | absent
    for gene, label in absent.items():
        yield Finding("calls", "absence", (gene,), _typical_mutation(gene, label, series, profiles))


def _typical_mutation(
    gene: str, label: str, series: Series, profiles: ClassProfiles
) -> dict[str, float]:
    commonest, carriers = series.commonest_change(gene, label)
    if gene == TERT_PROMOTER:
        return {commonest or f"{names.HOTSPOT}{gene}:c.-124C>T": 1}
    # A gene with no recurrent change is nearly always a suppressor, so it is given a frameshift.
    feature = commonest if carriers else f"{names.HOTSPOT}{gene}:c.100del1"
    change = parse_change(feature)
    truncating = (change and change.disruptive) or "*" in profiles.protein_changes.get(feature, "")
    return {feature: 1, names.GENE + gene: 1} | ({names.TRUNCATING + gene: 1} if truncating else {})


def spectrum(calls: Measured) -> Matrix:
    return calls.array(names.SBS96.of(CONTEXTS), 0)


def widest_spectrum(calls: Measured) -> Matrix:
    """The whole genome's, if there is one."""
    whole = calls.array(names.GENOME_SBS96.of(CONTEXTS), 0)
    return whole if whole.any() else spectrum(calls)


@lru_cache(maxsize=64)
def shown_patterns(calls: Measured) -> dict[str, bool]:
    """Whether the calls show each signature and level of burden that can be assessed."""
    values = calls.array(PATTERN_FEATURES)
    values[: len(CONTEXTS)] = widest_spectrum(calls)
    [shown] = patterns(values[None], [calls.info]).tolist()
    flags = zip(PATTERNS, shown, strict=True)
    return {name: flag > 0 for name, flag in flags if not np.isnan(flag)}


def _patterns(calls: Measured, series: Series, exomes: Series) -> Iterator[Finding]:
    for name, is_shown in shown_patterns(calls).items():
        if is_shown and name in SIGNATURES:
            yield Finding("calls", "pattern", (name,), _average_spectrum(calls, series, exomes))
        elif is_shown:
            yield Finding("calls", "pattern", (name,), _median_burden(calls, exomes))


def _average_spectrum(calls: Measured, series: Series, exomes: Series) -> dict[str, float]:
    average: dict[str, float] = {}
    families = (names.SBS6, SUBSTITUTIONS, series), (names.SBS96, CONTEXTS, exomes)
    for family, classes, source in families:
        features, shares = family.of(classes), source.typical(family.rstrip(":"), ALL)
        if shares and (total := float(calls.array(features, 0).sum())):
            average |= {name: total * share for name, share in zip(features, shares, strict=True)}
    return average


def _median_burden(calls: Measured, exomes: Series) -> dict[str, float]:
    quartiles, burden = exomes.typical("burden", ALL), calls.values[names.NONSYNONYMOUS]
    if not (quartiles and burden):
        return {}
    median = quartiles[1] * coding_megabases(calls.info.assay) / coding_megabases(EXOME)
    scaled = (names.NONSYNONYMOUS, names.SILENT, names.COUNT)
    return {f: value * median / burden for f, value in calls.values.items() if f.startswith(scaled)}
