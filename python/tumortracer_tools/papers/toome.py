"""Fitting TOOme (He 2020): rank genes with one forest, and classify on the best with another."""

from dataclasses import replace

import numpy as np
import pandas as pd
from tqdm import tqdm

from tumortracer_tools.arrays import Indices
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.kinds import Kind
from tumortracer_tools.model.manifest import Toome
from tumortracer_tools.model.published.toome import inputs
from tumortracer_tools.model.published.votes import Votes
from tumortracer_tools.training.accuracy import FittedModel
from tumortracer_tools.training.settings import TrainOptions

from .toome_genes import Candidates, candidates, top
from .validation import folds_of, new_model, record_of, validate


def fit(cohort: Cohort, labels: pd.DataFrame, options: TrainOptions) -> FittedModel:
    """With both kinds of input, a second forest serves the tumours that have only expression."""
    matrix = candidates(cohort, labels, options.folds, options.threads)
    method = Toome()
    model = new_model(matrix.labels, matrix.kinds, method, options)
    held_out = model.held_out_by_setting

    def choose(matrix: Candidates, rows: Indices, fold: int) -> Indices:
        return top(matrix.importance(rows, [options.seed, fold]), options.top_features)

    def add_forest(matrix: Candidates, columns: Indices) -> None:
        """The forest on `columns` is validated by folds that each choose their genes anew."""
        setting, fold = "+".join(matrix.kinds), folds_of(matrix.labels, options)
        shares = np.empty((len(fold), len(model.classes)))
        for at in tqdm(range(options.folds), desc=f"forests on {setting}", disable=None):
            rows = np.flatnonzero(fold != at)
            chosen = choose(matrix, rows, at)
            forest = matrix.forest(chosen, rows, [options.seed, at])
            shares[fold == at] = forest.votes(matrix.values[np.ix_(fold == at, chosen)])

        forest = matrix.forest(columns, matrix.rows, [options.seed, options.folds])
        model.graphs[setting] = forest.graph(np.ascontiguousarray(matrix.values[:, columns]))
        method.medians[setting] = _medians(matrix, columns)
        tumours = replace(cohort, samples=list(matrix.labels.index))
        votes = Votes(shares, [setting] * len(shares), inputs(tumours, method, setting).objections)
        held_out[setting] = validate(model, method, tumours, matrix.labels.assign(fold=fold), votes)

    columns, both = choose(matrix, matrix.rows, options.folds), len(matrix.kinds) > 1
    # If no mutation was chosen, only the forest on expression is needed, which has more tumours.
    if not both or "calls" in set(matrix.genes["kind"].iloc[columns]):
        add_forest(matrix, columns)
    if both:
        with_calls = {"calls": len(matrix.codes)} if held_out else {}
        del matrix  # so that two are never in memory
        matrix = candidates(cohort.only("expression"), labels, options.folds, options.threads)
        add_forest(matrix, choose(matrix, matrix.rows, options.folds))
        model.manifest.provenance = record_of(matrix.labels, matrix.kinds)
        model.provenance["samples_by_input"] |= with_calls
    each_once = pd.concat(held_out.values()).drop_duplicates("sample")
    model.held_out = each_once.sort_values("sample", ignore_index=True)
    return model


def _medians(matrix: Candidates, columns: Indices) -> dict[Kind, dict[str, float]]:
    medians: dict[Kind, dict[str, float]] = {kind: {} for kind in matrix.kinds}
    for column in columns:
        kind, gene = matrix.genes.iloc[column]
        medians[kind][gene] = round(float(np.median(matrix.values[:, column])), 4)
    return medians
