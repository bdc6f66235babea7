"""Tables of numbers as tools write them and spreadsheets save them, read a block at a time."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.text import open_text
from tumortracer_tools.output import from_text

MAX_BYTES = 8_000_000_000
MAX_LINE_CHARACTERS = 10_000_000
MAX_PREAMBLE_LINES = 20_000
_HEAD_LINES = 100
_BLOCK_CHARACTERS = 32_000_000
MISSING = ("", ".", "-", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None")
_GROUPED = r"-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?"


def key(name: str) -> str:
    """A column's name without case or punctuation, so that `loc.start` is `locstart`."""
    return re.sub(r"[\W_]", "", name.lower())


def is_number(cell: str) -> bool:
    return re.fullmatch(r"[-+\u2212]?[.,]?\d[\d.,]*(e[-+]?\d+)?|[-+]?inf", cell, re.I) is not None


@dataclass(frozen=True)
class Block:
    lines: NDArray[np.int64]  # of the file, one a row
    text: list[NDArray[np.object_]]  # one array a column
    numbers: NDArray[np.float64]  # rows by columns; NaN where missing


@dataclass(frozen=True)
class Table:
    path: Path
    delimiter: str
    preamble: list[str]  # the lines above the header
    header: list[str]
    first_rows: list[list[str]]
    lines_before_rows: int

    @cached_property
    def keys(self) -> list[str]:
        return [key(name) for name in self.header]

    def has(self, *names: str) -> bool:
        return all(self.find(name) is not None for name in names)

    def find(self, *names: str) -> int | None:
        """The place of the first of these columns that the table has."""
        return next((self.keys.index(key(n)) for n in names if key(n) in self.keys), None)

    def column(self, *names: str) -> int:
        place = self.find(*names)
        if place is None:
            raise InputError(f"has no column {names[0]!r} ({self.listing()})", self.path)
        if self.keys.count(self.keys[place]) > 1:
            raise InputError(f"has two columns named {self.header[place]!r}", self.path)
        return place

    def listing(self) -> str:
        return f"its columns: {', '.join(self.header)[:200]}"

    def headerless(self, names: Sequence[str]) -> "Table":
        """The same table with these column names, where its first line is already a row."""
        return replace(
            self,
            header=[*names, *[""] * len(self.header)][: len(self.header)],
            first_rows=[self.header, *self.first_rows],
            lines_before_rows=self.lines_before_rows - 1,
        )

    def blocks(self, text: Sequence[int], numbers: Sequence[int]) -> Iterator[Block]:
        with open_text(self.path) as file:
            done = sum(1 for _ in islice(file, self.lines_before_rows))
            while lines := file.readlines(_BLOCK_CHARACTERS):
                rows = self._whole_rows(lines, done)
                if len(rows):
                    body = "".join([lines[row] for row in rows.tolist()])
                    yield self._parse(body, rows + done + 1, list(text), list(numbers))
                done += len(lines)

    def _whole_rows(self, lines: list[str], done: int) -> NDArray[np.int64]:
        """Which lines are rows. One of the wrong width is an error, since its cells may be cut."""
        delimiter, width = self.delimiter, len(self.header)
        plain = [
            line.count(delimiter) == width - 1 and line[0].isalnum() and '"' not in line
            for line in lines
        ]
        is_row = np.array(plain)
        for place in np.flatnonzero(~is_row).tolist():
            line, number = lines[place], done + place + 1
            cells = _split(line, delimiter, self.path)
            if not any(cells) or (line.startswith("#") and _used(cells) < width):
                continue
            if len(cells) < width or any(cells[width:]) or line.count('"') % 2:
                raise InputError(
                    f"is truncated or corrupt: line {number} has {len(cells)} cells, but the "
                    f"header has {width}",
                    self.path,
                )
            is_row[place] = True
        return np.flatnonzero(is_row)

    def _parse(
        self, body: str, lines: NDArray[np.int64], text: list[int], numbers: list[int]
    ) -> Block:
        missing: dict[Any, Any] = dict.fromkeys(numbers, MISSING)

        def read(number_type: type) -> pd.DataFrame:
            types: dict[int, type] = dict.fromkeys(text, object)
            types.update(dict.fromkeys(numbers, number_type))
            return pd.read_csv(
                io.BytesIO(body.encode()),
                sep=self.delimiter,
                header=None,
                usecols=[*text, *numbers],
                dtype=types,
                keep_default_na=False,
                na_values=missing if number_type is float else None,
                skipinitialspace=True,
                low_memory=False,
            )

        if "\0" in body:
            raise InputError("is corrupt: it holds zero bytes", self.path)
        try:
            frame = read(float)
            values = frame[numbers].to_numpy(np.float64)
        except ValueError:
            try:
                frame = read(object)
            except ValueError as error:
                raise InputError(f"is corrupt ({str(error).strip()})", self.path) from error
            values = self._typed_numbers(frame[numbers].to_numpy(), lines, numbers)
        if len(frame) != len(lines):
            raise InputError("is corrupt: its quotation marks do not pair up", self.path)
        return Block(lines, [frame[place].to_numpy() for place in text], values)

    def _typed_numbers(
        self, cells: NDArray[np.object_], lines: NDArray[np.int64], columns: list[int]
    ) -> NDArray[np.float64]:
        """Numbers with a decimal comma, grouped thousands or a typeset minus sign."""
        values = np.empty(cells.shape)
        for place, column in enumerate(columns):
            given = pd.Series(cells[:, place], dtype="str").str.strip()
            text = given.str.replace("\u2212", "-")
            commas = text[text.str.contains(",")]
            if not commas.str.fullmatch(_GROUPED).all() or self.delimiter == ";":
                text = text.str.replace(",", ".")
            elif commas.str.contains(r",.*[,.]").any():
                text = text.str.replace(",", "")
            values[:, place] = pd.to_numeric(text, errors="coerce")
            if (bad := np.isnan(values[:, place]) & ~given.isin(MISSING).to_numpy()).any():
                raise InputError(
                    f"line {lines[bad][0]} has {given[bad].iloc[0][:40]!r} in the column "
                    f"{self.header[column]!r}, where a plain number such as 1234.5 belongs",
                    self.path,
                )
        return values


