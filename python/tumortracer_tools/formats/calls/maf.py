"""MAF, as the GDC, cBioPortal, vcf2maf and Oncotator write it."""

import re

import pandas as pd

from tumortracer_tools.formats.calls import records
from tumortracer_tools.formats.calls.delimited import (
    BLANKS,
    Header,
    numeric,
    positions,
    read_columns,
    require_cells,
)
from tumortracer_tools.formats.calls.records import CallFile, either, per_text, reworded, texts_in

KEYS = ("tumor_sample_barcode", "tumor_seq_allele2", "reference_allele")
_REQUIRED = ("chromosome", "start_position", "reference_allele", "tumor_seq_allele2", KEYS[0])
# Each optional field of a record, and the columns that may hold it, best first.
_OPTIONAL = {
    "effect": ("variant_classification", "consequence"),
    "protein": ("hgvsp_short", "protein_change", "hgvsp"),
    "context": ("context", "ref_context", "flanking_bps"),
}
_COUNTS = ("t_ref_count", "t_alt_count", "t_depth", "n_ref_count", "n_alt_count", "n_depth")
# MC3 marks every call of an amplified sample with the last two; they are not failures.
_PASSING = re.compile(r"pass|\.|na|tier[1-5]|wga|native_wga_mix|")
_COMMON = {"common_variant", "common_in_exac", "common_in_gnomad"}
_NOT_SOMATIC = {"germline", "loh", "wildtype", "post-transcriptional modification"}


def read(header: Header) -> CallFile:
    path = header.path
    optional = {
        field: present[0]
        for field, names in _OPTIONAL.items()
        if (present := [name for name in names if name in header.names])
    }
    texts = ["ncbi_build", "tumor_seq_allele1", "filter", "mutation_status", *optional.values()]
    numbers = ["start_position", *_COUNTS]
    texts += [name for name in _REQUIRED if name not in numbers]
    table = read_columns(header, "a MAF", _REQUIRED, texts, numbers)
    require_cells(table, "tumor_sample_barcode", path)

    ref = table["reference_allele"]
    start = positions(table, "start_position", path)
    calls = records.call_table(
        start + ((ref == "-") & (start > 0)),  # a MAF gives the base before an insertion
        sample=table["tumor_sample_barcode"],
        contig=table["chromosome"],
        ref=ref,
        alt=_changed_allele(table),
        dropped=_dropped(table),
        tumor_reads=numeric(table, "t_alt_count"),
        tumor_depth=_depth(table, "t"),
        normal_reads=numeric(table, "n_alt_count"),
        normal_depth=_depth(table, "n"),
        **{field: table[name] for field, name in optional.items()},
    )
    builds = texts_in(table["ncbi_build"]) if "ncbi_build" in table else []
    named = [name for name in builds if name not in BLANKS]
    return CallFile(path, "MAF", calls, texts_in(calls["sample"]), build_names=named)


def _changed_allele(table: pd.DataFrame) -> "pd.Series[str]":
    """Either tumour allele may be the one that differs from the reference."""
    ref, second = table["reference_allele"], table["tumor_seq_allele2"]
    if "tumor_seq_allele1" not in table:
        return second
    unchanged = second.cat.set_categories(ref.cat.categories).cat.codes == ref.cat.codes
    return either(unchanged | (second == ""), table["tumor_seq_allele1"], second)


def _depth(table: pd.DataFrame, prefix: str) -> "pd.Series[float]":
    counted = numeric(table, f"{prefix}_ref_count") + numeric(table, f"{prefix}_alt_count")
    return counted.fillna(numeric(table, f"{prefix}_depth"))


def _dropped(table: pd.DataFrame) -> "pd.Series[str] | str":
    reasons = reworded(table["filter"], _filter_reason) if "filter" in table else ""
    if "mutation_status" not in table:
        return reasons
    status = reworded(
        table["mutation_status"],
        lambda text: records.NOT_SOMATIC if text.lower() in _NOT_SOMATIC else "",
    )
    if isinstance(reasons, str):
        return status
    return either(per_text(reasons, bool, bool), reasons, status)


def _filter_reason(text: str) -> str:
    failed = {name for name in re.split("[;,]", text.lower()) if not _PASSING.fullmatch(name)}
    if not failed:
        return ""
    return records.COMMON if failed <= _COMMON else records.FAILED
