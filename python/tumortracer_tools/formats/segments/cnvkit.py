"""CNVkit's .cns and .call.cns. Its log2 ratio is read, which needs no guess at purity."""

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.delimited import Table
from tumortracer_tools.formats.segments.records import Segments, read_rows


def recognises(table: Table) -> bool:
    return table.has("chromosome", "start", "end", "gene", "log2")


def read(table: Table) -> Segments:
    if table.has("p_bintest") or (table.has("weight") and not table.has("probes")):
        raise InputError(
            "holds single bins from CNVkit (.cnr or .bintest.cns); give its segments, the .cns or "
            ".call.cns file",
            table.path,
        )
    return Segments("CNVkit", "log2 ratio", read_rows(table, [table.column("log2")], first_base=0))
