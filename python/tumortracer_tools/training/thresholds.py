"""Where to draw the line between a call and no call, and at the end of a shortlist."""

import numpy as np

from tumortracer_tools.arrays import Array, Mask, Probabilities
from tumortracer_tools.model.manifest import NEVER

CALL_ACCURACY, SHORTLIST_COVERAGE = 0.95, 0.9
_FEWEST_CALLS = 20


def call_threshold(
    score: Probabilities,
    right: Mask,
    floor: float = 0.0,
    weights: Array | None = None,
    margin: float = 0.0,
) -> float:
    """The lowest score, from `floor` up, at and above which held-out answers are 95% right.

    `margin` is how many standard errors must be to spare.
    """
    order = np.argsort(-score, kind="stable")
    ranked, called = score[order], np.arange(1, len(order) + 1)
    weight = np.ones(len(order)) if weights is None else weights[order]
    total = np.maximum(np.cumsum(weight), 1e-30)
    accuracy = np.cumsum(weight * right[order]) / total
    accuracy -= margin * np.sqrt((accuracy * (1 - accuracy)).clip(0) * np.cumsum(weight**2)) / total
    ends_a_tie = np.append(ranked[1:] < ranked[:-1], True)[: len(order)]
    good = ends_a_tie & (accuracy >= CALL_ACCURACY) & (called >= _FEWEST_CALLS) & (ranked >= floor)
    if not good.any():
        return NEVER
    last = np.flatnonzero(good)[-1]
    return floor if last == np.count_nonzero(ranked >= floor) - 1 else float(ranked[last])


def shortlist_threshold(true_site: Probabilities, weights: Array) -> float:
    """The highest probability that the true site reaches 90% of the time: a conformal set.

    `true_site` is its probability, or 1 where it is first, since the first is always listed.
    """
    missed = max(1 - SHORTLIST_COVERAGE * (1 + 1 / len(true_site)), 0)
    least = np.quantile(true_site, missed, weights=weights + 1e-30, method="inverted_cdf")
    return float(min(least, 0.5))
