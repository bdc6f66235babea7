"""Training the default method: encoders in every fold, their calibration, and the final fit."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from multiprocessing.pool import ThreadPool

import numpy as np
import pandas as pd
from msgspec.structs import replace
from numpy.random import Generator
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from tumortracer_tools.errors import InputError
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.model.manifest import Ensemble, Manifest
from tumortracer_tools.model.model import StoredModel
from tumortracer_tools.model.scorer import Scorer

from .accuracy import FittedModel
from .assembly import assemble, with_stand_ins
from .calibration import Fold, calibrate
from .encoders import FittedEncoder, fit_encoder, training_sets
from .export import export
from .held_out import held_out_views
from .priors import context_tables, priors
from .settings import SETTINGS, TrainOptions
from .splits import sample_folds, whole_studies

_BAR = "{l_bar}{bar}| {elapsed}<{remaining}"


def fit(cohort: Cohort, labels: pd.DataFrame, options: TrainOptions) -> FittedModel:
    labels = labels.assign(
        fold=sample_folds(labels, options), whole_study=whole_studies(labels, options)
    )
    classes = dict(sorted(set(zip(labels["label"], labels["site"], strict=True))))
    seeds = np.random.default_rng(options.seed).spawn(options.folds + 1)
    progress = tqdm(total=options.folds + 2, desc="Training", bar_format=_BAR)

    def fit_without(fold: int) -> dict[str, FittedEncoder]:
        return fit_encoders(cohort, labels[labels["fold"] != fold], seeds[fold], progress.update)

    def fit_fold(fold: int) -> Fold:
        return score_held_out(fit_without(fold), classes, cohort, labels, fold, seeds[fold])

    # Threads take whole folds, and BLAS gets one each, so that their number changes no result.
    with progress, threadpool_limits(1), ThreadPool(options.threads) as pool:
        waiting = pool.apply_async(fit_without, [options.folds])  # a fold that nobody is in
        folds = pool.map(fit_fold, range(options.folds), chunksize=1)
        fitted = waiting.get()
        ensemble = uncalibrated(fitted, classes, cohort, labels)
        manifest = Manifest(name=options.name, classes=classes, method=ensemble)
        calibrated = calibrate(StoredModel(manifest), ensemble, folds, labels, pool.map)
        progress.update()
    graphs = {
        name: export(learner, encoder.examples)
        for encoder in fitted.values()
        for name, learner in encoder.learners.items()
    }
    manifest = replace(
        manifest,
        method=calibrated.ensemble,
        accuracy=calibrated.accuracy,
        provenance={"vetoes": calibrated.vetoes, "settings": asdict(SETTINGS)},
    )
    return FittedModel(manifest, graphs, calibrated.held_out, calibrated.held_out_by_setting)


def fit_encoders(
    cohort: Cohort, labels: pd.DataFrame, rng: Generator, advance: Callable[[float], object]
) -> dict[str, FittedEncoder]:
    sets = list(training_sets(cohort, labels[labels["role"] != "test"]))
    if not sets:
        raise InputError("no kind of input is present for tumours of at least two labels")
    fitted = {}
    # Each has its own stream, so that a change to one leaves the others' results alone.
    for (name, training, modalities), stream in zip(sets, rng.spawn(len(sets)), strict=True):
        fitted[name] = fit_encoder(name, training, modalities, stream)
        advance(0.999 / len(sets))  # just short, so that rounding never overruns the bar
    return fitted


def uncalibrated(
    fitted: Mapping[str, FittedEncoder],
    classes: dict[str, str],
    cohort: Cohort,
    labels: pd.DataFrame,
) -> Ensemble:
    ensemble = assemble(fitted)
    return replace(
        ensemble,
        encoders={
            name: with_stand_ins(encoder, classes) for name, encoder in ensemble.encoders.items()
        },
        priors=priors(ensemble, classes, labels),
        context=context_tables(cohort, labels, classes),
    )


def score_held_out(
    fitted: Mapping[str, FittedEncoder],
    classes: dict[str, str],
    cohort: Cohort,
    labels: pd.DataFrame,
    fold: int,
    rng: Generator,
) -> Fold:
    is_held = labels["fold"] == fold
    ensemble = uncalibrated(fitted, classes, cohort, labels[~is_held])
    graphs = {
        name: one.predict_proba
        for encoder in fitted.values()
        for name, one in encoder.learners.items()
    }

    def score(samples: Cohort) -> Scorer:
        return Scorer(ensemble, classes, graphs, samples)

    whole = score(cohort.select(labels.index[is_held & labels["role"].isin(["tumour", "test"])]))
    return Fold(ensemble, whole, list(held_out_views(ensemble, score, whole, labels, rng)))
