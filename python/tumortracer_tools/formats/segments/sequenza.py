"""Sequenza's segments.txt. Its depth ratio is read, since CNt is 0 wherever the fit fails."""

from tumortracer_tools.formats.delimited import Table
from tumortracer_tools.formats.segments.records import Segments, log2, read_rows


def recognises(table: Table) -> bool:
    return table.has("depth.ratio")


def read(table: Table) -> Segments:
    return Segments("Sequenza", "log2 ratio", read_rows(table, [table.column("depth.ratio")], log2))
