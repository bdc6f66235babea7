"""One regularised stacker, fitted on held-out scores for every input combination at once."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from msgspec import structs
from scipy.optimize import minimize

from tumortracer_tools.arrays import Array, Floats, Mask, Matrix
from tumortracer_tools.features.clinical.likelihoods import likelihoods, patient_contexts
from tumortracer_tools.features.registry import EVIDENCE
from tumortracer_tools.model.manifest import Ensemble
from tumortracer_tools.model.stacking import priors, softmax

from .held_out import HeldOutView
from .settings import CALIBRATION

LEARNED_PARTS = ("biopsy_site", "age")  # of the context; each counts only as far as it helps


@dataclass(frozen=True)
class Design:
    """Every array has a row for each sample in each held-out view."""

    terms: Matrix  # by `terms(ensemble)`
    scores: Matrix  # by score and class
    context: Matrix  # by LEARNED_PARTS and class: log likelihoods
    offset: Matrix  # by class: the log of the prior times the likelihood of the sex
    true_site: Mask  # by class
    true_type: Mask  # by class
    weight: Floats
    patient: Array

    @classmethod
    def joined(cls, parts: Sequence["Design"]) -> "Design":
        columns = ([getattr(part, field.name) for part in parts] for field in fields(cls))
        return cls(*map(np.concatenate, columns))


@dataclass(frozen=True)
class Stacker:
    weights: dict[str, dict[str, float]]
    exponents: dict[str, float]  # by learned part of the context; 0 leaves it out

    def applied(self, ensemble: Ensemble) -> Ensemble:
        context = {
            part: {value: np.power(row, power).round(6).tolist() for value, row in table.items()}
            for part, table in ensemble.context.items()
            if (power := self.exponents.get(part, 1))
        }
        weights = {term: self.weights.get(term, {}) for term in terms(ensemble)}
        return structs.replace(ensemble, weights=weights, context=context)


def terms(ensemble: Ensemble) -> list[str]:
    return ["1", *(term for kind in ensemble.inputs for term in EVIDENCE[kind].modality.terms)]


def design(full: Ensemble, of_fold: Ensemble, view: HeldOutView, rows: pd.DataFrame) -> Design:
    """For some `rows` of a view. Its fold's ensemble, `of_fold`, may lack parts of `full`."""
    scorer, assume, chosen = view.scorer, view.assume, view.rows[rows["at"].to_numpy()]
    scope, classes = scorer.scope(chosen, assume), scorer.classes
    contexts = patient_contexts(scorer.cohort, list(rows["sample"]), {}, assume.get("sex") == 0)
    contexts = [replace(context, exclusions=()) for context in contexts]

    def logged(part: str) -> Array:
        return np.log(likelihoods(contexts, {part: of_fold.context.get(part, {})}, classes))

    with np.errstate(divide="ignore"):
        offset = np.log(priors(of_fold, scope, len(classes))) + logged("sex")
    for encoder in of_fold.encoders.values():  # it is judged only among the classes that it knows
        is_used = scope.holds(" | ".join(encoder.inputs))
        offset[is_used[:, None] & scorer.unknown_to(encoder)] = -np.inf
    nothing, known = np.zeros(offset.shape, np.float32), terms(of_fold)
    scores = [
        scorer.score(n, chosen, assume) if n in of_fold.scores else nothing for n in full.scores
    ]
    return Design(
        scope.matrix(term if term in known else "0" for term in terms(full)),
        np.stack(scores, axis=1),
        np.stack([logged(part) for part in LEARNED_PARTS], axis=1, dtype=np.float32),
        offset.astype(np.float32),
        rows["site"].to_numpy(str)[:, None] == np.array(list(classes.values())),
        rows["label"].to_numpy(str)[:, None] == np.array(list(classes)),
        rows["weight"].to_numpy(),
        rows["patient"].to_numpy(),
    )


