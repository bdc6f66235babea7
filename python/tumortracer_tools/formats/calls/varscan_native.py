"""VarScan 2's own .snp and .indel tables, which write indels as +AT and -C after a base."""

from tumortracer_tools.formats.calls.delimited import (
    Header,
    numeric,
    positions,
    read_columns,
    require_cells,
)
from tumortracer_tools.formats.calls.records import (
    NOT_SOMATIC,
    UNNAMED,
    CallFile,
    call_table,
    either,
    part_by_content,
    per_text,
    reworded,
)

KEYS = ("somatic_status", "tumor_reads2")
_TEXTS = ("chrom", "ref", "var", "somatic_status")
_NUMBERS = ("position", "tumor_reads1", "tumor_reads2", "normal_reads1", "normal_reads2")


def read(header: Header) -> CallFile:
    table = read_columns(header, "a VarScan table", (*_TEXTS, "position"), _TEXTS, _NUMBERS)
    require_cells(table, "somatic_status", header.path)
    variant, status = table["var"], table["somatic_status"]
    is_indel = per_text(variant, lambda text: text[:1] in ("+", "-"), bool)
    deleted = reworded(variant, lambda text: text[1:] if text[:1] == "-" else "-")
    tumor, normal = numeric(table, "tumor_reads2"), numeric(table, "normal_reads2")
    calls = call_table(
        positions(table, "position", header.path) + is_indel,
        contig=table["chrom"],
        ref=either(is_indel, deleted, table["ref"]),
        alt=reworded(variant, lambda text: "-" if text[:1] == "-" else text.removeprefix("+")),
        dropped=reworded(status, lambda text: "" if text == "Somatic" else NOT_SOMATIC),
        tumor_reads=tumor,
        tumor_depth=tumor + numeric(table, "tumor_reads1"),
        normal_reads=normal,
        normal_depth=normal + numeric(table, "normal_reads1"),
    )
    return CallFile(header.path, "VarScan", calls, [UNNAMED], part=part_by_content(calls))
