"""Which genes are read first, the factors that sum them up, and the encoders' columns."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Matrix, commonest
from tumortracer_tools.features.encoding.definitions import Definitions, Input, Measurement
from tumortracer_tools.features.encoding.sampling import TrainingSet
from tumortracer_tools.features.names import GENE
from tumortracer_tools.features.table import blocks
from tumortracer_tools.genome.genes import cancer_genes

from . import exon_lengths
from .augmentation.gene_sets import FEWEST_GENES
from .factors import Factors, UsualLevels, level_shifts

_TIE_BREAK = 0.03  # as a share of the studies
_MOST_FACTORS, _GENES_A_FACTOR, _EXAMPLES_A_FACTOR = 128, 2, 10
_PLATFORM_VARIANCE, _LEAST_VARIANCE = 1.5, 0.1


def ranked_genes(training: TrainingSet) -> list[str]:
    """First those that most studies and samples measure; then cancer genes and variable ones."""
    table, labels = training.cohort.tables["expression"], training.labels
    features, studies = table.features, labels.groupby("study")
    share = (1 / studies["label"].transform("size") / studies.ngroups + 1 / len(labels)).to_numpy()
    sample = table.positions("sample", list(labels.index))
    feature, values = table.positions("feature", features), table.rows["value"].to_numpy()
    sums = np.zeros((4, len(features)))
    for rows in blocks(len(values)):
        levels = np.log2(1 + values[rows].clip(min=0))
        terms = (share[sample[rows]], None, levels, levels**2)
        for running, weights in zip(sums, terms, strict=True):
            running += np.bincount(feature[rows], weights, len(features))
    measured, count, total, squares = sums
    varying = pd.Series(squares / count - (total / count) ** 2).rank(pct=True).to_numpy()
    is_cancer_gene = np.isin(features, GENE.of(sorted(cancer_genes())))
    merit = measured + _TIE_BREAK * (varying + is_cancer_gene / 2)
    merit[[not name.startswith(GENE) for name in features]] = -1
    return commonest(features, merit, len(features), fewest=0)


def log_lengths(genes: list[str]) -> Matrix:
    lengths = np.log2(exon_lengths().reindex([name.removeprefix(GENE) for name in genes]))
    return np.asarray(np.nan_to_num(lengths - np.nanmedian(lengths)), np.float32)


def fit_factors(examples: Iterable[Matrix], genes: list[str], core: int, types: Matrix) -> Factors:
    """The principal axes of the core genes. `types` has the log levels of each kind of tumour."""
    lengths, usual, variance = log_lengths(genes), types.mean(axis=0), types[:, :core].var(axis=0)

    def shifted(values: Matrix) -> Matrix:
        shifts = level_shifts(values, usual, lengths)
        shifts[:, :core] = level_shifts(values[:, :core], usual[:core], lengths[:core])
        return shifts

    shifts = np.vstack([shifted(batch) for batch in examples])
    shifts -= (centre := shifts.mean(axis=0))
    # A gene that differs little between cancers shows mostly the platform.
    weighted = shifts[:, :core] * np.sqrt(variance / (variance + _PLATFORM_VARIANCE))
    count = min(_MOST_FACTORS, core // _GENES_A_FACTOR + 1, len(shifts) // _EXAMPLES_A_FACTOR + 1)
    scores = weighted @ np.linalg.eigh(weighted.T @ weighted)[1][:, : -count - 1 : -1]
    scores /= scores.std(axis=0) + 1e-6
    loadings = shifts.T @ scores / len(shifts)
    left = np.einsum("sg,sg->g", shifts, shifts) / len(shifts) - (loadings**2).sum(axis=1)
    noise = np.sqrt(left.clip(min=0) + _LEAST_VARIANCE)
    loadings /= noise[:, None]
    steps = np.abs(loadings).max(axis=0) / 127 + 1e-9
    whole = np.ascontiguousarray(np.round(loadings / steps), np.int8)
    return Factors(core, usual, lengths, centre, noise, whole, steps)


def of_factors(
    genes: list[str], factors: Factors, biopsy_sites: list[str], most_misfit: float
) -> tuple[Definitions, Input]:
    count = len(factors.steps)
    measurements = {
        "factor_scores": Measurement("expression", genes, factors=factors),
        "biopsied": Measurement("expression", biopsy_sites, "biopsy"),
    }
    columns = {"of_factors": list(range(count)), "of_misfit": [count], "of_genes": [count + 1]}
    variables = {
        "genes_expressed": "take(factor_scores, of_genes)",
        "expression_misfit": "take(factor_scores, of_misfit)",
        "expression_limit": f"exp({most_misfit:.3f})",
    }
    features = [
        "take(factor_scores, of_factors)",
        "2 * expression_misfit",
        "log(max(genes_expressed, 1) / 600)",
        "3 * biopsied",
    ]
    present = f"genes_expressed >= {min(FEWEST_GENES, len(genes) // 2)}"
    # The misfit is the log of a distance from the factors, so no further axis is taken out.
    constants: dict[str, list[Any]] = {**columns, "expression_axes": [[0]]}
    return Definitions(measurements, constants, variables), Input(present, features)


def of_genes(
    genes: list[str], usual: UsualLevels, biopsy_sites: list[str]
) -> tuple[Definitions, Input]:
    measurements = {
        "gene_shifts": Measurement("expression", genes, usual=usual),
        "biopsied": Measurement("expression", biopsy_sites, "biopsy"),
    }
    present = f"sum(abs(gene_shifts) > 0) >= {min(FEWEST_GENES, len(genes) // 2)}"
    return Definitions(measurements), Input(present, ["0.3 * gene_shifts", "3 * biopsied"])
