"""GATK's .modelFinal.seg, .cr.seg and .called.seg, which begin with a SAM header."""

import re

from tumortracer_tools.formats.delimited import Table
from tumortracer_tools.formats.segments.records import Segments, read_rows
from tumortracer_tools.genome.builds import build_with_lengths

VALUE = ("LOG2_COPY_RATIO_POSTERIOR_50", "MEAN_LOG2_COPY_RATIO", "Segment_Mean", "LOG2_COPY_RATIO")


def recognises(table: Table) -> bool:
    return table.has("CONTIG", "START", "END") and table.find(*VALUE) is not None


def read(table: Table) -> Segments:
    header = "".join(table.preamble)
    sample = re.search(r"^@RG.*\tSM:([^\t\n]+)", header, re.MULTILINE)
    contigs = re.findall(r"^@SQ\tSN:(\S+)\tLN:(\d+)", header, re.MULTILINE)
    value = table.column(*VALUE)
    return Segments(
        "GATK",
        "log2 ratio",
        read_rows(table, [value], sample=sample[1].strip() if sample else None),
        build=build_with_lengths({name: int(length) for name, length in contigs}),
        are_bins=value == table.find("LOG2_COPY_RATIO"),
    )
