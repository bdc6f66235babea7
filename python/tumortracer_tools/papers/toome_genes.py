"""TOOme's matrix of every candidate gene, and the forests that rank and classify with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from tumortracer_tools.arrays import Floats, Indices, Matrix
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.names import GENE
from tumortracer_tools.kinds import Kind
from tumortracer_tools.model.published.toome import gene_values
from tumortracer_tools.model.published.votes import has_exome

from .forests import Forest, Tree, grow
from .validation import class_codes, complete_tumours

TREES = 100
_NEEDS: dict[Kind, str] = {"calls": "exome or genome calls", "expression": "expression"}
_LEAST_USUAL_GENES = 0.9
_Keep = Callable[[Any], Any]  # what to keep of a fitted tree


@dataclass(frozen=True)
class Candidates:
    labels: pd.DataFrame  # one row a tumour
    codes: Indices
    genes: pd.DataFrame  # `kind` and `gene` of each column, mutations first
    values: Matrix  # column-major, since a split reads a column
    threads: int = 1  # that grow its forests

    @property
    def kinds(self) -> list[Kind]:
        return list(self.genes["kind"].unique())

    @property
    def rows(self) -> Indices:
        return np.arange(len(self.codes))

    def only(self, kind: Kind) -> "Candidates":
        """A view of one kind's columns, for the same tumours."""
        columns = np.flatnonzero(self.genes["kind"] == kind)
        span = slice(columns[0], columns[-1] + 1)
        genes = self.genes.iloc[span].reset_index(drop=True)
        return replace(self, genes=genes, values=self.values[:, span])

    def importance(self, rows: Indices, seed: Sequence[int]) -> Floats:
        """Each column's share of the fall in Gini impurity, in a forest that sees only `rows`."""

        def fall(nodes: Any) -> Any:
            return nodes.compute_feature_importances(normalize=False)

        total = np.sum(self._grow(self.values, rows, fall, TREES, [*seed, 0]), axis=0)
        return np.asarray(total / (total.sum() or 1))

    def forest(
        self, columns: Indices, rows: Indices, seed: Sequence[int], trees: int = TREES
    ) -> Forest:
        def voter(nodes: Any) -> Tree:
            return Tree(nodes, nodes.value[:, 0].argmax(axis=1))

        values = np.asfortranarray(self.values[:, columns])
        grown = self._grow(values, rows, voter, trees, [*seed, 1])
        return Forest(grown, int(self.codes.max()) + 1, trees)

    def _grow(
        self, values: Matrix, rows: Indices, keep: _Keep, trees: int, seed: Sequence[int]
    ) -> list[Any]:
        def grow_tree(random: np.random.RandomState) -> Any:
            # A tree never reads a row of weight 0, so a fold needs no copy of the matrix.
            drawn = np.bincount(random.choice(rows, len(rows)), minlength=len(values))
            learner = DecisionTreeClassifier(max_features="sqrt", random_state=random)
            return keep(learner.fit(values, self.codes, drawn, check_input=False).tree_)

        return grow(grow_tree, trees, seed, self.threads)


def top(importance: Floats, count: int) -> Indices:
    """The most important columns, in the matrix's own order."""
    return np.sort(np.argsort(-importance, kind="stable")[:count])


def candidates(cohort: Cohort, labels: pd.DataFrame, folds: int, threads: int) -> Candidates:
    kinds = [kind for kind in _NEEDS if cohort.tables[kind].samples]
    if not kinds:
        raise InputError("TOOme needs expression, calls or both; it does not use segments")
    complete = has_exome(cohort) if "calls" in kinds else np.ones(len(labels), dtype=bool)
    genes = {kind: _symbols(cohort, kind) for kind in kinds}
    if "expression" in kinds:
        measured = np.isfinite(gene_values(cohort, "expression", genes["expression"]))
        usual = measured.sum(axis=0) * 2 >= measured.any(axis=1).sum()
        complete &= measured[:, usual].sum(axis=1) >= max(_LEAST_USUAL_GENES * usual.sum(), 1)
        # Missing genes would give away a tumour's source, and often its type with it.
        in_all = measured[complete].all(axis=0)
        genes["expression"] = np.array(genes["expression"])[in_all].tolist()
        del measured
    labels = complete_tumours(labels, complete, " and ".join(_NEEDS[k] for k in kinds), folds)
    for kind in kinds:
        if not genes[kind]:
            raise InputError(f"no gene is measured in the {kind} of every tumour")
    cohort = replace(cohort, samples=list(labels.index))
    names = pd.DataFrame([(k, g) for k in kinds for g in genes[k]], columns=["kind", "gene"])
    values = np.empty((len(labels), len(names)), dtype=np.float32, order="F")
    matrix = Candidates(labels, class_codes(labels), names, values, threads)
    for kind in kinds:
        matrix.only(kind).values[:] = gene_values(cohort, kind, genes[kind])
    return matrix


def _symbols(cohort: Cohort, kind: Kind) -> list[str]:
    features = cohort.tables[kind].features
    return [name.removeprefix(GENE) for name in features if name.startswith(GENE)]
