"""One sample's features in plain dictionaries, which are quick to look through and to copy."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tumortracer_tools.arrays import Indices, Matrix
from tumortracer_tools.features.clinical.context import Context
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.expression.factors import rows_read
from tumortracer_tools.features.names import GENE
from tumortracer_tools.features.table import FeatureTable, SampleInfo
from tumortracer_tools.kinds import Kind


@dataclass(frozen=True, eq=False)
class Measured:
    """One input of one sample."""

    info: SampleInfo
    values: Mapping[str, float]
    notes: Mapping[str, str]

    def array(self, features: Collection[str], fill: float = np.nan) -> Matrix:
        return np.array([self.values.get(name, fill) for name in features], np.float32)


@dataclass(frozen=True)
class Tumour:
    sample: str
    inputs: Mapping[Kind, Measured]
    context: Context


@dataclass(frozen=True)
class Finding:
    """Something in one input that may have moved the answer."""

    kind: Kind
    family: str  # such as "mutation", "absence", "gain" or "high"
    subjects: tuple[str, ...]  # the genes or the arm, the most telling first
    undone: Mapping[str, float]  # the features' values without it; NaN removes the row


def tumours(cohort: Cohort, expression_genes: list[str], core: int) -> Iterator[Tumour]:
    """In the cohort's order. Of a transcriptome, only the genes that a model reads are kept."""
    samples, tables = cohort.samples, cohort.tables
    read = rows_read(tables["expression"], samples, GENE.of(expression_genes), core)
    rows = {kind: table.rows_of(samples) for kind, table in tables.items()}
    rows["expression"] = (kept for kept, _ in read)
    readers = [_inputs(table, samples, rows[kind]) for kind, table in tables.items()]
    for sample, *inputs in zip(samples, *readers, strict=True):
        given = {kind: measured for kind, measured in zip(tables, inputs, strict=True) if measured}
        yield Tumour(sample, given, cohort.context[sample])


def _inputs(
    table: FeatureTable, samples: Sequence[str], rows_by_sample: Iterator[Indices]
) -> Iterator[Measured | None]:
    features, notes = (table.rows[c].cat.categories.to_numpy(object) for c in ("feature", "note"))
    values = table.rows["value"].to_numpy()
    feature_codes, note_codes = table.codes("feature"), table.codes("note")
    for sample, rows in zip(samples, rows_by_sample, strict=True):
        names = features[feature_codes[rows]].tolist()
        sample_values = dict(zip(names, values[rows].tolist(), strict=True))
        sample_notes = dict(zip(names, notes[note_codes[rows]].tolist(), strict=True))
        info = table.samples.get(sample)
        yield Measured(info, sample_values, sample_notes) if info else None
