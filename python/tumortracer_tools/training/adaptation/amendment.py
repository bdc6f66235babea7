"""The adjustments as changes to the parent's manifest, which prediction runs like any other."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
from msgspec.structs import replace

from tumortracer_tools.modalities.encoding import Definitions
from tumortracer_tools.model.manifest import Encoder, Ensemble, Prior, Score, Threshold
from tumortracer_tools.training.adaptation.adjustment import Adjustment
from tumortracer_tools.training.adaptation.combinations import Combination
from tumortracer_tools.training.adaptation.learner import Fitted, LocalLearner


def with_added_classes(parent: Ensemble, added: list[str]) -> Ensemble:
    """They have no share yet. Evidence and context treat them as an average class."""
    count = len(added)
    return replace(
        parent,
        encoders={
            name: replace(own, rivals=[*own.rivals, *added])
            for name, own in parent.encoders.items()
        },
        priors=[replace(own, shares=[*own.shares, *[0.0] * count]) for own in parent.priors],
        context={
            part: {
                value: [*own, *[round(sum(own) / len(own), 6)] * count]
                for value, own in table.items()
            }
            for part, table in parent.context.items()
        },
    )


def amended(
    parent: Ensemble,
    classes: Mapping[str, str],
    changes: Sequence[tuple[Combination, Sequence[LocalLearner], Adjustment]],
    unseen: frozenset[int],
) -> tuple[Ensemble, dict[str, Fitted]]:
    """Each change holds only in its own input combination. Also gives the new graphs' learners."""
    # An adapted model may be adapted again, and it has more variables than its parent.
    prefix = f"local{len(parent.definitions.variables)}"
    a_class_of = {site: label for label, site in classes.items()}
    variables, scales, priors, thresholds = {}, ["1"], [], []
    weights: dict[str, dict[str, float]] = {}
    names: dict[LocalLearner, str] = {}
    encoders, fits = {}, {}
    for at, (combination, learners, own) in enumerate(changes):
        flag = f"{prefix}_inputs{at}"
        variables[flag] = combination.formula
        scales.append(f"{own.scale - 1:.3f} * {flag}")
        if not np.array_equal(own.prior, combination.prior):
            priors.append(Prior(flag, own.prior.tolist()))
        thresholds += [
            Threshold(
                f"{flag} & ({old.when})",
                max(old.call, own.call),
                old.shortlist and min(old.shortlist, own.shortlist),
            )
            for old in combination.thresholds
        ]
        weights[flag] = {}
        scores = product(("all", "added"), learners)
        for (which, learner), weight in zip(scores, own.weights, strict=False):
            if weight and (fitted := learner.without(unseen)):
                graph = names.setdefault(learner, f"{prefix}-{learner.kind}-{len(names)}")
                fits[graph], weights[flag][f"{graph} {which}"] = fitted, weight
                # A site's other classes get the evidence for the one named. No share, no evidence.
                scored = [which == "all" or site in learner.added for site in fitted.sites]
                encoders[f"{graph} {which}"] = Encoder(
                    {learner.kind: learner.input},
                    [a_class_of[site] for site in fitted.sites],
                    [is_scored / len(scored) for is_scored in scored],
                    {"regression": [graph]},
                )
    variables[f"{prefix}_scale"] = " + ".join(scales)
    scaled = {f"({term}) * {prefix}_scale": own for term, own in parent.weights.items()}
    ensemble = replace(
        parent,
        definitions=parent.definitions | Definitions(variables=variables),
        encoders=parent.encoders | encoders,
        scores=parent.scores | {name: Score(name, "regression") for name in encoders},
        weights=scaled | weights,
        priors=priors + parent.priors,
        thresholds=thresholds + parent.thresholds,
    )
    return ensemble, fits
