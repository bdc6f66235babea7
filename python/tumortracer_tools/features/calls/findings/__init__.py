"""What a report says of somatic calls."""

from tumortracer_tools.features.clinical.context import Context as Context
from tumortracer_tools.features.copy_number.regions import ARM_CHANGE as ARM_CHANGE
from tumortracer_tools.features.expression.findings.evidence import marker_levels as marker_levels
from tumortracer_tools.features.findings.drawing import Drawing as Drawing
from tumortracer_tools.features.findings.profiles import ALL, MUTATED, PATTERN, ClassProfiles
from tumortracer_tools.features.findings.profiles import Series as Series
from tumortracer_tools.features.findings.reporter import MOST_IN_A_ROW as MOST_IN_A_ROW
from tumortracer_tools.features.findings.reporter import (
    MOST_NAMED,
    Described,
    Figure,
    Reporter,
    described_event,
)
from tumortracer_tools.features.findings.reporter import NONE_FOUND as NONE_FOUND
from tumortracer_tools.features.findings.reporter import FindingRow as FindingRow
from tumortracer_tools.features.findings.reporter import Picture as Picture
from tumortracer_tools.features.findings.reporter import Summary as Summary
from tumortracer_tools.features.findings.tumour import Finding, Measured
from tumortracer_tools.features.findings.usual import Usual as Usual
from tumortracer_tools.features.findings.usual import expression_level as expression_level
from tumortracer_tools.features.findings.usual import share_with as share_with
from tumortracer_tools.features.findings.usual import share_without as share_without
from tumortracer_tools.features.fusions.findings import fusion_name as fusion_name
from tumortracer_tools.features.names import ARM as ARM
from tumortracer_tools.wording import capitalised as capitalised
from tumortracer_tools.wording import counted as counted
from tumortracer_tools.wording import listed as listed
from tumortracer_tools.wording import percent as percent
from tumortracer_tools.wording import some

from .evidence import findings, mutated_genes
from .figures import draw_spectrum, spectrum_numbers
from .mutations import change_name, gene_name
from .signatures import HIGH, HIGH_BURDEN, LOW, LOW_BURDEN, SIGNATURE_NAMES
from .summary import rows, summary

_LARGE_PART = 0.15  # of its gene's mutations, for a change to be counted on its own
_BURDENS = {
    HIGH: f"{HIGH_BURDEN} or more mutations a megabase",
    LOW: f"Under {LOW_BURDEN} mutation a megabase",
}


def _mutation(
    gene: str, calls: Measured, profiles: ClassProfiles, label: str
) -> tuple[str, str, str]:
    series = profiles.series("calls", calls.info.assay, label)
    changes = mutated_genes(calls)[gene]
    names = list(dict.fromkeys(change_name(one, calls.notes[one], profiles) for one in changes))
    text = f"{gene_name(gene)} {some(names, MOST_NAMED) or 'mutation'}"
    if len(changes) == 1:
        for among in (label, ALL):
            share, of = (series.frequency(e, among).share for e in (changes[0], MUTATED + gene))
            if share > _LARGE_PART * of:
                return text, "", changes[0]
    return text, f"any {gene_name(gene)} mutation", MUTATED + gene


def _described(finding: Finding, calls: Measured, profiles: ClassProfiles, label: str) -> Described:
    subject = finding.subjects[0]
    if finding.family == "absence":
        words = f"No {gene_name(subject)} mutation", "", MUTATED + subject
    elif finding.family == "mutation":
        words = _mutation(subject, calls, profiles, label)
    else:
        text = _BURDENS.get(subject) or f"Signs of {SIGNATURE_NAMES[subject]}"
        words = text, "", PATTERN + subject
    return described_event(finding, calls, profiles, label, words)


REPORTER = Reporter(
    findings, _described, summary, rows, {"spectrum": Figure(spectrum_numbers, draw_spectrum)}
)
