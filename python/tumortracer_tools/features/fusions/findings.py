"""What a report says of fusions and other rearrangements."""

from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np

from tumortracer_tools.data import shipped_rows
from tumortracer_tools.features.findings import reporter
from tumortracer_tools.features.findings.clonal_markers import RAREST, Marker
from tumortracer_tools.features.findings.profiles import ClassProfiles
from tumortracer_tools.features.findings.reporter import Described, FindingRow, Summary
from tumortracer_tools.features.findings.tumour import Finding, Measured
from tumortracer_tools.features.names import FUSION, INTRAGENIC, REARRANGED
from tumortracer_tools.genome.genes import cancer_genes
from tumortracer_tools.wording import capitalised

_MOST_FINDINGS = 6  # each costs one more prediction
_DIAGNOSTIC_SHARE = 0.1


@cache
def diagnostic_fusions() -> dict[str, str]:
    """By feature, the cancers that a fusion defines or is typical of."""
    return {
        FUSION + "::".join(sorted([gene, partner])): cancer
        for gene, partners, cancer in shipped_rows("calls/diagnostic_fusions")
        for partner in partners.split()
    }


def diagnostic_rows(cancers: Mapping[str, str]) -> Iterator[FindingRow]:
    """`cancers` are by the name of their fusion."""
    for name, cancer in cancers.items():
        text = f"{capitalised(name)} is typical of {cancer}"
        yield FindingRow("Diagnostic fusion", text, "if it is in frame and expressed", True)


def _is_recurrent(feature: str, profiles: ClassProfiles) -> bool:
    return feature in diagnostic_fusions() or profiles.commonest_share("fusions", feature) > 0


def _is_notable(feature: str, genes: list[str], profiles: ClassProfiles) -> bool:
    return _is_recurrent(feature, profiles) or not cancer_genes().isdisjoint(genes)


def event_genes(fusions: Measured) -> dict[str, list[str]]:
    """The genes of each fusion and of each rearrangement within a gene, by feature."""
    named = (name for name in fusions.values if name.startswith((FUSION, INTRAGENIC)))
    return {name: name.partition(":")[2].split("::") for name in named}


def findings(fusions: Measured, profiles: ClassProfiles, types: list[str]) -> Iterator[Finding]:
    known = [event for event in event_genes(fusions).items() if _is_notable(*event, profiles)]
    for name, genes in known[:_MOST_FINDINGS]:
        rows = dict.fromkeys([name, *REARRANGED.of(genes)], np.nan)
        yield Finding("fusions", "fusion", tuple(genes), rows)


def _summary(fusions: Measured, profiles: ClassProfiles, *_: object) -> Summary:
    events = event_genes(fusions)
    in_events = {gene for genes in events.values() for gene in genes}
    for name in fusions.values:
        if name.startswith(REARRANGED) and (gene := name.removeprefix(REARRANGED)) not in in_events:
            events[name] = [gene]
    rows = [
        {
            "name": fusion_name(name, fusions),
            "genes": genes,
            "five_prime": [order.partition("::")[0] for order in _orders(name, fusions)],
            "cancer_gene": not cancer_genes().isdisjoint(genes),
            "notable": _is_notable(name, genes, profiles),
            "typical_of": diagnostic_fusions().get(name),
        }
        for name, genes in sorted(events.items())
    ]
    return {"fusions": sorted(rows, key=lambda row: not row["typical_of"])}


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


def _described(
    finding: Finding, fusions: Measured, profiles: ClassProfiles, label: str
) -> Described:
    event = next(iter(finding.undone))
    words = capitalised(fusion_name(event, fusions)), "", event
    return reporter.described_event(finding, fusions, profiles, label, words)


def _rows(summary: Summary) -> Iterator[FindingRow]:
    fusions = summary["fusions"]
    yield from diagnostic_rows({f["name"]: f["typical_of"] for f in fusions if f["typical_of"]})
    notable, others = (
        [f["name"] for f in fusions if f["notable"] is flag] for flag in (True, False)
    )
    if notable or not others:
        yield reporter.alteration_row("Fusions", notable)
    if others:
        yield reporter.alteration_row("Fusions of other genes", others, most=2)


def _altered_genes(fusions: Measured) -> list[str]:
    return [name.removeprefix(REARRANGED) for name in fusions.values if name.startswith(REARRANGED)]


def fusion_marker(feature: str, name: str, profiles: ClassProfiles) -> Marker:
    share = max(profiles.commonest_share("fusions", feature), RAREST)
    # A diagnostic fusion is common in its own cancer, which the model may not have as a class.
    return Marker(feature, name, max(share, _DIAGNOSTIC_SHARE * (feature in diagnostic_fusions())))


def _markers(fusions: Measured, profiles: ClassProfiles) -> Iterator[Marker]:
    """Only known fusions, since a caller's artefacts and read-throughs recur in any two samples."""
    for feature in event_genes(fusions):
        if _is_recurrent(feature, profiles):
            yield fusion_marker(feature, fusion_name(feature, fusions), profiles)


REPORTER = reporter.Reporter(_summary, _rows, {}, findings, _described, _altered_genes, _markers)
