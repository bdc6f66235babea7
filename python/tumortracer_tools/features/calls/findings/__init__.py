"""What a report says of somatic calls."""

from tumortracer_tools.features.findings import reporter
from tumortracer_tools.features.findings.profiles import ALL, MUTATED, PATTERN, ClassProfiles
from tumortracer_tools.features.findings.reporter import Described, Figure, Reporter
from tumortracer_tools.features.findings.tumour import Finding, Measured
from tumortracer_tools.wording import listed

from .evidence import findings, mutated_genes
from .figures import draw_spectrum, spectrum_numbers
from .mutations import change_name, gene_name, markers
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
    names = dict.fromkeys(change_name(change, calls.notes[change], profiles) for change in changes)
    text = f"{gene_name(gene)} {listed(list(names)) or 'mutation'}"
    if len(changes) == 1:
        for among in (label, ALL):
            gene_share = series.frequency(MUTATED + gene, among).share
            if series.frequency(changes[0], among).share > _LARGE_PART * gene_share:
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
    return reporter.described_event(finding, calls, profiles, label, words)


REPORTER = Reporter(
    summary,
    rows,
    {"spectrum": Figure(spectrum_numbers, draw_spectrum)},
    findings,
    _described,
    markers=markers,
)
