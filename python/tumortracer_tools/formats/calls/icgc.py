"""The ICGC's simple somatic mutation table, which repeats a mutation for each transcript."""

from tumortracer_tools.formats.calls.delimited import (
    BLANKS,
    Header,
    numeric,
    positions,
    read_columns,
    require_cells,
)
from tumortracer_tools.formats.calls.records import CallFile, call_table, texts_in

KEYS = ("icgc_sample_id", "mutated_to_allele")
_TEXTS = ("chromosome", "reference_genome_allele", "assembly_version", "consequence_type", *KEYS)
_NUMBERS = ("chromosome_start", "mutant_allele_read_count", "total_read_count")


def read(header: Header) -> CallFile:
    required = (*_TEXTS, "chromosome_start")
    table = read_columns(header, "an ICGC table", required, (*_TEXTS, "aa_mutation"), _NUMBERS)
    require_cells(table, "icgc_sample_id", header.path)
    calls = call_table(
        positions(table, "chromosome_start", header.path),
        sample=table["icgc_sample_id"],
        contig=table["chromosome"],
        ref=table["reference_genome_allele"],
        alt=table["mutated_to_allele"],
        effect=table["consequence_type"],
        protein=table.get("aa_mutation", ""),
        tumor_reads=numeric(table, "mutant_allele_read_count"),
        tumor_depth=numeric(table, "total_read_count"),
    )
    builds = [name for name in texts_in(table["assembly_version"]) if name not in BLANKS]
    return CallFile(header.path, "ICGC", calls, texts_in(calls["sample"]), build_names=builds)
