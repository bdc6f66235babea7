"""Tables of segments, by the layouts of data/formats/segment_layouts.toml."""

import re
from typing import Any

from tumortracer_tools.data import shipped_toml
from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.columns import CHROM, END, START, spellings
from tumortracer_tools.formats.delimited import Table
from tumortracer_tools.genome.builds import build_with_lengths

from .records import Layout, Segments, SegmentUnit, read_rows

# Where no layout fits, a column with such a name is read as log2 ratios, if it is the only one.
_LOG2_LIKE = re.compile("log2|logr|lrr|cnlr|seg(ment)?m(ean|edian)")


def _layout(entry: dict[str, Any]) -> Layout:
    named: Any = {key: [*map(spellings, entry.get(key, "").split())] for key in ("values", "marks")}
    return Layout(**entry | named)


_LAYOUTS = [_layout(entry) for entry in shipped_toml("formats/segment_layouts")["layouts"]]


def read(table: Table) -> Segments:
    logs = list(filter(_LOG2_LIKE.search, table.keys))
    fallback = [Layout("seg", "log2", logs)] if len(logs) == 1 else []
    for layout in _LAYOUTS + fallback:
        if table.has(CHROM, START, END if layout.has_end else START, *layout.values, *layout.marks):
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
    rows = read_rows(table, layout, sample[1].strip() if sample else None)
    build = build_with_lengths({name: int(length) for name, length in contigs})
    unit: SegmentUnit = "copy number" if "copies" in layout.scale else "log2 ratio"
    return Segments(layout.name, unit, rows, build, layout.are_bins)
