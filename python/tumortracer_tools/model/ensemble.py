"""The default method: learners that are stacked, calibrated, and say when they do not know."""

from dataclasses import replace
from itertools import compress

import numpy as np

from tumortracer_tools.arrays import Indices, Probabilities
from tumortracer_tools.features.clinical.likelihoods import likelihoods, patient_contexts
from tumortracer_tools.features.encoding.formula import Scope
from tumortracer_tools.kinds import KINDS, Kind

from .abstention import conflicts, low_probability, vetoed, with_calls_kept
from .manifest import NEVER, Assumptions, Ensemble
from .scorer import Scorer
from .scores import UNUSABLE, Scores, marked_inputs
from .stacking import ANY_INPUT, first_that_holds, site_probabilities, type_probabilities


def only(*kinds: Kind) -> Assumptions:
    """The assumptions that hide every other kind of input."""
    return {kind: 0 for kind in KINDS if kind not in kinds}


def decide(ensemble: Ensemble, scorer: Scorer, rows: Indices, assume: Assumptions) -> Scores:
    """The answers for these rows of the scorer's cohort."""
    scope, classes = scorer.scope(rows, assume), scorer.classes
    scores = with_thresholds(ensemble, scope, weigh(ensemble, scorer, rows, assume))
    uncalled = compress(scores.samples, scores.reasons)
    if not any(scorer.cohort.context[sample].histology for sample in uncalled):
        return scores
    plain = with_thresholds(ensemble, scope, weigh(ensemble, scorer, rows, assume, histology=False))
    contexts = patient_contexts(scorer.cohort, scores.samples, classes)
    return with_calls_kept(scores, plain, contexts, classes)


def with_thresholds(ensemble: Ensemble, scope: Scope, scores: Scores) -> Scores:
    limits = [(limit.call, limit.shortlist) for limit in ensemble.thresholds] + [(NEVER, None)]
    chosen = first_that_holds(scope, [limit.when for limit in ensemble.thresholds])
    call, shortlist = np.array(limits, float)[chosen].T
    reasons, best = [list(why) for why in scores.reasons], scores.sites.max(axis=1).tolist()
    for at, (why, setting) in enumerate(zip(reasons, scores.settings, strict=True)):
        if setting and all(reason.code == UNUSABLE for reason in why):
            why += low_probability(setting, best[at], call[at])
    return replace(scores, reasons=reasons, call_threshold=call, shortlist_threshold=shortlist)


def weigh(
    ensemble: Ensemble, scorer: Scorer, rows: Indices, assume: Assumptions, histology: bool = True
) -> Scores:
    """Probabilities, with every reason for no call except a probability under the threshold."""
    cohort, classes, scope = scorer.cohort, dict(scorer.classes), scorer.scope(rows, assume)
    samples = [cohort.samples[row] for row in rows]
    contexts = patient_contexts(cohort, samples, classes, hide_sex=assume.get("sex") == 0)
    if not histology:
        contexts = [
            replace(context, exclusions=[r for r in context.exclusions if not r.histologies])
            for context in contexts
        ]
    context = likelihoods(contexts, ensemble.context, classes)
    types = type_probabilities(ensemble, scorer, rows, assume, context)
    sites = site_probabilities(classes, types, ensemble.spread)
    bare = type_probabilities(ensemble, scorer, rows, assume | {"sex": 0})
    used = scope.matrix(KINDS) != 0

    def alone(kind: Kind) -> Probabilities:
        has = used[:, KINDS.index(kind)]
        probabilities = np.where(has[:, None], sites, np.nan)
        at = np.flatnonzero(has & (used.sum(1) > 1))  # the other rows have only this input
        if len(at):
            lone = type_probabilities(ensemble, scorer, rows[at], assume | only(kind), context[at])
            probabilities[at] = site_probabilities(classes, lone, ensemble.spread)
        return probabilities

    vetoes = vetoed(ensemble, scorer, rows, assume, context, sites)
    conflicting = conflicts(contexts, classes, bare)
    reasons = [
        [*marked_inputs(cohort, sample), *vetoes[at], *conflicting[at]]
        for at, sample in enumerate(samples)
    ]
    return Scores(
        samples=samples,
        types=types,
        sites=sites,
        inputs=[tuple(compress(KINDS, flags)) for flags in used.tolist()],
        settings=combinations(ensemble, scope),
        reasons=reasons,
        by_input={kind: alone(kind) for kind in compress(KINDS, used.any(axis=0))},
        without_context=site_probabilities(classes, bare, ensemble.spread),
    )


def combinations(ensemble: Ensemble, scope: Scope) -> list[str]:
    """Each sample's input combination, such as "panel: calls + sex"; empty without any input."""
    assays = [*(f"{name}: " for name in ensemble.assays), ""]
    return [
        assays[assay] + " + ".join(compress(ensemble.parts, parts)) if has_input else ""
        for assay, parts, has_input in zip(
            first_that_holds(scope, list(ensemble.assays.values())).tolist(),
            scope.matrix(ensemble.parts.values()).tolist(),
            scope.holds(ANY_INPUT).tolist(),
            strict=True,
        )
    ]
