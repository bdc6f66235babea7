"""The plain records that every segment reader returns, and the columns that formats share."""

from collections.abc import Callable, Sequence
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
from tumortracer_tools.genome.builds import CHROMOSOMES, Build, chromosome

SegmentUnit = Literal["log2 ratio", "copy number"]
SEGMENT_SAMPLE = (*SAMPLE, "id", "gdc_aliquot")


@dataclass(frozen=True)
class Segments:
    """`rows` has `sample` (categorical), `chrom`, `start`, `end` and `value`.

    `chrom` is a place in CHROMOSOMES, or -1. Coordinates are 0-based and half-open. A value of
    NaN was not measured.
    """

    format: str
    unit: SegmentUnit
    rows: pd.DataFrame
    build: Build | None = None  # where the file states it
    are_bins: bool = False  # raw bins, too small and noisy to use singly
    # For a list of changes alone: the value of all else, on the autosomes and on chrX.
    neutral: tuple[float, float] | None = None


def log2(ratios: Floats) -> Floats:
    """The log of a depth ratio; a negative one is a caller's mark for "missing"."""
    return np.log2(np.where(ratios < 0, np.nan, ratios.clip(min=2**-10)))


def read_rows(
    table: Table,
    values: Sequence[Names | str],
    value: Callable[..., Floats] = np.asarray,
    *,
    first_base: int = 1,
    sample: str | None = None,
    has_end: bool = True,
    texts: ColumnNames | None = None,
) -> pd.DataFrame:
    """The rows of `Segments`, and any `texts`; `value` makes one number of the `values`."""
    if not table.has(SEGMENT_SAMPLE) and _starts_with_sample(table):
        table = replace(table, header=["sample", *table.header[1:]])
    numbers = {f"value {place}": names for place, names in enumerate(values)}
    cells = table.read(
        texts={"sample": SEGMENT_SAMPLE, "chrom": CHROM, **(texts or {})},
        positions={"start": START, "end": END if has_end else START},
        numbers=numbers,
        required=("chrom", "start", "end", *numbers),
    )
    if "sample" not in cells:
        cells["sample"] = sample or sample_named_after(table.path)
    cells["value"] = value(*(cells.pop(name).to_numpy() for name in numbers))
    return segment_rows(cells, table.path, first_base)


def segment_rows(cells: pd.DataFrame, path: Path, first_base: int = 1) -> pd.DataFrame:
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
    return cells.assign(
        sample=pd.Categorical.from_codes(merged[owner], samples),
        chrom=np.array([chromosome_place(name) for name in contigs], np.int8)[contig],
        start=(start.astype(np.int64) - first_base).clip(lower=0),
        end=end.astype(np.int64),
    ).reset_index(drop=True)


def _starts_with_sample(table: Table) -> bool:
    """In a .seg file the sample stands before the chromosome, under any heading."""
    repeats = len({row[0] for row in table.first_rows}) < len(table.first_rows)
    return table.column(*CHROM) == 1 and repeats


def chromosome_place(cell: str) -> int:
    name = chromosome(cell.removesuffix(".0"))
    return CHROMOSOMES.index(name) if name else -1
