"""SigProfiler's SBS96 matrix: a row for each class, a column for each sample."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.text import open_text

SBS6 = ("C>A", "C>G", "C>T", "T>A", "T>C", "T>G")
SBS96 = tuple(f"{left}[{kind}]{right}" for kind in SBS6 for left in "ACGT" for right in "ACGT")
MAX_CHARACTERS = 100_000_000


def read_sbs96(path: Path) -> pd.DataFrame:
    """Counts, with samples as rows and SBS96 as columns."""
    with open_text(path) as file:
        text = file.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"is over the limit of {MAX_CHARACTERS // 10**6} MB for a spectrum", path)
    header, *body = _rows(text, path)
    cells = {row[0].upper(): row[1:] for row in body}
    if len(body) != len(SBS96) or cells.keys() != set(SBS96):
        if stray := sorted(cells.keys() - set(SBS96)):
            raise InputError(f"has a row {stray[0][:40]!r}, which is not an SBS96 class", path)
        raise InputError(f"has {len(cells)} of the 96 classes in {len(body)} rows", path)
    # R leaves out the heading of the row names.
    samples = pd.Index(header if len(header) == len(body[0]) - 1 else header[1:], dtype="str")
    if samples.empty:
        raise InputError("has no column of counts", path)
    if samples.has_duplicates:
        raise InputError(f"sample {samples[samples.duplicated()][0]!r} has two columns", path)
    counts = np.array([_counts(name, cells[name], len(samples), path) for name in SBS96])
    return pd.DataFrame(counts.T, samples, list(SBS96))


def _rows(text: str, path: Path) -> list[list[str]]:
    """The header and the rows below it, without titles, empty rows or trailing empty cells."""
    lines = [line for line in text.splitlines() if line.strip('\t,;" ')]
    for number, line in enumerate(lines[1:1000], start=1):
        start = line.replace('"', "").replace(" ", "").upper()
        if start[:7] in SBS96 and start[7:8] in ("\t", ",", ";"):
            separator = start[7]
            body = (row.rstrip(f"{separator} ") for row in lines[number - 1 :])
            try:
                return [list(map(str.strip, row)) for row in csv.reader(body, delimiter=separator)]
            except csv.Error as error:
                raise InputError(f"is corrupt ({error})", path) from error
    raise InputError("is not an SBS96 matrix: no row starts with a class such as A[C>A]A", path)


def _counts(name: str, cells: list[str], samples: int, path: Path) -> list[float]:
    if len(cells) != samples:
        raise InputError(f"row {name} has {len(cells)} counts for {samples} samples", path)
    counts = []
    for cell in cells:
        try:
            counts.append(float(cell))
        except ValueError:
            counts.append(np.nan)
        if not (0 <= counts[-1] < 2**31 and counts[-1].is_integer()):
            raise InputError(f"row {name} has {cell[:40]!r}, not a whole count of mutations", path)
    return counts
