"""The sets of genes that users may have measured."""

import numpy as np
from numpy.random import Generator

from tumortracer_tools.arrays import Indices
from tumortracer_tools.features.encoding.variation import ExpressionVariation
from tumortracer_tools.features.expression.factors import is_read
from tumortracer_tools.features.table import FeatureTable, rows_where

from .components import FEWEST_IN_A_SOURCE, Components

FEWEST_GENES = 50
_FEWEST_REDUCED, _MOST_REDUCED = 100, 1000
_MARKER_SHARE = 0.15


class GeneSets:
    def __init__(self, parts: Components, core: int, vary: ExpressionVariation) -> None:
        self._core, self._of_sources, self._vary = core, parts.genes, vary
        sizes = np.bincount(parts.source_of, ~parts.is_profile)
        odds = sizes**vary.source_exponent * (sizes >= min(FEWEST_IN_A_SOURCE, sizes.max()))
        odds *= parts.genes.any(axis=1)
        self._source_shares = odds / odds.sum()
        # A small assay is often made for one cancer, of the genes that are high in it.
        tumours = parts.profiles[~parts.is_normal, :core]
        lead = tumours - tumours.mean(axis=0)
        self._markers = lead >= np.quantile(lead, 1 - _MARKER_SHARE, axis=1, keepdims=True)

    def draw(self, rng: Generator) -> tuple[Indices, int | None]:
        """The genes that are read of a set, and the source that it came from, if any did."""
        source = None
        match rng.choice(list(self._vary.gene_sets), p=list(self._vary.gene_sets.values())):
            case "markers":
                genes, thinned = np.flatnonzero(rng.choice(self._markers)), 0.6
            case "source":
                source = int(rng.choice(len(self._of_sources), p=self._source_shares))
                genes, thinned = np.flatnonzero(self._of_sources[source]), 0.3
            case "core":
                genes, thinned = np.arange(self._core), 0.6
            case _:
                genes, thinned = np.arange(self._of_sources.shape[1]), 1
        if rng.random() < thinned * self._vary.thinned:
            limits = np.log([min(FEWEST_GENES, 0.7 * len(genes)), min(len(genes), self._core)])
            count = np.ceil(np.exp(rng.uniform(*limits)))
            genes = np.sort(rng.permutation(genes)[: int(count)])
        return genes[is_read(genes, self._core)], source


def with_fewer_genes(table: FeatureTable, rng: Generator) -> FeatureTable:
    """Each sample keeps a random few hundred of its genes, and at most half of them."""
    sample = table.positions("sample", list(table.samples))
    measured = np.bincount(sample, minlength=len(table.samples)).clip(min=1)
    wanted = np.exp(rng.uniform(np.log(_FEWEST_REDUCED), np.log(_MOST_REDUCED), len(measured)))
    share = np.minimum(wanted / measured, 0.5)
    kept = rng.random(len(sample), dtype=np.float32) < share[sample]
    return FeatureTable(table.kind, table.samples, rows_where(table.rows, kept))
