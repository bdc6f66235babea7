"""A finding in plain words, and what is usual for it in any cancer type."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from tumortracer_tools.features.names import ARM
from tumortracer_tools.modalities.calls.findings import mutated_genes
from tumortracer_tools.modalities.calls.signatures import HIGH, HIGH_BURDEN, LOW, LOW_BURDEN
from tumortracer_tools.modalities.expression.findings import marker_levels
from tumortracer_tools.modalities.profiles import ALL, MUTATED, PATTERN, ClassProfiles, Series
from tumortracer_tools.modalities.segments.regions import ARM_CHANGE
from tumortracer_tools.modalities.tumour import Finding, Measured
from tumortracer_tools.report.findings import fusion_name
from tumortracer_tools.report.mutations import change_name, gene_name
from tumortracer_tools.report.usual import Usual, expression_level, share_with, share_without
from tumortracer_tools.report.wording import SIGNATURE_NAMES, capitalised, some

_NAMED = 3
_LARGE_PART = 0.15  # of its gene's mutations, for a change to be counted on its own
_BURDENS = {
    HIGH: f"{HIGH_BURDEN} or more mutations a megabase",
    LOW: f"Under {LOW_BURDEN} mutation a megabase",
}


class Described(NamedTuple):
    text: str
    note: str  # a caveat, such as what the usual values are of
    usual_in: Callable[[str], Usual]  # a cancer type, or ALL for those other than the answer's


def described(finding: Finding, own: Measured, profiles: ClassProfiles, label: str) -> Described:
    """`own` is the input that the finding is in, and `label` the type that is ranked first."""
    if finding.kind == "expression":
        return _expression(finding, own, profiles)
    series = profiles.series(finding.kind, own.info.assay, label)
    text, note, event = _event(finding, own, profiles, series, label)
    share = share_without if finding.family == "absence" else share_with

    @cache
    def usual_in(other: str) -> Usual:
        if other == ALL:
            return share(series.elsewhere(event, label))
        return share(profiles.series(finding.kind, own.info.assay, other).frequency(event, other))

    return Described(text, note, usual_in)


def _event(
    finding: Finding, own: Measured, profiles: ClassProfiles, series: Series, label: str
) -> tuple[str, str, str]:
    """Its words, its note, and its name in the profiles."""
    subject = finding.subjects[0]
    match finding.family:
        case "absence":
            return f"No {gene_name(subject)} mutation", "", MUTATED + subject
        case "mutation":
            return _mutation(subject, own, profiles, series, label)
        case "pattern":
            text = _BURDENS.get(subject) or f"Signs of {SIGNATURE_NAMES[subject]}"
            return text, "", PATTERN + subject
        case "fusion":
            event = next(iter(finding.undone))
            return capitalised(fusion_name(event, own)), "", event
    return _copy_change(finding, own)


def _mutation(
    gene: str, calls: Measured, profiles: ClassProfiles, series: Series, label: str
) -> tuple[str, str, str]:
    changes = mutated_genes(calls)[gene]
    names = list(dict.fromkeys(change_name(one, calls.notes[one], profiles) for one in changes))
    text = f"{gene_name(gene)} {some(names, _NAMED) or 'mutation'}"
    if len(changes) == 1:
        for among in (label, ALL):
            own, of = (series.frequency(e, among).share for e in (changes[0], MUTATED + gene))
            if own > _LARGE_PART * of:
                return text, "", changes[0]
    return text, f"any {gene_name(gene)} mutation", MUTATED + gene


def _copy_change(finding: Finding, segments: Measured) -> tuple[str, str, str]:
    subject = finding.subjects[0]
    event = f"{finding.family}:{subject}"
    if finding.family in ("gain", "loss"):
        if abs(segments.values[ARM + subject]) > ARM_CHANGE + 1e-6:
            return f"{finding.family.capitalize()} of {subject}", "", event
        return f"Slight {finding.family} of {subject}", f"clear {finding.family}", event
    change = "Amplification" if finding.family == "amplified" else "Focal deletion"
    note = f"{subject} {finding.family}" if len(finding.subjects) > 1 else ""
    return f"{change} of {some(list(finding.subjects), _NAMED)}", note, event


def _expression(finding: Finding, expression: Measured, profiles: ClassProfiles) -> Described:
    genes, levels = finding.subjects, marker_levels(expression, profiles)
    state = finding.family.capitalize()
    amount = expression_level(float(np.mean([levels.of[gene] for gene in genes]))).text
    amount = "about " * levels.is_rescaled + amount
    if len(genes) == 1:
        text = f"{state} {genes[0]} expression: {amount}"
    else:
        text = f"{state} expression of {some(list(genes), _NAMED)}: {amount} on average"

    @cache
    def usual_in(label: str) -> Usual:
        known = [own for gene in genes if (own := profiles.level(gene, label)) is not None]
        return expression_level(float(np.mean(known)) if len(known) == len(genes) else None)

    return Described(text, "rescaled" * levels.is_rescaled, usual_in)
