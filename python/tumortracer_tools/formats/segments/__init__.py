"""Copy number from any caller, by segment or by gene, told apart by its columns."""

import re
from pathlib import Path

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.columns import CHROM, END, START
from tumortracer_tools.formats.delimited import Table, open_table
from tumortracer_tools.formats.mistaken import refuse_mistaken
from tumortracer_tools.formats.segments import freec, genes, vcf
from tumortracer_tools.formats.segments.genes import GeneValues
from tumortracer_tools.formats.segments.headerless import with_header
from tumortracer_tools.formats.segments.layouts import LAYOUTS, LOG2_LIKE, Layout
from tumortracer_tools.formats.segments.records import Segments, read_rows
from tumortracer_tools.genome.builds import build_with_lengths

_EMPTY = "is empty; ASCAT writes such a file when its fit fails, and so may other callers"


def read_copy_number(path: Path, tumor_column: str | None = None) -> Segments | GeneValues:
    table = open_table(path, if_empty=_EMPTY)
    refuse_mistaken(table, "segments")
    if any(name.endswith(".event") for name in table.header):  # after the sample's name
        raise InputError("holds single bins from ichorCNA; give its .seg or .seg.txt file", path)
    if vcf.recognises(table):
        return vcf.read(table, tumor_column)
    if freec.recognises(table):
        return freec.read(table)
    if genes.recognises(table):
        return genes.read(table)
    table = with_header(table)
    logs = list(filter(LOG2_LIKE.search, table.keys))
    for layout in (*LAYOUTS, *[Layout("seg", "log2 ratio", tuple(logs))] * (len(logs) == 1)):
        if table.has(CHROM, START, END if layout.has_end else START, *layout.values, *layout.marks):
            return _read(table, layout)
    raise InputError(
        "is in no known copy-number format; a plain table needs the columns chrom, start, end, "
        f"and seg.mean or total_cn ({table.listing()})",
        path,
    )


def _read(table: Table, layout: Layout) -> Segments:
    # GATK's files begin with a SAM header, which names the sample and the build.
    header = "".join(table.preamble)
    sample = re.search(r"^@RG.*\tSM:([^\t\n]+)", header, re.MULTILINE)
    contigs = re.findall(r"^@SQ\tSN:(\S+)\tLN:(\d{1,10})", header, re.MULTILINE)
    rows = read_rows(
        table,
        layout.values,
        layout.convert,
        first_base=layout.first_base,
        sample=sample[1].strip() if sample else None,
        has_end=layout.has_end,
    )
    build = build_with_lengths({name: int(length) for name, length in contigs})
    return Segments(layout.name, layout.unit, rows, build, layout.are_bins)
