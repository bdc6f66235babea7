"""How often each cancer type is positive for a stain, and so how likely a set of results is."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from tumortracer_tools.arrays import Probabilities
from tumortracer_tools.data import shipped_rows
from tumortracer_tools.taxonomy import OTHER, CancerType, cancer_types, types_of

OTHER_TYPES = "*"  # of a study that found a stain (nearly) absent from all that it does not name
_UNCOUNTED = 10  # tumours that a figure counts for, if its source gave no number
_BORROWED = 5  # tumours that the share of similar types counts for, beside a type's own
_SUREST = 0.02  # since laboratories differ, and a metastasis may differ from its primary
_LESSER_FORM = 0.25  # the odds of a type's further histologies, such as oesophageal squamous
_SUBTYPES = {
    "ovary_other": (
        ("MOV", "mucinous ovarian carcinoma"),
        ("EOV", "endometrioid ovarian carcinoma"),
    )
}


class Figure(NamedTuple):
    share: float
    n: int | None
    source: str
    reference: str


@cache
def figures() -> dict[str, dict[str, Figure]]:
    """By stain and cancer type."""
    table: dict[str, dict[str, Figure]] = defaultdict(dict)
    for stain, types, percent, n, source, reference in shipped_rows("stains/shares"):
        figure = Figure(float(percent) / 100, int(n) if n else None, source, reference)
        table[stain] |= dict.fromkeys(types.split(), figure)
    return dict(table)


@cache
def _stains() -> dict[str, tuple[str, str]]:
    """Each stain's group of related ones, and the result that marks a type."""
    return {
        name: (group or name, telling) for name, group, telling, _ in shipped_rows("stains/names")
    }


def subtypes(kind: CancerType) -> list[CancerType]:
    """The type itself, unless the table has figures for its parts instead."""
    return [replace(kind, code=code, name=name) for code, name in _SUBTYPES.get(kind.code, ())] or [
        kind
    ]


@cache
def _types() -> list[CancerType]:
    return [part for kind in cancer_types().values() for part in subtypes(kind)]


@cache
def usual_share(stain: str) -> float:
    return fmean(_share(stain, kind, kind.histologies[0]) for kind in _types())


@cache
def _published_for(stain: str, histology: str) -> list[CancerType]:
    known = figures()[stain]
    return [kind for kind in _types() if kind.code in known and kind.histologies[0] == histology]


@cache
def _unmarked(stain: str) -> float:
    """A stain is mostly published for the lineages that it marks."""
    shares = [figure.share for figure in figures()[stain].values()]
    return min(shares) if _stains()[stain][1] == "positive" else max(shares)


def _share(stain: str, kind: CancerType, histology: str) -> float:
    """A type's own figure, drawn towards the median of the most similar types that have one."""
    known = figures()[stain]
    own = known.get(kind.code) if histology == kind.histologies[0] else None
    alike = [other for other in _published_for(stain, histology) if other.code != kind.code]
    tiers = [
        [other.code for other in alike if other.site == kind.site != OTHER],
        [other.code for other in alike if other.group == kind.group != ""],
        [OTHER_TYPES] * (OTHER_TYPES in known and histology == kind.histologies[0]),
        [other.code for other in alike],
    ]
    codes = next(filter(None, tiers), [])
    similar = median([known[code].share for code in codes]) if codes else _unmarked(stain)
    n, share = (own.n or _UNCOUNTED, own.share) if own else (0, 0)
    return min(max((n * share + _BORROWED * similar) / (n + _BORROWED), _SUREST), 1 - _SUREST)


@cache
def _forms() -> list[tuple[CancerType, str]]:
    return [(kind, histology) for kind in _types() for histology in kind.histologies]


@cache
def _form_shares(classes: tuple[tuple[str, str], ...]) -> Probabilities:
    """Classes by forms. A class that the taxonomy lacks may be any."""
    forms = _forms()
    odds = np.array([1 if name == kind.histologies[0] else _LESSER_FORM for kind, name in forms])
    members = (
        {part for kind in types_of(*pair) for part in subtypes(kind)} or _types()
        for pair in classes
    )
    weights = np.array([[kind in types for kind, _ in forms] for types in members]) * odds
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


@cache
def _shares(stain: str) -> Probabilities:
    return np.array([_share(stain, *form) for form in _forms()])


def likelihoods(results: Mapping[str, bool], classes: Mapping[str, str]) -> Probabilities:
    """Of the results, in each class. Related stains count once, by their geometric mean."""
    groups = defaultdict(list)
    for stain, is_positive in results.items():
        shares = _shares(stain)
        groups[_stains()[stain][0]].append(np.log(shares if is_positive else 1 - shares))
    in_forms = np.exp(np.sum([np.mean(logs, axis=0) for logs in groups.values()], axis=0))
    return np.asarray(_form_shares(tuple(classes.items())) @ in_forms)
