"""The plain records that every segment reader returns, and the columns that formats share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Floats
from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.columns import CHROM, END, SAMPLE, START, Names
from tumortracer_tools.formats.delimited import ColumnNames, Table, sample_named_after
from tumortracer_tools.formats.refusals import refuse_lines
from tumortracer_tools.genome.builds import Build, chromosome_index

SegmentUnit = Literal["log2 ratio", "copy number"]
SEGMENT_SAMPLE = (*SAMPLE, "id", "gdc_aliquot")


@dataclass(frozen=True)
class Segments:
    """`rows` has `sample` (categorical), `chrom`, `start`, `end` and `value`.

    `chrom` is an index in CHROMOSOMES, or -1. Coordinates are 0-based and half-open. A value of
    NaN was not measured.
    """

    format: str
    unit: SegmentUnit
    rows: pd.DataFrame
    build: Build | None = None  # where the file states it
    are_bins: bool = False  # raw bins, too small and noisy to use singly
    # Where only changes are listed: the value between them, on the autosomes and on chrX.
    neutral: tuple[float, float] | None = None


def log2(ratios: Floats) -> Floats:
    """The log of a depth ratio; a negative one is a caller's mark for "missing"."""
    return np.log2(np.where(ratios < 0, np.nan, ratios.clip(min=2**-10)))


@dataclass(frozen=True)
class Layout:
    """How one caller writes its segments."""

    name: str
    scale: str
    values: Sequence[Names | str]  # the columns that make a segment's value
    marks: Sequence[Names] = ()  # further columns that tell this caller's files
    first_base: int = 1
    are_bins: bool = False
    has_end: bool = True

    def value(self, *columns: Floats) -> Floats:
        if self.scale == "copies":  # several callers write -1 where they could not tell
            return np.asarray(sum(np.where(copies <= -1, np.nan, copies) for copies in columns))
        if self.scale == "estimated copies":  # a deep loss may be slightly below zero
            return columns[0].clip(min=0)
        return log2(columns[0]) if self.scale == "ratio" else columns[0]


def read_rows(
    table: Table, layout: Layout, sample: str | None = None, texts: ColumnNames | None = None
) -> pd.DataFrame:
    """The rows of `Segments`, with any further `texts`."""
    if not table.has(SEGMENT_SAMPLE) and _starts_with_sample(table):
        table = replace(table, header=["sample", *table.header[1:]])
    numbers = {f"value {index}": names for index, names in enumerate(layout.values)}
    cells = table.fields(
        texts={"sample": SEGMENT_SAMPLE, "chrom": CHROM, **(texts or {})},
        positions={"start": START, "end": END if layout.has_end else START},
        numbers=numbers,
        required=("chrom", "start", "end", *numbers),
    ).frame()
    if "sample" not in cells:
        cells["sample"] = sample or sample_named_after(table.path)
    cells["value"] = layout.value(*(cells.pop(name).to_numpy() for name in numbers))
    return segment_rows(cells, table.path, layout.first_base)


def segment_rows(cells: pd.DataFrame, path: Path, first_base: int) -> pd.DataFrame:
    """The rows of `Segments`, from names and positions as the file gives them, indexed by line."""
    if cells.empty:
        raise InputError("has a header but no segments", path)
    start, end = cells["start"], cells["end"]
    refuse_lines((start + end).isna(), "has blank coordinates", path)
    refuse_lines(start < 0, "has a coordinate that is no position", path)
    refuse_lines(end < start, "ends before it starts", path)
    refuse_lines(cells["sample"] == "", "has no sample name", path)
    owner, names = pd.factorize(cells["sample"])
    merged, samples = pd.factorize(pd.Index([" ".join(name.split()) for name in names]))
    contig, contigs = pd.factorize(cells["chrom"])
    indices = [chromosome_index(name.removesuffix(".0")) for name in contigs]
    return cells.assign(
        sample=pd.Categorical.from_codes(merged[owner], samples),
        chrom=np.array(indices, np.int8)[contig],
        start=(start.astype(np.int64) - first_base).clip(lower=0),
        end=end.astype(np.int64),
    ).reset_index(drop=True)


def _starts_with_sample(table: Table) -> bool:
    """In a .seg file the sample stands before the chromosome, under any heading."""
    repeats = len({row[0] for row in table.first_rows}) < len(table.first_rows)
    return table.column(*CHROM) == 1 and repeats
