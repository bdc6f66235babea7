"""What training needs to know about one kind of evidence."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import pandas as pd
from numpy.random import Generator

from tumortracer_tools.arrays import Array, Floats
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.table import FeatureTable
from tumortracer_tools.kinds import Kind

from .definitions import Definitions, Input
from .sampling import Batch, TrainingSet


class Augmenter(Protocol):
    """Chooses features on a training set, and draws varied examples from its tumours."""

    definitions: Definitions
    input: Input

    def draw(self, batch: Batch, rng: Generator) -> Mapping[str, Array]:
        """The measurements that `input` names, with a row for each example."""


class Check(NamedTuple):
    formula: str
    message: str


@dataclass(frozen=True)
class Modality:
    """Formulas may name the augmenter's definitions, and each kind of input: 1 where it is used."""

    kind: Kind
    words: str  # its name in a reason for no call
    encoder: str  # the kinds that share an encoder are learned together
    shown: float  # the share of that encoder's examples that have this input
    augmenter: Callable[[TrainingSet], Augmenter]
    # Its part of a model's class profiles, from the labelled cohort and the genes that are read.
    profiles: Callable[[Cohort, pd.DataFrame, list[str]], dict[str, Any]]
    parts: Mapping[str, str]  # its words in the name of an input combination, with their formulas
    terms: Sequence[str]  # formulas on which the stacker's weights may depend
    assays: Mapping[str, str] = field(default_factory=dict)  # as `parts`, before the colon
    weak: Check | None = None  # it shows no tumour; there is no call if all inputs are so
    unusable: str = ""  # the reason for no call where it was given, but `input` is not present
    # A dense pattern, which gets no call if it lies over `KIND_limit` from the span of `KIND_axes`.
    # Both are fitted to the training examples, unless the augmenter defines them.
    pattern: Check | None = None
    # The same samples as a leaner assay would have measured them, to calibrate on as well.
    reduced: Callable[[FeatureTable, Generator], FeatureTable] | None = None
    is_partial: bool = False  # as in the manifest's `Encoder`
    # Further encoders of this input alone, by name, each with its own examples and learners.
    further: Mapping[str, Callable[[TrainingSet], Augmenter]] = field(default_factory=dict)
    # For one that has an encoder to itself: the rows of the labels that it learns from, and what
    # fits its learner, given the classes' shares, in place of networks on drawn examples.
    teachers: Callable[[pd.DataFrame], pd.DataFrame] = lambda labels: labels
    fit: Callable[[TrainingSet, Definitions, Floats], Any] | None = None
