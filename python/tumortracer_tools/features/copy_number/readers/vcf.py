"""Copy number in a VCF: one record a gene from panels, and one a segment from other callers."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.delimited import sample_named_after
from tumortracer_tools.formats.numbers import MISSING
from tumortracer_tools.formats.refusals import refuse_lines
from tumortracer_tools.formats.vcf.allele import VcfFields, info_fields, sample_fields
from tumortracer_tools.formats.vcf.callers import caller_of
from tumortracer_tools.formats.vcf.columns import find_columns, unknown_tumor
from tumortracer_tools.formats.vcf.file import Vcf, open_vcf
from tumortracer_tools.genome.builds import build_with_lengths
from tumortracer_tools.genome.compression import TABLE
from tumortracer_tools.genome.genes import current_symbols

from .genes import GeneValues, gene_values
from .records import Segments, log2, segment_rows

_COLUMNS = ("chrom", "POS", "ID", "REF", "ALT", "QUAL", "FILTER")
# Keys of FORMAT or INFO, best first.
_RATIO = ("SM", "FC", "FOLD_CHANGE")
_VALUES = (*_RATIO, "TCN", "CN")
_GENE = ("SEGID", "ANT", "GENE", "ID")
_KEPT = ["chrom", "POS", "ALT", "FILTER", "END", "SVLEN", "REF_CN", *_VALUES, *_GENE]
_PASSING = ("PASS", ".", "", "GAIN", "LOSS")  # Ion Reporter writes the last two
# These mean unknown, not unchanged. TSO500's local app marks every deletion with the second.
_UNDECIDED = ("NOCALL", "LOWVALIDATION")
_SYMBOLIC = re.compile(r"<(?:CNV(?!:TR)|DEL|DUP|LOH)|\.$")  # CNV:TR is a tandem repeat


def read(path: Path, tumor_column: str | None) -> Segments | GeneValues:
    with open_vcf(path, TABLE) as vcf:
        asked = tumor_column if len(vcf.names) > 1 else None
        tumors = find_columns(vcf.names, vcf.header, caller_of(vcf.header), asked, path).tumors
        if len(tumors) > 1:
            raise unknown_tumor(vcf.names, path)
        regions = _regions(vcf, 9 + vcf.names.index(tumors[0]) if tumors else None)
    records = pd.DataFrame(list(regions.values()), list(regions), _KEPT, dtype="str")
    key = next((key for key in _VALUES if records[key].notna().any()), None)
    if key is None:
        lacking = f"no record has an END or SVLEN and one of {', '.join(_VALUES)}"
        raise InputError(f"is a VCF with no copy number: {lacking}", path)
    records, sample = records.fillna(""), tumors[0] if tumors else sample_named_after(path)
    filters = records["FILTER"].str.upper()
    passed = filters.isin(_PASSING).to_numpy()
    values = np.where(filters.isin(_UNDECIDED), np.nan, _numbers(records[key], path))
    for gene in (records[name] for name in _GENE):
        if np.mean(current_symbols(pd.Index(gene.mask(gene.str.isdigit(), ""))).notna()) > 0.5:
            if key not in _RATIO:  # Ion Reporter's REF_CN is 1 on a male chrX
                values = np.where(records["REF_CN"] == "1", 2 * values, values)
            is_change = passed & (records["ALT"] != ".").to_numpy()
            values = np.where(is_change | np.isnan(values), values, 1 if key in _RATIO else 2)
            cells = pd.DataFrame({"sample": sample, "gene": gene, "value": values})
            unit = "fold change" if key in _RATIO else "copy number"
            return gene_values(cells, "CNV VCF", unit, path)

    start, end, length = (
        _numbers(records[name].str.partition(",")[0], path) for name in ("POS", "END", "SVLEN")
    )
    cells = records[["chrom"]].assign(
        sample=sample, start=start, end=end.fillna(start + abs(length))
    )
    cells["value"] = np.where(passed, log2(values) if key in _RATIO else values, np.nan)
    rows = segment_rows(cells, path, first_base=0)  # POS is the base before the segment
    build = build_with_lengths(vcf.contig_lengths)
    return Segments("CNV VCF", "log2 ratio" if key in _RATIO else "copy number", rows, build)


def _regions(vcf: Vcf, tumor: int | None) -> dict[int, VcfFields]:
    """By line, the records that span a region. Those with no ALT count too: they are neutral."""
    has_copies_by_allele = re.search(r"##fileformat=VCFv4\.[4-9]", vcf.header)
    lines = (line for text in vcf.body for line in text.splitlines())
    regions = {}
    for number, line in enumerate(lines, vcf.header_lines + 1):
        cells = [cell.strip('" ') for cell in line.split("\t")]
        if any(cells) and len(cells) < vcf.width:
            raise InputError(f"is truncated or corrupt: line {number} lacks columns", vcf.path)
        if any(cells) and _SYMBOLIC.match(cells[4]):
            fields = info_fields(cells[7])
            if has_copies_by_allele:  # since VCF 4.4, only a sample's CN is the total
                fields.pop("CN", None)
            fields |= sample_fields(cells[8], cells[tumor]) if tumor else {}
            fields |= zip(_COLUMNS, cells, strict=False)
            # SVCLAIM=J claims only a junction, and no change in copy number.
            if fields.keys() & {"END", "SVLEN"} and fields.get("SVCLAIM") != "J":
                regions[number] = fields
    return regions


def _numbers(cells: "pd.Series[str]", path: Path) -> "pd.Series[float]":
    values = pd.to_numeric(cells, errors="coerce").astype(float)
    if (wrong := ~(values.abs() < 2**31) & ~cells.isin(MISSING)).any():
        refuse_lines(wrong, f"has {cells[wrong].iloc[0][:40]!r}, where a number belongs", path)
    return values
