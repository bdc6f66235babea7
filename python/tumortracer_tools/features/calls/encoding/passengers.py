"""Where an exome's passenger mutations fall, which follows the chromatin of the cell of origin."""

from collections.abc import Sequence

import numpy as np

from tumortracer_tools.arrays import Array, Indices, Matrix, tally
from tumortracer_tools.features.names import GENE
from tumortracer_tools.features.table import FeatureTable
from tumortracer_tools.genome.arms import bins_of_genes
from tumortracer_tools.genome.genes import cancer_genes

_PRIOR_COUNT = 100  # passengers that every bin of a class starts with
_HYPERMUTATED = 100  # passengers, from which a tumour counts by their square root
_FOLDS = 10


def count_passengers(table: FeatureTable, samples: Sequence[str], bins: Sequence[str]) -> Matrix:
    """Samples by `bins`: how many genes in each are mutated, cancer genes aside."""
    bin_of, column_of = bins_of_genes(), {name: at for at, name in enumerate(bins)}
    features = table.rows["feature"].cat.categories.tolist()
    genes = (name.removeprefix(GENE) for name in features)
    columns = [-1 if g in cancer_genes() else column_of.get(bin_of.get(g, ""), -1) for g in genes]
    column = np.array(columns, np.int32)[table.codes("feature")]
    return tally(table.positions("sample", samples), column, (len(samples), len(bins)))


WEIGHED = f"passengers / sqrt(1 + sum(passengers) / {_HYPERMUTATED})"


def passenger_odds(weighed: Array, class_of: Indices, classes: int) -> Array:
    """Bins by classes: the log of how much likelier a passenger falls there than in any class."""
    counts = np.array([weighed[class_of == at].sum(axis=0, dtype=float) for at in range(classes)])
    shares = (counts.sum(axis=0) + 1) / (counts.sum() + counts.shape[1])
    odds = (counts + _PRIOR_COUNT) / (counts.sum(axis=1, keepdims=True) * shares + _PRIOR_COUNT)
    return np.asarray(np.log(odds / (odds @ shares)[:, None]).T)


def held_out_evidence(weighed: Array, class_of: Indices, classes: int, patients: Indices) -> Matrix:
    """Each tumour's evidence under odds that its own passengers did not shape."""
    evidence = np.zeros((len(weighed), classes), np.float32)
    for fold in range(_FOLDS):
        held = patients % _FOLDS == fold
        evidence[held] = weighed[held] @ passenger_odds(weighed[~held], class_of[~held], classes)
    return evidence
