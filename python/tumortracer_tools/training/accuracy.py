"""The held-out figures that a model carries with it."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from tumortracer_tools.model.file import OTHER, Model

PROBABILITY_BINS = (0.0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1.0)
_CALIBRATION_BINS = 10


def measure(predictions: pd.DataFrame, labels: pd.DataFrame) -> dict[str, Any]:
    """Summarise a held-out predictions table for one setting against `read_labels` rows."""
    truth = labels.loc[predictions["sample"]].reset_index(drop=True)
    predictions = predictions.reset_index(drop=True)
    right = predictions["site"] == truth["site"]
    # As in `evaluate`: a cancer with no site is left out of accuracy, and is wrong when called.
    named = truth["site"] != OTHER
    called = predictions["called"] == "yes"
    probability = predictions["site_probability"].fillna(0)
    tenth = (probability * _CALIBRATION_BINS).astype(int).clip(upper=_CALIBRATION_BINS - 1)
    band = pd.cut(probability, PROBABILITY_BINS, include_lowest=True, labels=False)
    return {
        "n": len(truth),
        "site_accuracy": _share(right[named]),
        "type_accuracy": _share((predictions["cancer_type"] == truth["label"])[named]),
        "called": _share(called),
        "called_accuracy": _share(right[called]),
        "calibration_error": round(
            (right - probability).groupby(tenth).sum().abs().sum() / len(truth), 4
        ),
        "by_probability": [
            {
                "from": low,
                "to": high,
                "n": int((band == at).sum()),
                "right": _share(right[band == at]),
            }
            for at, (low, high) in enumerate(pairwise(PROBABILITY_BINS))
        ],
        "sites": _per_class(truth["site"], predictions["site"]),
        "types": _per_class(truth["label"], predictions["cancer_type"]),
    }


def _share(flags: "pd.Series[bool]") -> float | None:
    return round(float(np.mean(flags)), 4) if len(flags) else None


def _per_class(truth: "pd.Series[str]", predicted: "pd.Series[str]") -> dict[str, Any]:
    right = truth == predicted
    return {
        name: {
            "n": int((truth == name).sum()),
            "recall": _share(right[truth == name]),
            "precision": _share(right[predicted == name]),
            "mistaken_for": predicted[(truth == name) & ~right].value_counts().head(3).to_dict(),
        }
        for name in sorted(set(truth))
    }


def accuracy_table(model: Model) -> pd.DataFrame:
    """The headline figures, one row a setting."""
    columns = ["n", "site_accuracy", "type_accuracy", "called", "called_accuracy"]
    table = pd.DataFrame(list(model.accuracy.values()), columns=[*columns, "calibration_error"])
    table.insert(0, "setting", list(model.accuracy))
    return table
