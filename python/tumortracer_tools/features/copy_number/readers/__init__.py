"""Copy number from any caller, by segment or by gene, told apart by its columns."""

from pathlib import Path

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.delimited import open_table
from tumortracer_tools.formats.refusals import refuse_mistaken
from tumortracer_tools.formats.vcf.file import is_vcf

from . import freec, genes, layouts, vcf
from .genes import GeneValues
from .headerless import with_header
from .records import Segments

_EMPTY = "is empty; ASCAT writes such a file when its fit fails, and so may other callers"


def read_copy_number(path: Path, tumor_column: str | None = None) -> Segments | GeneValues:
    if is_vcf(path):
        return vcf.read(path, tumor_column)
    table = open_table(path, if_empty=_EMPTY)
    refuse_mistaken(table, "segments")
    if any(name.endswith(".event") for name in table.header):  # after the sample's name
        raise InputError("holds single bins from ichorCNA; give its .seg or .seg.txt file", path)
    if freec.recognises(table):
        return freec.read(table)
    return genes.read(table) if genes.recognises(table) else layouts.read(with_header(table))
