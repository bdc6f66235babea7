"""Tables with one row a gene and one column a sample, keyed by any kind of gene name."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tumortracer_tools.arrays import Floats32
from tumortracer_tools.errors import InputError
from tumortracer_tools.genome.genes import current_symbols

from .columns import GENE, key, spellings
from .delimited import Table, cleaned
from .numbers import MISSING, is_number

MAX_ROWS = 1_000_000
MAX_VALUES = 1_000_000_000
_CHUNK_VALUES = 10_000_000

_NOT_SAMPLES = set(map(key, spellings("@gene @gene_notes")))


@dataclass(frozen=True)
class GeneMatrix:
    samples: list[str]
    symbols: "pd.Index[str]"  # one a row: current, and missing where the gene is unknown
    values: Floats32  # rows by samples; NaN is "not measured"


def is_gene(name: str) -> bool:
    return bool(pd.notna(_symbols(pd.Index([name], dtype="str")))[0])


def _without_further_headers(table: Table) -> Table:
    """TCGA's archives and others give each column's unit or group in rows below the header."""
    while len(table.first_rows) > 1:
        first = table.first_rows[0]
        has_words = not set(first[1:]) <= set(MISSING) and not any(map(is_number, first[1:]))
        has_numbers_below = any(is_number(cell) for row in table.first_rows for cell in row[1:])
        if not (has_words and has_numbers_below) or any(map(is_gene, first[:2])):
            break
        table = table.without_first_row()
    return table


def gene_columns(table: Table) -> list[int]:
    """The columns that name a row's gene, the most reliable first."""
    named = [index for name in GENE if (index := table.find(name)) is not None]
    # An unnamed first column of numbers counts the rows, and is no list of Entrez ids.
    is_counter = bool(named) and all(is_number(row[0]) for row in table.first_rows)
    return named if 0 in named or is_counter else [*named, 0]


def read_wide(table: Table, first: int = 0) -> GeneMatrix:
    """From the `first` on, every column is a sample unless it names a gene or is a note on it."""

    def is_sample(index: int) -> bool:
        cells = [row[index] for row in table.first_rows[:20]]
        is_numeric = any(map(is_number, cells)) or set(cells) <= set(MISSING)
        return is_numeric and table.keys[index] not in _NOT_SAMPLES

    # The first column names the genes, under any heading, unless the last one does.
    if not (table.header[0] and len(table.header) - 1 in gene_columns(table)):
        first = max(first, 1)
    indices = list(filter(is_sample, range(first, len(table.header))))
    names = [" ".join(table.header[index].split()) for index in indices]
    if not names:
        raise InputError(f"has no column of numbers ({table.listing()})", table.path)
    if "" in names:
        raise InputError(f"column {indices[names.index('')] + 1} has no sample name", table.path)
    name, times = Counter(names).most_common(1)[0]
    if times > 1:
        raise InputError(f"has {times} columns for sample {name!r}", table.path)
    return read_gene_matrix(table, dict(zip(names, indices, strict=True)))