def open_table(path: Path, if_empty: str = "is empty") -> Table:
    """Find the header, below any comments, warnings and titles."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"is over the limit of {MAX_BYTES:,} bytes", path)
    lines = _head(path)
    filled = [line for line in lines if line.strip(' \t\n",;') and not line.startswith("@")]
    if not filled:
        raise InputError(if_empty, path)
    latest = [line for line in filled if not line.startswith("#")][-20:] or filled[-1:]
    delimiter = next((d for d in "\t;, " if 2 * sum(d in x for x in latest) > len(latest)), "\t")
    width = mode(_used(_split(line, delimiter, path)) for line in reversed(latest))
    rows = [[] if line.startswith("@") else _split(line, delimiter, path) for line in lines]
    for number, cells in enumerate(rows):
        header = cells[: _used(cells)]
        # R leaves out the name of the first column.
        if len(header) == width - 1 and not all(map(is_number, header)):
            header = ["", *header] if len(cells) < width and len(header) > 1 else header
        if len(header) < max(width, 2):
            continue
        below = [row for row in rows[number + 1 :] if any(row)]
        if header[0].startswith("#") and below and not any(map(is_number, below[0])):
            continue
        header = [from_text(name) for name in (header[0].lstrip("# "), *header[1:])]
        return Table(path, delimiter, lines[:number], header, below, number + 1)
    raise InputError(f"is not a table: it begins {filled[0].strip()[:60]!r}", path)


def _head(path: Path) -> list[str]:
    lines: list[str] = []
    wanted = _HEAD_LINES
    with open_text(path) as file:
        while wanted and len(lines) < MAX_PREAMBLE_LINES:
            line = file.readline(MAX_LINE_CHARACTERS)
            if not line:
                break
            if len(line) == MAX_LINE_CHARACTERS:
                raise InputError(f"has a line over the limit of {len(line):,} characters", path)
            lines.append(line)
            wanted -= not line.startswith(("@", "#"))
    return lines


def _split(line: str, delimiter: str, path: Path) -> list[str]:
    if '"' not in line and delimiter != " ":
        return [cell.strip() for cell in line.split(delimiter)]
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error as error:
        raise InputError(f"is not a table ({error})", path) from error
    return [cell.strip() for cell in cells]


def _used(cells: list[str]) -> int:
    """How many cells there are up to the last that is filled."""
    return next((place for place in range(len(cells), 0, -1) if cells[place - 1]), 0)


def sample_named_after(path: Path) -> str:
    """The file's name up to its first dot; salmon's `quant.sf` takes its folder's name."""
    name = path.name.lstrip(".").partition(".")[0]
    return " ".join((path.resolve().parent.name if name == "quant" else name).split()) or "sample"