def fit_stacker(ensemble: Ensemble, held_out: Design) -> Stacker:
    """The weights under which the true sites and types are likeliest."""
    shape = (len(terms(ensemble)), len(ensemble.scores))
    start = np.zeros(shape[0] * shape[1] + len(LEARNED_PARTS))
    # Trees must earn their vote. The other learners of the same inputs start by sharing one.
    encoders = [ensemble.encoders[score.encoder] for score in ensemble.scores.values()]
    inputs = [None if "trees" in e.learners else tuple(e.inputs) for e in encoders]
    start[: shape[1]] = [1 / inputs.count(kinds) if kinds else 0 for kinds in inputs]
    patients = len(set(held_out.patient))
    weight = held_out.weight / max(held_out.weight.sum(), 1e-30)

    def loss(values: Array, least: float) -> tuple[float, Array]:
        losses, slopes = log_losses(held_out, values, shape, least)
        penalty = (values - start) * CALIBRATION.stacker_penalty / max(patients, 1)
        return weight @ losses + penalty @ (values - start) / 2, weight @ slopes + penalty

    # Few tumours have a partial encoder's input beside others, so those may only lower its weight.
    is_partial = [encoder.is_partial for encoder in encoders]
    can_be_negative = held_out.terms.min(axis=0, initial=0)[:, None] < 0
    highest = np.where(is_partial, np.arange(shape[0])[:, None] == 0, np.inf).ravel()
    lowest = np.where(is_partial & can_be_negative, 0, -np.inf).ravel()
    bounds = [*zip(lowest, highest, strict=True), *[(0, 1)] * len(LEARNED_PARTS)]
    # A weight that is cut at zero has no slope to come back by, so a first search cuts none.
    search = partial(minimize, loss, jac=True, bounds=bounds, method="L-BFGS-B")
    result = search(search(start, args=(-np.inf,), tol=1e-6).x, args=(0,), tol=1e-5)
    if not np.isfinite(result.fun):
        raise RuntimeError("the stacker's loss is not finite")
    best = result.x.round(3)
    best_losses, exponents = log_losses(held_out, best, shape)[0], {}
    for at, part in enumerate(LEARNED_PARTS, start=-len(LEARNED_PARTS)):
        without = best.copy()
        without[at] = 0
        gains = weight * (log_losses(held_out, without, shape)[0] - best_losses)
        by_patient = pd.Series(gains).groupby(held_out.patient).sum()
        helps = by_patient.sum() > CALIBRATION.context_errors * np.sqrt((by_patient**2).sum())
        exponents[part] = float(best[at] * helps)
    by_term = zip(terms(ensemble), best[: -len(LEARNED_PARTS)].reshape(shape).tolist(), strict=True)
    weights = {term: dict(zip(ensemble.scores, row, strict=True)) for term, row in by_term}
    return Stacker(weights, exponents)


def log_losses(
    data: Design, values: Array, shape: tuple[int, int], least: float = 0
) -> tuple[Any, Any]:
    """Each row's log loss of its site and type, and its slope in each of `values`."""
    coefficients, exponents = np.split(values.astype(np.float32), [shape[0] * shape[1]])
    weights = data.terms @ coefficients.reshape(shape)
    # As in prediction, a score whose weight is not positive is left out.
    logits = np.einsum("ns,nsc->nc", weights.clip(least), data.scores) + data.offset
    types = softmax(logits + np.einsum("p,npc->nc", exponents, data.context))
    losses, error, for_type = np.zeros(len(types)), np.zeros_like(types), CALIBRATION.type_share
    for truth, share in ((data.true_site, 1 - for_type), (data.true_type, for_type)):
        true = (types * truth).sum(axis=1, keepdims=True)
        # The floor keeps a wrong label, or a class that its fold never saw, from ruling the fit.
        floored = true + 1e-4
        losses -= share * np.log(floored[:, 0])
        error += share * types * (true - truth) / floored
    by_score = np.einsum("nc,nsc->ns", error, data.scores) * (weights >= least)
    by_term = (data.terms[:, :, None] * by_score[:, None, :]).reshape(len(error), -1)
    by_exponent = np.einsum("nc,npc->np", error, data.context)
    return losses, np.hstack([by_term, by_exponent])
