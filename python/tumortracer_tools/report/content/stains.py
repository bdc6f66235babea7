"""What the stains that were done changed, and which others would tell the leading types apart."""

from collections.abc import Collection, Mapping
from functools import cache, lru_cache
from itertools import combinations
from typing import Any

import numpy as np

from tumortracer_tools.features.clinical.stain_results import result_name
from tumortracer_tools.features.clinical.stain_table import figures, subtypes, usual_share
from tumortracer_tools.model.manifest import Ensemble
from tumortracer_tools.model.model import StoredModel
from tumortracer_tools.model.scores import Scores
from tumortracer_tools.model.stacking import site_probabilities
from tumortracer_tools.model.stains import stained
from tumortracer_tools.taxonomy import CancerType, types_of

_MOST_STAINS = 7
_USUAL, _RARE = 0.7, 0.2  # shares positive, above and under which a result is the type's
_SPECIFIC = 0.25  # the mean share of all types, under which a stain is typical of only some
_LEAST_CONTRAST = 0.4  # between two types' shares, for a stain to be worth doing


def _published(stain: str, kind: CancerType) -> dict[str, Any]:
    """A type's own figure. The page never shows one that was borrowed from a similar type."""
    if not (figure := figures()[stain].get(kind.code)):
        return {"result": "not known", "share": None, "n": None, "source": "", "reference": ""}
    result = (
        "positive" if figure.share >= _USUAL else "negative" if figure.share < _RARE else "variable"
    )
    return {"result": result, **figure._asdict(), "share": round(figure.share, 3)}


def suggested_stains(
    leading: Mapping[str, str], done: Collection[str] = ()
) -> list[dict[str, Any]]:
    """For each leading site's likeliest class, a positive stain, and those that tell them apart."""
    types = [kind for site, label in leading.items() for kind in _described(label, site)]
    chosen = _telling_stains(tuple(types), frozenset(done))
    return [
        {
            "cancer_type": kind.code,
            "type_name": kind.name,
            "stains": [{"stain": name} | _published(name, kind) for name in chosen],
        }
        for kind in types
        if any(kind.code in figures()[name] for name in chosen)
    ]


@lru_cache(maxsize=1000)
def _telling_stains(types: tuple[CancerType, ...], done: frozenset[str]) -> list[str]:
    def worth(stain: str) -> tuple[float, float]:
        """How far apart it sets the types; then, if only one has a figure, how typical it is."""
        known = figures()[stain]
        shares = [known[kind.code].share for kind in types if kind.code in known]
        gaps = [abs(first - second) for first, second in combinations(shares, 2)]
        is_typical = len(shares) == 1 and shares[0] >= _USUAL and usual_share(stain) < _SPECIFIC
        return sum(gap for gap in gaps if gap >= _LEAST_CONTRAST), shares[0] if is_typical else 0

    useful = [stain for stain in figures() if stain not in done and any(worth(stain))]
    positives = filter(None, (_most_typical(kind, done) for kind in types))
    return list(dict.fromkeys([*positives, *sorted(useful, key=worth, reverse=True)]))[
        :_MOST_STAINS
    ]


@lru_cache(maxsize=1000)
def _most_typical(kind: CancerType, done: frozenset[str]) -> str | None:
    """Of the stains that most tumours of a type are positive for, the most specific."""
    shares = {s: of[kind.code].share for s, of in figures().items() if kind.code in of}
    positive = [stain for stain in shares if shares[stain] > 0.5 and stain not in done]
    return max(positive, key=lambda stain: shares[stain] - 2 * usual_share(stain), default=None)


@cache
def _described(label: str, site: str) -> list[CancerType]:
    """The class's type; for a class that is a whole site, the type with the most figures."""
    possible = sorted(
        types_of(label, site), key=lambda kind: -sum(kind.code in row for row in figures().values())
    )
    return subtypes(possible[0]) if possible else []


def stain_effects(
    model: StoredModel,
    scores: Scores,
    at: int,
    results: Mapping[str, bool],
    ranking: list[dict[str, Any]],
) -> dict[str, Any] | None:
    """The leading site's probability without the stains, and with each of them alone."""
    method, plain = model.manifest.method, scores.unstained
    if not (results and plain and ranking and isinstance(method, Ensemble)):
        return None
    column, before = model.sites.index(ranking[0]["site"]), plain.sites[at].round(4)
    alone = np.array(
        [stained(plain.types[at], {stain: results[stain]}, model.classes) for stain in results]
    )
    values = site_probabilities(model.classes, alone, method.spread)[:, column].round(4).tolist()
    types = [kind for site in ranking[:2] for kind in _described(site["cancer_type"], site["site"])]
    return {
        "without": float(before[column]),
        "first_without": model.sites[before.argmax()],
        "types": [kind.name for kind in types],
        "results": [
            {
                "stain": stain,
                "result": result_name(is_positive),
                "value_with": value,
                "published": [_published(stain, kind) for kind in types],
            }
            for (stain, is_positive), value in zip(results.items(), values, strict=True)
        ],
    }
