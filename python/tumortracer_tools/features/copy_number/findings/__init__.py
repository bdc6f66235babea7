"""What a report says of copy number."""

from collections.abc import Iterator

from tumortracer_tools.features.findings import reporter
from tumortracer_tools.features.findings.clonal_markers import Marker
from tumortracer_tools.features.findings.profiles import ALL, ClassProfiles
from tumortracer_tools.features.findings.reporter import Described, Figure, FindingRow, Summary
from tumortracer_tools.features.findings.tumour import Finding, Measured
from tumortracer_tools.wording import listed

from . import figures
from .evidence import findings, focal_events, focal_genes, reported_genes

_MOST_GENES = 10  # in a row of the page
_RAREST = 0.05  # a gene's copies do not show where the event's ends lie, so none is that telling


def _summary(segments: Measured, profiles: ClassProfiles, *_: object) -> Summary:
    genes, series = reported_genes(segments), profiles.series("segments", segments.info.assay, ALL)
    return {
        family: sorted(
            (gene for change, gene in genes if change == sign),
            key=lambda gene: -series.frequency(f"{family}:{gene['gene']}", ALL).share,
        )
        for family, sign in (("amplified", 1), ("deleted", -1))
        if focal_genes(segments)
    }


def _words(finding: Finding) -> tuple[str, str, str]:
    """The finding's text, its note, and its name in the class profiles."""
    subject, family = finding.subjects[0], finding.family
    change = {"amplified": "Amplification", "deleted": "Deep loss"}.get(family, family.capitalize())
    note = f"the shares are those of {subject}" if len(finding.subjects) > 1 else ""
    return f"{change} of {listed(list(finding.subjects))}", note, f"{family}:{subject}"


def _markers(segments: Measured, profiles: ClassProfiles) -> Iterator[Marker]:
    series = profiles.series("segments", segments.info.assay, ALL)
    for text, _, event in map(_words, focal_events(segments, series, [])):
        yield Marker(event, text, max(profiles.commonest_share("segments", event), _RAREST))


def _described(
    finding: Finding, segments: Measured, profiles: ClassProfiles, label: str
) -> Described:
    return reporter.described_event(finding, segments, profiles, label, _words(finding))


def _rows(summary: Summary) -> Iterator[FindingRow]:
    for title, key in (("Amplified", "amplified"), ("Deep losses", "deleted")):
        if key in summary:
            ratios = {"part of " * ("in_part" in g) + g["gene"]: g["log2"] for g in summary[key]}
            names = [gene if r is None else f"{gene} ({r:+.1f})" for gene, r in ratios.items()]
            note = "log2 ratios" if any(ratio is not None for ratio in ratios.values()) else ""
            yield reporter.alteration_row(title, names, note, _MOST_GENES)


_FIGURES = {
    "copy_number": Figure(figures.profile_numbers, figures.draw_profile),
    "gene_copy_number": Figure(figures.gene_numbers, figures.draw_genes),
}
REPORTER = reporter.Reporter(
    _summary,
    _rows,
    _FIGURES,
    findings,
    _described,
    altered_genes=lambda segments: (gene["gene"] for _, gene in reported_genes(segments)),
    markers=_markers,
)
