"""CBS and IGV .seg files, and any other table of log2 ratios."""

from tumortracer_tools.formats.delimited import Table
from tumortracer_tools.formats.segments.records import Segments, has_coordinates, read_rows

VALUE = ("seg.mean", "segment_mean", "mean", "log2", "log2_ratio", "log2ratio", "logR", "log_ratio")


def recognises(table: Table) -> bool:
    return has_coordinates(table) and table.find(*VALUE) is not None


def read(table: Table) -> Segments:
    return Segments("seg", "log2 ratio", read_rows(table, [table.column(*VALUE)]))
