"""What every expression reader returns."""

from dataclasses import dataclass
from typing import Literal

from tumortracer_tools.formats.delimited import Table, sample_named_after
from tumortracer_tools.formats.gene_matrix import GeneMatrix, read_gene_matrix

Unit = Literal["auto", "tpm", "fpkm", "counts", "log2"]


@dataclass(frozen=True)
class Expression:
    format: str
    unit: Unit  # as the format defines it; "auto" where it does not
    matrix: GeneMatrix


def one_sample(table: Table, column: str) -> GeneMatrix:
    return read_gene_matrix(table, {sample_named_after(table.path): table.column(column)})
