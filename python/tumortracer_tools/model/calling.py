"""Where to draw the line between a call and no call."""

import numpy as np
from numpy.typing import NDArray

from tumortracer_tools.model.graph import Probabilities

CALL_ACCURACY = 0.95
NEVER = 2.0  # a threshold that no score reaches
_FEWEST_CALLS = 20


def call_threshold(
    score: Probabilities, right: NDArray[np.bool_], floor: float = 0.0, margin: float = 0.0
) -> float:
    """The lowest score, from `floor` up, at and above which held-out answers are 95% right.

    `margin` is how many standard errors must be to spare.
    """
    order = np.argsort(-score, kind="stable")
    ranked, called = score[order], np.arange(1, len(order) + 1)
    accuracy = np.cumsum(right[order]) / called
    accuracy -= margin * np.sqrt(accuracy * (1 - accuracy) / called)
    ends_a_tie = np.append(ranked[1:] < ranked[:-1], True)[: len(order)]
    good = ends_a_tie & (accuracy >= CALL_ACCURACY) & (called >= _FEWEST_CALLS) & (ranked >= floor)
    if not good.any():
        return NEVER
    last = np.flatnonzero(good)[-1]
    return floor if last == np.count_nonzero(ranked >= floor) - 1 else float(ranked[last])
