"""Copy number by gene, as discrete calls on cBioPortal's scale from -2 to 2."""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Floats32
from tumortracer_tools.features.assay import EXOME, Assay
from tumortracer_tools.features.names import CALL
from tumortracer_tools.features.table import FeatureTable, SampleInfo

from .readers.genes import CALLS, GeneValues
from .rows import ALTERED, STATES, is_reported

MAX_PANEL_GENES = 2_000
# Where a deep loss and a loss end, and where a gain and an amplification begin. Twofold is the
# rule behind MSK-IMPACT's calls, and six copies is FoundationOne's.
_EDGES = {"fold change": (0.5, 2**-ALTERED, 2**ALTERED, 2), "copy number": (0.5, 1.5, 2.5, 6)}


def discrete_features(
    file: GeneValues, assay_of: Callable[[str, Assay], Assay], all_genes: bool
) -> FeatureTable:
    """`assay_of` gives a sample's assay, or the second argument where none is stated."""
    matrix = file.matrix
    # A gene with several rows, as CDKN2A has for its two proteins, takes the strongest call.
    rows = pd.DataFrame(_levels(file), index=matrix.symbols).groupby(level=0)
    low, high = rows.min(), rows.max()
    calls = low.where(-low >= high, high)
    genes, by_sample = calls.index, calls.to_numpy().T

    @cache
    def implied_assay(is_measured: bytes) -> Assay:
        measured = frozenset(genes[np.frombuffer(is_measured, bool)])
        is_panel = 0 < len(measured) < MAX_PANEL_GENES
        return Assay("listed genes", "panel", measured) if is_panel else EXOME

    assays = [
        assay_of(name, implied_assay((~np.isnan(row)).tobytes()))
        for name, row in zip(matrix.samples, by_sample, strict=True)
    ]
    wanted = {assay: is_reported(genes.tolist(), assay, all_genes) for assay in set(assays)}
    values = np.where([wanted[assay] for assay in assays], by_sample, np.nan)
    accounting = {"format": file.format, "unit": CALLS}
    if file.unit != CALLS:
        accounting["called from"] = file.unit
    accounting["genes read"] = str(len(matrix.symbols))
    if unknown := np.count_nonzero(matrix.symbols.isna()):
        accounting["dropped, unknown gene"] = str(unknown)
    samples = {}
    for name, assay, row in zip(matrix.samples, assays, values, strict=True):
        kept = np.count_nonzero(~np.isnan(row))
        problems = []
        if not kept:
            problems.append("no gene of the assay has a copy-number call")
        elif file.unit == CALLS and kept >= 20 and np.count_nonzero(row == 2) > kept / 2:
            problems.append("most genes have the call 2, as if these were numbers of copies")
        samples[name] = SampleInfo(
            assay, None, tuple(problems), accounting | {"genes kept": str(kept)}
        )
    states = (1 + np.sign(np.nan_to_num(values))).astype(np.int8)
    return FeatureTable.of_matrix("segments", samples, CALL.of(genes), values, (states, STATES))


def _levels(file: GeneValues) -> Floats32:
    values = file.matrix.values
    if file.unit in _EDGES:
        deep, loss, gain, high = _EDGES[file.unit]
        reached = [np.isnan(values), values < deep, values < loss, values >= high, values > gain]
        return np.select(reached, [np.nan, -2, -1, 2, 1], 0).astype(np.float32)
    return values
