"""Many lines of a VCF, checked and placed at once. This sets the speed for a whole genome."""

import re
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.calls.records import MAX_POSITION
from tumortracer_tools.formats.numbers import ROUNDED
from tumortracer_tools.genome.builds import CHROMOSOMES, chromosome
from tumortracer_tools.genome.transcripts import Ints, locus, may_be_coding

# What a gVCF has for ALT where there is no variant, and the marks of an overlapping allele.
NO_VARIANT = frozenset({".", "<NON_REF>", "<*>", "<X>", "<M>", "*"})
_CHROM, _POS, _REF, _ALT = 0, 1, 3, 4
_MOST_DIGITS = 10
_WIDEST = 32  # bytes of a cell that are looked at; no chromosome's name is as long


class Block:
    """`variants` numbers the lines that hold one. Any that is no record must be blank."""

    def __init__(self, text: str, path: Path, lines_before: int, columns: int) -> None:
        is_cut = not text.endswith("\n")
        self._data = text.encode() + b"\n" * is_cut + b" " * _WIDEST
        self._codes = codes = np.frombuffer(self._data, np.uint8)
        breaks = np.flatnonzero(codes <= ord("\n"))
        # Each cell lies between two of these.
        self._breaks = np.append(-1, breaks[codes[breaks] >= ord("\t")])
        self._ends = np.append(0, np.flatnonzero(codes[self._breaks[1:]] == ord("\n")) + 1)
        self.line_count = len(self._ends) - 1

        whole = np.flatnonzero(np.diff(self._ends) >= columns)
        position = self._positions(whole)
        records, position = whole[position >= 0], position[position >= 0]
        is_record = np.bincount(records, minlength=self.line_count).astype(bool)
        for at in np.flatnonzero(~is_record).tolist():
            if self.line(at).strip():
                raise InputError(_fault(self.line(at), lines_before + at + 1, columns), path)
        if is_cut and is_record[-1]:
            raise InputError(
                "is truncated: its last line has no end; if it is whole, add one", path
            )
        is_variant = ~np.isin(self._texts(records, _ALT), np.array(list(NO_VARIANT), "S"))
        self.variants, self._start = records[is_variant], position[is_variant] - 1
        self._end = self._start + self._cells(self.variants, _REF)[1]
        for at in self.variants[self._end > MAX_POSITION].tolist():
            raise InputError(_fault(self.line(at), lines_before + at + 1, columns), path)

    def line(self, at: int) -> str:
        before, last = self._breaks[self._ends[at]], self._breaks[self._ends[at + 1]]
        return self._data[before + 1 : last + 1].decode()

    def near_genes(self) -> Ints:
        """The variants that may be coding, on either build."""
        names = self._texts(self.variants, _CHROM)
        runs = np.flatnonzero(np.append(len(names) > 0, names[1:] != names[:-1]))
        distinct, name_of_run = np.unique(names[runs], return_inverse=True)
        known = [chromosome(name.decode(errors="replace").strip('"')) for name in distinct]
        numbers = np.array([CHROMOSOMES.index(name) if name else -1 for name in known], np.int64)
        contig = np.repeat(numbers[name_of_run], np.diff(runs, append=len(names)))
        return self.variants[may_be_coding(locus(contig, self._start), locus(contig, self._end))]

    def _cells(self, lines: Ints, column: int) -> tuple[Ints, Ints]:
        """Where the column starts in each of these lines, and its length."""
        before = self._ends[lines] + column
        start = self._breaks[before] + 1
        return start, self._breaks[before + 1] - start

    def _padded(self, lines: Ints, column: int) -> NDArray[np.uint8]:
        """The column's bytes, a row for each line, with zeros after each cell's end."""
        start, length = self._cells(lines, column)
        width = min(length.max(initial=1), _WIDEST)
        rows = sliding_window_view(self._codes, width)[start]
        return np.asarray(rows * (np.arange(width) < length[:, None]))

    def _texts(self, lines: Ints, column: int) -> NDArray[np.bytes_]:
        rows = self._padded(lines, column)
        return rows.view(f"S{rows.shape[1]}").ravel()

    def _positions(self, lines: Ints) -> Ints:
        """-1 where POS is not a number."""
        start, length = self._cells(lines, _POS)
        position, is_number = (
            np.zeros(len(lines), np.int64),
            (length > 0) & (length <= _MOST_DIGITS),
        )
        for place in range(min(length.max(initial=0), _MOST_DIGITS)):
            digit, is_inside = self._codes[start + place] - np.uint8(ord("0")), place < length
            position = np.where(is_inside, 10 * position + digit, position)
            is_number &= (digit < 10) | ~is_inside
        return np.where(is_number, position, -1)


def _fault(line: str, number: int, columns: int) -> str:
    cells = line.split("\t")
    if line.startswith("#"):
        return f"has a second header at line {number}; give the joined files one by one"
    if len(cells) < columns:
        return f"is truncated or corrupt: line {number} has {len(cells)} of {columns} columns"
    text = cells[_POS]
    cause = f"is corrupt at line {number}: POS is {text[:40]!r}, not a position in digits"
    if re.fullmatch(ROUNDED, text):
        return f"{cause}; a spreadsheet has rounded it, so give the original file"
    return cause
