"""MuTect 1's call_stats table, in which only the judgement KEEP is a call."""

from tumortracer_tools.formats.calls.delimited import (
    Header,
    numeric,
    positions,
    read_columns,
    require_cells,
)
from tumortracer_tools.formats.calls.records import (
    FAILED,
    UNNAMED,
    CallFile,
    call_table,
    reworded,
    texts_in,
)

KEYS = ("judgement", "t_lod_fstar")
_TEXTS = ("contig", "ref_allele", "alt_allele", "tumor_name", "judgement")
_NUMBERS = ("position", "t_ref_count", "t_alt_count", "n_ref_count", "n_alt_count")


def read(header: Header) -> CallFile:
    required = (*_TEXTS, "position")
    table = read_columns(header, "MuTect call_stats", required, (*_TEXTS, "context"), _NUMBERS)
    require_cells(table, "judgement", header.path)
    tumor, normal = numeric(table, "t_alt_count"), numeric(table, "n_alt_count")
    calls = call_table(
        positions(table, "position", header.path),
        sample=table["tumor_name"],
        contig=table["contig"],
        ref=table["ref_allele"],
        alt=table["alt_allele"],
        dropped=reworded(table["judgement"], lambda text: "" if text == "KEEP" else FAILED),
        # MuTect writes the reference base of a context as x.
        context=reworded(table["context"], lambda text: text.replace("x", "N"))
        if "context" in table
        else "",
        tumor_reads=tumor,
        tumor_depth=tumor + numeric(table, "t_ref_count"),
        normal_reads=normal,
        normal_depth=normal + numeric(table, "n_ref_count"),
    )
    return CallFile(header.path, "MuTect", calls, texts_in(calls["sample"]) or [UNNAMED])
