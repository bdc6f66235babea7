"""salmon's quant.genes.sf, which DRAGEN writes too, and kallisto's abundance.tsv."""

from tumortracer_tools.formats.delimited import Table
from tumortracer_tools.formats.expression.records import Expression, one_sample


def recognises(table: Table) -> bool:
    return table.has("Name", "TPM", "NumReads") or table.has("target_id", "est_counts", "tpm")


def read(table: Table) -> Expression:
    name = "salmon" if table.has("NumReads") else "kallisto"
    return Expression(name, "tpm", one_sample(table, "TPM"))
