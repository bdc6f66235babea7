"""A feature table in memory: who was measured, how, and what was found. It knows no model."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tumortracer_tools.arrays import Indices, Mask, Matrix
from tumortracer_tools.errors import InputError
from tumortracer_tools.kinds import Kind

from .assay import Assay
from .names import CALL

COLUMNS = ["sample", "feature", "value", "note"]
TEXT_COLUMNS = ["sample", "feature", "note"]
DTYPES = {"value": "float32"} | dict.fromkeys(TEXT_COLUMNS, "category")
GENE_CALLS = "gene calls"  # discrete copy number, which a table of segments may hold
FILE, SOURCE_NAME, CHECKSUM = "file", "sample name", "sha256"  # keys of the accounting
BLOCK_ROWS = 2_000_000
UNREAD_CODON = "codon "  # begins the note of a substitution whose amino acids are unknown


@dataclass(frozen=True)
class SampleInfo:
    assay: Assay
    build: str | None = None
    # Plain-words reasons why this input must not lead to a call.
    problems: tuple[str, ...] = ()
    # What was read, kept and dropped, in the order in which to show it.
    accounting: Mapping[str, str] = field(default_factory=dict)
    # Where a converter found the sample, and its names there. Not stored: see `with_origins`.
    paths: tuple[Path, ...] = field(default=(), compare=False)
    source_names: tuple[str, ...] = field(default=(), compare=False)

    def noting(self, facts: Mapping[str, str]) -> "SampleInfo":
        return replace(self, accounting={**self.accounting, **facts})


@dataclass(frozen=True)
class FeatureTable:
    """`rows` has COLUMNS: `value` is float32 and the rest are categorical.

    In a table of calls or fusions, a missing row means that none was found, if the sample is in
    the table and its assay covers the gene. Otherwise it means "not measured".
    """

    kind: Kind
    samples: Mapping[str, SampleInfo]
    rows: pd.DataFrame

    @classmethod
    def of(
        cls, kind: Kind, samples: Mapping[str, SampleInfo], rows: pd.DataFrame
    ) -> "FeatureTable":
        """Build a table from rows of any dtypes; `note` may be left out."""
        if "note" not in rows:
            rows = rows.assign(note=_categorical(np.zeros(len(rows), "int8"), [""]))
        return cls(kind, samples, rows[COLUMNS].astype(DTYPES).reset_index(drop=True))

    @classmethod
    def of_matrix(
        cls,
        kind: Kind,
        samples: Mapping[str, SampleInfo],
        features: Sequence[str],
        values: Matrix,
        notes: tuple[NDArray[np.int8], Sequence[str]] | None = None,
    ) -> "FeatureTable":
        """From samples by features, with no row for NaN. `notes` is codes and their texts."""
        known = ~np.isnan(values)
        counts = known.sum(axis=1)
        codes, texts = (
            (notes[0][known], notes[1]) if notes else (np.zeros(counts.sum(), "i1"), [""])
        )
        columns_at = np.broadcast_to(_codes(len(features)), known.shape)
        is_one_whole = len(samples) == 1 and known.all()  # such tables share one array of codes
        columns = {
            "sample": _categorical(np.repeat(_codes(len(samples)), counts), list(samples)),
            "feature": _categorical(columns_at[0] if is_one_whole else columns_at[known], features),
            "value": values[known].astype(np.float32, copy=False),
            "note": _categorical(codes, texts),
        }
        return cls(kind, samples, pd.DataFrame(columns, copy=False))

    @cached_property
    def features(self) -> list[str]:
        """The features that at least one sample has, in sorted order."""
        names, codes = self.rows["feature"].cat.categories, self.codes("feature")
        used = np.zeros(len(names), dtype=bool)
        for block in blocks(len(codes)):
            used[codes[block]] = True
        return sorted(names[used].tolist())

    @cached_property
    def sorts(self) -> dict[str, set[str]]:
        """The sorts of input that each sample has: the kind, or GENE_CALLS among segments."""
        if self.kind != "segments":
            return {name: {self.kind} for name in self.samples}
        of_calls = self.in_family(CALL)
        sorts: dict[str, set[str]] = {name: set() for name in self.samples}
        for sort, rows in ((GENE_CALLS, of_calls), (self.kind, ~of_calls)):
            present = pd.unique(self.codes("sample")[rows])
            for name in self.rows["sample"].cat.categories[present].tolist():
                sorts[name].add(sort)
        for name, info in self.samples.items():
            if not sorts[name]:  # an unusable input has no rows
                is_discrete = info.accounting.get("unit") == "discrete calls"
                sorts[name].add(GENE_CALLS if is_discrete else self.kind)
        return sorts

    def in_family(self, prefix: str) -> Mask:
        """For each row, whether its feature starts with `prefix`."""
        names = self.rows["feature"].cat.categories.tolist()
        is_member = np.array([name.startswith(prefix) for name in names], bool)
        return np.asarray(is_member[self.codes("feature")])

    def codes(self, column: str) -> NDArray[np.signedinteger]:
        return cast("pd.Categorical", self.rows[column].array).codes

    def indices(self, column: str, wanted: Sequence[str]) -> NDArray[np.int32]:
        """For each of the column's codes, where its name stands in `wanted`, or -1."""
        categories = self.rows[column].cat.categories
        return pd.Index(list(wanted), dtype="str").get_indexer(categories).astype(np.int32)

    def positions(self, column: str, wanted: Sequence[str]) -> NDArray[np.int32]:
        """For each row, where its sample or feature stands in `wanted`, or -1."""
        return np.asarray(self.indices(column, wanted)[self.codes(column)])

    def matrix(
        self,
        samples: Sequence[str],
        features: Sequence[str],
        fill: float = np.nan,
        notes: Mapping[str, float] | None = None,
    ) -> Matrix:
        """Samples by features, with `fill` for missing rows. `notes` scores notes, not values."""
        row_of, column_of = self.indices("sample", samples), self.indices("feature", features)
        sample, feature, note = (self.codes(name) for name in TEXT_COLUMNS)
        texts = self.rows["note"].cat.categories.tolist()
        scores = np.array([(notes or {}).get(text, fill) for text in texts], np.float32)
        numbers = self.rows["value"].to_numpy()
        matrix = np.full((len(samples), len(features)), fill, dtype=np.float32)
        for block in blocks(len(self.rows)):
            row, column = row_of[sample[block]], column_of[feature[block]]
            values = numbers[block] if notes is None else scores[note[block]]
            wanted = (row >= 0) & (column >= 0)
            matrix[row[wanted], column[wanted]] = values[wanted]
        return matrix

    def rows_of(self, samples: Iterable[str]) -> Iterator[Indices]:
        """Each sample's row numbers. Grouping runs of rows, not single rows, saves gigabytes."""
        codes = self.codes("sample")
        starts = np.flatnonzero(np.r_[len(codes) > 0, codes[1:] != codes[:-1]])
        lengths = np.diff(starts, append=len(codes))
        owners = self.rows["sample"].array[starts]
        runs = pd.Series(starts).groupby(owners, observed=True).indices
        for sample in samples:
            run = runs.get(sample, starts[:0])
            shifts = np.repeat(starts[run] + lengths[run] - np.cumsum(lengths[run]), lengths[run])
            yield shifts + np.arange(len(shifts))

    def select(self, samples: Iterable[str]) -> "FeatureTable":
        kept = {name: self.samples[name] for name in samples if name in self.samples}
        if len(kept) == len(self.samples):
            return FeatureTable(self.kind, kept, self.rows)
        is_kept = (self.indices("sample", list(kept)) >= 0)[self.codes("sample")]
        return FeatureTable(self.kind, kept, rows_where(self.rows, is_kept))

    def renamed(self, names: Mapping[str, str]) -> "FeatureTable":
        samples = {
            names.get(name, name): replace(info, source_names=info.source_names or (name,))
            for name, info in self.samples.items()
        }
        column = _categorical(self.positions("sample", list(self.samples)), list(samples))
        return FeatureTable(self.kind, samples, self.rows.assign(sample=column))

    def summary(self) -> str:
        """For the terminal: one sample's accounting or a count of samples, then any problems."""
        if len(self.samples) == 1:
            [(name, info)] = self.samples.items()
            facts = (
                f"{key}: {text}" for key, text in info.accounting.items() if CHECKSUM not in key
            )
            lines = [f"{name}: " + "; ".join(facts)]
        else:
            lines = [
                f"{len(self.samples)} samples of {self.kind}; the input: rows account for each."
            ]
        marked = [(name, info.problems[0]) for name, info in self.samples.items() if info.problems]
        lines += [f"Warning: {name} will get no call: {problem}" for name, problem in marked[:5]]
        if len(marked) > 5:
            lines.append(f"Warning: {len(marked) - 5} more samples have an info:problem row.")
        return "\n".join(lines)


