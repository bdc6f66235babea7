"""A plain table of total copy number."""

import numpy as np

from tumortracer_tools.formats.delimited import Table
from tumortracer_tools.formats.segments.records import Floats, Segments, has_coordinates, read_rows

VALUE = ("total_cn", "total_copy_number", "copy_number", "tcn", "cn", "modal_total_cn", "nTotal")


def recognises(table: Table) -> bool:
    return has_coordinates(table) and table.find(*VALUE) is not None


def read(table: Table) -> Segments:
    rows = read_rows(table, [table.column(*VALUE)], _copies)
    return Segments("total copy number", "copy number", rows)


def _copies(values: Floats) -> Floats:
    """Several callers write -1 where they could not tell."""
    return np.where(values <= -1, np.nan, values)
