"""The stains that tell the leading cancer types apart, from data/stains.tsv."""

from collections.abc import Mapping
from functools import cache
from itertools import combinations
from typing import Any

from tumortracer_tools.data import shipped_rows
from tumortracer_tools.taxonomy import CancerType, types_of

RESULTS = ("positive", "variable", "negative")
_UNKNOWN = {"result": "not known", "source": "", "reference": ""}
_MOST_STAINS = 7


@cache
def known_stains() -> dict[str, dict[str, dict[str, str]]]:
    """By cancer type and stain: its `result`, `source` and `reference`."""
    known: dict[str, dict[str, dict[str, str]]] = {}
    for stain, *types_by_result, source, reference in shipped_rows("stains"):
        for result, codes in zip(RESULTS, types_by_result, strict=True):
            cited = {"result": result, "source": source, "reference": reference}
            for code in codes.split():
                known.setdefault(code, {})[stain] = cited
    return known


def stains(leading: Mapping[str, str]) -> list[dict[str, Any]]:
    """From each leading site's likeliest class, the stains that best tell them apart."""
    types = [
        described for site, label in leading.items() if (described := _described_type(label, site))
    ]
    profiles = [known_stains().get(kind.code, {}) for kind in types]

    def worth(stain: str) -> tuple[int, int]:
        """How far apart it is known to set the types; then whether it is typical of only some."""
        results = [
            RESULTS.index(profile[stain]["result"]) for profile in profiles if stain in profile
        ]
        contrast = sum(abs(first - second) for first, second in combinations(results, 2))
        return contrast, 0 < results.count(0) < max(len(profiles), 2)

    names = dict.fromkeys(stain for profile in profiles for stain in profile)
    chosen = sorted(filter(lambda s: any(worth(s)), names), key=worth, reverse=True)[:_MOST_STAINS]
    return [
        {
            "cancer_type": kind.code,
            "type_name": kind.name,
            "stains": [{"stain": name} | profile.get(name, _UNKNOWN) for name in chosen],
        }
        for kind, profile in zip(types, profiles, strict=True)
        if chosen
    ]


def _described_type(label: str, site: str) -> CancerType | None:
    """The class's type, or if the table lacks it, one of the same site and histology."""
    possible = types_of(label, site)
    if not possible:
        return None
    histologies = set(possible[0].histologies)
    alike = [other for other in types_of("", site) if histologies.intersection(other.histologies)]
    return next((kind for kind in possible + alike if kind.code in known_stains()), possible[0])
