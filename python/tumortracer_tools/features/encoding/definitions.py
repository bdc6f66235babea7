"""How evidence becomes numbers, as data that a model file holds."""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import Any, Literal

import numpy as np
from msgspec import Struct

from tumortracer_tools.arrays import Array, Matrix
from tumortracer_tools.features.expression.factors import Factors, UsualLevels
from tumortracer_tools.kinds import Kind

from .formula import Scope

MeasurementSource = Literal[
    "rows",
    "nonzero",
    "changes",
    "protein_changes",
    "doublets",
    "passengers",
    "measured",
    "assay",
    "biopsy",
]


class Measurement(Struct, frozen=True, omit_defaults=True):
    """A matrix of samples by `names`, read from one kind of feature table.

    | source | a name is | its value is |
    |---|---|---|
    | rows | a feature | that row's, or else `fill` |
    | nonzero | a family of features | how many of the sample's rows of it are not zero |
    | changes | one of `Change.keys` | how many of the sample's base changes have that key |
    | protein_changes | a hotspot | how many of a printed report's changes count towards it |
    | doublets | one of DOUBLETS | how many pairs of adjacent changes are of that class |
    | passengers | a bin of the genome | how many of its genes are mutated, cancer genes aside |
    | measured | a gene | 1 if the sample's assay measures it |
    | assay | a kind of assay | 1 if the sample's is of that kind |
    | biopsy | a biopsy site | 1 if the sample is stated to be from there |
    """

    kind: Kind
    names: list[str]
    source: MeasurementSource = "rows"
    fill: float | None = 0  # None is "unknown"
    genes: list[str] | None = None  # changes in other genes do not count
    factors: Factors | None = None  # the matrix is then their scores, and `names` are their genes
    usual: UsualLevels | None = None  # the matrix is then each gene's shift from these


class Definitions(Struct, frozen=True, dict=True):
    """Everything that formulas can name."""

    measurements: dict[str, Measurement] = {}
    constants: dict[str, list[Any]] = {}
    variables: dict[str, str] = {}  # formulas

    def __or__(self, other: "Definitions") -> "Definitions":
        return Definitions(
            self.measurements | other.measurements,
            self.constants | other.constants,
            self.variables | other.variables,
        )

    @cached_property
    def arrays(self) -> dict[str, Array]:
        return {name: np.array(values, np.float32) for name, values in self.constants.items()}

    def scope(
        self, size: int, values: Mapping[str, Any], read: Callable[[str], Array] | None = None
    ) -> Scope:
        return Scope(size, self.variables, {**self.arrays, **values}, read)


class Input(Struct, frozen=True):
    """One kind of evidence's columns in an encoder."""

    present: str  # formula: whether a sample has enough of it
    features: list[str]  # formulas, side by side; all zero where the input is absent or hidden


def encode(inputs: Mapping[Kind, Input], scope: Scope, hidden: Collection[str] = ()) -> Matrix:
    blocks = []
    for kind, columns in inputs.items():
        block = scope.matrix(columns.features)
        block[~scope.holds(columns.present) | (kind in hidden)] = 0
        blocks.append(block)
    return np.hstack(blocks)
