"""FACETS' cncf table. Its log ratio is read, which does not rest on the ploidy fit."""

from tumortracer_tools.formats.delimited import Table
from tumortracer_tools.formats.segments.records import Segments, read_rows


def recognises(table: Table) -> bool:
    return table.has("cnlr.median")


def read(table: Table) -> Segments:
    return Segments("FACETS", "log2 ratio", read_rows(table, [table.column("cnlr.median")]))
