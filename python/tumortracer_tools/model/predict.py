"""Prediction with a model of any method."""

from collections.abc import Mapping
from functools import partial

import pandas as pd

from tumortracer_tools.arrays import Probabilities
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.clinical.likelihoods import (
    likelihoods,
    patient_contexts,
    report_unknown_values,
)
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.kinds import PRINTED_KINDS

from .ensemble import decide
from .manifest import Ensemble, Toome
from .model import StoredModel
from .published import toome, tumortracer
from .published.votes import score_forests
from .scorer import Scorer
from .scores import Scores, prediction_table
from .stacking import site_probabilities, type_probabilities
from .stains import stained, with_stains


def score(model: StoredModel, cohort: Cohort) -> Scores:
    report_unknown_values(cohort, model.classes)
    return quiet_score(model, cohort)


def site_scores(model: StoredModel, cohort: Cohort) -> Probabilities:
    """The `sites` of `score`, at half the cost: no reason for withholding a call is sought."""
    method, classes = model.manifest.method, model.classes
    # Whether a histology moves the sites depends on whether there is a call.
    if not isinstance(method, Ensemble) or any(c.histology for c in cohort.context.values()):
        return quiet_score(model, cohort).sites
    scorer = _scorer(model, method, cohort)
    context = likelihoods(
        patient_contexts(cohort, cohort.samples, classes), method.context, classes
    )
    types = type_probabilities(method, scorer, scorer.rows, {}, context)
    for at, results in enumerate(_stains(cohort)):
        if results:
            types[at] = stained(types[at], results, classes)
    return site_probabilities(classes, types, method.spread)


def _scorer(model: StoredModel, method: Ensemble, cohort: Cohort) -> Scorer:
    graphs = {name: graph.run for name, graph in model.graphs.items()}
    return Scorer(method, model.classes, graphs, cohort)


def _stains(cohort: Cohort) -> list[Mapping[str, bool]]:
    return [cohort.context[sample].read_stains().results for sample in cohort.samples]


def quiet_score(model: StoredModel, cohort: Cohort) -> Scores:
    """As `score`, for samples whose details were already reported."""
    method = model.manifest.method
    if isinstance(method, Ensemble):
        scorer = _scorer(model, method, cohort)
        _refuse_counting_twice(scorer)
        scores = decide(method, scorer, scorer.rows, {})
        return with_stains(scores, _stains(cohort), model.classes, method.spread)
    if isinstance(method, Toome):
        return score_forests(model, method, cohort, partial(toome.inputs, cohort, method))
    return score_forests(model, method, cohort, partial(tumortracer.inputs, cohort, method))


def _refuse_counting_twice(scorer: Scorer) -> None:
    twice = scorer.scope(scorer.rows, {}).holds(f"alterations & ({' | '.join(PRINTED_KINDS)})")
    if twice.any():
        sample = scorer.cohort.samples[int(twice.argmax())]
        raise InputError(
            f"sample {sample!r} has both a report's alterations and calls, segments or fusions, "
            "whose findings would count twice; give the files if you have the calls, and "
            "otherwise the report"
        )


def predict(model: StoredModel, cohort: Cohort) -> pd.DataFrame:
    return prediction_table(model, score(model, cohort))
