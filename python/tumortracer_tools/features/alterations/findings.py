"""What a report says of the alterations that it was given."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from tumortracer_tools.features import names
from tumortracer_tools.features.assay import TERT_PROMOTER
from tumortracer_tools.features.findings import reporter
from tumortracer_tools.features.findings.clonal_markers import RAREST, Marker, is_common_driver
from tumortracer_tools.features.findings.profiles import MUTATED, ClassProfiles
from tumortracer_tools.features.findings.reporter import Described, FindingRow, Summary
from tumortracer_tools.features.findings.tumour import Finding, Measured
from tumortracer_tools.features.fusions import findings as fusions
from tumortracer_tools.kinds import Kind
from tumortracer_tools.wording import listed

from . import NO_FINDING, READ

_MOST_FINDINGS = 20  # each costs one more prediction
_MOST_LISTED = 30  # the page folds the rest away


class Event(NamedTuple):
    """What tumours have or lack, as the class profiles count it."""

    name: str
    genes: tuple[str, ...]
    kind: Kind  # of the files that would show it


@cache
def event_of(feature: str, value: float) -> Event | None:
    family, gene = feature.split(":")[0] + ":", feature.split(":")[1]
    if family == names.GENE or gene == TERT_PROMOTER:
        return Event(MUTATED + gene, (gene,), "calls")
    if family == names.CALL and abs(value) > 1:
        return Event(f"{'amplified' if value > 0 else 'deleted'}:{gene}", (gene,), "segments")
    if family in (names.FUSION, names.REARRANGED):
        return Event(feature, tuple(feature.removeprefix(family).split("::")), "fusions")
    return None


def _findings(report: Measured, profiles: ClassProfiles, types: list[str]) -> Iterator[Finding]:
    series = profiles.series("alterations", report.info.assay, types[0])
    events = {name: e for name, value in report.values.items() if (e := event_of(name, value))}
    fused = {gene for event in events.values() if event.genes[1:] for gene in event.genes}
    for name in sorted(events, key=lambda n: -series.highest_share(events[n].name, types))[
        :_MOST_FINDINGS
    ]:
        event, rows = events[name], [name]
        if event.kind == "calls":
            small = (names.GENE, names.TRUNCATING, names.HOTSPOT)
            rows += [
                f for f in report.values if f.startswith(small) and f.split(":")[1] in event.genes
            ]
        elif event.kind == "fusions":
            if name.startswith(names.REARRANGED) and event.genes[0] in fused:
                continue
            rows += [*names.REARRANGED.of(event.genes), *names.INTRAGENIC.of(event.genes)]
        yield Finding("alterations", "alteration", event.genes, dict.fromkeys(rows, np.nan))


def _described(
    finding: Finding, report: Measured, profiles: ClassProfiles, label: str
) -> Described:
    feature = next(iter(finding.undone))
    event = event_of(feature, report.values[feature])
    assert event
    words = dict.fromkeys(filter(None, map(report.notes.get, finding.undone)))
    text = listed(list(words)) if event.kind == "calls" else report.notes[feature]
    note = f"any {event.genes[0].replace('_', ' ')} mutation" * (event.kind == "calls")
    return reporter.described_event(finding, report, profiles, label, (text, note, event.name))


def _summary(report: Measured, *_: object) -> Summary:
    read, others = (report.info.accounting.get(key, "") for key in (READ, NO_FINDING))
    found = [] if read == reporter.NONE_FOUND else read.split("; ")
    cancers = fusions.diagnostic_fusions()
    return {
        "alterations": found,
        "no_finding": others.split("; ") if others else [],
        "diagnostic_fusions": {report.notes[f]: cancers[f] for f in report.values if f in cancers},
    }


def _rows(summary: Summary) -> Iterator[FindingRow]:
    yield from fusions.diagnostic_rows(summary["diagnostic_fusions"])
    yield reporter.alteration_row("Read from the report", summary["alterations"], most=_MOST_LISTED)
    if summary["no_finding"]:
        yield reporter.alteration_row("Read, but no finding", summary["no_finding"])


def _markers(report: Measured, profiles: ClassProfiles) -> Iterator[Marker]:
    """A vendor prints what it chooses, so none of these can be shown to be absent elsewhere."""
    for feature in report.values:
        if feature.startswith(names.FUSION):
            yield fusions.fusion_marker(feature, report.notes[feature], profiles)
        elif feature.startswith(names.HOTSPOT):
            _, gene, change = feature.split(":", 2)
            change = change.removeprefix("p.")
            named = (f for f, protein in profiles.protein_changes.items() if protein == change)
            bases = [feature, *(f for f in named if f.split(":")[1] == gene)]
            # It is compared with calls as the commonest base change that gives this protein.
            share, key = max((profiles.commonest_share("calls", f), f) for f in bases)
            name = f"{gene.replace('_', ' ')} {change}"
            yield Marker(key, name, max(share, RAREST), "", is_common_driver(gene, share))


REPORTER = reporter.Reporter(_summary, _rows, {}, _findings, _described, markers=_markers)
