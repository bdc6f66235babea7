"""Copy number in a VCF: one record a gene from panels, and one a segment from other callers."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from tumortracer_tools.errors import InputError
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
_SYMBOLIC = r"<(?:CNV|DEL|DUP|LOH)|\.$"


def recognises(table: Table) -> bool:
    return table.has(*_FIXED)


def read(table: Table) -> Segments | GeneValues:
    records = _records(table)
    key = next((key for key in (*_RATIO, *_COPIES) if key in records), None)
    if key is None:
        raise InputError(
            "is a VCF with no copy number: no record has an END and one of "
            f"{', '.join((*_RATIO, *_COPIES))}",
            table.path,
        )
    samples = table.header[len(_FIXED) + 1 :]
    if len(samples) > 1:
        raise InputError(
            f"has the samples {', '.join(samples)[:200]}; keep the tumour's column alone, as "
            "`bcftools view -s` does",
            table.path,
        )
    sample = samples[0] if samples else sample_named_after(table.path)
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

    ends = records["END"].where(records["END"].str.fullmatch(r"\d{1,10}"))
    cells = records.assign(sample=sample, end=pd.to_numeric(ends))[
        ["sample", "chrom", "start", "end"]
    ]
    cells["value"] = np.where(passed, log2(values) if key in _RATIO else values, np.nan)
    contigs = re.findall(r"##contig=<ID=([^,]+),length=(\d{1,10})", "".join(table.preamble))
    return Segments(
        "CNV VCF",
        "log2 ratio" if key in _RATIO else "copy number",
        segment_rows(cells, table.path, first_base=0),  # POS is the base before the segment
        build_with_lengths({name: int(length) for name, length in contigs}),
    )


def _records(table: Table) -> pd.DataFrame:
    """The records of regions, with a column for each key of INFO and FORMAT."""
    table = replace(table, header=[*_FIXED, "FORMAT", "CELL"][: len(table.header)])
    texts = {name: name for name in ("ID", "ALT", "FILTER", "INFO", "FORMAT", "CELL")}
    cells = table.read(texts | {"chrom": "CHROM"}, {"start": "POS"})
    cells = cells[cells["ALT"].str.match(_SYMBOLIC) & cells["INFO"].str.contains(r"(?:^|;)END=")]
    wanted = ("END", "REF_CN", *_RATIO, *_COPIES, *_GENE[:-1])
    fields = []
    for row in cells.to_dict("records"):
        own = dict(item.partition("=")[::2] for item in row["INFO"].split(";"))
        own.update(
            zip(row.get("FORMAT", "").split(":"), row.get("CELL", "").split(":"), strict=False)
        )
        fields.append({key: own[key] for key in wanted if key in own})
    return cells.astype({"ID": "str"}).join(pd.DataFrame(fields, cells.index, dtype="str"))
