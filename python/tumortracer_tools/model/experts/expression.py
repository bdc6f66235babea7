"""The expert for expression, on any platform and any subset of its genes."""

from dataclasses import dataclass

import numpy as np

from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.table import Kind, Matrix
from tumortracer_tools.model.experts.base import Raw, named, weighted_sums


@dataclass(frozen=True)
class ExpressionExpert:
    genes: list[str]
    means: list[float]  # of log2(TPM + 1), over the classes
    deviations: list[float]
    fewest_genes: int

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return ("expression",)

    def read(self, cohort: Cohort) -> Raw:
        tpm = cohort.tables["expression"].matrix(cohort.samples, named("gene", self.genes))
        return {"tpm": tpm, "expression": np.isfinite(tpm).sum(axis=1) >= self.fewest_genes}

    def fingerprints(self, raw: Raw) -> dict[Kind, Matrix]:
        return {"expression": self.encode(raw)}

    def encode(self, raw: Raw) -> Matrix:
        """Each gene's distance from its usual level; an unmeasured gene sits at zero.

        A sample is first stretched to the mean and spread that its genes usually have, which
        removes the unit and an array's narrow range.
        """
        means, deviations = np.array([self.means, self.deviations], np.float32)
        measured = np.isfinite(raw["tpm"]).astype(np.float32)
        level = np.log2(1 + np.fmax(raw["tpm"], 0))
        count = np.maximum(measured.sum(axis=1, keepdims=True), 1)
        level -= level.sum(axis=1, keepdims=True) / count
        level *= measured
        variance = (level * level).sum(axis=1, keepdims=True) / count
        usual_mean = weighted_sums(measured, means[:, None]) / count
        usual_square = weighted_sums(measured, (means**2 + deviations**2)[:, None]) / count
        usual_variance = usual_square - usual_mean**2
        level *= np.sqrt(np.maximum(usual_variance, 0) / (variance + 1e-3))
        distance = np.clip((level + usual_mean - means) / (deviations + 0.7), -4, 4)
        # Fewer genes each count for more, though not for so much that they seem as sure.
        scaled: Matrix = distance * measured * (0.3 * (len(self.genes) / count) ** 0.35)
        return scaled
