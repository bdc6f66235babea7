"""Counting training patients into class profiles, which a report sets beside a tumour.

Only aggregates are kept. A patient counts once, and no value comes from fewer than five.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Ints, Mask
from tumortracer_tools.features.table import FeatureTable

from .profiles import ALL, FEWEST_PATIENTS


def one_a_patient(table: FeatureTable, labels: pd.DataFrame) -> "pd.Series[str]":
    """The label of one sample of each patient, in the classes that have enough patients."""
    labels = labels[labels.index.isin(list(table.samples))].sort_index()
    labels = labels.sort_values("role", ascending=False, kind="stable").drop_duplicates("patient")
    return labels["label"][labels.groupby("label")["label"].transform("size") >= FEWEST_PATIENTS]


class PatientsByClass:
    """Sums over each class, and the counts of events that are stored from them."""

    def __init__(self, labels: "pd.Series[str]") -> None:
        self.samples: list[str] = list(labels.index)
        self.class_of, classes = pd.factorize(labels, sort=True)
        self.classes: list[str] = list(classes)
        self._members = (self.class_of == np.arange(len(classes))[:, None]).astype(np.float32)

    def count(self, flags: Mask) -> Ints:
        """From samples by events, classes by events."""
        counts: Ints = (self._members @ flags.astype(np.float32)).round().astype(np.int64)
        return counts

    def groups(self, usable: Mask) -> dict[str, Mask]:
        """The usable samples of each class and of all, where there are enough of them."""
        groups = {name: usable & (self.class_of == at) for at, name in enumerate(self.classes)}
        groups = {name: rows for name, rows in groups.items() if rows.sum() >= FEWEST_PATIENTS}
        return groups | {ALL: np.any(list(groups.values()), axis=0)} if groups else {}

    def events(self, names: Sequence[str], carriers: Ints, measured: Ints) -> dict[str, Any]:
        """An event is its row of `measured`, its carriers in all, and its carriers by class."""
        enough = measured >= FEWEST_PATIENTS
        carriers, measured = (carriers * enough).T.tolist(), (measured * enough).T.tolist()
        coverages: dict[tuple[int, ...], int] = {}
        events = {
            name: [
                coverages.setdefault(tuple(of), len(coverages)),
                sum(by_class) if sum(by_class) >= FEWEST_PATIENTS else None,
                {c: n for c, n in zip(self.classes, by_class, strict=True) if n >= FEWEST_PATIENTS},
            ]
            for name, by_class, of in zip(names, carriers, measured, strict=True)
            if any(of)
        }
        return {
            "patients": dict(zip(self.classes, np.bincount(self.class_of).tolist(), strict=True)),
            "measured": [list(of) for of in coverages],
            "events": events,
        }


def where_enough(values: pd.DataFrame, average: str) -> "pd.Series[float]":
    enough = values.loc[:, values.count() >= FEWEST_PATIENTS]
    averages: pd.Series[float] = getattr(enough, average)().reindex(values.columns)
    return averages


def rounded(values: Any, digits: int) -> list[float | None]:
    numbers = np.asarray(values, float).round(digits) + 0
    return [None if np.isnan(number) else number for number in numbers.tolist()]


def by_assay(
    describe: Callable[[FeatureTable, PatientsByClass, bool], dict[str, Any]],
    table: FeatureTable,
    labels: pd.DataFrame,
) -> dict[str, Any]:
    """The profiles of exomes and of panels apart. `describe` is told whether they are exomes."""
    panels = [name for name, info in table.samples.items() if info.assay.kind == "panel"]
    on_panel = labels.index.isin(panels)
    series = {
        "exome": labels[~on_panel & (labels["role"] == "tumour")],
        "panel": labels[on_panel & labels["role"].isin(["tumour", "extra"])],
    }
    return {
        name: {table.kind: describe(table, PatientsByClass(patients), name == "exome")}
        for name, rows in series.items()
        if len(patients := one_a_patient(table, rows))
    }
