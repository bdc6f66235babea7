"""RSEM's .genes.results and .isoforms.results."""

from tumortracer_tools.formats.delimited import Table
from tumortracer_tools.formats.expression.records import Expression, one_sample


def recognises(table: Table) -> bool:
    return table.has("gene_id", "expected_count", "TPM")


def read(table: Table) -> Expression:
    return Expression("RSEM", "tpm", one_sample(table, "TPM"))
