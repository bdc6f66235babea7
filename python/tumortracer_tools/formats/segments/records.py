"""The plain records that every segment reader returns, and the columns that formats share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.delimited import Table, sample_named_after
from tumortracer_tools.genome.builds import CHROMOSOMES, Build, chromosome
from tumortracer_tools.output import from_text

MAX_SEGMENTS = 20_000_000
Floats = NDArray[np.float64]

SAMPLE = ("sample", "sample_id", "sample_name", "id", "tumor_sample_barcode", "gdc_aliquot")
CHROM = ("chromosome", "chrom", "chr", "contig", "seqnames")
START = ("start", "loc.start", "start.pos", "start_position", "chr_start", "chromStart")
END = ("end", "loc.end", "end.pos", "end_position", "chr_stop", "chromEnd", "stop")


@dataclass(frozen=True)
class Segments:
    """`rows` has `sample` (categorical), `chrom`, `start`, `end` and `value`.

    `chrom` is a place in CHROMOSOMES, or -1. Coordinates are 0-based and half-open. A value of
    NaN was not measured.
    """

    format: str
    unit: Literal["log2 ratio", "copy number"]
    rows: pd.DataFrame
    build: Build | None = None  # where the file states it
    are_bins: bool = False  # raw bins, too small and noisy to use singly
    # For a list of changes alone: the value of all else, on the autosomes and on chrX.
    neutral: tuple[float, float] | None = None


def has_coordinates(table: Table) -> bool:
    return all(table.find(*names) is not None for names in (CHROM, START, END))


def log2(ratios: Floats) -> Floats:
    """The log of a depth ratio; a negative one is a caller's mark for "missing"."""
    return np.log2(np.where(ratios < 0, np.nan, ratios.clip(min=2**-10)))


def read_rows(
    table: Table,
    values: Sequence[int],
    value: Callable[..., Floats] = np.asarray,
    *,
    first_base: int = 1,
    sample: str | None = None,
    has_end: bool = True,
) -> pd.DataFrame:
    """The rows of `Segments`; `value` makes one number out of the columns in `values`."""
    named_in = _sample_column(table)
    text = [table.column(*CHROM)] + ([] if named_in is None else [named_in])
    ends = [table.column(*START)] + ([table.column(*END)] if has_end else [])
    parts, count = [], 0
    for block in table.blocks(text, [*ends, *values]):
        if (count := count + len(block.lines)) > MAX_SEGMENTS:
            raise InputError(f"is over the limit of {MAX_SEGMENTS:,} segments", table.path)
        start, end = block.numbers[:, 0], block.numbers[:, len(ends) - 1]
        faults = {
            "has blank coordinates": np.isnan(start) | np.isnan(end),
            "has a coordinate that is no position": (start < 0)
            | (end >= 2**31)
            | (start != start.round())
            | (end != end.round()),
            "ends before it starts": end < start,
        }
        names = _each(block.text[1], _sample_name) if named_in is not None else None
        if names is not None:
            faults["has no sample name"] = names == ""
        for cause, at_fault in faults.items():
            if at_fault.any():
                raise InputError(f"line {block.lines[at_fault][0]} {cause}", table.path)
        columns = {
            "sample": (sample or sample_named_after(table.path)) if names is None else names,
            "chrom": _each(block.text[0], _chromosome_place).astype(np.int8),
            "start": (start.astype(np.int64) - first_base).clip(min=0),
            "end": end.astype(np.int64),
            "value": value(*block.numbers[:, len(ends) :].T),
        }
        parts.append(pd.DataFrame(columns))
    if not parts:
        raise InputError("has a header but no segments", table.path)
    rows = pd.concat(parts, ignore_index=True)
    codes, samples = pd.factorize(rows["sample"])
    return rows.assign(sample=pd.Categorical.from_codes(codes, samples))


def _sample_column(table: Table) -> int | None:
    """In a .seg file the sample stands before the chromosome, under any heading."""
    if (place := table.find(*SAMPLE)) is not None:
        return place
    repeats = len({row[0] for row in table.first_rows}) < len(table.first_rows)
    return 0 if table.column(*CHROM) == 1 and repeats else None


def _each(cells: NDArray[np.object_], convert: Callable[[str], object]) -> NDArray[np.object_]:
    codes, distinct = pd.factorize(cells)
    return np.array([convert(cell) for cell in distinct], dtype=object)[codes]


def _sample_name(cell: str) -> str:
    return from_text(" ".join(cell.split()))


def _chromosome_place(cell: str) -> int:
    name = chromosome(cell.strip().removesuffix(".0"))
    return CHROMOSOMES.index(name) if name else -1
