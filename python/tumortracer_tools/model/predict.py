"""Prediction with a model of any method."""

from functools import partial

import pandas as pd

from tumortracer_tools.features.clinical.likelihoods import report_unknown_values
from tumortracer_tools.features.cohort import Cohort

from .ensemble import decide
from .manifest import Ensemble, Toome
from .model import StoredModel
from .published import toome, tumortracer
from .published.votes import score_forests
from .scorer import Scorer
from .scores import Scores, prediction_table


def score(model: StoredModel, cohort: Cohort, quiet: bool = False) -> Scores:
    method = model.manifest.method
    if not quiet:
        report_unknown_values(cohort, model.classes)
    if isinstance(method, Ensemble):
        graphs = {name: graph.run for name, graph in model.graphs.items()}
        scorer = Scorer(method, model.classes, graphs, cohort)
        return decide(method, scorer, scorer.rows, {})
    if isinstance(method, Toome):
        return score_forests(model, method, cohort, partial(toome.inputs, cohort, method))
    return score_forests(model, method, cohort, partial(tumortracer.inputs, cohort, method))


def predict(model: StoredModel, cohort: Cohort) -> pd.DataFrame:
    return prediction_table(model, score(model, cohort))
