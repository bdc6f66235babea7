"""One encoder, fitted on the training split and calibrated on the development split."""

import json
from collections.abc import Iterable
from dataclasses import replace
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

import click
import pandas as pd
from numpy.random import default_rng
from threadpoolctl import threadpool_limits

from recipes.default.cache import UNUSED_BY_FIT, UNUSED_BY_SCORES, cached, code, key
from recipes.default.inputs import features_key
from recipes.default.manifest import SETTINGS
from tumortracer_tools import Cohort
from tumortracer_tools.library.train import TrainedModel
from tumortracer_tools.training import ensemble
from tumortracer_tools.training.assembly import assemble
from tumortracer_tools.training.calibration import Fold
from tumortracer_tools.training.labels import labelled_cohort, usable
from tumortracer_tools.training.settings import CALIBRATION, ENCODERS, TrainOptions

_FOLDS = 2  # of the development split, so that each half is scored by the other's calibration


def change_settings(assignments: Iterable[str]) -> None:
    """Each is a dotted name of training/settings.py, "=" and a value in JSON."""
    for assignment in assignments:
        path, _, value = assignment.partition("=")
        *parents, name = path.split(".")
        holder: Any = vars(CALIBRATION if path in vars(CALIBRATION) else ENCODERS)
        try:
            for parent in parents:
                holder = getattr(holder[parent], "__dict__", holder[parent])
            if name not in holder:
                raise KeyError(name)
            holder[name] = json.loads(value)
        except (KeyError, TypeError, ValueError):
            raise click.BadParameter(f"{assignment} is no setting with a value in JSON") from None


def trial_model(cohort: Cohort, sheet: pd.DataFrame, seed: int, work: Path) -> TrainedModel:
    """The encoder and its held-out scores are each made only if nothing in `work` has their key."""
    sheet = sheet[sheet["split"] != "test"]
    options = TrainOptions(**SETTINGS["train"] | {"folds": _FOLDS, "seed": seed})
    given = (features_key(), sheet.to_csv(), list(cohort.samples), options, ENCODERS)
    fit_key, scores_key = (key(*given, *code(part)) for part in (UNUSED_BY_FIT, UNUSED_BY_SCORES))

    cohort, labels = usable(*labelled_cohort(cohort, sheet, None), folds=0)
    is_held = labels.index.isin(sheet["sample"][sheet["split"] == "development"])
    training, held = labels[~is_held], labels[is_held]
    split = tuple(set(options.split_study) & set(held["study"]))
    held = ensemble.with_folds(held, replace(options, split_study=split))
    labels = pd.concat([training.assign(fold=-1, whole_study=False), held])
    fitting, scoring = default_rng(seed).spawn(2)

    with threadpool_limits(1), ThreadPool(1) as pool:
        fitted = cached(
            work / f"encoder.{fit_key}.pickle",
            lambda: ensemble.fit_encoders(cohort, training, fitting, lambda _: None),
        )
        assembled = assemble(fitted, ensemble.classes_of(labels), cohort, training)

        def scored() -> list[Fold]:
            folds = [
                ensemble.held_out_fold(fitted, assembled, cohort, labels, fold, scoring)
                for fold in range(_FOLDS)
            ]
            for view in (view for fold in folds for view in fold.views):
                for name in assembled.scores:
                    view.scorer.score(name, view.rows, view.assume)
            return folds

        saved = cached(work / f"scores.{scores_key}.pickle", scored)
        folds = [replace(fold, ensemble=assembled) for fold in saved]
        model = ensemble.calibrated_model("trial", fitted, assembled, folds, labels, pool)
    return TrainedModel(**vars(model))
