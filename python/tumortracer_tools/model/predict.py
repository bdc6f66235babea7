"""Prediction with a model of any method."""

import pandas as pd

from tumortracer_tools.features.clinical.likelihoods import report_unknown_values
from tumortracer_tools.features.cohort import Cohort

from . import ensemble
from .manifest import Ensemble, Toome
from .model import StoredModel
from .published import toome, tumortracer
from .scores import Scores, prediction_table


def score(model: StoredModel, cohort: Cohort, quiet: bool = False) -> Scores:
    method = model.manifest.method
    if not quiet:
        report_unknown_values(cohort, model.classes)
    if isinstance(method, Ensemble):
        return ensemble.score(model, method, cohort)
    if isinstance(method, Toome):
        return toome.score(model, method, cohort)
    return tumortracer.score(model, method, cohort)


def predict(model: StoredModel, cohort: Cohort) -> pd.DataFrame:
    return prediction_table(model, score(model, cohort))
