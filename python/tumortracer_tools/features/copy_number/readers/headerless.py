"""Naming the columns of segments that have no header, where their shape leaves no doubt."""

import re

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.delimited import Table
from tumortracer_tools.formats.numbers import is_number

from .records import chromosome_place

_PLACE = ("chrom", "start", "end")
_ASCAT_NGS = ("segment", *_PLACE, "Normal TCN", "Normal BCN", "Tumour TCN", "Tumour BCN")
# By the place of the chromosome and the number of columns.
_SHAPES = {
    (0, 4): (*_PLACE, "seg.mean"),
    (0, 5): (*_PLACE, "num.mark", "seg.mean"),
    (1, 5): ("sample", *_PLACE, "seg.mean"),
    (1, 6): ("sample", *_PLACE, "num.mark", "seg.mean"),
}


def with_header(table: Table) -> Table:
    """The table as it is, unless its first line is already a segment."""
    width = len(table.header)
    if sum(map(is_number, table.header[1:4])) < 2:
        return table
    rows = [table.header, *(row[:width] for row in table.first_rows)]
    place = next((at for at in (1, 0) if at + 3 <= width and _has_coordinates(rows, at)), None)
    if place is None:
        return table
    if (place, width) == (1, 8) and all(map(_is_ascat_ngs, rows)):
        return table.headerless(_ASCAT_NGS)
    # Only a last column with decimals is surely a ratio; whole numbers might count anything.
    with_decimals = [at for at in range(place + 3, width) if any(_is_decimal(r[at]) for r in rows)]
    if (place, width) not in _SHAPES or with_decimals != [width - 1]:
        raise InputError(
            "has no header, and its columns could be several things; add a first line that names "
            "chrom, start, end, and seg.mean or total_cn",
            table.path,
        )
    return table.headerless(_SHAPES[place, width])


def _has_coordinates(rows: list[list[str]], at: int) -> bool:
    """Whether most rows have a chromosome, a start and an end from this column on."""
    fits = [
        chromosome_place(chrom) >= 0
        and start.isdecimal()
        and end.isdecimal()
        and (len(start), start) <= (len(end), end)
        for chrom, start, end in (row[at : at + 3] for row in rows)
    ]
    return 2 * sum(fits) > len(fits)


def _is_decimal(cell: str) -> bool:
    return re.fullmatch(r"[-+\u2212]?\d*[.,]\d+", cell) is not None


def _is_ascat_ngs(row: list[str]) -> bool:
    return all(cell.isdigit() for cell in (row[0], *row[4:])) and row[4] in ("0", "1", "2")
