"""The findings for a site and against it. A weight is the ratio of the two values beside it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from typing import Any

from tumortracer_tools.features.findings.profiles import ALL, ClassProfiles
from tumortracer_tools.features.findings.reporter import Described
from tumortracer_tools.features.findings.tumour import Finding
from tumortracer_tools.features.findings.usual import log_ratio
from tumortracer_tools.features.registry import EVIDENCE
from tumortracer_tools.taxonomy import type_name

from .explanation import Explained

_MOST_FOR, _MOST_AGAINST, _MOST_OVER_RUNNER_UP = 6, 2, 3
_LEAST_WEIGHT = math.log(1.5)
_NOTABLE_FALL = 0.1  # in the best site's probability, for it to rest on one finding
_ABSENCES = ("absence", "low")


@dataclass(frozen=True, eq=False)
class _Weighed:
    finding: Finding
    without: float  # as in `Evidence`
    words: Described
    label: str

    def over(self, other: str) -> float:
        """The log of how strongly it speaks for `label` rather than the type `other`."""
        ratio = log_ratio(self.words.usual_in(self.label), self.words.usual_in(other))
        # A marker that is off speaks for the type in which it is usually lower.
        return -ratio if self.finding.family == "low" else ratio


def evidence(explained: Explained, profiles: ClassProfiles, value: float) -> dict[str, Any]:
    """`value` is the best site's probability or score."""
    (label, runner_up), inputs = explained.types[:2], explained.tumour.inputs

    def described(finding: Finding) -> Described:
        reporter = EVIDENCE[finding.kind].reporter
        return reporter.described(finding, inputs[finding.kind], profiles, label)

    weighed = [
        _Weighed(item.finding, item.without, described(item.finding), label)
        for item in explained.evidence
        # Most tumours have one or two of their type's markers off.
        if item.finding.family != "low" or len(item.finding.subjects) > 1
    ]

    @cache
    def favoured(item: _Weighed) -> str:
        return min((runner_up, ALL), key=item.over)

    # What clearly favours any rival can only be against, however it compares with the others.
    unopposed = [item for item in weighed if item.over(favoured(item)) > -_LEAST_WEIGHT]
    present = [item for item in unopposed if item.finding.family not in _ABSENCES]
    absent = [item for item in unopposed if item.finding.family in _ABSENCES]

    def row(item: _Weighed, other: str, weighed_over: str) -> dict[str, Any]:
        return {
            "finding": item.words.text,
            "note": item.words.note,
            "in_type": item.words.usual_in(label).text,
            "in_rival": item.words.usual_in(other).text,
            "rival": type_name(other) or None,
            "input": item.finding.kind,
            "log_odds": round(item.over(weighed_over), 2) + 0,
            "log_odds_over_runner_up": round(item.over(runner_up), 2) + 0,
            "value_without": round(item.without, 4),
        }

    def speaking_for(other: str, most: int) -> list[_Weighed]:
        """Any tumour lacks many things, so one absence at most is shown, after what it has."""
        strongest = _strongest(present, lambda item: item.over(other), most)
        lacking = _strongest(absent, lambda item: item.over(other), 1)
        return (strongest + lacking)[:most] if strongest else []

    towards = speaking_for(ALL, _MOST_FOR)
    over_runner_up = speaking_for(runner_up, _MOST_OVER_RUNNER_UP)
    against = _strongest(weighed, lambda item: -item.over(favoured(item)), _MOST_AGAINST)
    shown = [item for item in towards + over_runner_up if item.finding.family not in _ABSENCES]
    keystone = min(shown, key=lambda item: item.without, default=None)
    return {
        "for": [row(item, ALL, ALL) for item in towards],
        "against": [row(item, favoured(item), favoured(item)) for item in against],
        "over_runner_up": [row(item, runner_up, ALL) for item in over_runner_up],
        "rests_on": row(keystone, ALL, ALL)
        if keystone and value - keystone.without >= _NOTABLE_FALL
        else None,
    }


def _strongest(
    items: Sequence[_Weighed], weigh: Callable[[_Weighed], float], most: int
) -> list[_Weighed]:
    """The inputs take turns, since a marker gene's ratios dwarf a mutation's."""
    weights = [weigh(item) for item in items]
    by_input: dict[str, list[int]] = {}
    for at in sorted(range(len(items)), key=lambda at: (-weights[at], items[at].words.text)):
        if weights[at] >= _LEAST_WEIGHT:
            by_input.setdefault(items[at].finding.kind, []).append(at)
    taken = [at for turn in zip_longest(*by_input.values()) for at in turn if at is not None]
    return [items[at] for at in sorted(taken[:most], key=lambda at: -weights[at])]
