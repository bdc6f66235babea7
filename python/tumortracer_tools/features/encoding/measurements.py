"""Reading a cohort's feature tables into the matrices that formulas name."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tumortracer_tools.arrays import Indices, Matrix
from tumortracer_tools.features.calls.encoding.hotspots import count_changes, count_doublets
from tumortracer_tools.features.calls.encoding.passengers import count_passengers
from tumortracer_tools.features.clinical.terms import biopsy_site
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.expression.units import is_tpm
from tumortracer_tools.features.table import FeatureTable

from .definitions import Measurement


class Measurements:
    """Each matrix is read once, when first needed, and only for the samples that have its kind."""

    def __init__(self, cohort: Cohort, wanted: Mapping[str, Measurement]) -> None:
        self._cohort, self._wanted = cohort, wanted
        self._matrices: dict[str, Matrix] = {}
        samples = pd.Index(list(cohort.samples), dtype=object)
        # A sample without the kind gets index -1: a last row, which holds the fill value.
        self._table_rows = {
            kind: pd.Index(list(table.samples), dtype=object).get_indexer(samples)
            for kind, table in cohort.tables.items()
        }

    @cached_property
    def _biopsy_sites(self) -> NDArray[np.str_]:
        return biopsy_sites(self._cohort)

    def read(self, name: str, rows: Indices | slice = slice(None)) -> Matrix:
        """A new array, for these rows of the cohort."""
        wanted = self._wanted[name]
        if wanted.source == "biopsy":
            return np.asarray(self._biopsy_sites[rows, None] == np.array(wanted.names, str), "f4")
        if name not in self._matrices:
            self._matrices[name] = _read(self._cohort.tables[wanted.kind], wanted)
        return np.take(self._matrices[name], self._table_rows[wanted.kind][rows], axis=0)


def biopsy_sites(cohort: Cohort) -> NDArray[np.str_]:
    """Each sample's, by its standard name; empty where it is not known."""
    stated = (cohort.context[name].biopsy_site or "" for name in cohort.samples)
    return np.array([biopsy_site(text) or "" for text in stated], str)


def _read(table: FeatureTable, wanted: Measurement) -> Matrix:
    samples, names = [*table.samples, ""], wanted.names
    fill = np.nan if wanted.fill is None else wanted.fill
    if levels := wanted.factors or wanted.usual:
        return levels.of_table(table, samples, names)
    if not table.samples:
        return np.full((1, len(names)), fill, np.float32)
    if wanted.source == "rows":
        values = table.matrix(samples, names, fill)
        values[:-1][[not is_tpm(info) for info in table.samples.values()]] = fill
        return values
    if wanted.source == "nonzero":
        return np.column_stack([_count_nonzero(table, samples, family) for family in names])
    if wanted.source == "changes":
        return count_changes(table, samples, names, wanted.genes)
    if wanted.source == "protein_changes":
        from tumortracer_tools.features.alterations.changes import count_hotspots  # slow to import

        return count_hotspots(table, samples, names)
    if wanted.source == "doublets":
        return count_doublets(table, samples, names, wanted.genes)
    if wanted.source == "passengers":
        return count_passengers(table, samples, names)
    assays = [info.assay for info in table.samples.values()]
    row_of = {assay: at for at, assay in enumerate(dict.fromkeys(assays))}
    flags = [
        [assay.kind == name if wanted.source == "assay" else assay.measures(name) for name in names]
        for assay in row_of
    ]
    by_assay = np.array([*flags, [False] * len(names)], np.float32)
    return by_assay[[*map(row_of.__getitem__, assays), -1]]


def _count_nonzero(table: FeatureTable, samples: list[str], family: str) -> Matrix:
    counted = table.in_family(family) & (table.rows["value"].to_numpy() != 0)
    owners = table.positions("sample", samples)[counted]
    return np.bincount(owners, minlength=len(samples)).astype(np.float32)
