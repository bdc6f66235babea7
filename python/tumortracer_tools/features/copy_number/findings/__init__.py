"""What a report says of copy number."""

from collections.abc import Iterator
from typing import Any

from tumortracer_tools.features.calls.filters import somatic as somatic
from tumortracer_tools.features.calls.findings import signatures as signatures
from tumortracer_tools.features.calls.findings.evidence import mutated_genes as mutated_genes
from tumortracer_tools.features.calls.findings.evidence import shown_patterns as shown_patterns
from tumortracer_tools.features.calls.findings.evidence import spectrum as spectrum
from tumortracer_tools.features.calls.findings.mutations import change_name as change_name
from tumortracer_tools.features.calls.findings.mutations import gene_name as gene_name
from tumortracer_tools.features.calls.findings.mutations import mutations as mutations
from tumortracer_tools.features.calls.findings.signatures import HIGH as HIGH
from tumortracer_tools.features.calls.findings.signatures import HIGH_BURDEN as HIGH_BURDEN
from tumortracer_tools.features.calls.findings.signatures import LOW as LOW
from tumortracer_tools.features.calls.findings.signatures import LOW_BURDEN as LOW_BURDEN
from tumortracer_tools.features.calls.findings.signatures import SIGNATURE_NAMES as SIGNATURE_NAMES
from tumortracer_tools.features.clinical.context import Context as Context
from tumortracer_tools.features.copy_number.regions import ARM_CHANGE, DEEP_CALL
from tumortracer_tools.features.expression.findings.evidence import marker_levels as marker_levels
from tumortracer_tools.features.expression.findings.surroundings import (
    surrounding_tissue as surrounding_tissue,
)
from tumortracer_tools.features.findings.drawing import Drawing as Drawing
from tumortracer_tools.features.findings.profiles import ALL, ClassProfiles
from tumortracer_tools.features.findings.profiles import MUTATED as MUTATED
from tumortracer_tools.features.findings.profiles import PATTERN as PATTERN
from tumortracer_tools.features.findings.profiles import Series as Series
from tumortracer_tools.features.findings.reporter import MOST_IN_A_ROW as MOST_IN_A_ROW
from tumortracer_tools.features.findings.reporter import (
    MOST_NAMED,
    NONE_FOUND,
    Described,
    Figure,
    FindingRow,
    Reporter,
    Summary,
    described_event,
)
from tumortracer_tools.features.findings.reporter import Picture as Picture
from tumortracer_tools.features.findings.tumour import Finding, Measured
from tumortracer_tools.features.findings.tumour import Tumour as Tumour
from tumortracer_tools.features.findings.usual import Usual as Usual
from tumortracer_tools.features.findings.usual import expression_level as expression_level
from tumortracer_tools.features.findings.usual import share_with as share_with
from tumortracer_tools.features.findings.usual import share_without as share_without
from tumortracer_tools.features.fusions.findings import event_genes as event_genes
from tumortracer_tools.features.fusions.findings import fusion_name as fusion_name
from tumortracer_tools.features.names import ARM, CALL, GENE
from tumortracer_tools.features.names import FUSION as FUSION
from tumortracer_tools.features.names import INTRAGENIC as INTRAGENIC
from tumortracer_tools.features.names import NONSYNONYMOUS as NONSYNONYMOUS
from tumortracer_tools.features.names import REARRANGED as REARRANGED
from tumortracer_tools.formats.vcf.verdicts import COMMON as COMMON
from tumortracer_tools.genome.genes import cancer_genes as cancer_genes
from tumortracer_tools.kinds import Kind as Kind
from tumortracer_tools.taxonomy import type_name as type_name
from tumortracer_tools.wording import capitalised as capitalised
from tumortracer_tools.wording import counted as counted
from tumortracer_tools.wording import listed as listed
from tumortracer_tools.wording import percent as percent
from tumortracer_tools.wording import some

from . import figures
from .evidence import findings, focal_genes

_MOST_GENES = 10  # in a row of the page
DEEP_RATIO = 1  # log2; a pure tumour reaches it by losing one copy of two


def _summary(segments: Measured, profiles: ClassProfiles, *_: object) -> Summary:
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


def _copy_change(finding: Finding, segments: Measured) -> tuple[str, str, str]:
    subject = finding.subjects[0]
    event = f"{finding.family}:{subject}"
    if finding.family in ("gain", "loss"):
        if abs(segments.values[ARM + subject]) > ARM_CHANGE + 1e-6:
            return f"{finding.family.capitalize()} of {subject}", "", event
        return f"Slight {finding.family} of {subject}", f"clear {finding.family}", event
    change = "Amplification" if finding.family == "amplified" else "Focal deletion"
    note = f"{subject} {finding.family}" if len(finding.subjects) > 1 else ""
    return f"{change} of {some(list(finding.subjects), MOST_NAMED)}", note, event


def _described(finding: Finding, given: Measured, profiles: ClassProfiles, label: str) -> Described:
    return described_event(finding, given, profiles, label, _copy_change(finding, given))


def _rows(found: Summary) -> Iterator[FindingRow]:
    for title, key in (("Amplified", "amplified"), ("Deep losses", "deleted")):
        if key in found:
            ratios = {gene["gene"]: gene["log2"] for gene in found[key]}
            names = [gene if r is None else f"{gene} ({r:+.1f})" for gene, r in ratios.items()]
            note = "log2 ratios" * any(ratio is not None for ratio in ratios.values())
            yield FindingRow(title, some(names, _MOST_GENES) or NONE_FOUND, note, True)


_FIGURES = {
    "copy_number": Figure(figures.profile_numbers, figures.draw_profile),
    "gene_copy_number": Figure(figures.gene_numbers, figures.draw_genes),
}
REPORTER = Reporter(findings, _described, _summary, _rows, _FIGURES)
