"""ASCAT's segments.txt and cnvs.txt, and the summary that the Sanger Institute's version writes."""

import numpy as np

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.delimited import Table
from tumortracer_tools.formats.segments.records import Segments, has_coordinates, read_rows


def recognises(table: Table) -> bool:
    return (
        table.has("nMajor", "nMinor")
        or table.has("Tumour TCN")
        or table.has("AberrantCellFraction", "Ploidy")
    )


def read(table: Table) -> Segments:
    if not has_coordinates(table) and table.has("Ploidy"):
        raise InputError(
            "holds the purity and ploidy from ASCAT; give its .segments.txt (a purity of 0 means "
            "that the fit failed, and there are no segments)",
            table.path,
        )
    if table.has("Tumour TCN"):
        rows = read_rows(table, [table.column("Tumour TCN")])
    else:
        rows = read_rows(table, [table.column("nMajor"), table.column("nMinor")], np.add)
    return Segments("ASCAT", "copy number", rows)
