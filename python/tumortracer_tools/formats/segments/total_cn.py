"""A plain table of total copy number."""

from tumortracer_tools.formats.delimited import Table
from tumortracer_tools.formats.segments.records import Segments, has_coordinates, read_rows

VALUE = ("total_cn", "total_copy_number", "copy_number", "tcn", "cn", "modal_total_cn", "nTotal")


def recognises(table: Table) -> bool:
    return has_coordinates(table) and table.find(*VALUE) is not None


def read(table: Table) -> Segments:
    return Segments("total copy number", "copy number", read_rows(table, [table.column(*VALUE)]))
