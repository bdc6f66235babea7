"""What is fitted to the lab's cases: a logistic regression, and the parent's weight beside it."""

import warnings
from collections.abc import Collection

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from tumortracer_tools.arrays import Mask, Matrix, Probabilities
from tumortracer_tools.taxonomy import OTHER

from .settings import SETTINGS


def fit_learner(
    features: Matrix, labels: pd.DataFrame, added: Collection[str]
) -> LogisticRegression | None:
    """Every site counts alike, so it learns nothing of the lab's mix. None without two sites."""
    patients = labels[labels["site"] != OTHER].groupby("site")["patient"].nunique()
    sites = set(patients.index[patients >= SETTINGS.min_site_patients])
    if len(known := sites.difference(added)) < SETTINGS.min_known_sites:
        sites = known
    is_learned = labels["site"].isin(sites).to_numpy()
    features, labels = features[is_learned], labels[is_learned]
    carriers = np.count_nonzero(features[~labels["patient"].duplicated()], axis=0)
    features *= carriers >= SETTINGS.min_feature_patients
    if len(sites) < 2 or not (variance := features.var(axis=0).sum()):
        return None
    weight = 1 / labels.groupby("patient")["site"].transform("size")
    weight *= weight.sum() / len(sites) / weight.groupby(labels["site"]).transform("sum")
    # One scale for all features keeps the emphasis that the parent gave each.
    learner, mean = LogisticRegression(C=SETTINGS.inverse_penalty / variance), features.mean(axis=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        learner.fit(features - mean, labels["site"], weight)
    learner.intercept_ -= learner.coef_ @ mean  # so that it takes features that are not centred
    return learner


def fit_parent_weight(types: Probabilities, is_true: Mask) -> float:
    """Temperature scaling: the power of its probabilities that makes the true sites likeliest."""

    def log_loss(power: float) -> float:
        odds = types**power
        # The floor keeps a wrong label, or a new site, from ruling the fit.
        return float(-np.log((odds * is_true).sum(axis=1) / odds.sum(axis=1) + 1e-4).sum())

    bounds = SETTINGS.min_parent_weight, SETTINGS.max_parent_weight
    return round(float(minimize_scalar(log_loss, bounds=bounds).x), 3)
