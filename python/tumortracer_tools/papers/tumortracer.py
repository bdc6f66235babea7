"""Fitting TumorTracer (Marquard 2015): one forest a label, against all the others."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeRegressor
from tqdm import tqdm

from tumortracer_tools.arrays import Indices, Matrix
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.names import GENE
from tumortracer_tools.genome.genes import gene_list
from tumortracer_tools.kinds import Kind
from tumortracer_tools.model.manifest import TumorTracer
from tumortracer_tools.model.published.tumortracer import inputs, spectrum_counts
from tumortracer_tools.model.published.votes import Votes, has_exome, is_panel
from tumortracer_tools.training.accuracy import FittedModel
from tumortracer_tools.training.settings import TrainOptions

from .forests import Forest, Tree, grow
from .validation import class_codes, complete_tumours, folds_of, new_model, validate

TREES = 500
SAMPLED_SHARE = 0.632


def _balanced_tree(
    values: Matrix, cases: Indices, rest: Indices, label: int, random: np.random.RandomState
) -> Tree:
    size = int(np.ceil(SAMPLED_SHARE * min(len(cases), len(rest))))
    drawn = np.concatenate([random.permutation(group)[:size] for group in (cases, rest)])
    # On zeros and ones, variance is half of Gini impurity: the same splits, found sooner.
    learner = DecisionTreeRegressor(max_features="sqrt", random_state=random)
    nodes = learner.fit(values[drawn], np.repeat([1.0, 0.0], size), check_input=False).tree_
    return Tree(nodes, np.where(nodes.value[:, 0, 0] > 0.5, label, -1))


def site_forests(
    values: Matrix, codes: Indices, seed: Sequence[int], threads: int = 1, trees: int = TREES
) -> Forest:
    """All the labels' forests as one, in which a tree votes for its own label or for none."""
    classes = int(codes.max()) + 1
    grown: list[Tree] = []
    for label in range(classes):
        cases, rest = np.flatnonzero(codes == label), np.flatnonzero(codes != label)
        grow_tree = partial(_balanced_tree, values, cases, rest, label)
        grown += grow(grow_tree, trees, [*seed, label], threads)
    return Forest(grown, classes, trees)


def fit(cohort: Cohort, labels: pd.DataFrame, options: TrainOptions) -> FittedModel:
    segments = cohort.tables["segments"]
    kinds: list[Kind] = ["calls", "segments"] if segments.samples else ["calls"]
    needs = "exome or genome calls whose contexts are known (see --reference)"
    complete = has_exome(cohort) & spectrum_counts(cohort).any(axis=1)
    genes = sorted(gene_list("cancer5000"))
    if "segments" in kinds:
        needs += " and whole-genome segments"
        ratios = segments.matrix(cohort.samples, GENE.of(genes))
        complete &= np.isfinite(ratios).any(axis=1)
        complete &= np.array([not is_panel(cohort, name, "segments") for name in cohort.samples])
    labels = complete_tumours(labels, complete, needs, options.folds)
    cohort = replace(cohort, samples=list(labels.index))

    counts = spectrum_counts(cohort).astype(float)
    usual = np.mean(counts / counts.sum(axis=1, keepdims=True), axis=0).round(5)
    method = TumorTracer(genes=genes, mean_spectrum=usual.tolist())
    model = new_model(labels, kinds, method, options)
    setting = "+".join(kinds)
    features, codes = inputs(cohort, method, setting), class_codes(labels)
    fold = folds_of(labels, options)
    shares = np.empty((len(labels), len(model.classes)))
    # The last round holds nobody out, and its forests are the model.
    for at in tqdm(range(options.folds + 1), desc=f"forests on {setting}", disable=None):
        held = fold == at
        seed = [options.seed, at]
        forest = site_forests(features.values[~held], codes[~held], seed, options.threads)
        shares[held] = forest.votes(features.values[held])
    model.graphs[setting] = forest.graph(features.values)
    votes = Votes(shares, [setting] * len(shares), features.objections)
    model.held_out = validate(model, method, cohort, labels.assign(fold=fold), votes)
    model.held_out_by_setting[setting] = model.held_out
    return model
