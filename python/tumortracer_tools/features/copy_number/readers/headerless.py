"""Naming the columns of segments that have no header, where their shape leaves no doubt."""

import re

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.delimited import Table
from tumortracer_tools.formats.numbers import is_number
from tumortracer_tools.genome.builds import chromosome_index

_REGION = ("chrom", "start", "end")
_ASCAT_NGS = ("segment", *_REGION, "Normal TCN", "Normal BCN", "Tumour TCN", "Tumour BCN")
# By the index of the chromosome's column and the number of columns.
_SHAPES = {
    (0, 4): (*_REGION, "seg.mean"),
    (0, 5): (*_REGION, "num.mark", "seg.mean"),
    (1, 5): ("sample", *_REGION, "seg.mean"),
    (1, 6): ("sample", *_REGION, "num.mark", "seg.mean"),
}


def with_header(table: Table) -> Table:
    """The table as it is, unless its first line is already a segment."""
    width = len(table.header)
    if sum(map(is_number, table.header[1:4])) < 2:
        return table
    rows = [table.header, *(row[:width] for row in table.first_rows)]
    chrom_at = next((at for at in (1, 0) if at + 3 <= width and _has_region(rows, at)), None)
    if chrom_at is None:
        return table
    if (chrom_at, width) == (1, 8) and all(map(_is_ascat_ngs, rows)):
        return table.headerless(_ASCAT_NGS)
    # Only a last column with decimals is surely a ratio; whole numbers might count anything.
    with_decimals = [at for at in range(chrom_at + 3, width) if _has_decimals(rows, at)]
    if (chrom_at, width) not in _SHAPES or with_decimals != [width - 1]:
        raise InputError(
            "has no header, and its columns could be several things; add a first line that names "
            "chrom, start, end, and seg.mean or total_cn",
            table.path,
        )
    return table.headerless(_SHAPES[chrom_at, width])


def _has_region(rows: list[list[str]], at: int) -> bool:
    """Whether most rows have a chromosome, a start and an end from this column on."""
    fits = [
        chromosome_index(chrom.removesuffix(".0")) >= 0
        and start.isdecimal()
        and end.isdecimal()
        and (len(start), start) <= (len(end), end)
        for chrom, start, end in (row[at : at + 3] for row in rows)
    ]
    return 2 * sum(fits) > len(fits)


def _has_decimals(rows: list[list[str]], at: int) -> bool:
    return any(re.fullmatch(r"[-+\u2212]?\d*[.,]\d+", row[at]) for row in rows)


def _is_ascat_ngs(row: list[str]) -> bool:
    return all(cell.isdigit() for cell in (row[0], *row[4:])) and row[4] in ("0", "1", "2")
