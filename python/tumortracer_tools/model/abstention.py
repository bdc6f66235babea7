"""Every reason for which an ensemble makes no call."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from tumortracer_tools.arrays import Indices, Probabilities
from tumortracer_tools.features.clinical.likelihoods import Exclusion, PatientContext
from tumortracer_tools.taxonomy import OTHER, named_sites, site_name

from .manifest import NEVER, Assumptions, Condition, Disagreement, Doubt, Ensemble, Unnamed
from .scorer import Scorer
from .scores import LOW_PROBABILITY, Reason, Scores
from .stacking import site_probabilities, type_probabilities


def vetoed(
    ensemble: Ensemble,
    scorer: Scorer,
    rows: Indices,
    assume: Assumptions,
    context: Probabilities,
    sites: Probabilities,
) -> list[list[Reason]]:
    """For each row, the manifest's vetoes that hold. `sites` are the rows' probabilities."""
    reasons: list[list[Reason]] = [[] for _ in rows]
    scope, classes = scorer.scope(rows, assume), scorer.classes
    for veto in ensemble.vetoes:
        asked = np.flatnonzero(scope.holds(veto.applies))
        if not len(asked):
            continue
        if isinstance(veto, Condition):
            for at in asked[scorer.scope(rows[asked], assume).holds(veto.when)]:
                reasons[at].append(Reason(veto.code, veto.message))
            continue
        assumed = assume if isinstance(veto, Doubt) else assume | veto.assume
        types = type_probabilities(ensemble, scorer, rows[asked], assumed, context[asked])
        if isinstance(veto, Doubt):
            leads = np.isin(list(classes), veto.types)[types.argmax(axis=1)]
            for at in asked[leads & (sites[asked].max(axis=1) < veto.least)]:
                reasons[at].append(Reason(veto.code, veto.message))
        elif isinstance(veto, Unnamed):
            for at in asked[types @ [site == OTHER for site in classes.values()] > 0.5]:
                if not any(reason.code == veto.unless for reason in reasons[at]):
                    reasons[at].append(Reason(veto.code, veto.message))
        else:
            if veto.favoured:
                types *= [veto.favoured.get(site, 1) for site in classes.values()]
                types /= types.sum(axis=1, keepdims=True).clip(1e-30)
            second_opinion = site_probabilities(classes, types, ensemble.spread)
            for at, message in _disagreements(veto, classes, sites[asked], second_opinion):
                reasons[asked[at]].append(Reason(veto.code, message))
    return reasons


def _disagreements(
    veto: Disagreement, classes: Mapping[str, str], first: Probabilities, second: Probabilities
) -> Iterator[tuple[int, str]]:
    """The rows in which the `second` opinion of the sites has another leader, with messages."""
    names = np.array(named_sites(classes))
    answers, leaders = (names[np.nan_to_num(sites).argmax(axis=1)] for sites in (first, second))
    holds = (leaders != answers) & (second.max(axis=1) >= veto.least)
    if veto.answers is not None:
        holds &= np.isin(answers, veto.answers)
    for at in np.flatnonzero(holds).tolist():
        yield at, veto.message.replace("{site}", site_name(leaders[at]))


def conflicts(
    contexts: Sequence[PatientContext], classes: Mapping[str, str], types: Probabilities
) -> list[list[Reason]]:
    """No call where the context rules out what `types` points to: a runner-up would look sure."""
    names = named_sites(classes)
    rows_by_rule: dict[Exclusion, list[int]] = {}
    for at, context in enumerate(contexts):
        for rule in context.exclusions:
            rows_by_rule.setdefault(rule, []).append(at)
    broken: dict[tuple[int, Exclusion], Reason] = {}
    for rule, rows in rows_by_rule.items():
        misfits = rule.rules_out(classes)
        by_class = site_probabilities(classes, types[rows] * misfits, "all")
        is_out = [site in rule.sites for site in names]
        ruled_out = np.where(is_out, site_probabilities(classes, types[rows], "all"), by_class)
        # Most types misfit any histology, so weak evidence would always seem to contradict it.
        points_there = bool(rule.sites) | misfits[types[rows].argmax(axis=1)]
        for at in np.flatnonzero(points_there & (ruled_out.sum(axis=1) > rule.limit)).tolist():
            site = site_name(names[ruled_out[at].argmax()])
            message = f"the inputs contradict each other: they point to {site}, but {rule.words}"
            broken[rows[at], rule] = Reason(rule.code, message)
    return [
        [broken[at, rule] for rule in context.exclusions if (at, rule) in broken]
        for at, context in enumerate(contexts)
    ]


def with_calls_kept(
    scores: Scores, plain: Scores, contexts: Sequence[PatientContext], classes: Mapping[str, str]
) -> Scores:
    """Keep each call of `plain`, the scores without the histology, that the histology fits.

    The histology then only chooses among the types of each site.
    """
    site_of, names = np.array(list(classes.values())), named_sites(classes)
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
