"""Copy-number segments from any caller, told apart by their columns.

A reader is a module with `recognises(table)` and `read(table)`.
"""

from tumortracer_tools.formats.delimited import Table
from tumortracer_tools.formats.segments import (
    ascat,
    cnvkit,
    facets,
    freec,
    gatk,
    purple,
    seg,
    sequenza,
    total_cn,
    varscan,
)
from tumortracer_tools.formats.segments.records import Segments

# The two general layouts come last, since callers' own files often fit them too.
READERS = (ascat, cnvkit, facets, freec, gatk, purple, sequenza, varscan, seg, total_cn)


def read_segments(table: Table) -> Segments | None:
    """The table's segments, or None if no reader knows its columns."""
    for reader in READERS:
        if reader.recognises(table):
            segments: Segments = reader.read(table)
            return segments
    return None
