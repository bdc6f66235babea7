"""Copy-number changes as a report names them: of whole arms, and of single genes."""

from functools import cache

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Matrix
from tumortracer_tools.features.names import ARM, CALL, GENE
from tumortracer_tools.genome.arms import bins, bins_of_genes
from tumortracer_tools.genome.genes import cancer_genes

# Log2 ratios: of an arm against the baseline, and of a gene against its arm.
ARM_CHANGE = 0.2
_AMPLIFIED, _DELETED = 0.7, -0.5
DEEP_RATIO = 1  # against the baseline; a pure tumour reaches it by losing one copy of two
DEEP_CALL = 1.5  # on the scale of discrete calls, from -2 to 2
# Losing both copies of any coding exon disables these.
SUPPRESSORS = (
    *("APC", "ARID1A", "ARID2", "ATM", "ATRX", "AXIN1", "B2M", "BAP1", "BRCA1", "BRCA2", "CDH1"),
    *("CDKN1B", "CDKN2A", "CREBBP", "FAT1", "FBXW7", "KDM6A", "KEAP1", "MAP2K4", "MEN1", "MLH1"),
    *("MSH2", "MSH6", "NF1", "NF2", "PALB2", "PBRM1", "PTCH1", "PTEN", "RB1", "RNF43", "SETD2"),
    *("SMAD4", "SMARCA4", "SMARCB1", "STK11", "TP53", "TSC1", "TSC2", "VHL"),
)


@cache
def _bins() -> pd.DataFrame:
    # Either build would do: their bins match.
    table = bins("GRCh37")
    return table[table["chrom"] != "Y"]


@cache
def bin_names() -> list[str]:
    """In genome order."""
    return _bins()["name"].tolist()


def arm_of(bin_name: str) -> str:
    return bin_name.partition(":")[0]


@cache
def arm_names() -> list[str]:
    return list(dict.fromkeys(map(arm_of, bin_names())))


@cache
def gene_bins() -> dict[str, str]:
    """The bin nearest to each cancer gene."""
    return {gene: name for gene, name in bins_of_genes().items() if gene in cancer_genes()}


@cache
def copy_features() -> list[str]:
    """The features that `focal_changes` reads."""
    genes = gene_bins()
    return [*GENE.of(genes), *CALL.of(genes), *ARM.of(arm_names())]


@cache
def _arm_columns() -> list[int]:
    return [arm_names().index(arm_of(name)) for name in gene_bins().values()]


def focal_changes(values: Matrix) -> Matrix:
    """For rows of `copy_features`, each gene of `gene_bins`: 1 amplified, -1 deleted, 0 or NaN."""
    log2, calls, arms = np.split(values, [len(gene_bins()), 2 * len(gene_bins())], axis=1)
    above_arm = log2 - np.nan_to_num(arms)[:, _arm_columns()]
    amplified = ((above_arm >= _AMPLIFIED) & (log2 > DEEP_RATIO)) | (calls >= DEEP_CALL)
    deleted = ((above_arm <= _DELETED) & (log2 < -DEEP_RATIO)) | (calls <= -DEEP_CALL)
    # Where a gene's call and its ratio point opposite ways, neither is reported.
    changes = amplified.astype(np.float32) - deleted
    changes[np.isnan(log2) & np.isnan(calls)] = np.nan
    return changes
