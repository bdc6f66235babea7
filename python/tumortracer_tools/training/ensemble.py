"""Training the default method: committees in every fold, then calibration, then the final fit."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from multiprocessing.pool import ThreadPool

import numpy as np
import pandas as pd
from numpy.random import Generator
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from tumortracer_tools.errors import InputError
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.model.ensemble import decide
from tumortracer_tools.model.experts.panel import PanelExpert
from tumortracer_tools.model.file import Model
from tumortracer_tools.model.hearing import Hearing, hear, join
from tumortracer_tools.model.scores import prediction_table
from tumortracer_tools.training.accuracy import measure
from tumortracer_tools.training.calibration import calibrated, withhold_unproven_calls
from tumortracer_tools.training.committees import RECIPES, Taught, teach, teachers
from tumortracer_tools.training.labels import patient_folds
from tumortracer_tools.training.train import Options, Trained
from tumortracer_tools.training.trials import in_every_situation, on_other_panels, with_dna

_BAR = "{l_bar}{bar}| {elapsed}<{remaining}"


@dataclass(frozen=True)
class HeldOut:
    """What one fold's committees made of the patients that they never saw."""

    whole: Hearing  # each sample with all that it has
    trials: Hearing  # in every situation
    strained: Hearing  # likewise, as if measured at another hospital


def fit(cohort: Cohort, labels: pd.DataFrame, options: Options) -> Trained:
    labels = labels.assign(on_panel=_on_panel(cohort), fold=sample_folds(labels, options))
    classes = dict(sorted(set(zip(labels["label"], labels["site"], strict=True))))
    model = Model(options.name, "ensemble", classes, schema={}, calibration={}, graphs={})
    fitted = labels[labels["role"] != "test"]
    seeds = np.random.default_rng(options.seed).spawn(options.folds + 1)
    progress = tqdm(total=options.folds + 2, desc="Training", bar_format=_BAR)

    def fit_final() -> None:
        for name, taught in _teach_all(cohort, fitted, seeds[-1], progress.update).items():
            model.schema[name], graphs = taught.stored(name)
            model.graphs |= graphs

    def fit_fold(fold: int) -> HeldOut:
        taught = _teach_all(cohort, fitted[fitted["fold"] != fold], seeds[fold], progress.update)
        own = labels[labels["fold"] == fold]
        return _hear_held_out(taught, classes, cohort, own, seeds[fold])

    # Threads take whole folds, and BLAS gets one each, so that their number changes no result.
    with progress, threadpool_limits(1), ThreadPool(options.threads) as pool:
        final = pool.apply_async(fit_final)
        folds = pool.map(fit_fold, range(options.folds), chunksize=1)
        final.get()
        trained = _calibrate_and_measure(model, folds, labels, pool)
        progress.update()
    return trained


def _on_panel(cohort: Cohort) -> list[bool]:
    dna = (cohort.info(name) for name in cohort.samples)
    leading = (info.get("calls") or info.get("segments") for info in dna)
    return [info is not None and info.assay.kind == "panel" for info in leading]


def sample_folds(labels: pd.DataFrame, options: Options) -> "pd.Series[int]":
    """Each sample's fold, or -1 if its patient gets no held-out answer and so always teaches."""
    tumours = labels[~labels["role"].isin(["profile", "normal"])]
    # Scored patients are spread evenly among themselves, whatever the others add.
    scored = tumours["patient"].isin(tumours.loc[tumours["role"] == "tumour", "patient"])
    strata = tumours["label"].where(scored, "\0" + tumours["label"])
    folds = patient_folds(list(strata), list(tumours["patient"]), options.folds, options.seed)
    answered = scored | tumours["patient"].isin(tumours.loc[tumours["role"] == "test", "patient"])
    return pd.Series(folds, tumours.index)[answered].reindex(labels.index, fill_value=-1)


def _teach_all(
    cohort: Cohort, labels: pd.DataFrame, rng: Generator, advance: Callable[[float], object]
) -> dict[str, Taught]:
    staff, taught = dict(teachers(cohort, labels)), {}
    if not staff:
        raise InputError("no kind of input is present for tumours of at least two labels")
    # Each has its own stream, so that a change to one recipe leaves the others' results alone.
    for (name, make), own in zip(staff.items(), rng.spawn(len(staff)), strict=True):
        taught[name] = teach(make(), RECIPES[name], own)
        advance(0.999 / len(staff))  # just short, so that rounding never overruns the bar
    return taught


def _hear_held_out(
    taught: dict[str, Taught],
    classes: dict[str, str],
    cohort: Cohort,
    labels: pd.DataFrame,
    rng: Generator,
) -> HeldOut:
    """The held-out samples as they are, in every situation, and as if measured elsewhere."""
    committees = {name: one.committee for name, one in taught.items()}
    labels = labels[labels["role"].isin(["tumour", "test"])]
    whole = hear(committees, classes, cohort.select(labels.index))
    labels = labels[labels["role"] == "tumour"]
    cohort = cohort.select(labels.index)

    def trials() -> Iterator[Hearing]:
        yield in_every_situation(whole)
        expert = committees["panel"].expert if "panel" in committees else None
        if isinstance(expert, PanelExpert):
            for cut_down in on_other_panels(cohort, labels, expert, rng):
                hearing = with_dna(in_every_situation(hear(committees, classes, cut_down)))
                # Cut-down exomes stand in only where real panels cannot.
                real = labels.loc[list(hearing.samples), "on_panel"].to_numpy()
                yield hearing.take(real | ["expression" in s.inputs for s in hearing.situations])

    exomes = cohort.select(labels.index[~labels["on_panel"]])
    strained = hear(
        committees, classes, exomes, lambda n, raw: taught[n].teacher.elsewhere(raw, rng)
    )
    return HeldOut(whole, join(list(trials())), in_every_situation(strained))


def _calibrate_and_measure(
    model: Model, folds: list[HeldOut], labels: pd.DataFrame, pool: ThreadPool
) -> Trained:
    """Each fold is scored under a calibration that was fitted on the other folds alone."""

    def calibrated_without(fold: int | None) -> Model:
        others = [own for at, own in enumerate(folds) if at != fold]
        hearing = join([part for own in others for part in (own.trials, own.strained)])
        scored = (labels.loc[list(hearing.samples), "role"] == "tumour").to_numpy()
        return calibrated(model, hearing.take(scored), labels[labels["fold"] != fold])

    *blinded, final = pool.map(calibrated_without, [*range(len(folds)), None], chunksize=1)
    whole, trials = [], []
    for blind, own in zip(blinded, folds, strict=True):
        whole.append(prediction_table(blind, decide(blind, own.whole)))
        scores = decide(blind, own.trials)
        trials.append(prediction_table(blind, scores).assign(setting=scores.settings))
    by_setting = {
        str(setting): table.drop(columns="setting").sort_values("sample")
        for setting, table in pd.concat(trials).groupby("setting")
    }
    scored = labels.index[labels["role"] == "tumour"]
    accuracy = {
        setting: measure(table[table["sample"].isin(scored)], labels)
        for setting, table in by_setting.items()
        if table["sample"].isin(scored).any()
    }
    final = replace(final, accuracy=accuracy)
    withhold_unproven_calls(final)
    return Trained(final, pd.concat(whole).sort_values("sample"), by_setting)
