"""The training samples on one set of genes, without their platforms."""

import numpy as np
from numpy.random import Generator

from tumortracer_tools.arrays import Indices, Matrix
from tumortracer_tools.features.encoding.sampling import Pool, TrainingSet

from .components import Components

_SAMPLES_A_PROFILE = 3
_DONOR_GENES = 0.7  # of the most that any sample has, for a sample to lend its variation


class Patients:
    def __init__(
        self, training: TrainingSet, parts: Components, genes: Indices, exponent: float
    ) -> None:
        """A sample's odds of being drawn rise with its share of `genes`, to this `exponent`."""
        self._parts, self._genes = parts, genes
        overlap = parts.genes[:, genes].mean(axis=1)[parts.source_of]
        real = np.where(parts.is_profile, 0, overlap)
        self._donors = np.flatnonzero(real >= _DONOR_GENES * real.max())
        weight = np.where(parts.is_profile, _SAMPLES_A_PROFILE, 1) * (overlap**exponent + 1e-3)
        self.pool = Pool(training, weight)

    def levels(self, rows: Indices, rng: Generator) -> Matrix:
        """What a sample lacks is its profile's, with another sample's variation."""
        parts, count = self._parts, len(rows)
        borrowed = np.nan_to_num(self.part(parts.variation, rng.choice(self._donors, count)))
        borrowed *= rng.choice(np.array([1, 1, -1], np.float32), (count, 1))
        variation = self.part(parts.variation, rows)
        levels = np.where(np.isnan(variation), borrowed, variation)
        levels += self.part(parts.effects, parts.group_of[rows])
        levels += self.part(parts.profiles, parts.profile_of[rows])
        return np.asarray(np.maximum(levels, 0, out=levels))

    def part(self, matrix: Matrix, rows: Indices) -> Matrix:
        return np.asarray(matrix.take(rows[:, None] * matrix.shape[1] + self._genes))
