"""Gene-by-sample tables of discrete copy-number calls, in cBioPortal's layout."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.features.assay import EXOME, Assay
from tumortracer_tools.features.segment_features import STATES
from tumortracer_tools.features.table import FeatureTable, SampleInfo
from tumortracer_tools.formats.gene_matrix import GeneMatrix
from tumortracer_tools.genome.genes import cancer_genes

LEVELS = (-2, -1.5, -1, 0, 1, 2)
MAX_PANEL_GENES = 2_000


def discrete_features(
    matrix: GeneMatrix, path: Path, assay_of: Callable[[str, Assay], Assay], all_genes: bool
) -> FeatureTable:
    """`assay_of` gives a sample's assay, or the second argument where none is stated."""
    other = ~(np.isin(matrix.values, LEVELS) | np.isnan(matrix.values))
    if other.any():
        raise InputError(
            f"has the value {matrix.values[other][0]:g}, but a table of genes must hold discrete "
            "calls from -2 to 2; for log2 ratios or total copy number, give the segments",
            path,
        )
    calls = _by_gene(matrix)
    genes = calls.index
    listed = Assay("listed genes", "panel", frozenset(genes))
    default = listed if len(genes) < MAX_PANEL_GENES else EXOME
    assays = [assay_of(name, default) for name in matrix.samples]
    wanted = {
        assay: genes.isin(assay.genes if assay.kind == "panel" else cancer_genes())
        | (all_genes and assay.kind != "panel")
        for assay in set(assays)
    }
    values = np.where([wanted[assay] for assay in assays], calls.to_numpy().T, np.nan)
    accounting = {"format": "gene table", "unit": "discrete calls"}
    accounting["genes read"] = str(len(matrix.symbols))
    if unknown := np.count_nonzero(matrix.symbols.isna()):
        accounting["dropped, unknown gene"] = str(unknown)
    samples = {}
    for name, assay, own in zip(matrix.samples, assays, values, strict=True):
        kept = np.count_nonzero(~np.isnan(own))
        problems = []
        if not kept:
            problems.append("no gene of the assay has a copy-number call")
        elif kept >= 20 and np.count_nonzero(own == 2) > kept / 2:
            problems.append("most genes have the call 2, as if these were numbers of copies")
        samples[name] = SampleInfo(
            assay, None, tuple(problems), accounting | {"genes kept": str(kept)}
        )
    states = (1 + np.sign(np.nan_to_num(values))).astype(np.int8)
    features = [f"call:{gene}" for gene in genes]
    return FeatureTable.of_matrix("segments", samples, features, values, (states, STATES))


def _by_gene(matrix: GeneMatrix) -> pd.DataFrame:
    """A gene with several rows, as CDKN2A has for its two proteins, takes the strongest call."""
    rows = pd.DataFrame(matrix.values, index=matrix.symbols).groupby(level=0)
    low, high = rows.min(), rows.max()
    return low.where(-low >= high, high)