def read_gene_matrix(table: Table, samples: Mapping[str, int]) -> GeneMatrix:
    # Samples may be numbered as Entrez ids are, and a few may be named as genes are.
    worded = pd.Index([name for name in samples if not name.isdigit()], dtype="str")
    if np.count_nonzero(current_symbols(worded).notna()) > max(10, 0.8 * len(samples)):
        raise InputError("has one column a gene; transpose it to one row a gene", table.path)
    table = _without_further_headers(table)
    columns = gene_columns(table)
    names, parts, rows = [], [], 0
    indices = list(samples.values())
    for chunk in table.chunks(columns, indices, rows=_CHUNK_VALUES // len(table.header) + 1):
        rows += len(chunk)
        if rows > MAX_ROWS or rows * len(samples) > MAX_VALUES:
            raise InputError(
                f"is over the limit of {MAX_ROWS:,} rows or {MAX_VALUES:,} values", table.path
            )
        text = [cleaned(chunk[index]).cells() for index in columns]
        for index in set(indices).intersection(chunk.select_dtypes(exclude="number")):
            chunk[index] = table.numbers(chunk[index])
        values = chunk[indices].to_numpy(np.float64)
        if (huge := (values > 1e30) | (values < -1e30)).any():
            line = chunk.index[int(huge.any(axis=1).argmax())]
            raise InputError(f"line {line} has an infinite value", table.path)
        # STAR and HTSeq list the reads of no gene among the genes.
        is_kept = np.array([not name.startswith(("N_", "__")) for name in text[0].tolist()], bool)
        names.append(np.column_stack(text)[is_kept])
        parts.append(values[is_kept].astype(np.float32))
    if not sum(map(len, parts)):
        raise InputError("has a header but no genes", table.path)
    ids = np.concatenate(names).T.tolist()
    return GeneMatrix(list(samples), human_symbols(ids, table.path), np.concatenate(parts))


def human_symbols(columns: Sequence[Sequence[str]], path: Path) -> "pd.Index[str]":
    """Each row's current symbol, by the first column that knows it."""
    try:
        return _human_symbols(tuple(map(tuple, columns)))
    except InputError as error:
        raise InputError(str(error), path) from error


@lru_cache(maxsize=2)  # a cohort's files, one a tumour, all list the same genes
def _human_symbols(columns: tuple[tuple[str, ...], ...]) -> "pd.Index[str]":
    ids = [pd.Index(column, dtype="str") for column in columns]

    def mostly(pattern: str) -> str | None:
        """An example, if most names in some column match."""
        for column in ids:
            some = column[:: len(column) // 1000 + 1]
            matching = some[some.str.match(pattern)]
            if 2 * len(matching) > len(some):
                return str(matching[0])
        return None

    is_ensembl = mostly(r"ENS[GT]\d")
    if example := mostly(r"ENS[A-Z]{3}[GT]\d") or (
        not is_ensembl and mostly(r"[A-Z][a-z][a-z0-9-]*\d[a-z0-9]*$|[A-Z][a-z]{1,5}$")
    ):
        species = "another species" if re.match("ENS(?!MUS)", example) else "mouse"
        raise InputError(f"has genes of {species}, such as {example}; only human works")

    symbols = np.full(len(ids[0]), None, dtype=object)
    for column in ids:
        unknown = np.flatnonzero(pd.isna(symbols))
        symbols[unknown] = _symbols(column[unknown])
    for column in ids:  # the copy on chrY would otherwise match by its symbol
        symbols[column.str.contains("_PAR_Y", regex=False)] = None

    if np.mean(pd.notna(symbols)) < 0.1:
        if example := mostly(r"ENST\d|[NX][MR]_\d|uc\d{3}"):
            raise InputError(
                f"lists transcripts, such as {example[:40]}, without their genes; give the "
                "gene-level file: salmon's quant.genes.sf, RSEM's .genes.results, or tximport's "
                "table (salmon.merged.gene_tpm.tsv from nf-core/rnaseq)"
            )
        raise InputError(
            f"has no column of human genes: {ids[0][0][:40]!r} and most other names are not "
            "symbols, Ensembl ids or Entrez ids"
        )
    current: pd.Index[str] = pd.Index(symbols, dtype="str")
    return current


def _symbols(names: "pd.Index[str]") -> NDArray[np.object_]:
    """Also reads joined names: `TP53|7157`, `TP53 (7157)`, `ENST...|ENSG...`, `ENSG..._TP53`,
    `MSTRG.7|TP53`; and `NKX2.1`, which is how R writes NKX2-1.
    """
    names = names.where(~names.isin(MISSING), "")  # NA is also a former symbol of XK
    symbols = current_symbols(names).to_numpy(dtype=object, copy=True)
    for pattern in (r"(ENSG\d{11})", r"[|(](\d+)\)?$", r"^([^|( ]+) ?[|(]", r"\|([^|]+)$"):
        unknown = np.flatnonzero(pd.isna(symbols))
        parts = pd.Series(names[unknown]).str.extract(pattern, expand=False).fillna("")
        symbols[unknown] = current_symbols(pd.Index(parts)).to_numpy(dtype=object)
    unknown = np.flatnonzero(pd.isna(symbols))
    symbols[unknown] = current_symbols(names[unknown].str.replace(r"[._]", "-", regex=True))
    return symbols
