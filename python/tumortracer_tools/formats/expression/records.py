"""Expression as a file gives it."""

from dataclasses import dataclass
from typing import Literal

from tumortracer_tools.formats.gene_matrix import GeneMatrix

Unit = Literal["auto", "tpm", "fpkm", "counts", "log2"]


@dataclass(frozen=True)
class Expression:
    format: str
    unit: Unit  # as the format defines it; "auto" where it does not
    matrix: GeneMatrix
