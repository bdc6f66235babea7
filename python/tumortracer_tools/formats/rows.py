"""Cutting a table's text into whole rows, so that pandas is never left to guess at a bad line."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.numbers import is_number
from tumortracer_tools.formats.text import TABLE, ZERO_BYTES, open_text, text_blocks

FENCE = "```"  # of Markdown, around a pasted table
Ints = NDArray[np.int64]
_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)
_STARTS_EMPTY_ROW = np.isin(np.arange(256), list(b' \t\n",;'))


@dataclass(frozen=True)
class Rows:
    path: Path
    delimiter: str
    lines_before: int
    header_line: str  # joining files repeats it
    width: int
    fewest_cells: int

    def blocks(self) -> Iterator[tuple[bytes, Ints]]:
        """Well-formed CSV of at most `width` cells a row, and each row's line in the file."""
        with open_text(self.path, "replace", TABLE) as file:
            done = sum(1 for _ in islice(file, self.lines_before))
            for data in map(str.encode, text_blocks(file)):
                if b"\0" in data:
                    raise InputError(ZERO_BYTES, self.path)
                body, lines, done = self._mended(data, done, file)
                if len(lines):
                    yield body, lines

    def _mended(self, data: bytes, done: int, rest: TextIO) -> tuple[bytes, Ints, int]:
        """Most lines are plainly rows and pass as they are; the others are read one by one."""
        edges, is_row = self._plain_lines(data)
        count, pieces, reached = len(is_row), [], 0
        for place in (~is_row).nonzero()[0].tolist():
            if place < reached:
                continue
            own = (data[edges[at] : edges[at + 1]].decode() for at in range(place, count))
            cells, taken = self._row(chain(own, rest), done + place + 1, count - place)
            pieces += [data[edges[reached] : edges[place]], self._written(cells)]
            reached = place + taken
            is_row[place:reached] = False
            is_row[place] = bool(cells)
        pieces.append(data[edges[min(reached, count)] :])
        return b"".join(pieces), is_row.nonzero()[0] + (done + 1), done + max(count, reached)

    def _plain_lines(self, data: bytes) -> tuple[Ints, NDArray[np.bool_]]:
        """Where the lines start and end, and which are rows beyond doubt."""
        codes = np.frombuffer(data, np.uint8)
        is_end = codes == ord("\n")
        is_end[-1] = True
        ends = _places(is_end)
        edges = np.concatenate([[0], ends + 1])
        starts, lengths = edges[:-1], edges[1:] - edges[:-1]
        is_plain = codes[ends] == ord("\n")
        text_starts = starts
        first = codes[starts]
        splits = np.equal(codes, ord(self.delimiter), out=is_end)
        if self.delimiter == " ":
            splits[1:] &= ~splits[:-1]
            is_plain &= (first != ord(" ")) & (codes[ends - 1] != ord(" "))
        if b'"' in data:
            quotes = codes == ord('"')
            is_open = _counts_between(quotes, edges) % 2 == 1
            quotes[ends[is_open]] ^= True
            is_quoted = np.logical_xor.accumulate(quotes)
            splits &= ~is_quoted
            is_plain &= ~is_open
            # A space before an opening mark would make pandas read the mark as a character.
            padded = np.flatnonzero(quotes[2:] & (codes[1:-1] == ord(" ")) & ~is_quoted[1:-1])
            is_plain[np.searchsorted(ends, padded + 1)] &= self.delimiter == " "
            text_starts = np.minimum(starts + (first == ord('"')), ends)
            first = codes[text_starts]
        cells = _counts_between(splits, edges) + 1
        is_plain &= (cells >= self.fewest_cells) & (cells <= self.width) & (first != ord("#"))
        # Lines that may be empty rows, or the header again.
        is_plain &= ~_STARTS_EMPTY_ROW[first] | (lengths > 4 * self.width)
        header = self.header_line.encode()
        is_plain[_beginning(header[:20], codes, starts, lengths == len(header))] = False
        is_plain &= first != ord(FENCE[0])
        for word in (b"total", b"grand "):
            is_plain[_beginning(word, codes, text_starts, lengths > len(word))] = False
        return edges, is_plain

    def _row(self, lines: Iterator[str], number: int, lines_left: int) -> tuple[list[str], int]:
        """The next row's cells, none if it is filler, and how many lines it took."""
        line, taken = next(lines), 1
        cells = split(line, self.delimiter)
        if line == self.header_line or line.startswith(FENCE) or self._is_comment(cells):
            return [], 1
        if line.count('"') % 2:
            reader = csv.reader(
                chain([line], lines), delimiter=self.delimiter, skipinitialspace=True, strict=True
            )
            try:
                cells, taken = [cell.strip() for cell in next(reader)], reader.line_num
            except csv.Error as error:
                # Tools that write tabs seldom quote, so there the mark is only a character.
                cells = [cell.strip() for cell in line.split("\t")]
                is_whole = self.delimiter == "\t" and len(cells) == self.width
                if not is_whole or reader.line_num > lines_left:
                    raise InputError(
                        f"line {number} opens a quotation mark that is never closed", self.path
                    ) from error
        if not any(cells) or _is_total(cells):
            return [], taken
        # Only a typed sheet, whose rows need one cell, may stop short with no line end.
        is_cut = not line.endswith("\n") and self.fewest_cells > 1
        if len(cells) < (self.width if is_cut else self.fewest_cells) or any(cells[self.width :]):
            raise InputError(
                f"is truncated or corrupt: line {number} has {len(cells)} cells, but the header "
                f"has {self.width}",
                self.path,
            )
        return cells[: self.width], taken

    def _is_comment(self, cells: list[str]) -> bool:
        """A sample may be named #1."""
        is_marked = bool(cells) and cells[0].startswith("#") and not cells[0][1:2].isdigit()
        return is_marked and used(cells) < max(self.width, 2)

    def _written(self, cells: list[str]) -> bytes:
        text = io.StringIO()
        if cells:
            csv.writer(text, "unix", delimiter=self.delimiter).writerow(cells)
        return text.getvalue().encode()


