"""Feature tables of every kind, joined on sample name."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from tumortracer_tools.features.table import COLUMNS, KINDS, FeatureTable, Kind, SampleInfo, combine


@dataclass(frozen=True)
class Cohort:
    samples: Sequence[str]
    tables: Mapping[Kind, FeatureTable]  # every kind, empty where no sample has it
    sex: Mapping[str, str] = field(default_factory=dict)  # "female" or "male", where known

    @classmethod
    def of(cls, tables: Sequence[FeatureTable], sex: Mapping[str, str] | None = None) -> "Cohort":
        no_rows = pd.DataFrame(columns=COLUMNS)
        joined = {
            kind: combine(
                [table for table in tables if table.kind == kind]
                or [FeatureTable.of(kind, {}, no_rows)]
            )
            for kind in KINDS
        }
        samples = sorted({name for table in tables for name in table.samples})
        return cls(samples, joined, sex or {})

    def info(self, sample: str) -> dict[Kind, SampleInfo]:
        """The inputs that this sample has."""
        return {k: t.samples[sample] for k, t in self.tables.items() if sample in t.samples}

    def select(self, samples: Iterable[str]) -> "Cohort":
        kept = list(samples)
        tables = {kind: table.select(kept) for kind, table in self.tables.items()}
        return Cohort(kept, tables, self.sex)

    def only(self, *kinds: Kind) -> "Cohort":
        """The same samples with the other kinds of input hidden."""
        tables = {k: t if k in kinds else t.select([]) for k, t in self.tables.items()}
        return replace(self, tables=tables)

    def without_problems(self) -> "Cohort":
        """The same samples, with every input hidden that was marked as unusable."""
        tables = dict(self.tables)
        for kind, table in self.tables.items():
            usable = [name for name, info in table.samples.items() if not info.problems]
            if len(usable) < len(table.samples):
                tables[kind] = table.select(usable)
        return replace(self, tables=tables)
