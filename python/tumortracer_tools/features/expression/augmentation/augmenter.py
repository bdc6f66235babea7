"""Expression's two encoders: one of factors, and one of the core genes themselves.

The factors learn from heavily simulated samples, and serve any platform and set of genes. The
genes learn from nearly real ones, and tell close relatives apart.
"""

import numpy as np
from numpy.random import Generator

from tumortracer_tools.arrays import Array
from tumortracer_tools.features.encoding.sampling import Batch, TrainingSet
from tumortracer_tools.features.expression import encoding
from tumortracer_tools.features.expression.factors import UsualLevels

from .transcriptomes import Transcriptomes

_CORE_GENES = 3000
_FACTOR_EXAMPLES, _FACTOR_EXAMPLES_A_SAMPLE = 6144, 8
_SHUFFLED_EXAMPLES = 6400
_TOWARDS_SHUFFLED = 0.8  # old arrays fit nearly as badly as shuffled values do


class _Augmenter:
    _source: Transcriptomes
    _levels: UsualLevels
    _name: str  # of its measurement

    def draw(self, batch: Batch, rng: Generator) -> dict[str, Array]:
        drawn = list(self._source.batches(batch.classes, rng))
        return {
            self._name: np.vstack(
                [self._levels.scores(values, genes) for values, genes, _ in drawn]
            ),
            "biopsied": np.vstack([biopsied for *_, biopsied in drawn]),
        }


class FactorsAugmenter(_Augmenter):
    _name = "factor_scores"

    def __init__(self, training: TrainingSet) -> None:
        genes, rng = encoding.ranked_genes(training), np.random.default_rng(0)
        core = min(_CORE_GENES, len(genes))
        self._source = source = Transcriptomes(training, genes, core, training.variation.factors)
        count = min(_FACTOR_EXAMPLES, _FACTOR_EXAMPLES_A_SAMPLE * len(training.labels))
        odds = np.where(source.is_normal, len(source.is_normal) / 2, 1)
        classes = rng.choice(len(odds), count, p=odds / odds.sum())
        examples = (values for values, *_ in source.batches(classes, rng, np.arange(len(genes))))
        types = source.parts.profiles[~source.parts.is_normal]
        self._levels = factors = encoding.fit_factors(examples, genes, core, types)
        self.definitions, self.input = encoding.of_factors(
            genes, factors, source.biopsy_sites, self._most_misfit(rng)
        )

    def _most_misfit(self, rng: Generator) -> float:
        """Between an example's, and that of its values dealt to its genes at random."""
        classes = rng.integers(len(self._source.is_normal), size=_SHUFFLED_EXAMPLES)
        misfits = [
            self._levels.scores(np.vstack([values[:1], rng.permuted(values[:1], axis=1)]), genes)[
                :, -2
            ]
            for values, genes, _ in self._source.batches(classes, rng)
        ]
        usual, shuffled = np.median(misfits, axis=0)
        return float(usual + _TOWARDS_SHUFFLED * (shuffled - usual))


class GenesAugmenter(_Augmenter):
    _name = "gene_shifts"

    def __init__(self, training: TrainingSet) -> None:
        genes = encoding.ranked_genes(training)[:_CORE_GENES]
        self._source = source = Transcriptomes(
            training, genes, len(genes), training.variation.genes
        )
        self._levels = UsualLevels(len(genes), source.parts.usual, encoding.log_lengths(genes))
        self.definitions, self.input = encoding.of_genes(genes, self._levels, source.biopsy_sites)
