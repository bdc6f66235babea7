"""From the learners' scores, the prior and the clinical context to calibrated probabilities."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tumortracer_tools.arrays import Array, Indices, Mask, Probabilities
from tumortracer_tools.features.encoding.formula import Scope
from tumortracer_tools.kinds import KINDS
from tumortracer_tools.taxonomy import OTHER

from .manifest import Assumptions, Ensemble, Spread
from .scorer import Scorer

ANY_INPUT = " | ".join(KINDS)


def first_that_holds(scope: Scope, formulas: Sequence[str]) -> Indices:
    """For each sample, the index of the first formula that holds; one past the end for none."""
    return np.asarray(np.argmax([scope.holds(formula) for formula in [*formulas, "1"]], axis=0))


def priors(ensemble: Ensemble, scope: Scope, classes: int) -> Probabilities:
    shares = [*(prior.shares for prior in ensemble.priors), [0.0] * classes]
    chosen = first_that_holds(scope, [prior.when for prior in ensemble.priors])
    used, rows = np.unique(chosen, return_inverse=True)
    return np.array([shares[at] for at in used]).reshape(-1, classes)[rows]


def type_probabilities(
    ensemble: Ensemble, scorer: Scorer, rows: Indices, assume: Assumptions, context: Any = 1
) -> Probabilities:
    """Rows by classes; NaN without any input. `context` is its likelihood in each class."""
    scope = scorer.scope(rows, assume)
    with np.errstate(divide="ignore"):
        logits = np.log(priors(ensemble, scope, len(scorer.classes)) * context)
    coefficients = [
        [by_score.get(name, 0) for name in ensemble.scores]
        for by_score in ensemble.weights.values()
    ]
    weights = scope.matrix(ensemble.weights).astype(float) @ np.array(coefficients)
    encoders = {name: ensemble.encoders[score.encoder] for name, score in ensemble.scores.items()}
    by_score = zip(ensemble.scores, weights.T, strict=True)
    for name, weight in sorted(by_score, key=lambda pair: encoders[pair[0]].is_partial):
        at = np.flatnonzero((weight > 0) & scope.holds(" | ".join(encoders[name].inputs)))
        if not len(at):
            continue
        evidence = weight[at, None] * scorer.score(name, rows[at], assume)
        if encoders[name].is_partial:
            evidence = _neutral(evidence, logits[at], scorer.unknown_to(encoders[name]))
        logits[at] += evidence
    types = softmax(logits)
    types[~scope.holds(ANY_INPUT)] = np.nan
    return types


def _neutral(evidence: Array, logits: Array, is_unknown: Mask) -> Array:
    """The unknown classes get the others' mean likelihood, and so keep their probability."""
    before = softmax(np.where(is_unknown, -np.inf, logits))
    mean = (before * np.exp(evidence)).sum(axis=1, keepdims=True)
    return np.where(is_unknown, np.log(mean.clip(1e-30)), evidence)


def softmax(logits: Array) -> Probabilities:
    """All zero where every class is ruled out."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True).clip(-1e9))
    return np.asarray(odds / np.maximum(odds.sum(axis=1, keepdims=True), 1e-30))


def site_probabilities(
    classes: Mapping[str, str], types: Probabilities, spread: Spread = "possible"
) -> Probabilities:
    """Sum types to sites. The chance of a cancer that the model cannot name is spread evenly."""
    site_of = np.array(list(classes.values()))
    is_other = site_of == OTHER
    sites = types @ (site_of[:, None] == np.unique(site_of[~is_other]))
    takes = (sites > 0) | (spread == "all")
    share = (types @ is_other)[:, None] / np.maximum(takes.sum(axis=1, keepdims=True), 1)
    return np.asarray(sites + share * takes)
