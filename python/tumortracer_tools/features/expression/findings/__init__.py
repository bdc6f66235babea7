"""What a report says of expression."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from tumortracer_tools.features.clinical.context import Context
from tumortracer_tools.features.findings import reporter
from tumortracer_tools.features.findings.profiles import ClassProfiles
from tumortracer_tools.features.findings.reporter import Described, FindingRow, Summary
from tumortracer_tools.features.findings.tumour import Finding, Measured
from tumortracer_tools.features.findings.usual import Usual, expression_level
from tumortracer_tools.taxonomy import type_name
from tumortracer_tools.wording import listed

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
        text = f"{state} expression of {listed(list(genes))}: {amount} on average"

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


def _rows(summary: Summary) -> Iterator[FindingRow]:
    if around := summary.get("surrounding_tissue"):
        tissue = around["tissue"].replace("_", " ")
        text = f"about {around['share']:.0%} of the RNA looks like normal {tissue}"
        note = f"a rough estimate, if the tumour is {around['beside']}"
        yield FindingRow("Tissue around it", text, note)


_FIGURES = {"markers": reporter.Figure(marker_numbers, draw_markers)}
REPORTER = reporter.Reporter(_summary, _rows, _FIGURES, findings, _described)
