"""The one reader of tables, as tools write them, people type them and spreadsheets save them."""

import re
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Floats, Ints, Mask
from tumortracer_tools.errors import InputError
from tumortracer_tools.genome.compression import TABLE, Limit
from tumortracer_tools.output import from_text

from .columns import Names, key
from .header import find_header, first_lines, is_filled
from .numbers import MISSING, ROUNDED, is_number, typed_numbers, typed_positions
from .rows import RowStream, TableRows, split, used
from .text import NOT_UTF8, check_size
from .texts import Texts

MAX_POSITION = 2**31 - 1
_OFTEN_MISSING = ("", "NA", ".")  # each costs pandas time in every column; the rest are read later
_OBJECT = np.dtype(object)
# Each wanted column's name in the result, and its name or names in the file.
ColumnNames = Mapping[str, Names | str]
Cells: TypeAlias = "pd.Series[Any]"


class TableFields(NamedTuple):
    """Some of a table's columns, under the names that their reader gave them."""

    lines: Ints  # of the file, one a row
    texts: dict[str, Texts]
    numbers: dict[str, Floats]

    def frame(self) -> pd.DataFrame:
        """Indexed by the line of the file. Texts are categorical."""
        categorical = {name: column.categorical() for name, column in self.texts.items()}
        return pd.DataFrame({**categorical, **self.numbers}, self.lines, copy=False)


@dataclass(frozen=True)
class Table:
    header: list[str]
    head: list[str]  # the file's first lines, down to about a hundred rows
    rows: TableRows

    @property
    def path(self) -> Path:
        return self.rows.path

    @property
    def preamble(self) -> list[str]:
        """The lines above the rows."""
        return self.head[: self.rows.lines_before]

    @cached_property
    def first_rows(self) -> list[list[str]]:
        return self.rows_at_top(len(self.head))

    def rows_at_top(self, most: int) -> list[list[str]]:
        rows = (split(line, self.rows.delimiter) for line in self.head[self.rows.lines_before :])
        return [
            row + [""] * (len(self.header) - len(row)) for row in islice(filter(any, rows), most)
        ]

    @cached_property
    def keys(self) -> Names:
        return tuple(map(key, self.header))

    def has(self, *columns: Names | str) -> bool:
        """Whether it has all these columns, each under any of its names."""
        return all(self.find(*_names(column)) is not None for column in columns)

    def find(self, *names: str) -> int | None:
        """The index of the first of these columns that the table has."""
        return _first_index(self.keys, names)

    def column(self, *names: str) -> int:
        index = self.find(*names)
        if index is None:
            raise InputError(f"has no column {names[0]!r} ({self.listing()})", self.path)
        if self.keys.count(self.keys[index]) > 1:
            raise InputError(f"has two columns named {self.header[index]!r}", self.path)
        return index

    def listing(self) -> str:
        return f"its columns: {', '.join(self.header)[:200]}"

    def headerless(self, names: Sequence[str]) -> "Table":
        """The same table with these column names, where its first line is already a row."""
        rows = replace(self.rows, lines_before=self.rows.lines_before - 1, header_line="")
        header = [*names, *[""] * (len(self.header) - len(names))]
        return Table(header, self.head, replace(rows, width=max(rows.width, len(header))))

    def with_short_rows(self, fewest_cells: int) -> "Table":
        """The same table, where a row may leave out its last cells; they are read as blank."""
        return replace(self, rows=replace(self.rows, fewest_cells=fewest_cells))

    def without_first_row(self) -> "Table":
        below = range(self.rows.lines_before, len(self.head))
        line = next(at for at in below if any(split(self.head[at], self.rows.delimiter)))
        return replace(self, rows=replace(self.rows, lines_before=line + 1))

    def fields(
        self,
        texts: ColumnNames | None = None,
        positions: ColumnNames | None = None,
        numbers: ColumnNames | None = None,
        loose_numbers: ColumnNames | None = None,
        required: Collection[str] = (),
    ) -> TableFields:
        """Those of the columns that the table has.

        Texts are "" where blank. The others are floats, and NaN where missing.
        Text among `loose_numbers` is NaN too; among `positions` and `numbers` it is an error.
        """
        text, whole, strict, loose = (
            {
                field: self.column(*_names(names))
                for field, names in (columns or {}).items()
                if field in required or self.has(names)
            }
            for columns in (texts, positions, numbers, loose_numbers)
        )
        frame = self._whole([*text.values()], [*(whole | strict | loose).values()])
        return TableFields(
            frame.index.to_numpy(),
            {field: self._texts(frame[index]) for field, index in text.items()},
            {field: self._positions(frame[index]) for field, index in whole.items()}
            | {field: self.numbers(frame[index]) for field, index in strict.items()}
            | {field: self.numbers(frame[index], is_loose=True) for field, index in loose.items()},
        )

    def chunks(
        self, text: Sequence[int], numbers: Sequence[int], rows: int
    ) -> Iterator[pd.DataFrame]:
        """The columns at these indices, labelled by line. Pass each to `cleaned` or `numbers`."""
        stream, delimiter = RowStream(self.rows), self.rows.delimiter
        missing: dict[Any, Any] = dict.fromkeys(map(str, set(numbers) - set(text)), _OFTEN_MISSING)
        indices = sorted({*text, *numbers})
        try:
            with pd.read_csv(
                stream,
                sep=delimiter,
                usecols=indices,
                index_col=False,
                lineterminator="\n",
                # Not "category", which would read the samples 001 and 002 as numbers.
                dtype=dict.fromkeys(map(str, text), _OBJECT),
                keep_default_na=False,
                na_values=missing,
                skipinitialspace=delimiter == " ",
                chunksize=rows,
                # Its small steps are faster for a few columns, but slower for thousands.
                low_memory=len(numbers) < 100,
            ) as reader:
                while True:
                    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                        if (frame := next(reader, None)) is None:
                            break
                    frame.index = pd.Index(stream.take_lines(len(frame)))
                    frame.columns = pd.Index(np.array(indices))
                    yield frame
        except (ValueError, OverflowError) as error:
            raise InputError(f"is corrupt ({str(error).strip()})", self.path) from error
        if len(stream.take_lines(1)):
            raise InputError("is corrupt: its quotation marks do not pair up", self.path)

    def _whole(self, text: Sequence[int], numbers: Sequence[int]) -> pd.DataFrame:
        [frame] = self.chunks(text, numbers, int(TABLE.rows))
        return frame

    def _texts(self, cells: Cells) -> Texts:
        column = cleaned(cells)
        if "\ufffd" in "".join(column.texts.tolist()):
            line = cells.index[cells.str.contains("\ufffd")][0]
            raise InputError(f"line {line} {NOT_UTF8}", self.path)
        return column

    def numbers(self, cells: Cells, is_loose: bool = False) -> Floats:
        convert = partial(typed_numbers, has_decimal_comma=self.rows.delimiter == ";")
        return self._converted(cells, convert, "" if is_loose else "a plain number such as 1234.5")

    def _positions(self, cells: Cells) -> Floats:
        wanted = "a position in digits"
        values = self._converted(cells, typed_positions, wanted)
        self._refuse(cells, (np.abs(values) > MAX_POSITION) | (np.floor(values) < values), wanted)
        if cells.dtype.kind != "i" and np.count_nonzero(values % 1000 == 0) > len(values) / 100:
            # A round number may be a bin's edge or a spreadsheet's 1.4E+08: only the text tells.
            index = int(str(cells.name))
            self._converted(self._whole([index], [])[index], typed_positions, wanted)
        return values

    def _converted(self, cells: Cells, convert: Callable[[Cells], Floats], wanted: str) -> Floats:
        """A cell that is no number is an error that names `wanted`, or NaN if that is empty."""
        if cells.dtype.kind in "fiu" or cells.empty:
            return cells.to_numpy(np.float64)
        column = cleaned(cells.astype("str").fillna(""))
        distinct = pd.Series(column.texts, dtype="str")
        values = convert(distinct)
        if wanted:
            is_wrong = np.isnan(values) & ~distinct.isin(MISSING).to_numpy()
            self._refuse(cells, is_wrong[column.codes], wanted)
        return values.take(column.codes)

    def _refuse(self, cells: Cells, is_wrong: Mask, wanted: str) -> None:
        if is_wrong.any():
            line, cell = cells.index[is_wrong][0], str(cells[is_wrong].iloc[0]).strip()
            name = self.header[int(str(cells.name))]
            cause = f"line {line} has {cell[:40]!r} in the column {name!r}, where {wanted} belongs"
            if re.fullmatch(ROUNDED, cell):
                cause += "; a spreadsheet has rounded it, so give the original file"
            raise InputError(cause, self.path)


