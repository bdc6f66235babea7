"""Every reason for which an ensemble makes no call."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from tumortracer_tools.arrays import Indices, Probabilities
from tumortracer_tools.features.clinical.likelihoods import Exclusion, PatientContext
from tumortracer_tools.taxonomy import OTHER, site_name

from .manifest import NEVER, Assumptions, Condition, Ensemble, Unnamed, Veto
from .scorer import Scorer
from .scores import LOW_PROBABILITY, Reason, Scores
from .stacking import site_probabilities, type_probabilities


def vetoed(
    ensemble: Ensemble,
    scorer: Scorer,
    rows: Indices,
    assume: Assumptions,
    context: Probabilities,
    answers: Sequence[str],
) -> list[list[Reason]]:
    """For each row, the manifest's vetoes that hold. `answers` are the best-ranked sites."""
    reasons: list[list[Reason]] = [[] for _ in rows]
    scope, best = scorer.scope(rows, assume), np.array(answers)
    for veto in ensemble.vetoes:
        asked = np.flatnonzero(scope.holds(veto.applies))
        if not len(asked):
            continue
        found = _check(veto, ensemble, scorer, rows[asked], assume, context[asked], best[asked])
        for at, message in found:
            earlier = reasons[asked[at]]
            if not (isinstance(veto, Unnamed) and any(r.code == veto.unless for r in earlier)):
                earlier.append(Reason(veto.code, message))
    return reasons


def _check(
    veto: Veto,
    ensemble: Ensemble,
    scorer: Scorer,
    rows: Indices,
    assume: Assumptions,
    context: Probabilities,
    answers: np.ndarray,
) -> Iterator[tuple[int, str]]:
    if isinstance(veto, Condition):
        holds = scorer.scope(rows, assume).holds(veto.when)
        return ((at, veto.message) for at in np.flatnonzero(holds).tolist())
    types = type_probabilities(ensemble, scorer, rows, assume | veto.assume, context)
    if isinstance(veto, Unnamed):
        holds = types @ [site == OTHER for site in scorer.classes.values()] > 0.5
        return ((at, veto.message) for at in np.flatnonzero(holds).tolist())
    sites = site_probabilities(scorer.classes, types, ensemble.spread)
    names = np.array(sorted(set(scorer.classes.values()) - {OTHER}))
    leaders = names[np.nan_to_num(sites).argmax(axis=1)]
    holds = (leaders != answers) & (sites.max(axis=1) >= veto.least)
    if veto.answers is not None:
        holds &= np.isin(answers, veto.answers)
    return (
        (at, veto.message.replace("{site}", site_name(leaders[at])))
        for at in np.flatnonzero(holds).tolist()
    )


def conflicts(
    contexts: Sequence[PatientContext], classes: Mapping[str, str], types: Probabilities
) -> list[list[Reason]]:
    """Ruling out what `types`, the evidence alone, points to would make a runner-up look sure."""
    names = sorted(set(classes.values()) - {OTHER})
    stating: dict[Exclusion, list[int]] = {}
    for at, context in enumerate(contexts):
        for rule in context.exclusions:
            stating.setdefault(rule, []).append(at)
    found: dict[tuple[int, Exclusion], Reason] = {}
    for rule, rows in stating.items():
        misfits = rule.rules_out(classes)
        by_class = site_probabilities(classes, types[rows] * misfits, "all")
        is_out = [site in rule.sites for site in names]
        ruled_out = np.where(is_out, site_probabilities(classes, types[rows], "all"), by_class)
        # Most types misfit any histology, so weak evidence would always seem to contradict it.
        points_there = bool(rule.sites) | misfits[types[rows].argmax(axis=1)]
        for at in np.flatnonzero(points_there & (ruled_out.sum(axis=1) > rule.limit)).tolist():
            site = site_name(names[ruled_out[at].argmax()])
            message = f"the inputs contradict each other: they point to {site}, but {rule.words}"
            found[rows[at], rule] = Reason(rule.code, message)
    return [
        [found[at, rule] for rule in context.exclusions if (at, rule) in found]
        for at, context in enumerate(contexts)
    ]


def with_calls_kept(
    scores: Scores, plain: Scores, contexts: Sequence[PatientContext], classes: Mapping[str, str]
) -> Scores:
    """A call that is made without the histology, in `plain`, stands if the histology fits it.

    The histology then only chooses among the types of each site.
    """
    site_of, names = np.array(list(classes.values())), sorted(set(classes.values()) - {OTHER})
    same_site = site_of[:, None] == site_of
    types, sites, reasons = scores.types.copy(), scores.sites.copy(), list(scores.reasons)
    by_input = {kind: alone.copy() for kind, alone in scores.by_input.items()}
    for at, context in enumerate(contexts):
        if plain.reasons[at] or not reasons[at]:
            continue
        likeliest = (types[at] * (site_of == names[plain.sites[at].argmax()])).argmax()
        if not any(rule.rules_out(classes)[likeliest] for rule in context.exclusions):
            types[at] *= (plain.types[at] @ same_site) / (types[at] @ same_site).clip(1e-30)
            sites[at], reasons[at] = plain.sites[at], []
            for kind, alone in by_input.items():
                alone[at] = plain.by_input[kind][at]
    return replace(scores, types=types, sites=sites, reasons=reasons, by_input=by_input)


def low_probability(combination: str, probability: float, threshold: float) -> list[Reason]:
    if threshold == NEVER:
        message = (
            f"on held-out patients, answers from these inputs ({combination}) were not 95% right"
        )
        return [Reason("not_validated", message)]
    if round(probability, 4) < threshold:
        message = f"no site is likely enough: a call from these inputs needs {threshold:.1%}"
        return [Reason(LOW_PROBABILITY, message)]
    return []
