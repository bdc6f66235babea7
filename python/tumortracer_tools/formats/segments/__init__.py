"""Copy number from any caller, by segment or by gene, told apart by its columns."""

import re
from pathlib import Path

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.columns import CHROM, END, GENE, START
from tumortracer_tools.formats.delimited import Table, open_table
from tumortracer_tools.formats.gene_matrix import (
    read_gene_matrix,
    sample_columns,
    without_further_headers,
)
from tumortracer_tools.formats.segments import freec, genes, vcf
from tumortracer_tools.formats.segments.genes import GeneValues
from tumortracer_tools.formats.segments.headerless import with_header
from tumortracer_tools.formats.segments.layouts import (
    ICHOR_BINS,
    LAYOUTS,
    LOG2_LIKE,
    MISTAKEN,
    Layout,
)
from tumortracer_tools.formats.segments.records import Segments, read_rows
from tumortracer_tools.genome.builds import build_with_lengths

_EMPTY = "is empty; ASCAT writes such a file when its fit fails, and so may other callers"


def read_copy_number(path: Path) -> Segments | GeneValues:
    table = open_table(path, if_empty=_EMPTY)
    if any(line.startswith("[Analysis Details]") for line in table.head):
        raise InputError(
            "is TSO500's combined output, which leaves out most genes' copy number; give the "
            "sample's CopyNumberVariants.vcf or cnv.vcf",
            path,
        )
    for columns, lacking, cause in MISTAKEN:
        if table.has(*columns) and not (lacking and table.has(lacking)):
            raise InputError(cause, table.path)
    if any(name.endswith(".event") for name in table.header):  # after the sample's name
        raise InputError(ICHOR_BINS, path)
    for reader in (vcf, freec, genes):
        if reader.recognises(table):
            found: Segments | GeneValues = reader.read(table)
            return found
    table = with_header(table)
    logs = list(filter(LOG2_LIKE.search, table.keys))
    for layout in (*LAYOUTS, *[Layout("seg", "log2 ratio", tuple(logs))] * (len(logs) == 1)):
        if table.has(CHROM, START, END if layout.has_end else START, *layout.values, *layout.marks):
            return _read(table, layout)
    if not table.has(START) and (table.has(GENE) or not table.keys[0]):
        table = without_further_headers(table)
        matrix = read_gene_matrix(table, sample_columns(table))
        return GeneValues("gene table", "discrete calls", matrix)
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
