"""From the votes of a published method's trees to an answer, and the reasons to withhold it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np

from tumortracer_tools.arrays import Floats32, Mask, Matrix, Probabilities
from tumortracer_tools.features.clinical.likelihoods import PatientContext, patient_contexts
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.names import NONSYNONYMOUS
from tumortracer_tools.kinds import Kind
from tumortracer_tools.model.manifest import NEVER
from tumortracer_tools.model.model import StoredModel
from tumortracer_tools.model.scores import LOW_PROBABILITY, Reason, Scores, marked_inputs
from tumortracer_tools.taxonomy import OTHER, site_name

MAJORITY = 0.5
FEWEST_MUTATIONS = 5
SitePooling = Callable[..., Any]  # np.max or np.sum: how the scores of a site's types make its own


@dataclass(frozen=True)
class Inputs:
    """What a forest is given, for each sample of a cohort."""

    values: Matrix
    usable: Mask  # whether there is enough to score at all
    objections: list[list[str]]  # why a score must not become a call


def setting_name(kinds: Sequence[Kind]) -> str:
    return "+".join(kinds)


def kinds_of(setting: str) -> tuple[Kind, ...]:
    return cast("tuple[Kind, ...]", tuple(setting.split("+")) if setting else ())


def mutation_counts(cohort: Cohort) -> Floats32:
    """Protein-changing mutations; NaN without calls, as when a sample has only a spectrum."""
    return cohort.tables["calls"].matrix(cohort.samples, [NONSYNONYMOUS])[:, 0]


def is_panel(cohort: Cohort, sample: str, kind: Kind) -> bool:
    info = cohort.tables[kind].samples.get(sample)
    return info is not None and info.assay.kind == "panel"


def call_objections(cohort: Cohort, sample: str, mutations: float) -> list[str]:
    if np.isnan(mutations):
        return ["this model needs somatic calls"]
    if is_panel(cohort, sample, "calls"):
        return ["this model needs an exome or a genome, not a panel"]
    if mutations < FEWEST_MUTATIONS:
        return [f"too few protein-changing mutations ({mutations:.0f}; {FEWEST_MUTATIONS} needed)"]
    return []


def tally(
    model: StoredModel,
    cohort: Cohort,
    votes: Probabilities,
    settings: Sequence[str],
    objections: Sequence[Sequence[str]],
    pool: SitePooling,
) -> Scores:
    """Scores with every reason for no call but low confidence, which `require_confidence` adds."""
    site_of = np.array(list(model.classes.values()))
    sites = np.column_stack([pool(votes[:, site_of == site], axis=1) for site in model.sites])
    other = pool(votes[:, site_of == OTHER], axis=1, initial=0)
    names, reasons = model.sites, []
    contexts = patient_contexts(cohort, cohort.samples, model.classes)
    for at, sample in enumerate(cohort.samples):
        why = marked_inputs(cohort, sample) or [
            Reason("unsuitable_input", text) for text in objections[at]
        ]
        if settings[at] and not why:
            scores = sites[at].round(4)
            why = _vetoes(names[scores.argmax()], scores.max(), other[at], contexts[at])
        reasons.append(why)
    return Scores(cohort.samples, votes, sites, list(map(kinds_of, settings)), settings, reasons)


def _vetoes(site: str, score: float, other: float, context: PatientContext) -> list[Reason]:
    for rule in context.exclusions:
        if rule.rules_out({site: site})[0]:
            sex = context.values["sex"] if rule.code == "sex_conflict" else None
            misfit = f"does not fit a {sex} patient" if sex else f"is ruled out: {rule.words}"
            return [Reason(rule.code, f"the best-ranked site, {site_name(site)}, {misfit}")]
    if round(other, 4) >= score:
        return [
            Reason(
                "unlisted_cancer", "it looks most like a cancer whose site this model cannot name"
            )
        ]
    if score <= MAJORITY:
        return [Reason(LOW_PROBABILITY, "no site has the votes of most trees")]
    return []


def confidence(scores: Scores) -> Probabilities:
    """Best minus second-best score, as the predictions table shows it."""
    ranked = np.sort(scores.sites.round(4), axis=1)
    margin: Probabilities = (ranked[:, -1] - ranked[:, -2]).round(4)
    return margin


def require_confidence(scores: Scores, thresholds: Sequence[float]) -> Scores:
    reasons = []
    for why, margin, needed in zip(scores.reasons, confidence(scores), thresholds, strict=True):
        if why or not margin < needed:
            reasons.append(why)
        elif needed == NEVER:
            message = "too few held-out answers were right for this model to make calls"
            reasons.append([Reason("not_validated", message)])
        else:
            message = f"confidence {margin:.3f} is under the {needed:.3f} that a call needs"
            reasons.append([Reason(LOW_PROBABILITY, message)])
    return replace(scores, reasons=reasons)


def score_forests(
    model: StoredModel,
    call_confidence: Mapping[str, float],
    cohort: Cohort,
    inputs: Callable[[str], Inputs],
    pool: SitePooling,
) -> Scores:
    """Score each sample with the first of the model's forests for which it has the inputs."""
    votes = np.full((len(cohort.samples), len(model.classes)), np.nan)
    settings = [""] * len(votes)
    objections: list[list[str]] = [[] for _ in settings]
    for place, (setting, graph) in enumerate(model.graphs.items(), start=1):
        given, waiting = inputs(setting), np.isnan(votes[:, 0])
        taken = waiting & given.usable
        if place < len(model.graphs):  # a forest that needs less may have no objection
            taken &= np.array([not against for against in given.objections], dtype=bool)
        if taken.any():
            votes[taken] = graph.run(given.values[taken])
        for at in np.flatnonzero(waiting):
            settings[at], objections[at] = setting if taken[at] else "", given.objections[at]
    thresholds = [call_confidence.get(name, NEVER) for name in settings]
    return require_confidence(tally(model, cohort, votes, settings, objections, pool), thresholds)
