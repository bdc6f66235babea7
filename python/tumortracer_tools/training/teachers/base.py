"""Drawing lessons class first, so that what a tumour lacks never hints at its class."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray

from tumortracer_tools.features.table import FeatureTable, Matrix
from tumortracer_tools.model.experts.base import Expert, Raw
from tumortracer_tools.model.experts.hotspots import listed_changes

Rows = NDArray[np.int64]
Pool = Callable[[Rows, Generator], Rows]


class Lessons(NamedTuple):
    features: Any  # a dense or sparse matrix
    classes: Rows
    offsets: Matrix


class Teacher(ABC):
    expert: Expert
    raw: Raw
    # Rare classes are drawn more often than they occur; prediction puts the true shares back.
    tempering = 0.7

    def __init__(self, labels: pd.DataFrame, prior: "pd.Series[float]") -> None:
        """`labels` has a row for each training sample, and `prior` a share for each label."""
        self.classes: list[str] = sorted(set(labels["label"]))
        self.class_of = pd.Index(self.classes).get_indexer(pd.Index(labels["label"]))
        self.sites = labels.groupby("label")["site"].first()[self.classes].to_numpy()
        self.weight = patient_weights(labels)
        tempered = prior[self.classes].to_numpy() ** self.tempering
        self.drawn_share = tempered / tempered.sum()

    @abstractmethod
    def lesson(self, classes: Rows, rng: Generator) -> Raw:
        """One varied sample for each of `classes`."""

    @abstractmethod
    def elsewhere(self, raw: Raw, rng: Generator) -> Raw:
        """These samples as another hospital might have measured them."""

    def offsets(self, raw: Raw) -> Matrix:
        """The log chance, in each class, of a lesson's source, where that is not even.

        Training adds it to a network's logits, so the network gains nothing by learning it.
        """
        return np.zeros((len(next(iter(raw.values()))), 1), np.float32)

    def lessons(self, count: int, rng: Generator) -> Lessons:
        classes = rng.choice(len(self.classes), count, p=self.drawn_share)
        # Small parts stay in the processor's cache.
        parts = np.array_split(classes, max(1, count // 256))
        drawn = (self.lesson(part, rng) for part in parts)
        encoded = [(self.expert.encode(raw), self.offsets(raw)) for raw in drawn]
        features, offsets = map(np.vstack, zip(*encoded, strict=True))
        return Lessons(features, classes, offsets)

    def pool(self, eligible: NDArray[Any]) -> Pool:
        """Draws a sample of each class by `eligible` weight, or any where none is eligible."""
        order = np.argsort(self.class_of, kind="stable")
        ends = np.cumsum(((eligible + 1e-9) * self.weight)[order])
        bounds = np.append(0, ends[np.cumsum(np.bincount(self.class_of)) - 1])

        def draw(classes: Rows, rng: Generator) -> Rows:
            spot = rng.uniform(bounds[classes], bounds[classes + 1])
            return order[np.minimum(np.searchsorted(ends, spot, side="right"), len(order) - 1)]

        return draw


def patient_weights(labels: pd.DataFrame) -> NDArray[np.float64]:
    """A patient counts once, however many samples they gave."""
    return np.asarray(1 / labels.groupby("patient")["label"].transform("size"))


def recurrent_hotspots(
    table: FeatureTable, patients: "pd.Series[str]", fewest: int, wider: bool = False
) -> list[str]:
    """The places that at least `fewest` of these patients have mutated."""
    changes, row, feature = listed_changes(table, list(patients.index))
    places = pd.Series([c.wider_places if wider else c.places for c in changes], dtype=object)
    hits = pd.DataFrame({"patient": patients.to_numpy()[row], "place": places.to_numpy()[feature]})
    counts = hits.explode("place").drop_duplicates()["place"].value_counts()
    return sorted(counts.index[counts >= fewest])


def commonest(names: Sequence[str], counts: NDArray[Any], most: int) -> list[str]:
    order = np.argsort(-counts, kind="stable")[:most]
    return [names[at] for at in order if counts[at] > 0]


def uniform(rng: Generator, low: float, high: float, rows: int) -> Matrix:
    """A column with one draw for each row."""
    return rng.uniform(low, high, (rows, 1)).astype(np.float32)


def normal(rng: Generator, shape: tuple[int, ...]) -> Matrix:
    return rng.standard_normal(shape, dtype=np.float32)


def chance(rng: Generator, probability: Any, shape: tuple[int, ...]) -> NDArray[np.bool_]:
    flags: NDArray[np.bool_] = rng.random(shape, dtype=np.float32) < probability
    return flags


def thinned(counts: Matrix, share: Any, rng: Generator) -> Matrix:
    return rng.binomial(counts.astype(np.int64), share).astype(np.float32)


def dropped(counts: NDArray[Any], probability: float, rng: Generator) -> NDArray[Any]:
    """A copy of a sparse matrix that has lost some of its entries."""
    kept = counts.copy()
    entries = np.flatnonzero(kept != 0)
    kept.flat[entries[chance(rng, probability, entries.shape)]] = 0
    return kept
