"""The GDC's STAR gene counts, which carry TPM as well."""

from tumortracer_tools.formats.delimited import Table
from tumortracer_tools.formats.expression.records import Expression, one_sample


def recognises(table: Table) -> bool:
    return table.has("gene_id", "unstranded")


def read(table: Table) -> Expression:
    if table.has("tpm_unstranded"):
        return Expression("GDC STAR counts", "tpm", one_sample(table, "tpm_unstranded"))
    return Expression("GDC STAR counts", "counts", one_sample(table, "unstranded"))
