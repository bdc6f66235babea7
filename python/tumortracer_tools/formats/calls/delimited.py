"""Reading the wanted columns of a large table of calls, as callers and spreadsheets save it."""

import csv
import re
import warnings
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.calls.records import MAX_POSITION, per_text, reworded
from tumortracer_tools.formats.text import is_gzipped, open_text

MAX_ROWS = 20_000_000
BLANKS = ("", ".", "NA", "N/A", "n/a", "NaN", "nan", "-", "--", "NULL", "null", "None", "#N/A")
_LINES_ABOVE_HEADER = 1000
_LONGEST_LINE = 1_000_000
_PADDING = re.compile(r'[\s"]')


@dataclass(frozen=True)
class Header:
    path: Path
    line: int  # 1-based
    separator: str
    names: list[str]  # in lower case, with underscores for spaces
    quoted: bool


def find_header(path: Path, keys: Collection[str]) -> Header | None:
    """The first line that has one of `keys` as a column, below any titles and comments."""
    with open_text(path) as file:
        for number in range(1, _LINES_ABOVE_HEADER + 1):
            line = file.readline(_LONGEST_LINE)
            for separator in "\t,;":
                cells = line.removeprefix("#").split(separator)
                names = [_trimmed(cell).lower().replace(" ", "_") for cell in cells]
                if len(names) > 1 and not set(keys).isdisjoint(names):
                    return Header(path, number, separator, names, separator != "\t" or '"' in line)
    return None


def read_columns(
    header: Header,
    kind: str,
    required: Sequence[str],
    texts: Sequence[str],
    numbers: Sequence[str],
) -> pd.DataFrame:
    """Those of `texts` (categorical) and `numbers` (see `numeric`) that the file has."""
    path, names = header.path, header.names
    if missing := [name for name in required if name not in names]:
        raise InputError(f"looks like {kind} but has no column {missing[0]}", path)
    _check_last_line(header)
    wanted = {names.index(name): name for name in (*texts, *numbers) if name in names}
    wanted = dict(sorted(({0: names[0]} | wanted).items()))
    blanks: dict[Any, Sequence[str]] = {names.index(n): BLANKS for n in numbers if n in names}
    with open_text(path) as file, warnings.catch_warnings(action="ignore"):
        for _ in range(header.line - 1):
            file.readline()
        try:
            table = pd.read_csv(
                file,
                sep=header.separator,
                header=0,
                names=range(len(names)),
                usecols=list(wanted),
                index_col=False,
                # Not "category", which would read the samples 001 and 002 as numbers.
                dtype={place: object for place, name in wanted.items() if name not in numbers},
                keep_default_na=False,
                na_values=blanks,
                quoting=csv.QUOTE_MINIMAL if header.quoted else csv.QUOTE_NONE,
                skip_blank_lines=False,
                nrows=MAX_ROWS + 1,
            )
        except pd.errors.ParserError as error:
            raise InputError(f"is truncated or corrupt ({error})", path) from error
    if len(table) > MAX_ROWS:
        raise InputError(f"has more than the limit of {MAX_ROWS:,} rows; split it by sample", path)
    table.columns = pd.Index(wanted.values())
    table.index += header.line + 1
    for name in set(wanted.values()) - set(numbers):
        table[name] = _trimmed_texts(table[name])
    return _without_filler(table, names[0])


def _trimmed(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1].strip() if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _trimmed_texts(cells: "pd.Series[str]") -> "pd.Series[str]":
    codes, distinct = pd.factorize(cells.to_numpy())
    column = pd.Categorical.from_codes(codes, pd.Index(distinct, dtype="str"))
    texts = pd.Series(column, cells.index)
    return reworded(texts, _trimmed) if _PADDING.search("".join(distinct)) else texts


def _without_filler(table: pd.DataFrame, first: str) -> pd.DataFrame:
    """Drop empty rows, and the comments and headers that joining files leaves behind."""
    texts = table.select_dtypes("category")
    filled = np.sum([(texts[name] != "").to_numpy() for name in texts], axis=0)
    plainest = min(texts.columns, key=lambda name: len(texts[name].cat.categories))
    filler = (filled == 0) | per_text(texts[plainest], lambda text: text.lower() == plainest, bool)
    if first in texts:
        alone = filled == 1
        filler[alone] |= np.array([cell[:1] == "#" for cell in texts[first][alone]], bool)
    return table[~filler] if filler.any() else table


def _check_last_line(header: Header) -> None:
    """A cut gzip stream fails by itself; a cut plain file ends in part of a row."""
    if is_gzipped(header.path):
        return
    with header.path.open("rb") as file:
        file.seek(max(header.path.stat().st_size - _LONGEST_LINE, 0))
        last = file.read().replace(b"\r", b"\n").rpartition(b"\n")[2]
    if last.strip() and last.count(header.separator.encode()) < len(header.names) - 1:
        raise InputError("is truncated: its last line stops in the middle of a row", header.path)


def numeric(table: pd.DataFrame, name: str) -> "pd.Series[float]":
    """A column of counts, NaN where the file has none or writes something else."""
    if name not in table:
        return pd.Series(np.nan, table.index)
    values = pd.to_numeric(table[name], errors="coerce").astype(float)
    return values.where(values >= 0)


def positions(table: pd.DataFrame, name: str, path: Path) -> "pd.Series[int]":
    """A column of positions, 0 where it is blank."""
    values = pd.to_numeric(table[name], errors="coerce")
    wrong = table[name].notna() & ~((values % 1 == 0) & (values <= MAX_POSITION))
    if wrong.any():
        line, text = wrong.idxmax(), str(table[name][wrong].iloc[0])[:40]
        raise InputError(f"line {line}: {name} is {text!r}, not a position in digits", path)
    return values.fillna(0).clip(lower=0).astype(np.int64)


def require_cells(table: pd.DataFrame, name: str, path: Path) -> None:
    blank = table[name] == ""
    if blank.any():
        raise InputError(f"line {blank.idxmax()} is cut short or has no {name}", path)
