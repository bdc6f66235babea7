"""Copy number by gene, as discrete calls on cBioPortal's scale from -2 to 2."""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Floats32
from tumortracer_tools.features.assay import EXOME, Assay
from tumortracer_tools.features.names import CALL
from tumortracer_tools.features.table import FeatureTable, SampleInfo
from tumortracer_tools.genome.genes import cancer_genes

from .readers.genes import CALLS, GeneValues
from .rows import ALTERED, STATES

MAX_PANEL_GENES = 2_000
# Where a deep loss and a loss end, and where a gain and an amplification begin. Twofold is the
# rule behind MSK-IMPACT's calls, and six copies is FoundationOne's.
_EDGES = {"fold change": (0.5, 2**-ALTERED, 2**ALTERED, 2), "copy number": (0.5, 1.5, 2.5, 6)}


def discrete_features(
    found: GeneValues, assay_of: Callable[[str, Assay], Assay], all_genes: bool
) -> FeatureTable:
    """`assay_of` gives a sample's assay, or the second argument where none is stated."""
    matrix = found.matrix
    # A gene with several rows, as CDKN2A has for its two proteins, takes the strongest call.
    rows = pd.DataFrame(_levels(found), index=matrix.symbols).groupby(level=0)
    low, high = rows.min(), rows.max()
    calls = low.where(-low >= high, high)
    genes, by_sample = calls.index, calls.to_numpy().T

    @cache
    def listed(is_measured: bytes) -> Assay:
        measured = frozenset(genes[np.frombuffer(is_measured, bool)])
        return (
            Assay("listed genes", "panel", measured)
            if 0 < len(measured) < MAX_PANEL_GENES
            else EXOME
        )

    assays = [
        assay_of(name, listed((~np.isnan(row)).tobytes()))
        for name, row in zip(matrix.samples, by_sample, strict=True)
    ]
    wanted = {
        assay: genes.isin(assay.genes if assay.kind == "panel" else cancer_genes())
        | (all_genes and assay.kind != "panel")
        for assay in set(assays)
    }
    values = np.where([wanted[assay] for assay in assays], by_sample, np.nan)
    accounting = {"format": found.format, "unit": CALLS}
    if found.unit != CALLS:
        accounting["called from"] = found.unit
    accounting["genes read"] = str(len(matrix.symbols))
    if unknown := np.count_nonzero(matrix.symbols.isna()):
        accounting["dropped, unknown gene"] = str(unknown)
    samples = {}
    for name, assay, row in zip(matrix.samples, assays, values, strict=True):
        kept = np.count_nonzero(~np.isnan(row))
        problems = []
        if not kept:
            problems.append("no gene of the assay has a copy-number call")
        elif found.unit == CALLS and kept >= 20 and np.count_nonzero(row == 2) > kept / 2:
            problems.append("most genes have the call 2, as if these were numbers of copies")
        samples[name] = SampleInfo(
            assay, None, tuple(problems), accounting | {"genes kept": str(kept)}
        )
    states = (1 + np.sign(np.nan_to_num(values))).astype(np.int8)
    return FeatureTable.of_matrix("segments", samples, CALL.of(genes), values, (states, STATES))


def _levels(found: GeneValues) -> Floats32:
    values = found.matrix.values
    if found.unit in _EDGES:
        deep, loss, gain, high = _EDGES[found.unit]
        reached = [np.isnan(values), values < deep, values < loss, values >= high, values > gain]
        return np.select(reached, [np.nan, -2, -1, 2, 1], 0).astype(np.float32)
    return values
