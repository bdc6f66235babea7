"""The tables of calls: the names of their columns, and how each spells a change.

A new name for a column is one word in data/calls/columns.toml; a new format is an entry in LAYOUTS.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tumortracer_tools.arrays import Floats
from tumortracer_tools.formats.columns import POSITION, Names, spellings, vocabulary
from tumortracer_tools.formats.delimited import TableFields
from tumortracer_tools.formats.texts import Texts

Alleles = tuple[Floats, Texts, Texts]  # position, reference allele and alternate allele


def _of(sample: Names, measure: Names) -> Names:
    return tuple(name for s in sample for m in measure for name in (f"{s}_{m}", f"{m}_{s}"))


TEXTS, MEASURES, VERDICTS = (
    vocabulary(name, "calls") for name in ("texts", "measures", "verdicts")
)
_TUMOR, _NORMAL = ("t", "tumor", "tumour"), ("n", "normal", "control")
_READS, _REF_READS = MEASURES["reads"], MEASURES["ref_reads"]
_ANY_FRACTION = (*MEASURES["fraction"], "f", *MEASURES["ambiguous_fraction"])
NUMBERS = {
    "tumor_reads": (*_of(_TUMOR, _READS), *_READS, *_of(_TUMOR, ("alt",))),
    "tumor_ref_reads": (*_of(_TUMOR, _REF_READS), *_REF_READS, *_of(_TUMOR, ("ref",))),
    "tumor_depth": (*_of(_TUMOR, MEASURES["depth"]), *MEASURES["depth"]),
    "tumor_fraction": (*_of(_TUMOR, _ANY_FRACTION), "i_tumor_f", *MEASURES["fraction"]),
    "normal_reads": _of(_NORMAL, _READS),
    "normal_ref_reads": _of(_NORMAL, _REF_READS),
    "normal_depth": _of(_NORMAL, MEASURES["depth"]),
    "normal_fraction": _of(_NORMAL, _ANY_FRACTION),
}
# Matched against a column's key, where none has a name in TEXTS["sample"].
SAMPLE_LIKE = re.compile(
    r"(tumou?r)?(tumou?r|sample|specimen|biopsy|patient|case|donor|subject|participant|individual"
    r"|cellline|model|depmap)s?(id|identifier|name|barcode|code|no|number)?"
)


def _as_written(rows: TableFields) -> Alleles:
    return rows.numbers["position"], rows.texts["ref"], rows.texts["alt"]


def _maf(rows: TableFields) -> Alleles:
    """An insertion lies after its position, and either tumour allele may be the changed one."""
    ref, alt = rows.texts["ref"], _allele(rows, "alt")
    if "other_allele" in rows.texts:
        ref_code, alt_code = np.split(Texts.stacked([ref, alt]).merged().codes, 2)
        alt = alt.where((ref_code != alt_code) & ~alt.equals(""), _allele(rows, "other_allele"))
    return rows.numbers["position"] + ref.equals("-"), ref, alt


def _allele(rows: TableFields, name: str) -> Texts:
    """In a row that says it is a substitution, a dash marks a missing value and no deletion."""
    allele = rows.texts[name]
    if "type" not in rows.texts:
        return allele
    is_snv = rows.texts["type"].map(lambda text: text.upper() in ("SNP", "SNV"))
    return allele.where(~(is_snv & allele.equals("-")), Texts.repeated("", len(allele)))


def _plain(rows: TableFields) -> Alleles:
    """As a MAF, unless the end column shows 0-based starts (BED) or Ensembl's insertions."""
    position, ref, alt = _maf(rows)
    if "end" not in rows.numbers:
        return position, ref, alt
    span = rows.numbers["end"] - rows.numbers["position"]
    is_base = [allele.map(lambda text: text in tuple("ACGT")) for allele in (ref, alt)]
    single = span[is_base[0] & is_base[1]]
    if 2 * (single == 1).sum() > len(single):
        return rows.numbers["position"] + 1, ref, alt
    return position - (ref.equals("-") & (span == -1)), ref, alt


def _varscan(rows: TableFields) -> Alleles:
    """Indels are written as +AT and -C after a base."""
    position, ref, variant = _as_written(rows)
    is_indel = variant.map(lambda text: text[:1] in ("+", "-"))
    deleted = variant.reworded(lambda text: text[1:] if text[:1] == "-" else "-")
    alt = variant.reworded(lambda text: "-" if text[:1] == "-" else text.removeprefix("+"))
    return position + is_indel, deleted.where(is_indel, ref), alt


@dataclass(frozen=True)
class Layout:
    name: str
    sign: tuple[Names | str, ...]  # it has all these columns, and the layouts after it do not
    position: Names
    change: Callable[[TableFields], Alleles]
    needs: Names = ()  # columns that every row must fill, since they say whether it is a call


MAF = Layout("MAF", ("tumor_seq_allele2",), ("start_position", *POSITION), _maf)
ICGC = Layout("ICGC", ("mutated_to_allele",), ("chromosome_start",), _as_written)
_ANNOVAR_FUNC = spellings("Func+refGene|refGeneWithVer|ensGene|knownGene")
ANNOVAR = Layout("ANNOVAR", (_ANNOVAR_FUNC,), ("start", *POSITION), _maf)
MUTECT = Layout("MuTect", (("t_lod_fstar", "judgement"),), POSITION, _as_written, ("judgement",))
VARSCAN = Layout(
    "VarScan", ("var", ("somatic_status", "tumor_reads2")), POSITION, _varscan, ("somatic_status",)
)
PLAIN = Layout("table", (), POSITION, _plain)
LAYOUTS = (MAF, ICGC, ANNOVAR, MUTECT, VARSCAN, PLAIN)
