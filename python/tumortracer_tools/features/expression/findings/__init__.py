"""What a report says of expression."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from tumortracer_tools.features.calls.findings.evidence import mutated_genes as mutated_genes
from tumortracer_tools.features.calls.findings.mutations import change_name as change_name
from tumortracer_tools.features.calls.findings.mutations import gene_name as gene_name
from tumortracer_tools.features.calls.findings.signatures import HIGH as HIGH
from tumortracer_tools.features.calls.findings.signatures import HIGH_BURDEN as HIGH_BURDEN
from tumortracer_tools.features.calls.findings.signatures import LOW as LOW
from tumortracer_tools.features.calls.findings.signatures import LOW_BURDEN as LOW_BURDEN
from tumortracer_tools.features.calls.findings.signatures import SIGNATURE_NAMES as SIGNATURE_NAMES
from tumortracer_tools.features.clinical.context import Context
from tumortracer_tools.features.copy_number.regions import ARM_CHANGE as ARM_CHANGE
from tumortracer_tools.features.findings.drawing import Drawing as Drawing
from tumortracer_tools.features.findings.profiles import ALL as ALL
from tumortracer_tools.features.findings.profiles import MUTATED as MUTATED
from tumortracer_tools.features.findings.profiles import PATTERN as PATTERN
from tumortracer_tools.features.findings.profiles import ClassProfiles
from tumortracer_tools.features.findings.profiles import Series as Series
from tumortracer_tools.features.findings.reporter import MOST_IN_A_ROW as MOST_IN_A_ROW
from tumortracer_tools.features.findings.reporter import (
    MOST_NAMED,
    Described,
    Figure,
    FindingRow,
    Reporter,
    Summary,
)
from tumortracer_tools.features.findings.reporter import NONE_FOUND as NONE_FOUND
from tumortracer_tools.features.findings.reporter import Picture as Picture
from tumortracer_tools.features.findings.reporter import described_event as described_event
from tumortracer_tools.features.findings.tumour import Finding, Measured
from tumortracer_tools.features.findings.usual import Usual, expression_level
from tumortracer_tools.features.findings.usual import share_with as share_with
from tumortracer_tools.features.findings.usual import share_without as share_without
from tumortracer_tools.features.fusions.findings import fusion_name as fusion_name
from tumortracer_tools.features.names import ARM as ARM
from tumortracer_tools.taxonomy import type_name
from tumortracer_tools.wording import capitalised as capitalised
from tumortracer_tools.wording import counted as counted
from tumortracer_tools.wording import listed as listed
from tumortracer_tools.wording import percent as percent
from tumortracer_tools.wording import some

from .evidence import findings, marker_levels
from .figures import draw_markers, marker_numbers
from .surroundings import surrounding_tissue


def _described(
    finding: Finding, expression: Measured, profiles: ClassProfiles, _: str
) -> Described:
    genes, levels = finding.subjects, marker_levels(expression, profiles)
    state = finding.family.capitalize()
    amount = expression_level(float(np.mean([levels.of[gene] for gene in genes]))).text
    amount = "about " * levels.is_rescaled + amount
    if len(genes) == 1:
        text = f"{state} {genes[0]} expression: {amount}"
    else:
        text = f"{state} expression of {some(list(genes), MOST_NAMED)}: {amount} on average"

    @cache
    def usual_in(label: str) -> Usual:
        known = [level for gene in genes if (level := profiles.level(gene, label)) is not None]
        return expression_level(float(np.mean(known)) if len(known) == len(genes) else None)

    return Described(text, "rescaled" * levels.is_rescaled, usual_in)


def _summary(
    expression: Measured, profiles: ClassProfiles, label: str | None, context: Context
) -> Summary:
    if label and (around := surrounding_tissue(expression, context, profiles, label)):
        return {"surrounding_tissue": around._asdict() | {"beside": type_name(label)}}
    return {}


def _rows(found: Summary) -> Iterator[FindingRow]:
    if around := found.get("surrounding_tissue"):
        tissue = around["tissue"].replace("_", " ")
        text = f"about {around['share']:.0%} of the RNA looks like normal {tissue}"
        note = f"a rough estimate, if the tumour is {around['beside']}"
        yield FindingRow("Tissue around it", text, note)


REPORTER = Reporter(
    findings, _described, _summary, _rows, {"markers": Figure(marker_numbers, draw_markers)}
)
