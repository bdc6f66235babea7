"""The stains that tell the leading cancer types apart, from data/stains.tsv."""

import csv
from collections.abc import Mapping
from functools import cache
from itertools import combinations
from typing import Any

from tumortracer_tools.data import DATA
from tumortracer_tools.taxonomy import CancerType, types_of

RESULTS = ("positive", "variable", "negative")
_UNKNOWN = {"result": "not known", "source": "", "reference": ""}
_MOST_STAINS = 7


@cache
def known_stains() -> dict[str, dict[str, dict[str, str]]]:
    """By cancer type and stain: its `result`, `source` and `reference`."""
    known: dict[str, dict[str, dict[str, str]]] = {}
    with (DATA / "stains.tsv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            cited = {key: row[key] for key in ("source", "reference")}
            for result in RESULTS:
                for code in row[result].split():
                    known.setdefault(code, {})[row["stain"]] = {"result": result} | cited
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
    """A type that the table lacks gives way to one of its site and histology that it has."""
    possible = types_of(label, site)
    alike = [
        other
        for other in types_of("", site)
        if possible and not set(other.histologies).isdisjoint(possible[0].histologies)
    ]
    return next(
        (one for one in possible + alike if one.code in known_stains()),
        possible[0] if possible else None,
    )
