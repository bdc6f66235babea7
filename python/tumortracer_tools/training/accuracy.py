"""The held-out figures that a model carries with it, as `evaluate` measures them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import Any

import pandas as pd

from tumortracer_tools.evaluation import metrics
from tumortracer_tools.evaluation.answers import Answers, compare
from tumortracer_tools.model.model import StoredModel
from tumortracer_tools.model.scores import added_input
from tumortracer_tools.taxonomy import OTHER

PROBABILITY_BINS = (0.0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1.0)
_MISTAKES_KEPT = 3


def measure(predictions: pd.DataFrame, labels: pd.DataFrame) -> dict[str, Any]:
    """Summarise a held-out predictions table for one setting against `read_labels` rows.

    `n`, `named` and `uncalled` count tumours. The other figures are shares, or None without
    tumours; those of the shortlist and the group have an `n` of their own.
    """
    truth = labels.loc[predictions["sample"]].reset_index(drop=True)
    predictions = predictions.reset_index(drop=True)
    named, study = truth["site"] != OTHER, truth.get("study", "")
    sites = compare(predictions, "site", truth["site"], named, study, truth["label"])
    types = compare(predictions, "cancer_type", truth["label"], named)
    summary, of_types = (metrics.summary(level).set_index("measure") for level in (sites, types))
    n, value = summary["n"], summary["value"]
    measured = {
        "n": len(truth),
        "named": int(n["accuracy"]),
        "site_accuracy": _stored(value["accuracy"]),
        "type_accuracy": _stored(of_types["value"]["accuracy"]),
        "called": _stored(value["called"]),
        "called_accuracy": _stored(value["called_accuracy"]),
        "uncalled": int(n["uncalled_accuracy"]),
        "uncalled_right": _stored(value["uncalled_accuracy"]),
        "calibration_error": _stored(value.get("calibration_error")),
        **{
            name: {"n": int(n[name]), "value": _stored(value[name])}
            for name in summary.index
            if "shortlist" in name or "group" in name
        },
        "by_probability": _by_probability(sites),
        "sites": _per_class(sites),
        "types": _per_class(types),
    }
    studies = {
        row["study"]: {
            "n": row["tumours"],
            "site_accuracy": _stored(row["accuracy"]),
            "called": _stored(row["called"]),
            "called_accuracy": _stored(row["called_accuracy"]),
        }
        for row in metrics.by_study(sites).to_dict("records")
    }
    return measured | {"studies": studies} if studies else measured


def _stored(share: Any) -> float | None:
    return None if pd.isna(share) else round(float(share), 4)


def _by_probability(answers: Answers) -> list[dict[str, Any]]:
    bands = pd.cut(answers.rows["probability"].fillna(0), PROBABILITY_BINS, include_lowest=True)
    rows = metrics.accuracy_by(answers.rows, bands).to_dict("records")
    return [
        {"from": low, "to": high, "n": row["n"], "right": _stored(row["accuracy"])}
        for (low, high), row in zip(pairwise(PROBABILITY_BINS), rows, strict=True)
    ]


def _per_class(answers: Answers) -> dict[str, Any]:
    mistakes = answers.rows[~answers.rows["right"]].groupby("truth")["answer"]
    commonest = {
        name: answered.value_counts().head(_MISTAKES_KEPT).to_dict() for name, answered in mistakes
    }
    return {
        row["class"]: {
            "n": row["n"],
            "recall": _stored(row["recall"]),
            "precision": _stored(row["precision"]),
            "mistaken_for": commonest.get(row["class"], {}),
        }
        for row in metrics.per_class(answers).sort_values("class").to_dict("records")
        if row["n"]
    }


def with_further_inputs(
    accuracy: Mapping[str, dict[str, Any]],
    held_out: Mapping[str, pd.DataFrame],
    labels: pd.DataFrame,
) -> dict[str, dict[str, Any]]:
    """Add what one more input did for the very tumours that had no call without it.

    `held_out` is each setting's predictions.
    """
    tables = {setting: table.set_index("sample") for setting, table in held_out.items()}
    further: dict[str, dict[str, Any]] = {setting: {} for setting in accuracy}
    for setting, richer in product(accuracy, tables):
        if added := added_input(setting, richer):
            before, after = tables[setting], tables[richer]
            after = after[after.index.isin(before.index[before["called"] == "no"])]
            calls = after.loc[after["called"] == "yes", "site"]
            if len(after) > further[setting].get(added, {"n": 0})["n"]:
                right = int((calls == labels["site"].reindex(calls.index)).sum())
                further[setting][added] = {"n": len(after), "called": len(calls), "right": right}
    return {
        setting: accuracy[setting] | {"further_inputs": further[setting]} for setting in further
    }


def accuracy_table(model: StoredModel) -> pd.DataFrame:
    """The headline figures, one row a setting."""
    columns = ["n", "site_accuracy", "type_accuracy", "called", "called_accuracy"]
    table = pd.DataFrame(list(model.accuracy.values()), columns=[*columns, "calibration_error"])
    table.insert(0, "setting", list(model.accuracy))
    return table


@dataclass(repr=False)
class FittedModel(StoredModel):
    """A model with its cross-validated predictions, which its file does not hold."""

    held_out: pd.DataFrame = field(default_factory=pd.DataFrame)  # each tumour with all its inputs
    held_out_by_setting: dict[str, pd.DataFrame] = field(default_factory=dict)