def open_table(
    path: Path,
    if_empty: str = "is empty",
    naming: Collection[str] = (),
    max_bytes: float = TABLE.size,
    max_rows: float = TABLE.rows,
) -> Table:
    """Find the header below any comments and titles: the line that has most of `naming`, or
    else the first that is as wide as the rows. In a table with no header, that is its first row.
    """
    check_size(path, Limit(max_bytes, max_rows))
    head = first_lines(path)
    if not any(map(is_filled, head)):
        raise InputError(if_empty, path)
    index, delimiter, cells = find_header(head, naming, path)
    names = [from_text(name) for name in (cells[0].lstrip("# "), *cells[1 : used(cells)])]
    # Repeats of the header are skipped, unless it ends in a number and so may be a row.
    repeated = "" if all(map(is_number, names[-1:])) else head[index]
    return Table(
        names, head, TableRows(path, delimiter, index + 1, repeated, len(cells), len(names))
    )


def _names(column: Names | str) -> Names:
    return (column,) if isinstance(column, str) else column


@lru_cache(maxsize=1024)
def _first_index(keys: Names, names: Names) -> int | None:
    return next((keys.index(key(name)) for name in names if key(name) in keys), None)


def cleaned(cells: Cells) -> Texts:
    """Without padding, or the apostrophe that keeps a spreadsheet from seeing a formula."""
    column = Texts.of(cells.to_numpy())
    joined = "".join(column.texts.tolist())
    if "'" in joined or joined.split(maxsplit=1) != [joined]:
        return column.reworded(lambda cell: from_text(cell.strip()))
    return column


def sample_named_after(path: Path) -> str:
    """The file's name up to its first dot; salmon's `quant.sf` takes its folder's name."""
    name = path.name.lstrip(".").partition(".")[0]
    return " ".join((path.resolve().parent.name if name == "quant" else name).split()) or "sample"