class RowStream(io.IOBase):
    """The rows as a file for pandas, under a header of their columns' places."""

    def __init__(self, rows: Rows) -> None:
        header = rows.delimiter.join(map(str, range(rows.width))) + "\n"
        self._blocks = chain([(header.encode(), np.empty(0, np.int64))], rows.blocks())
        self._lines: list[Ints] = []

    def read(self, size: int = -1) -> bytes:
        """A block at a time; pandas takes any size."""
        body, lines = next(self._blocks, (b"", np.empty(0, np.int64)))
        self._lines.append(lines)
        return body

    def take_lines(self, count: int) -> Ints:
        """The line in the file of each of the next rows."""
        lines = np.concatenate(self._lines)
        self._lines = [lines[count:]]
        return lines[:count]


def _is_total(cells: list[str]) -> bool:
    """A spreadsheet's last row, with sums or nothing under the other columns."""
    return bool(_TOTAL.fullmatch(cells[0])) and all(map(is_number, filter(None, cells[1:])))


def _beginning(
    word: bytes, codes: NDArray[np.uint8], starts: Ints, among: NDArray[np.bool_]
) -> Ints:
    """The lines that begin with this word, in any letter case, and perhaps a few others."""
    lines = among.nonzero()[0]
    for place, code in enumerate(word):
        if len(lines):
            lines = lines[codes[starts[lines] + place] | 32 == code | 32]
    return lines


def _places(marks: NDArray[np.bool_]) -> Ints:
    """As `np.flatnonzero`, but skipping eight at a time is twice as fast."""
    packed = np.packbits(marks)
    filled = (packed != 0).nonzero()[0]
    bits = np.unpackbits(packed[filled]).view(bool).nonzero()[0]
    places: Ints = filled[bits >> 3] * 8 + (bits & 7)
    return places


def _counts_between(marks: NDArray[np.bool_], edges: Ints) -> Ints:
    """As `np.add.reduceat`, but counting 64 at a time is many times faster."""
    packed = np.packbits(marks, bitorder="little")
    words = np.concatenate([packed, np.zeros(8 - len(packed) % 8, np.uint8)]).view("<u8")
    in_words = np.bitwise_count(words).astype(np.int32).cumsum(dtype=np.int32)
    word, bit = edges >> 6, (edges & 63).astype(np.uint64)
    before: Ints = in_words[word] - np.bitwise_count(words[word] >> bit)
    return before[1:] - before[:-1]


def split(line: str, delimiter: str) -> list[str]:
    cells = line.split(None if delimiter == " " else delimiter)
    if '"' in line:
        with suppress(csv.Error):  # a cell past the module's limit
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def used(cells: list[str]) -> int:
    """How many cells there are up to the last that is filled."""
    return next((place for place in range(len(cells), 0, -1) if cells[place - 1]), 0)


def read_line(file: TextIO, path: Path) -> str:
    return file.readline()
