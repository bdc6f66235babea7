"""What a report needs to know about one kind of evidence."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, NamedTuple

from tumortracer_tools.features.clinical.context import Context
from tumortracer_tools.wording import listed

from .clonal_markers import Marker
from .drawing import Drawing
from .profiles import ALL, ClassProfiles
from .tumour import Finding, Measured
from .usual import Usual, share_with, share_without

Summary = dict[str, Any]
Picture = dict[str, Any]
NONE_FOUND = "none found"


class Described(NamedTuple):
    text: str
    note: str  # a caveat, such as what the usual values are of
    usual_in: Callable[[str], Usual]  # a cancer type, or ALL for those other than the answer's


def described_event(
    finding: Finding,
    measured: Measured,
    profiles: ClassProfiles,
    label: str,
    words: tuple[str, str, str],
) -> Described:
    """For a finding that tumours have or lack. `words` are its text, note and name in `Series`."""
    text, note, event = words
    series_of = partial(profiles.series, finding.kind, measured.info.assay)
    share = share_without if finding.family == "absence" else share_with

    @cache
    def usual_in(other: str) -> Usual:
        if other == ALL:
            return share(series_of(label).elsewhere(event, label))
        return share(series_of(other).frequency(event, other))

    return Described(text, note, usual_in)


class FindingRow(NamedTuple):
    title: str
    text: str
    note: str = ""
    is_alteration: bool = False  # these rows come before the remarks of any kind
    more: Sequence[str] = ()  # further items of the text's list, which the page folds away


def alteration_row(title: str, items: list[str], note: str = "", most: int = 6) -> FindingRow:
    if len(items) <= most + 1:
        return FindingRow(title, listed(items) or NONE_FOUND, note, True)
    return FindingRow(title, ", ".join(items[:most]), note, True, items[most:])


class Leading(NamedTuple):
    """What a figure sets beside the tumour."""

    label: str  # the best-ranked cancer type
    sites: Sequence[str] = ()


class Figure(NamedTuple):
    numbers: Callable[[Measured, ClassProfiles, Leading], Picture | None]
    draw: Callable[[Picture, str], Drawing]  # given the title of the cancer type's part


def _undescribed(finding: Finding, *_: object) -> Described:
    raise NotImplementedError(finding.kind)


@dataclass(frozen=True)
class Reporter:
    # Its part of the JSON's `findings`, given the answer's type if the model used this input.
    summary: Callable[[Measured, ClassProfiles, str | None, Context], Summary] = lambda *_: {}
    rows: Callable[[Summary], Iterable[FindingRow]] = lambda _: ()  # of the page, from `findings`
    figures: Mapping[str, Figure] = field(default_factory=dict)
    # What may have moved the answer, given the cancer types in question, the answer first.
    findings: Callable[[Measured, ClassProfiles, list[str]], Iterable[Finding]] = lambda *_: ()
    # One of those in words, given the answer's type.
    described: Callable[[Finding, Measured, ClassProfiles, str], Described] = _undescribed
    # The genes that it shows to be altered, of which no other input may say that they are intact.
    altered_genes: Callable[[Measured], Iterable[str]] = lambda _: ()
    # What another tumour of the patient would share, if the two are one cancer.
    markers: Callable[[Measured, ClassProfiles], Iterable[Marker]] = lambda *_: ()
