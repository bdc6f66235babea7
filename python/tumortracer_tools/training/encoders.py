"""Fitting one encoder: its modalities choose features and draw examples for its learners."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from sklearn.utils.extmath import randomized_svd

from tumortracer_tools.arrays import Indices, Matrix
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.encoding.definitions import Definitions, encode
from tumortracer_tools.features.encoding.formula import FUNCTIONS, Scope
from tumortracer_tools.features.encoding.modality import Modality
from tumortracer_tools.features.encoding.noise import chance
from tumortracer_tools.features.encoding.sampling import Batch, Pool, TrainingSet
from tumortracer_tools.features.registry import EVIDENCE
from tumortracer_tools.kinds import Kind
from tumortracer_tools.model.manifest import Encoder

from .learners import fit_learners
from .settings import ENCODERS

_ROWS_AT_ONCE = 256  # so that a batch stays in the processor's cache


@dataclass(frozen=True)
class FittedEncoder:
    definitions: Definitions
    encoder: Encoder
    learners: dict[str, Any]  # by the name of the graph that each becomes
    examples: Matrix  # for checking the export


class Examples:
    """An endless source of training examples for the modalities that share an encoder."""

    def __init__(self, training: TrainingSet, modalities: Sequence[Modality]) -> None:
        self.modalities = modalities
        self.augmenters = {modality.kind: modality.augmenter(training) for modality in modalities}
        self.definitions = reduce(
            or_, (augmenter.definitions for augmenter in self.augmenters.values())
        )
        patients = training.labels.groupby("label")["patient"].nunique()[training.classes]
        summarised = training.labels["label"][training.labels["role"] == "profile"]
        patients += ENCODERS.profile_patients * patients.index.isin(summarised)
        odds = patients.to_numpy() ** ENCODERS.class_exponent
        normal = patients.index.isin(training.labels["label"][training.labels["role"] == "normal"])
        odds[normal] = ENCODERS.normal_odds * odds.sum() / max(normal.sum(), 1)
        self.class_shares = odds / odds.sum()
        infos = map(training.cohort.info, training.cohort.samples)
        on_panel = np.array(
            [any(i.assay.kind == "panel" for i in inputs.values()) for inputs in infos]
        )
        self._on_panel = 1 if on_panel.all() else ENCODERS.panel_share
        self._pools = [
            Pool(training, 1 + (ENCODERS.same_assay_odds - 1) * alike)
            for alike in (on_panel, ~on_panel)
        ]

    def batch(self, count: int, rng: Generator) -> Batch:
        classes = rng.choice(len(self.class_shares), count, p=self.class_shares)
        on_panel = chance(rng, self._on_panel, count)
        samples = np.where(on_panel, *(pool.draw(classes, rng) for pool in self._pools))
        return Batch(classes, samples, on_panel)

    def scopes(self, kind: Kind, batch: Batch, rng: Generator) -> Iterator[Scope]:
        for start in range(0, len(batch.classes), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            part = Batch._make(column[rows] for column in batch)
            values = self.augmenters[kind].draw(part, rng)
            yield self.definitions.scope(len(part.classes), values)

    def draw(self, count: int, rng: Generator) -> tuple[Matrix, Indices]:
        batch = self.batch(count, rng)
        odds = rng.random((count, len(self.modalities))) / [
            modality.shown for modality in self.modalities
        ]
        shown = (odds < 1) | (odds == odds.min(axis=1, keepdims=True))
        shown[0] = True  # so that every input's width is known
        blocks = []
        for (kind, augmenter), rows in zip(self.augmenters.items(), shown.T, strict=True):
            scopes = self.scopes(kind, Batch._make(column[rows] for column in batch), rng)
            blocks.append(np.vstack([encode({kind: augmenter.input}, scope) for scope in scopes]))
        ends = np.cumsum([block.shape[1] for block in blocks])
        features = np.zeros((count, ends[-1]), np.float32)
        for block, rows, end in zip(blocks, shown.T, ends, strict=True):
            features[rows, end - block.shape[1] : end] = block
        return features, batch.classes


def training_sets(
    cohort: Cohort, labels: pd.DataFrame
) -> Iterator[tuple[str, TrainingSet, list[Modality]]]:
    """For each encoder, the samples and the modalities that have at least two classes."""

    def having(modality: Modality) -> "pd.Series[bool]":
        return labels.index.to_series().isin(list(cohort.tables[modality.kind].samples))

    every = [evidence.modality for evidence in EVIDENCE.values()]
    usable = [modality for modality in every if labels["label"][having(modality)].nunique() > 1]
    for name in dict.fromkeys(modality.encoder for modality in usable):
        modalities = [modality for modality in usable if modality.encoder == name]
        rows = modalities[0].teachers(labels[reduce(or_, map(having, modalities))])
        # Passengers alone cannot define a class.
        rows = rows[rows["label"].isin(rows["label"][rows["role"] != "passengers"])]
        part = cohort.only(*(modality.kind for modality in modalities)).select(rows.index)
        yield name, (training := TrainingSet(part, rows, ENCODERS.variation)), modalities
        for modality in modalities:
            for further, augmenter in modality.further.items():
                if getattr(ENCODERS, further):
                    yield further, training, [replace(modality, augmenter=augmenter, pattern=None)]


def fit_encoder(
    name: str, training: TrainingSet, modalities: Sequence[Modality], rng: Generator
) -> FittedEncoder:
    examples = Examples(training, modalities)
    if fit := modalities[0].fit:
        learners = {"direct": [fit(training, examples.definitions, examples.class_shares)]}
    else:
        learners = fit_learners(
            getattr(ENCODERS, name, ENCODERS.dna),
            lambda count: examples.draw(count, rng),
            len(training.labels),
            len(training.classes),
            rng,
        )
    graphs = {
        learner: {f"{name}-{learner}-{at}": member for at, member in enumerate(members)}
        for learner, members in learners.items()
    }
    definitions, rng = examples.definitions, np.random.default_rng(0)
    for modality in modalities:
        if modality.pattern and f"{modality.kind}_limit" not in definitions.variables:
            definitions |= _familiar(examples, modality.kind, modality.pattern.formula, rng)
    encoder = Encoder(
        inputs={kind: augmenter.input for kind, augmenter in examples.augmenters.items()},
        classes=training.classes,
        class_shares=examples.class_shares.round(6).tolist(),
        learners={learner: list(named) for learner, named in graphs.items()},
        is_partial=modalities[0].is_partial,
    )
    fitted = {graph: member for named in graphs.values() for graph, member in named.items()}
    return FittedEncoder(definitions, encoder, fitted, examples.draw(256, rng)[0])


def _familiar(examples: Examples, kind: Kind, pattern: str, rng: Generator) -> Definitions:
    """The main axes of an input's pattern, and how far from them nearly all examples stay."""
    batch = examples.batch(ENCODERS.pattern_examples, rng)
    points = np.vstack([scope(pattern) for scope in examples.scopes(kind, batch, rng)])
    count = min(ENCODERS.pattern_axes, points.shape[1] // 6 + 1)
    axes = randomized_svd(points, count, random_state=0)[2].astype(float).round(4)
    distances = FUNCTIONS["residual"](points, axes)
    limit = ENCODERS.familiar_margin * np.quantile(distances, ENCODERS.familiar_share)
    return Definitions({}, {f"{kind}_axes": axes.tolist()}, {f"{kind}_limit": f"{limit:f}"})
