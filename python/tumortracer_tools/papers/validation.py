"""What both published methods do around their forests: choose tumours, validate, set thresholds."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Indices, Ints, Mask
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.kinds import Kind
from tumortracer_tools.model.manifest import Forests, Manifest, Toome, TumorTracer
from tumortracer_tools.model.model import StoredModel
from tumortracer_tools.model.published.votes import Votes, require_confidence, tally
from tumortracer_tools.model.scores import prediction_table
from tumortracer_tools.training.accuracy import FittedModel, measure
from tumortracer_tools.training.settings import TrainOptions
from tumortracer_tools.training.splits import sample_folds
from tumortracer_tools.training.thresholds import call_threshold

# However well a cohort separates, a near tie between two sites is not a call.
LEAST_CONFIDENCE = 0.2


def complete_tumours(labels: pd.DataFrame, complete: Mask, needs: str, folds: int) -> pd.DataFrame:
    """The tumours with every input. Filled gaps would give away a tumour's source."""
    tumours = labels["role"].isin(["tumour", "extra"])
    kept = labels[tumours & complete]
    sizes = kept.groupby("label")["patient"].nunique()
    sizes = sizes.reindex(sorted(set(labels.loc[tumours, "label"])), fill_value=0)
    if small := [f"{label} has {size}" for label, size in sizes.items() if size < folds]:
        raise InputError(
            f"this method needs, for each label, {folds} patients with {needs}, but "
            f"{', '.join(small)}"
        )
    return kept


def class_codes(labels: pd.DataFrame) -> Indices:
    """Each tumour's index among the sorted labels, which are the model's classes."""
    return pd.factorize(labels["label"], sort=True)[0]


def folds_of(labels: pd.DataFrame, options: TrainOptions) -> Ints:
    """Every tumour is in a fold, whatever its role."""
    return np.asarray(sample_folds(labels.assign(role="tumour"), options), np.int64)


def new_model(
    labels: pd.DataFrame, kinds: Sequence[Kind], method: Toome | TumorTracer, options: TrainOptions
) -> FittedModel:
    classes = labels.groupby("label")["site"].first()
    manifest = Manifest(
        name=options.name,
        method=method,
        classes=dict(zip(classes.index, classes, strict=True)),
        provenance=record_of(labels, kinds),
    )
    return FittedModel(manifest)


def record_of(labels: pd.DataFrame, kinds: Sequence[Kind]) -> dict[str, Any]:
    return {
        "samples_used": len(labels),
        "patients": labels["patient"].nunique(),
        "patients_by_type": labels.groupby("label")["patient"].nunique().to_dict(),
        "samples_by_input": dict.fromkeys(kinds, len(labels)),
    }


def validate(
    model: StoredModel, method: Forests, cohort: Cohort, labels: pd.DataFrame, votes: Votes
) -> pd.DataFrame:
    """Give the model one forest's threshold and accuracy, and return the held-out predictions.

    `votes` are the held-out ones, by the `fold` in `labels`.
    """
    scores, setting, fold = tally(model, cohort, votes), votes.settings[0], labels["fold"]
    scored = (labels["role"] == "tumour").to_numpy()
    margin = scores.confidence
    right = prediction_table(model, scores)["site"].to_numpy() == labels["site"].to_numpy()
    candidates = scored & np.array([not why for why in scores.reasons])

    def threshold(rows: Mask) -> float:
        return call_threshold(margin[rows], right[rows], LEAST_CONFIDENCE)

    # Each fold's threshold comes from the other folds.
    without = {at: threshold(candidates & (fold != at).to_numpy()) for at in np.unique(fold)}
    scores = require_confidence(scores, [without[at] for at in fold])
    held_out = prediction_table(model, scores)[scored]
    method.call_confidence[setting] = threshold(candidates)
    model.accuracy[setting] = measure(held_out, labels)
    return held_out.reset_index(drop=True)
