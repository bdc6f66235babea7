"""A feature table in memory: who was measured, how, and what was found. It knows no model."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import union_categoricals

from tumortracer_tools.errors import InputError
from tumortracer_tools.features.assay import Assay

Kind = Literal["calls", "segments", "expression"]
KINDS: tuple[Kind, ...] = get_args(Kind)
COLUMNS = ["sample", "feature", "value", "note"]
TEXT_COLUMNS = ["sample", "feature", "note"]
Matrix = NDArray[np.float32]


@dataclass(frozen=True)
class SampleInfo:
    assay: Assay
    build: str | None = None
    # Plain-words reasons why this input must not lead to a call.
    problems: tuple[str, ...] = ()
    # What was read, kept and dropped, in the order in which to show it.
    accounting: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class FeatureTable:
    """`rows` has COLUMNS: `value` is float32 and the rest are categorical.

    A missing row means zero in a calls table, where the assay measures the gene. In the other
    kinds it means "not measured".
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
            rows = rows.assign(note=pd.Categorical.from_codes(np.zeros(len(rows), "int8"), [""]))
        types = {"value": "float32"} | dict.fromkeys(TEXT_COLUMNS, "category")
        return cls(kind, samples, rows[COLUMNS].astype(types).reset_index(drop=True))

    @cached_property
    def features(self) -> list[str]:
        """The features that at least one sample has, in sorted order."""
        column = self.rows["feature"].cat
        used = np.zeros(len(column.categories), dtype=bool)
        used[column.codes.to_numpy()] = True
        return sorted(column.categories[used])

    def positions(self, column: str, wanted: Sequence[str]) -> NDArray[np.int32]:
        """For each row, where its sample or feature stands in `wanted`, or -1."""
        values = self.rows[column].cat
        places = pd.Index(wanted, dtype="str").get_indexer(values.categories).astype(np.int32)
        found: NDArray[np.int32] = places[values.codes.to_numpy()]
        return found

    def matrix(
        self,
        samples: Sequence[str],
        features: Sequence[str],
        fill: float = np.nan,
        notes: Mapping[str, float] | None = None,
    ) -> Matrix:
        """Samples by features, with `fill` for missing rows. `notes` scores notes, not values."""
        row, column = self.positions("sample", samples), self.positions("feature", features)
        if notes is None:
            values = self.rows["value"].to_numpy()
        else:
            note = self.rows["note"].cat
            scores = np.array([notes.get(text, fill) for text in note.categories], np.float32)
            values = scores[note.codes.to_numpy()]
        wanted = (row >= 0) & (column >= 0)
        matrix = np.full((len(samples), len(features)), fill, dtype=np.float32)
        matrix[row[wanted], column[wanted]] = values[wanted]
        return matrix

    def select(self, samples: Iterable[str]) -> "FeatureTable":
        kept = {name: self.samples[name] for name in samples if name in self.samples}
        return FeatureTable(self.kind, kept, self.rows[self.positions("sample", list(kept)) >= 0])

    def renamed(self, names: Mapping[str, str]) -> "FeatureTable":
        samples = {names.get(name, name): info for name, info in self.samples.items()}
        column = self.rows["sample"].cat.remove_unused_categories()
        column = column.cat.rename_categories(lambda name: names.get(name, name))
        return FeatureTable(self.kind, samples, self.rows.assign(sample=column))


def combine(tables: Sequence[FeatureTable]) -> FeatureTable:
    """Stack tables of one kind. A sample may stand in only one of them."""
    if len(tables) == 1:
        return tables[0]
    samples: dict[str, SampleInfo] = {}
    for table in tables:
        if twice := sorted(samples.keys() & table.samples.keys()):
            raise InputError(
                f"sample {twice[0]!r} has two inputs of {table.kind}; give one of them, or name "
                "the samples apart with --sample"
            )
        samples.update(table.samples)
    parts = [table.rows for table in tables if len(table.rows)] or [tables[0].rows]
    rows = pd.DataFrame(
        {name: union_categoricals([part[name] for part in parts]) for name in TEXT_COLUMNS}
    )
    rows["value"] = np.concatenate([part["value"].to_numpy() for part in parts])
    return FeatureTable(tables[0].kind, samples, rows[COLUMNS])
