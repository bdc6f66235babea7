"""Weighing a hearing's opinions, and the patient's sex, into calibrated probabilities."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tumortracer_tools.features.table import Matrix
from tumortracer_tools.model.file import OTHER, Model
from tumortracer_tools.model.graph import Probabilities
from tumortracer_tools.model.hearing import Hearing
from tumortracer_tools.model.situation import Situation

IMPOSSIBLE_SITES = {"female": ("prostate", "testis"), "male": ("cervix", "endometrium", "ovary")}


def by_situation(situations: NDArray[np.object_]) -> Iterator[tuple[Situation, NDArray[np.int64]]]:
    """Each situation that has any input, with its rows."""
    rows: dict[Situation, list[int]] = {}
    for at, situation in enumerate(situations):
        rows.setdefault(situation, []).append(at)
    return ((situation, np.array(own)) for situation, own in rows.items() if situation.inputs)


def terms(model: Model, hearing: Hearing, situation: Situation) -> tuple[Matrix, Matrix]:
    """The terms that calibration weighs (opinion, sample, class), and the offset that it does not.

    The offset is the log of the prior times the chance of the patient's sex in each class.
    """
    views = [hearing.opinions[view] for view in situation.opinions if view in hearing.opinions]
    chance = np.tile(model.calibration["priors"][situation.lead], (len(hearing.sex), 1))
    if situation.sex:
        for sex, shares in model.calibration["sex"].items():
            chance[hearing.sex == sex] *= shares
    with np.errstate(divide="ignore"):
        return np.stack(views), np.log(chance).astype(np.float32)


def fuse(opinions: NDArray[Any], offset: Matrix, weights: Any) -> Probabilities:
    logits = np.tensordot(np.asarray(weights, np.float64), opinions, 1) + offset
    odds = np.exp(logits - logits.max(axis=1, keepdims=True).clip(-1e9))
    probabilities: Probabilities = odds / np.maximum(odds.sum(axis=1, keepdims=True), 1e-300)
    return probabilities


def type_probabilities(
    model: Model, hearing: Hearing, situations: NDArray[np.object_]
) -> Probabilities:
    """Samples by classes, as if each were in the given situation; NaN without any input."""
    types = np.full((len(situations), len(model.classes)), np.nan)
    for situation, rows in by_situation(situations):
        opinions, offset = terms(model, hearing.take(rows), situation)
        fitted: Mapping[str, Any] = model.calibration["situations"].get(situation.name, {})
        weights = fitted.get("weights", plain_weights(situation, len(opinions)))
        types[rows] = fuse(opinions, offset, weights)
    return types


def plain_weights(situation: Situation, count: int) -> list[float]:
    """Without calibration: the most complete view of the DNA, and expression."""
    last = count - 1 if "expression" in situation.inputs else 0
    return [float(at in (0, last)) for at in range(count)]


def site_probabilities(model: Model, types: Probabilities) -> Probabilities:
    """Sum types to sites. The chance of a cancer that the model cannot name is spread evenly."""
    sites, site_of = np.array(model.sites), np.array(list(model.classes.values()))[:, None]
    summed: Probabilities = types @ np.where(site_of == OTHER, 1 / len(sites), site_of == sites)
    return summed
