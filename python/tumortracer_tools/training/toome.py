"""Fitting TOOme (He 2020): rank genes with one forest, and classify on the best with another."""

from dataclasses import replace

import numpy as np
import pandas as pd
from tqdm import tqdm

from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.model.file import Model
from tumortracer_tools.model.toome import POOL, inputs
from tumortracer_tools.model.votes import setting_name
from tumortracer_tools.training.toome_genes import Candidates, candidates, top
from tumortracer_tools.training.train import Options, Trained
from tumortracer_tools.training.voting import folds_of, new_model, validate


def fit(cohort: Cohort, labels: pd.DataFrame, options: Options) -> Trained:
    every = candidates(cohort, labels, options.folds)
    cohort = replace(cohort, samples=list(every.labels.index))
    model = new_model(every.labels, every.kinds, {"medians": {}}, options)
    held_out = _add_forest(model, cohort, every, options)
    if len(every.kinds) > 1:  # for tumours that have expression but no usable calls
        _add_forest(model, cohort, every.only("expression"), options)
    return Trained(model, held_out)


def _add_forest(model: Model, cohort: Cohort, given: Candidates, options: Options) -> pd.DataFrame:
    setting = setting_name(given.kinds)
    fold = folds_of(given.labels, options.folds, options.seed)
    votes = np.empty((len(fold), len(model.classes)))
    # The last round holds nobody out, and its genes and forest are the model.
    for at in tqdm(range(options.folds + 1), desc=f"forests on {setting}", disable=None):
        rows, seed = np.flatnonzero(fold != at), [options.seed, at]
        columns = top(given.importance(rows, seed, options.threads), options.top_features)
        forest = given.forest(columns, rows, seed, options.threads)
        values = np.ascontiguousarray(given.values[:, columns])
        votes[fold == at] = forest.votes(values[fold == at])
    model.graphs[setting] = forest.graph(values)
    chosen = given.genes.iloc[columns].assign(median=np.median(values, axis=0).astype(float))
    medians = {
        str(kind): chosen[chosen["kind"] == kind].set_index("gene")["median"].round(4).to_dict()
        for kind in given.kinds
    }
    model.schema["medians"][setting] = medians
    objections = inputs(cohort, medians, setting).objections  # type: ignore[arg-type]
    return validate(model, setting, cohort, given.labels, fold, votes, objections, POOL)
