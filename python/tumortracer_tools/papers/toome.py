"""Fitting TOOme (He 2020): rank genes with one forest, and classify on the best with another."""

from dataclasses import replace

import numpy as np
import pandas as pd
from tqdm import tqdm

from tumortracer_tools.arrays import Indices
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.kinds import Kind
from tumortracer_tools.model.manifest import Toome
from tumortracer_tools.model.model import StoredModel
from tumortracer_tools.model.published.toome import POOL, inputs
from tumortracer_tools.model.published.votes import setting_name
from tumortracer_tools.training.accuracy import FittedModel
from tumortracer_tools.training.settings import TrainOptions

from .toome_genes import Candidates, candidates, top
from .validation import folds_of, new_model, record_of, validate


def fit(cohort: Cohort, labels: pd.DataFrame, options: TrainOptions) -> FittedModel:
    """With both kinds of input, a second forest serves the tumours that have only expression."""
    given = candidates(cohort, labels, options.folds)
    method = Toome()
    model = new_model(given.labels, given.kinds, method, options)
    held_out = model.held_out_by_setting
    columns = _choose(given, np.arange(len(given.codes)), options.folds, options)
    both = len(given.kinds) > 1
    # A forest that keeps no mutation is one on expression, and more tumours can teach that.
    if not both or "calls" in set(given.genes["kind"].iloc[columns]):
        held_out[setting_name(given.kinds)] = _add_forest(
            model, method, cohort, given, columns, options
        )
    if both:
        with_calls = {"calls": len(given.codes)} if held_out else {}
        del given
        given = candidates(cohort.only("expression"), labels, options.folds)
        columns = _choose(given, np.arange(len(given.codes)), options.folds, options)
        held_out["expression"] = _add_forest(model, method, cohort, given, columns, options)
        model.manifest.provenance = record_of(given.labels, given.kinds)
        model.provenance["samples_by_input"] |= with_calls
    each_once = pd.concat(held_out.values()).drop_duplicates("sample").sort_values("sample")
    model.held_out = each_once.reset_index(drop=True)
    return model


def _choose(given: Candidates, rows: Indices, fold: int, options: TrainOptions) -> Indices:
    importance = given.importance(rows, [options.seed, fold], options.threads)
    return top(importance, options.top_features)


def _add_forest(
    model: StoredModel,
    method: Toome,
    cohort: Cohort,
    given: Candidates,
    columns: Indices,
    options: TrainOptions,
) -> pd.DataFrame:
    """Add the forest on `columns`. It is validated by folds that each choose their own."""
    setting = setting_name(given.kinds)
    fold = folds_of(given.labels, options)
    votes = np.empty((len(fold), len(model.classes)))
    for at in tqdm(range(options.folds), desc=f"forests on {setting}", disable=None):
        rows = np.flatnonzero(fold != at)
        chosen = _choose(given, rows, at, options)
        forest = given.forest(chosen, rows, [options.seed, at], options.threads)
        votes[fold == at] = forest.votes(given.values[np.ix_(fold == at, chosen)])

    seed = [options.seed, options.folds]
    values = np.ascontiguousarray(given.values[:, columns])
    forest = given.forest(columns, np.arange(len(fold)), seed, options.threads)
    model.graphs[setting] = forest.graph(values)
    medians: dict[Kind, dict[str, float]] = {kind: {} for kind in given.kinds}
    for column, median in zip(columns, np.median(values, axis=0), strict=True):
        kind, gene = given.genes.iloc[column]
        medians[kind][gene] = round(float(median), 4)
    method.medians[setting] = medians
    cohort = replace(cohort, samples=list(given.labels.index))
    objections = inputs(cohort, medians, setting).objections
    return validate(
        model, method.call_confidence, setting, cohort, given.labels, fold, votes, objections, POOL
    )
