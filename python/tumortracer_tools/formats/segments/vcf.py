"""Copy number in a VCF: one record a gene from panels, and one a segment from other callers."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.calls.vcf_allele import info_fields, sample_fields
from tumortracer_tools.formats.calls.vcf_callers import caller_of
from tumortracer_tools.formats.calls.vcf_columns import find_columns, unknown_tumor
from tumortracer_tools.formats.delimited import Table, sample_named_after
from tumortracer_tools.formats.segments.genes import GeneValues, gene_values
from tumortracer_tools.formats.segments.records import Segments, log2, segment_rows
from tumortracer_tools.genome.builds import build_with_lengths
from tumortracer_tools.genome.genes import current_symbols

_FIXED = ("CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO")
# Keys of FORMAT or INFO, best first.
_RATIO = ("SM", "FC", "FOLD_CHANGE")
_COPIES = ("TCN", "CN")
_GENE = ("SEGID", "ANT", "GENE", "ID")
_PASSING = ("PASS", ".", "", "GAIN", "LOSS")  # Ion Reporter writes the last two
# These do not say that the gene is unchanged. TSO500's local app marks every deletion so.
_UNDECIDED = ("NOCALL", "LOWVALIDATION")
_SYMBOLIC = r"<(?:CNV(?!:TR)|DEL|DUP|LOH)|\.$"  # CNV:TR is a tandem repeat
_SPAN = ("END", "SVLEN")


def recognises(table: Table) -> bool:
    return table.has(*_FIXED)


def read(table: Table, tumor_column: str | None) -> Segments | GeneValues:
    header, names = "".join(table.preamble), table.header[len(_FIXED) + 1 :]
    asked = tumor_column if len(names) > 1 else None
    tumors = find_columns(names, header, caller_of(header), asked, table.path).tumors
    if len(tumors) > 1:
        raise unknown_tumor(names, table.path)
    sample = tumors[0] if tumors else sample_named_after(table.path)
    records = _records(table, sample, re.search(r"##fileformat=VCFv4\.[4-9]", header) is not None)
    key = next((key for key in (*_RATIO, *_COPIES) if key in records), None)
    if key is None:
        raise InputError(
            "is a VCF with no copy number: no record has an END or SVLEN and one of "
            f"{', '.join((*_RATIO, *_COPIES))}",
            table.path,
        )
    values = table.numbers(records[key].fillna("").rename(table.column("INFO")))
    filters = records["FILTER"].str.upper()
    passed, values = (
        filters.isin(_PASSING).to_numpy(),
        np.where(filters.isin(_UNDECIDED), np.nan, values),
    )
    for gene in (records[name].fillna("") for name in _GENE if name in records):
        if np.mean(current_symbols(pd.Index(gene.mask(gene.str.isdigit(), ""))).notna()) > 0.5:
            if "REF_CN" in records and key in _COPIES:  # Ion Reporter's, which is 1 on a male chrX
                values = np.where(records["REF_CN"] == "1", 2 * values, values)
            is_change = passed & (records["ALT"] != ".").to_numpy()
            values = np.where(is_change | np.isnan(values), values, 1 if key in _RATIO else 2)
            cells = pd.DataFrame({"sample": sample, "gene": gene, "value": values})
            unit = "fold change" if key in _RATIO else "copy number"
            return gene_values(cells, "CNV VCF", unit, table.path)

    end, length = (
        pd.to_numeric(records[name].str.extract(r"^-?(\d{1,10})(?:,|$)")[0]) for name in _SPAN
    )
    cells = records[["chrom", "start"]].assign(
        sample=sample, end=end.fillna(records["start"] + length)
    )
    cells["value"] = np.where(passed, log2(values) if key in _RATIO else values, np.nan)
    contigs = re.findall(r"##contig=<ID=([^,]+),length=(\d{1,10})", header)
    return Segments(
        "CNV VCF",
        "log2 ratio" if key in _RATIO else "copy number",
        segment_rows(cells, table.path, first_base=0),  # POS is the base before the segment
        build_with_lengths({name: int(length) for name, length in contigs}),
    )


def _records(table: Table, sample: str, has_copies_by_allele: bool) -> pd.DataFrame:
    """The records of regions, with a column for each key of INFO and FORMAT."""
    columns = ["CELL" if name == sample else "" for name in table.header[len(_FIXED) + 1 :]]
    table = replace(table, header=[*_FIXED, "FORMAT", *columns][: len(table.header)])
    texts = {name: name for name in ("ID", "ALT", "FILTER", "INFO", "FORMAT", "CELL")}
    cells = table.read(texts | {"chrom": "CHROM"}, {"start": "POS"})
    wanted = ("REF_CN", *_RATIO, *_COPIES, *_GENE[:-1])
    fields = {}
    for line, row in cells[cells["ALT"].str.match(_SYMBOLIC)].to_dict("index").items():
        found = info_fields(row["INFO"])
        if has_copies_by_allele:  # since VCF 4.4, only a sample's CN is the total
            found.pop("CN", None)
        found |= sample_fields(row.get("FORMAT", ""), row.get("CELL", ""))
        # A junction alone claims no change in abundance.
        if found.keys() & _SPAN and found.get("SVCLAIM") != "J":
            fields[line] = {key: found[key] for key in wanted if key in found}
            fields[line] |= {key: found.get(key, "") for key in _SPAN}
    keyed = pd.DataFrame(list(fields.values()), list(fields), dtype="str")
    return cells.astype({"ID": "str"}).join(keyed, how="inner")