def blocks(rows: int) -> list[slice]:
    """Slices of a large table, since indexing by all its codes at once takes 8 bytes a row."""
    return [slice(start, start + BLOCK_ROWS) for start in range(0, rows, BLOCK_ROWS)]


def rows_where(rows: pd.DataFrame, kept: Mask) -> pd.DataFrame:
    """As `rows[kept]`, without the index that would double its size."""
    return pd.DataFrame({name: rows[name].array[kept] for name in COLUMNS}, copy=False)


def stack(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    parts = [part for part in parts if len(part)] or parts[:1]
    columns = {
        name: _stacked([cast("pd.Categorical", part[name].array) for part in parts])
        if name in TEXT_COLUMNS
        else np.concatenate([part[name].to_numpy() for part in parts])
        for name in COLUMNS
    }
    return pd.DataFrame(columns, copy=False)


def _stacked(parts: Sequence[pd.Categorical]) -> pd.Categorical:
    """As `union_categoricals`, but it copies no part and reads shared categories once."""
    names: dict[str, int] = {}
    new_codes = {
        key: np.array(
            [names.setdefault(name, len(names)) for name in categories.tolist()], np.int32
        )
        for key, categories in {id(part.categories): part.categories for part in parts}.items()
    }
    codes, start = np.zeros(sum(map(len, parts)), _codes(len(names)).dtype), 0
    for part in parts if len(names) > 1 else []:
        target, start = codes[start : start + len(part)], start + len(part)
        for block in blocks(len(part)):
            target[block] = new_codes[id(part.categories)][part.codes[block]]
    return _categorical(codes, list(names))


@lru_cache(64)
def _codes(count: int) -> NDArray[np.signedinteger]:
    return np.arange(count, dtype=np.int16 if count < 2**15 else np.int32)


def _categorical(codes: NDArray[np.signedinteger], names: Sequence[str]) -> pd.Categorical:
    if len(names) == 1:  # all the codes are 0, and need no memory
        codes = np.broadcast_to(np.int8(0), len(codes))
    return pd.Categorical.from_codes(codes, dtype=_categories(tuple(names)), validate=False)


@lru_cache(64)
def _categories(names: tuple[str, ...]) -> pd.CategoricalDtype:
    """Shared, since the names of one sample's genes take ten times the memory of its values."""
    return pd.CategoricalDtype(pd.Index(list(names), dtype="str"))


def combine(tables: Sequence[FeatureTable]) -> FeatureTable:
    """Stack tables of one kind. A sample stands in two only with segments and gene calls."""
    if len(tables) == 1:
        return tables[0]
    holders: dict[str, list[FeatureTable]] = {}
    for table in tables:
        for name in table.samples:
            holders.setdefault(name, []).append(table)
    samples = {name: _joined_info(name, held) for name, held in holders.items()}
    return FeatureTable(tables[0].kind, samples, stack([table.rows for table in tables]))


def _joined_info(name: str, tables: Sequence[FeatureTable]) -> SampleInfo:
    if len(tables) == 1:
        return tables[0].samples[name]
    sorts = [sort for table in tables for sort in sorted(table.sorts[name])]
    if twice := [sort for sort in sorts if sorts.count(sort) > 1]:
        raise InputError(
            f"sample {name!r} has two inputs of {twice[0]}; give one of them, or name the samples "
            "apart with a --files sheet"
        )
    infos = {sort: table.samples[name] for sort, table in zip(sorts, tables, strict=True)}
    segments, genes = infos["segments"], infos[GENE_CALLS]
    # Either may be the one that was told its panel; "listed genes" is only a gene table's guess.
    names_panel = genes.assay.kind == "panel" and genes.assay.name != "listed genes"
    return replace(
        segments,
        assay=genes.assay if names_panel else segments.assay,
        problems=tuple(dict.fromkeys(segments.problems + genes.problems)),
        accounting={
            **segments.accounting,
            **{f"{GENE_CALLS}, {key}": text for key, text in genes.accounting.items()},
        },
    )
