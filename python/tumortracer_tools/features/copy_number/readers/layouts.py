"""Tables of segments, by the layouts of data/segment_layouts.toml."""

import re
import tomllib
from dataclasses import dataclass

import numpy as np

from tumortracer_tools.arrays import Floats
from tumortracer_tools.data import DATA
from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.columns import CHROM, END, START, spellings
from tumortracer_tools.formats.delimited import Table
from tumortracer_tools.genome.builds import build_with_lengths

from .records import Segments, SegmentUnit, log2, read_rows

# Failing every layout, a column whose key says that it holds log ratios, if there is only one.
_LOG2_LIKE = re.compile("log2|logr|lrr|cnlr|seg(ment)?m(ean|edian)")


@dataclass(frozen=True)
class _Layout:
    name: str
    scale: str
    values: str
    marks: str = ""
    first_base: int = 1
    are_bins: bool = False
    has_end: bool = True

    def value(self, *columns: Floats) -> Floats:
        if self.scale == "copies":  # several callers write -1 where they could not tell
            return np.asarray(sum(np.where(copies <= -1, np.nan, copies) for copies in columns))
        if self.scale == "estimated copies":  # a deep loss may be slightly below zero
            return columns[0].clip(min=0)
        return log2(columns[0]) if self.scale == "ratio" else columns[0]


_LAYOUTS = [
    _Layout(**row)
    for row in tomllib.loads((DATA / "formats/segment_layouts.toml").read_text())["layouts"]
]


def read(table: Table) -> Segments:
    logs = list(filter(_LOG2_LIKE.search, table.keys))
    for layout in (*_LAYOUTS, *(_Layout("seg", "log2", name) for name in logs if len(logs) == 1)):
        values, marks = (
            list(map(spellings, text.split())) for text in (layout.values, layout.marks)
        )
        if table.has(CHROM, START, END if layout.has_end else START, *values, *marks):
            break
    else:
        raise InputError(
            "is in no known copy-number format; a plain table needs the columns chrom, start, end, "
            f"and seg.mean or total_cn ({table.listing()})",
            table.path,
        )
    # GATK's files begin with a SAM header, which names the sample and the build.
    header = "".join(table.preamble)
    sample = re.search(r"^@RG.*\tSM:([^\t\n]+)", header, re.MULTILINE)
    contigs = re.findall(r"^@SQ\tSN:(\S+)\tLN:(\d{1,10})", header, re.MULTILINE)
    rows = read_rows(
        table,
        values,
        layout.value,
        first_base=layout.first_base,
        sample=sample[1].strip() if sample else None,
        has_end=layout.has_end,
    )
    build = build_with_lengths({name: int(length) for name, length in contigs})
    unit: SegmentUnit = "copy number" if "copies" in layout.scale else "log2 ratio"
    return Segments(layout.name, unit, rows, build, layout.are_bins)
