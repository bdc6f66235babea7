"""Copy number by gene: a list with a row for each sample's gene, or a column for each sample."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from tumortracer_tools.data import shipped_rows
from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.columns import GENE, SAMPLE, START, key, spellings, vocabulary
from tumortracer_tools.formats.delimited import Table, sample_named_after
from tumortracer_tools.formats.gene_matrix import MAX_VALUES, GeneMatrix, human_symbols, read_wide
from tumortracer_tools.formats.numbers import MISSING, is_number
from tumortracer_tools.formats.refusals import refuse_lines
from tumortracer_tools.genome.genes import current_symbol

CALLS = "discrete calls"
_UNITS = vocabulary("gene_copy_number")
_PURPLE = "minCopyNumber"


@dataclass(frozen=True)
class GeneValues:
    format: str
    unit: str  # a key of _UNITS, or "words". A matrix is taken for calls until `in_known_unit`.
    matrix: GeneMatrix


def recognises(table: Table) -> bool:
    """A table with coordinates holds segments, unless it is of fold changes or is PURPLE's."""
    if table.has(GENE, (*_UNITS["fold change"], _PURPLE)):
        return True
    return not table.has(START) and (table.has(GENE) or not table.keys[0])


def read(table: Table) -> GeneValues:
    unit = next((unit for unit in _UNITS if table.has(GENE, _UNITS[unit])), None)
    if unit is None and table.has(SAMPLE):
        raise InputError(
            "has one row a sample and gene, but no column named value, call, copy_number, "
            f"fold_change or log2 ({table.listing()})",
            table.path,
        )
    file = _read_list(table, unit) if unit else GeneValues("gene table", CALLS, read_wide(table))
    repeats = file.matrix.symbols.dropna().duplicated()
    if repeats.sum() > 2 and repeats.mean() >= 0.5:
        raise InputError(
            "lists its genes several times over, as if for several tumours; give one row a gene, "
            "or head the tumours' column with the word sample",
            table.path,
        )
    return file


def _read_list(table: Table, unit: str) -> GeneValues:
    texts = {"sample": spellings("@sample_or_patient"), "gene": GENE, "id": spellings("@entrez")}
    cells = [row[table.column(*_UNITS[unit])] for row in table.first_rows]
    if any(map(is_number, cells)) or set(cells) <= set(MISSING):
        rows = table.fields(texts, numbers={"value": _UNITS[unit]}).frame()
    else:
        rows, unit = table.fields(texts | {"value": _UNITS[unit]}).frame(), "words"
        rows["value"] = _calls_of_words(rows["value"], table.path)
    if table.has(_PURPLE):  # which estimates a deep loss as slightly below zero
        rows["value"] = rows["value"].clip(lower=0)
    if "id" in rows:
        is_unknown = rows["gene"].isin(MISSING) | rows["gene"].map(current_symbol).isna()
        rows["gene"] = np.where(is_unknown, rows["id"], rows["gene"])
    if "sample" not in rows:
        rows["sample"] = sample_named_after(table.path)
    return gene_values(rows, "gene list", unit, table.path)


def _calls_of_words(words: "pd.Series[str]", path: Path) -> "pd.Series[float]":
    known = shipped_rows("formats/copy_number_words")
    calls = {key(word): float(call or "nan") for word, call in known}
    keys = words.astype("str").map(key)
    if (unknown := ~keys.isin(list(calls)) & ~words.isin(MISSING)).any():
        wanted = "where amplification, gain, neutral, loss or deletion belongs"
        refuse_lines(unknown, f"has {words[unknown].iloc[0][:40]!r}, {wanted}", path)
    return keys.map(calls).astype(float)


def gene_values(cells: pd.DataFrame, format: str, unit: str, path: Path) -> GeneValues:
    """`cells` has `sample`, `gene` and `value`, by line. A gene with no row was not measured."""
    if cells.empty:
        raise InputError("has a header but no genes; leave it out if nothing was found", path)
    refuse_lines(cells["sample"] == "", "has no sample name", path)
    refuse_lines(cells["value"].abs() == np.inf, "has an infinite value", path)
    if unit in ("fold change", "copy number"):
        refuse_lines(cells["value"] < 0, f"has a {unit} that is negative; give it unlogged", path)
    column, samples = pd.factorize(cells["sample"].str.replace(r"\s+", " ", regex=True))
    # A gene may have several rows in a sample, and the matrix keeps them all.
    repeat = cells.groupby([column, cells["gene"]]).cumcount()
    rows = cells["gene"].astype("str").groupby([cells["gene"], repeat])
    row, genes = rows.ngroup(), rows.first()
    if len(genes) * len(samples) > MAX_VALUES:
        raise InputError(f"is over the limit of {MAX_VALUES:,} values", path)
    values = np.full((len(genes), len(samples)), np.nan, np.float32)
    values[row, column] = cells["value"].clip(upper=1e6)
    symbols = human_symbols([genes.tolist()], path)
    return GeneValues(format, unit, GeneMatrix(samples.tolist(), symbols, values))
