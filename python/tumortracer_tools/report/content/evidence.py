"""The findings for a site and against it. A weight is the ratio of the two values beside it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from tumortracer_tools.features.findings.profiles import ALL, ClassProfiles
from tumortracer_tools.features.findings.reporter import Described
from tumortracer_tools.features.findings.tumour import Finding
from tumortracer_tools.features.findings.usual import log_ratio
from tumortracer_tools.features.registry import EVIDENCE
from tumortracer_tools.taxonomy import type_name

from .explanation import Evidence, Explained

_MOST_FOR, _MOST_AGAINST, _MOST_OVER_RUNNER_UP = 6, 2, 3
_LEAST_WEIGHT = math.log(1.5)
_NOTABLE_FALL = 0.1  # in the best site's probability, for it to rest on one finding
_ABSENCES = ("absence", "low")


@dataclass(frozen=True)
class _Weighed:
    item: Evidence
    words: Described
    label: str

    @property
    def is_absence(self) -> bool:
        return self.item.finding.family in _ABSENCES

    def over(self, other: str) -> float:
        ratio = log_ratio(self.words.usual_in(self.label), self.words.usual_in(other))
        # A marker that is off speaks for the type in which it is usually lower.
        return -ratio if self.item.finding.family == "low" else ratio


def evidence(explained: Explained, profiles: ClassProfiles, value: float) -> dict[str, Any]:
    """`value` is the best site's probability or score."""
    (label, runner_up), inputs = explained.types[:2], explained.tumour.inputs

    def described(finding: Finding) -> Described:
        reporter = EVIDENCE[finding.kind].reporter
        return reporter.described(finding, inputs[finding.kind], profiles, label)

    weighed = [
        _Weighed(item, described(item.finding), label)
        for item in explained.evidence
        # Most tumours have one or two of their type's markers off.
        if item.finding.family != "low" or len(item.finding.subjects) > 1
    ]

    def row(item: _Weighed, other: str, weighed_over: str) -> dict[str, Any]:
        return {
            "finding": item.words.text,
            "note": item.words.note,
            "in_type": item.words.usual_in(label).text,
            "in_rival": item.words.usual_in(other).text,
            "rival": type_name(other) or None,
            "input": item.item.finding.kind,
            "log_odds": round(item.over(weighed_over), 2) + 0,
            "log_odds_over_runner_up": round(item.over(runner_up), 2) + 0,
            "value_without": round(item.item.without, 4),
        }

    def speaking_for(other: str, most: int) -> list[_Weighed]:
        """Any tumour lacks many things, so an absence only follows what it has."""
        present = _strongest(
            [w for w in weighed if not w.is_absence], lambda w: w.over(other), most
        )
        absent = _strongest([w for w in weighed if w.is_absence], lambda w: w.over(other), 1)
        return (present + absent)[:most] if present else []

    def favoured(item: _Weighed) -> str:
        return min((runner_up, ALL), key=item.over)

    against = _strongest(weighed, lambda item: -item.over(favoured(item)), _MOST_AGAINST)
    keystone = min(
        (item for item in weighed if not item.is_absence),
        key=lambda w: w.item.without,
        default=None,
    )
    return {
        "for": [row(item, ALL, ALL) for item in speaking_for(ALL, _MOST_FOR)],
        "against": [row(item, favoured(item), favoured(item)) for item in against],
        "over_runner_up": [
            row(item, runner_up, ALL) for item in speaking_for(runner_up, _MOST_OVER_RUNNER_UP)
        ],
        "rests_on": row(keystone, ALL, ALL)
        if keystone and value - keystone.item.without >= _NOTABLE_FALL
        else None,
    }


def _strongest(
    found: Sequence[_Weighed], weigh: Callable[[_Weighed], float], most: int
) -> list[_Weighed]:
    """The inputs take turns, since a marker gene's ratios dwarf a mutation's."""
    weights = [weigh(item) for item in found]
    by_input: dict[str, list[int]] = {}
    for at in sorted(range(len(found)), key=lambda at: (-weights[at], found[at].words.text)):
        if weights[at] >= _LEAST_WEIGHT:
            by_input.setdefault(found[at].item.finding.kind, []).append(at)
    taken = [at for turn in zip_longest(*by_input.values()) for at in turn if at is not None]
    return [found[at] for at in sorted(taken[:most], key=lambda at: -weights[at])]
