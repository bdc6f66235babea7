"""From the votes of a published method's trees to an answer, and the reasons to withhold it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from tumortracer_tools.arrays import Floats32, Mask, Matrix, Probabilities
from tumortracer_tools.features.clinical.likelihoods import PatientContext, patient_contexts
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.names import NONSYNONYMOUS
from tumortracer_tools.kinds import Kind
from tumortracer_tools.model.manifest import NEVER, Forests, Toome
from tumortracer_tools.model.model import StoredModel
from tumortracer_tools.model.scores import LOW_PROBABILITY, Reason, Scores, marked_inputs
from tumortracer_tools.taxonomy import OTHER, site_name

MAJORITY = 0.5
FEWEST_MUTATIONS = 5


@dataclass(frozen=True)
class Inputs:
    """What a forest is given, for each sample of a cohort."""

    values: Matrix
    usable: Mask  # whether there is enough to score at all
    objections: list[list[str]]  # why a score must not become a call


@dataclass(frozen=True)
class Votes:
    """What the forests said, for each sample of a cohort."""

    shares: Probabilities  # by class; NaN where no forest could score the sample
    settings: list[str]  # the input combination of the forest that scored it, or else ""
    objections: list[list[str]]


def kinds_of(setting: str) -> tuple[Kind, ...]:
    return cast("tuple[Kind, ...]", tuple(setting.split("+")) if setting else ())


def mutation_counts(cohort: Cohort) -> Floats32:
    """Protein-changing mutations; NaN without calls, as when a sample has only a spectrum."""
    return cohort.tables["calls"].matrix(cohort.samples, [NONSYNONYMOUS])[:, 0]


def is_panel(cohort: Cohort, sample: str, kind: Kind) -> bool:
    info = cohort.tables[kind].samples.get(sample)
    return info is not None and info.assay.kind == "panel"


def has_exome(cohort: Cohort) -> Mask:
    panel = np.array([is_panel(cohort, name, "calls") for name in cohort.samples], dtype=bool)
    return np.asarray((mutation_counts(cohort) > 0) & ~panel)


def call_objections(cohort: Cohort, sample: str, mutations: float) -> list[str]:
    if np.isnan(mutations):
        return ["this model needs somatic calls"]
    if is_panel(cohort, sample, "calls"):
        return ["this model needs an exome or a genome, not a panel"]
    if mutations < FEWEST_MUTATIONS:
        return [f"too few protein-changing mutations ({mutations:.0f}; {FEWEST_MUTATIONS} needed)"]
    return []


def tally(model: StoredModel, cohort: Cohort, votes: Votes) -> Scores:
    """Scores with every reason for no call but low confidence, which `require_confidence` adds."""
    # TOOme's types share the votes of one forest. TumorTracer has a forest for each type.
    pool = np.add if isinstance(model.manifest.method, Toome) else np.maximum
    site_of, shares = np.array(list(model.classes.values())), votes.shares
    names, reasons = model.sites, []
    sites = np.column_stack([pool.reduce(shares[:, site_of == site], axis=1) for site in names])
    other = pool.reduce(shares[:, site_of == OTHER], axis=1, initial=0)
    contexts = patient_contexts(cohort, cohort.samples, model.classes)
    for at, sample in enumerate(cohort.samples):
        why = marked_inputs(cohort, sample) or [
            Reason("unsuitable_input", text) for text in votes.objections[at]
        ]
        if votes.settings[at] and not why:
            scores = sites[at].round(4)
            why = _vetoes(names[scores.argmax()], scores.max(), other[at], contexts[at])
        reasons.append(why)
    kinds = list(map(kinds_of, votes.settings))
    return Scores(cohort.samples, shares, sites, kinds, votes.settings, reasons)


def _vetoes(site: str, score: float, other: float, context: PatientContext) -> list[Reason]:
    for rule in context.exclusions:
        if rule.rules_out({site: site})[0]:
            sex = context.values["sex"] if rule.code == "sex_conflict" else None
            misfit = f"does not fit a {sex} patient" if sex else f"is ruled out: {rule.words}"
            return [Reason(rule.code, f"the best-ranked site, {site_name(site)}, {misfit}")]
    if round(other, 4) >= score:
        message = "it looks most like a cancer whose site this model cannot name"
        return [Reason("unlisted_cancer", message)]
    if score <= MAJORITY:
        return [Reason(LOW_PROBABILITY, "no site has the votes of most trees")]
    return []


def require_confidence(scores: Scores, thresholds: Sequence[float]) -> Scores:
    reasons = []
    for why, margin, needed in zip(scores.reasons, scores.confidence, thresholds, strict=True):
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
    model: StoredModel, method: Forests, cohort: Cohort, inputs_for: Callable[[str], Inputs]
) -> Scores:
    """Score each sample with the first of the model's forests for which it has the inputs."""
    shares = np.full((len(cohort.samples), len(model.classes)), np.nan)
    settings = [""] * len(shares)
    objections: list[list[str]] = [[] for _ in settings]
    for number, (setting, graph) in enumerate(model.graphs.items(), start=1):
        inputs, waiting = inputs_for(setting), np.isnan(shares[:, 0])
        taken = waiting & inputs.usable
        if number < len(model.graphs):  # a later forest needs less, so it may have no objection
            taken &= np.array([not against for against in inputs.objections], dtype=bool)
        if taken.any():
            shares[taken] = graph.run(inputs.values[taken])
        for at in np.flatnonzero(waiting):
            settings[at], objections[at] = setting if taken[at] else "", inputs.objections[at]
    scores = tally(model, cohort, Votes(shares, settings, objections))
    return require_confidence(scores, [method.call_confidence.get(s, NEVER) for s in settings])
