"""New patients of any class on one set of genes, put together from the training samples' parts."""

import numpy as np
from numpy.random import Generator

from tumortracer_tools.arrays import Indices, Matrix
from tumortracer_tools.features.encoding.noise import uniform
from tumortracer_tools.features.encoding.sampling import Pool, TrainingSet

from .components import Components

_SAMPLES_A_PROFILE = 3
_DONOR, _DONOR_GENES = 0.6, 0.7


class Patients:
    def __init__(
        self, training: TrainingSet, parts: Components, genes: Indices, rng: Generator
    ) -> None:
        self._parts, self._genes, self._rng = parts, genes, rng
        overlap = parts.genes[:, genes].mean(axis=1)[parts.source_of]
        real = np.where(parts.is_profile, 0, overlap)
        self._donors = np.flatnonzero(real >= _DONOR_GENES * real.max())
        # A sample is likelier to be drawn if it has these genes.
        weight = np.where(parts.is_profile, _SAMPLES_A_PROFILE, 1) * (np.sqrt(overlap) + 1e-3)
        self.pool = Pool(training, weight)

    def levels(self, rows: Indices, rough: Matrix | float = 1) -> Matrix:
        """What a sample lacks is its profile's, with another sample's variation."""
        parts, rng, count = self._parts, self._rng, len(rows)
        borrowed = np.nan_to_num(
            self.part(parts.variation, rng.choice(self._donors, count)), copy=False
        )
        borrowed *= rng.choice(np.array([1, 1, -1], np.float32), (count, 1))
        variation = self.part(parts.variation, rows)
        levels = np.where(
            np.isnan(variation),
            borrowed,
            variation + borrowed * (uniform(rng, 0, _DONOR, count) * rough),
        )
        # A study's effect is partly its patients' and partly its platform's, so only some is kept.
        kept = uniform(rng, -0.3, 0.7, count).clip(min=0)
        levels += self.part(parts.platforms, parts.source_of[rows]) * kept
        kept = uniform(rng, 0.3, 1.7, count).clip(max=1)
        levels += self.part(parts.effects, parts.group_of[rows]) * kept
        levels += self.part(parts.profiles, parts.profile_of[rows])
        return np.asarray(np.maximum(levels, 0, out=levels))

    def part(self, matrix: Matrix, rows: Indices) -> Matrix:
        return np.asarray(matrix.take(rows[:, None] * matrix.shape[1] + self._genes))
