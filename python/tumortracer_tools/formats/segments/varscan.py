"""The bins that VarScan's copyCaller writes."""

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.delimited import Table
from tumortracer_tools.formats.segments.records import Segments, read_rows


def recognises(table: Table) -> bool:
    return table.has("chr_start", "chr_stop", "normal_depth", "tumor_depth")


def read(table: Table) -> Segments:
    if not table.has("adjusted_log_ratio"):
        raise InputError(
            "holds raw bins from `varscan copynumber`, not yet corrected for GC content; give the "
            "output of `varscan copyCaller`, or its segments",
            table.path,
        )
    rows = read_rows(table, [table.column("adjusted_log_ratio")])
    return Segments("VarScan copyCaller", "log2 ratio", rows, are_bins=True)
