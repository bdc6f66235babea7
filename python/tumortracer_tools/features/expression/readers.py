"""Expression from any quantifier, told apart by its columns."""

import re
from dataclasses import dataclass
from pathlib import Path

from tumortracer_tools.errors import InputError
from tumortracer_tools.features.options import Unit
from tumortracer_tools.formats.columns import GENE, SAMPLE, spellings, vocabulary
from tumortracer_tools.formats.delimited import Table, open_table, sample_named_after
from tumortracer_tools.formats.gene_matrix import GeneMatrix, is_gene, read_gene_matrix, read_wide
from tumortracer_tools.formats.numbers import MISSING, is_number
from tumortracer_tools.formats.refusals import refuse_mistaken

# Its second line counts the genes, the samples, and the notes on each; the third is the header.
_GCT_3 = re.compile(r"^#1\.3\W+\d+\W+\d+\W+(\d{1,9})\W+(\d{1,2})\W+(\w.*)", re.MULTILINE)


@dataclass(frozen=True)
class Expression:
    format: str
    unit: Unit  # as the format defines it; "auto" where it does not
    matrix: GeneMatrix


def read_expression(path: Path) -> Expression:
    table = open_table(path)
    refuse_mistaken(table, "expression")
    unit: Unit
    for unit in ("tpm", "counts"):
        for name, columns in vocabulary(f"{unit}_files").items():
            if table.has(*columns):
                return Expression(name, unit, _one_sample(table, columns[-1]))
    if gct := _GCT_3.search("".join(table.head[:20])):
        table = open_table(path, naming=re.split(r"[\t,;]", gct[3]))
        for _ in range(min(int(gct[2]), len(table.first_rows))):
            table = table.without_first_row()
        return Expression("GCT", "auto", read_wide(table, first=1 + int(gct[1])))
    if _lacks_header(table):
        return _headerless(table)
    if table.has(SAMPLE, GENE):
        raise InputError("has one row a sample and gene; give one column a sample", path)
    if (column := table.find(*spellings("@expression"))) is None:
        return Expression("matrix", "auto", read_wide(table))
    # People keep the heading TPM over logged values, so the values still decide.
    unit = "fpkm" if table.keys[column] in ("fpkm", "rpkm") else "auto"
    return Expression("gene table", unit, _one_sample(table, table.header[column]))


def _one_sample(table: Table, column: str) -> GeneMatrix:
    return read_gene_matrix(table, {sample_named_after(table.path): table.column(column)})


def _lacks_header(table: Table) -> bool:
    """Samples may be numbered, but no one heads the genes with a word that holds a digit."""
    first, last = table.header[0], table.header[-1]
    if not (is_number(last) or last in MISSING):
        return False
    return re.fullmatch(r"N_unmapped|\S*\d\S*", first) is not None or is_gene(first)


def _headerless(table: Table) -> Expression:
    """One sample: HTSeq's counts, STAR's ReadsPerGene.out.tab, or genes and values."""
    if table.header[0] == "N_unmapped":
        matrix = _one_sample(table.headerless(["gene", "value"]), "value")
        return Expression("STAR counts", "counts", matrix)
    # HTSeq puts further names of a gene between its id and its count.
    further = table.header[1:-1]
    if any(map(is_number, further)):
        raise InputError("has no header; add a first line that names the samples", table.path)
    names = ["gene_id", *["gene_name", *[""] * len(further)][: len(further)], "value"]
    return Expression("gene list", "auto", _one_sample(table.headerless(names), "value"))
