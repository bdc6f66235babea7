"""PURPLE's .purple.cnv.somatic.tsv, and the .purple.cnv of its older versions."""

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.delimited import Table
from tumortracer_tools.formats.segments.records import Segments, read_rows


def recognises(table: Table) -> bool:
    return (
        table.has("copyNumber", "bafCount")
        or table.has("purity", "normFactor")
        or table.has("gene", "minCopyNumber")
    )


def read(table: Table) -> Segments:
    if not table.has("copyNumber"):
        raise InputError(
            "holds the purity or the genes from PURPLE; give its .purple.cnv.somatic.tsv",
            table.path,
        )
    # PURPLE estimates a deep loss as slightly below zero.
    rows = read_rows(table, [table.column("copyNumber")], lambda copies: copies.clip(min=0))
    return Segments("PURPLE", "copy number", rows)
