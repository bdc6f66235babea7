"""Cutting a table's text into whole rows, so that pandas is never left to guess at a bad line."""

import csv
import io
import re
from array import array
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, repeat
from pathlib import Path
from typing import TextIO

import numpy as np

from tumortracer_tools.arrays import Ints
from tumortracer_tools.errors import InputError
from tumortracer_tools.genome.compression import TABLE

from .numbers import is_number
from .text import ZERO_BYTES, open_text, text_blocks

FENCE = "```"  # of Markdown, around a pasted table
_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)
_MAY_BE_FILLER = re.compile(r'\n(?:[^\S\n]|[",;])*+(?:#|`|total|grand |\n|NA[\s",;]*\n)', re.I)


@dataclass(frozen=True)
class TableRows:
    path: Path
    delimiter: str
    lines_before: int
    header_line: str  # joining files repeats it
    width: int
    fewest_cells: int

    def blocks(self) -> Iterator[tuple[str, list[int]]]:
        """Well-formed CSV of at most `width` cells a row, and each row's line in the file."""
        with open_text(self.path, "replace", TABLE) as file:
            done = sum(1 for _ in islice(file, self.lines_before))
            for text in text_blocks(file):
                if "\0" in text:
                    raise InputError(ZERO_BYTES, self.path)
                block = io.StringIO(text).readlines()
                if self._are_plain(block):
                    yield text, list(range(done + 1, done + 1 + len(block)))
                    done += len(block)
                    continue
                rows, numbers, end = [], [], 0
                for index, line in enumerate(block):
                    if index < end:  # within a quoted cell
                        continue
                    if not self._are_plain([line]):
                        below = _lines_below(block, index, file)
                        cells, taken = self._row(line, below, done + index + 1)
                        line, end = self._written(cells), index + taken
                    if line:
                        rows.append(line)
                        numbers.append(done + index + 1)
                done += len(block)
                if rows:
                    yield "".join(rows), numbers

    def _are_plain(self, lines: list[str]) -> bool:
        """Whether these are rows beyond doubt, which pandas can have as they are."""
        text = "\n" + "".join(lines)
        if text[-1] != "\n" or self.header_line in lines or _MAY_BE_FILLER.search(text):
            return False
        if '"' in text:
            parts = text.split('"')
            text = '"'.join(parts[::2])
            # A space before an opening mark would make pandas read the mark as a character.
            if text.count("\n") <= len(lines) or (' "' in text and self.delimiter != " "):
                return False
            lines = text.split("\n")[1:-1]
        if self.delimiter == " " and re.search(r"\n | \n|  ", text):
            return False
        delimiters = set(map(str.count, lines, repeat(self.delimiter)))
        return self.fewest_cells <= min(delimiters) + 1 and max(delimiters) < self.width

    def _row(self, line: str, below: Iterator[str], number: int) -> tuple[list[str], int]:
        """The cells of the row that starts here, none if it is filler, and its number of lines."""
        cells, taken = split(line, self.delimiter), 1
        if line == self.header_line or line.startswith(FENCE) or self._is_comment(cells):
            return [], 1
        if line.count('"') % 2:
            reader = csv.reader(
                chain([line], below), delimiter=self.delimiter, skipinitialspace=True, strict=True
            )
            try:
                cells, taken = [cell.strip() for cell in next(reader)], reader.line_num
            except csv.Error as error:
                # Tools that write tabs seldom quote, so there the mark is only a character.
                cells = [cell.strip() for cell in line.split("\t")]
                is_whole = self.delimiter == "\t" and len(cells) == self.width
                if not is_whole:
                    raise InputError(
                        f"line {number} opens a quotation mark that is never closed", self.path
                    ) from error
        # Illumina's tables say NA where they have no rows.
        says_none = cells[:1] == ["NA"] and used(cells) == 1 < self.fewest_cells
        if not any(cells) or says_none or _is_total(cells):
            return [], taken
        # Only a typed sheet, whose rows need one cell, may stop short with no line end.
        is_cut = not line.endswith("\n") and self.fewest_cells > 1
        if len(cells) < (self.width if is_cut else self.fewest_cells) or any(cells[self.width :]):
            cause = f"line {number} has {len(cells)} cells, but the header has {self.width}"
            is_part = len(cells) < self.width and (is_cut or len(cells) > 1)  # and no footnote
            if is_part and next(below, None) is None:
                cause = f"is truncated or corrupt: {cause}"
            raise InputError(cause, self.path)
        return cells[: self.width], taken

    def _is_comment(self, cells: list[str]) -> bool:
        """A sample may be named #1."""
        is_marked = bool(cells) and cells[0].startswith("#") and not cells[0][1:2].isdigit()
        return is_marked and used(cells) < max(self.width, 2)

    def _written(self, cells: list[str]) -> str:
        text = io.StringIO()
        if cells:
            csv.writer(text, "unix", delimiter=self.delimiter).writerow(cells)
        return text.getvalue()


class RowStream(io.IOBase):
    """The rows as a file for pandas, under a header of their columns' places."""

    def __init__(self, rows: TableRows) -> None:
        header = rows.delimiter.join(map(str, range(rows.width))) + "\n"
        self._blocks = chain([(header, list[int]())], rows.blocks())
        self._lines = array("q")

    def read(self, size: int = -1) -> bytes:
        """A block at a time; pandas takes any size."""
        text, lines = next(self._blocks, ("", []))
        self._lines.extend(lines)
        return text.encode()

    def take_lines(self, count: int) -> Ints:
        """The line in the file of each of the next rows."""
        lines, self._lines = self._lines[:count], self._lines[count:]
        return np.asarray(lines)


def _lines_below(block: list[str], index: int, file: TextIO) -> Iterator[str]:
    """Lines from beyond the block are added to it, so that looking ahead loses none."""
    yield from (block[below] for below in range(index + 1, len(block)))
    for line in file:
        block.append(line)
        yield line


def _is_total(cells: list[str]) -> bool:
    """A spreadsheet's last row, with sums or nothing under the other columns."""
    return bool(_TOTAL.fullmatch(cells[0])) and all(map(is_number, filter(None, cells[1:])))


def split(line: str, delimiter: str) -> list[str]:
    cells = line.split(None if delimiter == " " else delimiter)
    if '"' in line:
        with suppress(csv.Error):  # a cell past the module's limit
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def used(cells: list[str]) -> int:
    """How many cells there are up to the last that is filled."""
    return next((place for place in range(len(cells), 0, -1) if cells[place - 1]), 0)
