"""What adapting changes, written into the parent's ensemble, which prediction runs like any other.

In an adapted combination of inputs, a class's log odds are the weighted sum of the parent's and of
the local learner's log likelihood ratio for its site.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd
from msgspec.structs import replace
from sklearn.linear_model import LogisticRegression

from tumortracer_tools.features.encoding.definitions import Definitions
from tumortracer_tools.model.manifest import Encoder, Ensemble, Prior, Score, Threshold

from .combinations import Combination
from .settings import SETTINGS


@dataclass(frozen=True)
class Amendment:
    combination: Combination
    learner: LogisticRegression | None  # without one, the parent's probabilities are kept
    parent_weight: float
    mix: "pd.Series[float] | None"  # each site's share of the lab's patients, if asked for
    call: float = 0  # the thresholds, which hold where they are stricter than the parent's
    shortlist: float = 1


def with_added_classes(parent: Ensemble, added: list[str]) -> Ensemble:
    """They have no share yet. Evidence and context treat them as an average class."""
    count = len(added)
    return replace(
        parent,
        priors=[replace(prior, shares=prior.shares + [0.0] * count) for prior in parent.priors],
        context={
            part: {key: row + [round(sum(row) / len(row), 6)] * count for key, row in table.items()}
            for part, table in parent.context.items()
        },
    )


def amended(
    parent: Ensemble, classes: Mapping[str, str], changes: Sequence[Amendment]
) -> tuple[Ensemble, dict[str, LogisticRegression]]:
    """The ensemble with these changes, and its new learners by the names of their graphs."""
    # An adapted model may be adapted again, and it has more variables than its parent.
    prefix = f"local{len(parent.definitions.variables)}"
    a_class_of = {site: label for label, site in classes.items()}
    scale = "1"  # a formula for the parent's weight
    variables, encoders, learners, weights, priors, thresholds = {}, {}, {}, {}, [], []
    for at, change in enumerate(changes):
        name, combination = f"{prefix}_{at}", change.combination
        variables[name] = combination.formula
        for old in combination.thresholds:
            call = max(old.call, change.call)
            shortlist = old.shortlist and min(old.shortlist, change.shortlist)
            thresholds.append(Threshold(f"{name} & ({old.when})", call, shortlist))
        if change.learner:
            # A site's other classes get the same evidence as this one; other sites get none.
            known = [a_class_of[site] for site in change.learner.classes_]
            inputs, shares = combination.inputs, [1 / len(known)] * len(known)
            encoders[name] = Encoder(inputs, known, shares, {"regression": [name]})
            learners[name], weights[name] = change.learner, {name: SETTINGS.local_weight}
            scale = f"where({name}, {change.parent_weight}, {scale})"
            priors.append(Prior(name, _prior(change, change.learner.classes_)))
    ensemble = replace(
        parent,
        definitions=parent.definitions | Definitions(variables=variables | {prefix: scale}),
        encoders=parent.encoders | encoders,
        scores=parent.scores | {name: Score(name, "regression") for name in encoders},
        weights={f"({term}) * {prefix}": row for term, row in parent.weights.items()} | weights,
        priors=priors + parent.priors,
        thresholds=thresholds + parent.thresholds,
    )
    return ensemble, learners


def _prior(change: Amendment, learned: Sequence[str]) -> list[float]:
    prior = change.combination.prior
    of_site = prior.groupby(level=0).sum()
    is_new = prior.index.isin([site for site in learned if not of_site[site]])
    prior = prior.mask(is_new, SETTINGS.added_share * of_site[of_site > 0].median())
    # Weighed like the parent's evidence, or the answers would drift to the common sites.
    prior = prior**change.parent_weight / (prior**change.parent_weight).sum()
    if change.mix is not None:
        within_site = (prior / prior.groupby(level=0).transform("sum")).fillna(0)
        local = within_site * change.mix.reindex(prior.index, fill_value=0)
        prior += SETTINGS.local_mix_share * (local - prior)
    return (prior / prior.sum()).tolist()
