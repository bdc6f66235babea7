"""What both published methods do around their forests: choose tumours, validate, set thresholds."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tumortracer_tools.arrays import Indices, Mask, Probabilities
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.kinds import Kind
from tumortracer_tools.model.manifest import Manifest, Toome, TumorTracer
from tumortracer_tools.model.model import StoredModel
from tumortracer_tools.model.published.votes import (
    SitePooling,
    confidence,
    is_panel,
    mutation_counts,
    require_confidence,
    tally,
)
from tumortracer_tools.model.scores import prediction_table
from tumortracer_tools.training.accuracy import FittedModel, measure
from tumortracer_tools.training.settings import TrainOptions
from tumortracer_tools.training.splits import sample_folds
from tumortracer_tools.training.thresholds import call_threshold

# However well a cohort separates, a near tie between two sites is not a call.
LEAST_CONFIDENCE = 0.2


def has_exome(cohort: Cohort) -> Mask:
    panel = np.array([is_panel(cohort, name, "calls") for name in cohort.samples], dtype=bool)
    return np.asarray((mutation_counts(cohort) > 0) & ~panel)


def complete_tumours(labels: pd.DataFrame, complete: Mask, needs: str, folds: int) -> pd.DataFrame:
    """The tumours with every input. Filling gaps would let a forest learn who lacks what."""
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
    """Each tumour's place among the sorted labels, which are the model's classes."""
    return pd.factorize(labels["label"], sort=True)[0]


def folds_of(labels: pd.DataFrame, options: TrainOptions) -> NDArray[np.int64]:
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
    model: StoredModel,
    call_confidence: dict[str, float],
    setting: str,
    cohort: Cohort,
    labels: pd.DataFrame,
    fold: NDArray[np.int64],
    votes: Probabilities,
    objections: Sequence[Sequence[str]],
    pool: SitePooling,
) -> pd.DataFrame:
    """Give the model a setting's threshold and accuracy, and return the held-out predictions."""
    scores = tally(model, cohort, votes, [setting] * len(votes), objections, pool)
    scored = (labels["role"] == "tumour").to_numpy()
    margin = confidence(scores)
    right = prediction_table(model, scores)["site"].to_numpy() == labels["site"].to_numpy()
    candidates = scored & np.array([not why for why in scores.reasons])

    def threshold(rows: Mask) -> float:
        return call_threshold(margin[rows], right[rows], LEAST_CONFIDENCE)

    # A held-out tumour meets a threshold that its own fold had no part in.
    without = {at: threshold(candidates & (fold != at)) for at in np.unique(fold)}
    scores = require_confidence(scores, [without[at] for at in fold])
    held_out = prediction_table(model, scores)[scored]
    call_confidence[setting] = threshold(candidates)
    model.accuracy[setting] = measure(held_out, labels)
    return held_out.reset_index(drop=True)
