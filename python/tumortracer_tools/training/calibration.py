"""Each situation's weights and call threshold, from held-out opinions."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize

from tumortracer_tools.features.table import Matrix
from tumortracer_tools.model.calling import CALL_ACCURACY, NEVER, call_threshold
from tumortracer_tools.model.ensemble import weigh
from tumortracer_tools.model.file import Model
from tumortracer_tools.model.fusion import by_situation, fuse, plain_weights, terms
from tumortracer_tools.model.hearing import Hearing
from tumortracer_tools.model.situation import Situation
from tumortracer_tools.training.priors import class_shares, sex_shares

# The pull towards plain weights, in tumours: it keeps a small cohort from looking perfect.
_CAUTION = 10


def calibrated(model: Model, hearing: Hearing, labels: pd.DataFrame) -> Model:
    """A copy of `model` calibrated on `hearing`, whose patients all stand in `labels`."""
    calibration: dict[str, Any] = {
        "priors": _priors(model, labels),
        "sex": sex_shares(labels, model.classes),
        "situations": {},
    }
    model = replace(model, calibration=calibration)
    truth = labels.loc[list(hearing.samples)]
    types = pd.Index(model.classes).get_indexer(pd.Index(truth["label"]))
    for situation, rows in by_situation(hearing.situations):
        opinions, offset = terms(model, hearing.take(rows), situation)
        weights = _weights(opinions, offset, types[rows], plain_weights(situation, len(opinions)))
        calibration["situations"][situation.name] = {"weights": weights}

    scores = weigh(model, hearing)
    undoubted = np.array([not reasons for reasons in scores.reasons])
    right = np.array(model.sites)[scores.sites.argmax(axis=1)] == truth["site"].to_numpy()
    best = scores.sites.max(axis=1).round(4)
    for situation, rows in by_situation(hearing.situations):
        rows = rows[undoubted[rows]]
        threshold = call_threshold(best[rows], right[rows], _floor(situation), margin=1)
        calibration["situations"][situation.name]["threshold"] = threshold
    return model


def withhold_unproven_calls(model: Model) -> None:
    """A threshold that few tumours reach can be luck, which shows when it meets another fold."""
    for setting, figures in model.accuracy.items():
        if (figures["called_accuracy"] or 0) < CALL_ACCURACY:
            model.calibration["situations"][setting]["threshold"] = NEVER
            figures.update(called=0.0, called_accuracy=None)


def _floor(situation: Situation) -> float:
    """Where most tumours are easy, being right 95% of the time overall lets weak answers pass."""
    if "expression" in situation.inputs:
        return 0.9
    return 0.6 if len(situation.inputs) > 1 else 0.8


def _priors(model: Model, labels: pd.DataFrame) -> dict[str, list[float]]:
    known: dict[str, set[str]] = {}
    for name, stored in model.schema.items():
        lead = name if name in ("exome", "panel") else "expression"
        known.setdefault(lead, set()).update(stored["committee"]["classes"])
    priors = {}
    for lead, classes in known.items():
        shares = class_shares(labels, on_panel=lead == "panel")
        shares = shares[shares.index.isin(classes)].reindex(list(model.classes), fill_value=0)
        priors[lead] = (shares / shares.sum()).round(6).tolist()
    return priors


def _weights(
    opinions: Matrix, offset: Matrix, truth: NDArray[Any], plain: list[float]
) -> list[float]:
    """The weights, none negative, under which the true classes are likeliest."""
    possible = np.isfinite(offset[np.arange(len(truth)), truth])
    opinions, offset, truth = opinions[:, possible], offset[possible], truth[possible]
    at_truth = (np.arange(len(truth)), truth)
    observed = opinions[:, *at_truth].sum(axis=1, dtype=np.float64)
    precise = opinions.astype(np.float64)
    flat = precise.reshape(len(opinions), -1)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        probabilities, pull = fuse(precise, offset, weights), weights - plain
        value = -np.log(probabilities[at_truth] + 1e-300).sum() + _CAUTION * pull @ pull / 2
        return value, flat @ probabilities.ravel() - observed + _CAUTION * pull

    bounds = [(0, None)] * len(plain)
    fitted = minimize(loss, plain, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-6)
    weights: list[float] = fitted.x.round(3).tolist()
    return weights
