"""The tables of calls: the names of their columns, and how each spells a change.

A new name for a column is one word here, and a new format is one entry in LAYOUTS.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tumortracer_tools.arrays import Floats
from tumortracer_tools.formats.columns import (
    ALTERNATE,
    CHROM,
    POSITION,
    REFERENCE,
    SAMPLE,
    Names,
    combined,
)
from tumortracer_tools.formats.delimited import TableFields
from tumortracer_tools.formats.texts import Texts

Alleles = tuple[Floats, Texts, Texts]  # position, reference allele and alternate allele


def _of(sample: Names, measure: Names) -> Names:
    return tuple(name for s in sample for m in measure for name in (f"{s}_{m}", f"{m}_{s}"))


def _annovar(column: str) -> Names:
    return tuple(
        f"{column}.{genes}" for genes in ("refGene", "refGeneWithVer", "ensGene", "knownGene")
    )


_TUMOR, _NORMAL = ("t", "tumor", "tumour"), ("n", "normal", "control")
_ALT_READS = (
    *("alt_count", "alt_counts", "alt_reads", "alt_depth", "alt_allele_depth", "alt_ad", "ad_alt"),
    *("var_count", "var_counts", "var_reads", "variant_reads", "variant_count", "reads2"),
    *("mutant_reads", "mutant_allele_read_count", "alt_read_count"),
    *("read_count_alt", "alt_dp", "ao", "vd"),
)
_REF_READS = (
    *("ref_count", "ref_counts", "ref_reads", "ref_depth", "ref_allele_depth", "ref_ad", "ad_ref"),
    *("reference_reads", "reference_count", "reads1", "ref_read_count"),
    *("read_count_ref", "ref_dp", "ro", "rd"),
)
_DEPTH = ("depth", "dp", "total_depth", "read_depth", "total_reads", "total_read_count", "coverage")
_FRACTION = (
    *("vaf", "var_freq", "variant_allele_frequency", "variant_allele_fraction"),
    *("allele_fraction", "allelic_fraction", "vaf_percent", "vaf_pct"),
    *combined(("variant", "mutant"), ("", "allele"), ("frequency", "freq", "fraction")),
)
# With no word of the tumour, these may be a survey's in a file that an annotator wrote.
BARE_FRACTION = (
    "af",
    *combined(("allele", "allelic", "alt", "alt_allele", ""), ("frequency", "freq")),
    *combined(("alt", "alt_allele"), ("fraction",)),
)

TEXTS = {
    "sample": ("tumor_sample_barcode", "icgc_sample_id", "tumor_name", *SAMPLE),
    "contig": CHROM,
    "ref": (*REFERENCE, "reference_genome_allele"),
    "alt": ALTERNATE,
    "other_allele": ("tumor_seq_allele1",),
    "type": ("variant_type",),
    "effect": (
        *("variant_classification", "consequence", "consequence_type"),
        *_annovar("ExonicFunc"),
    ),
    "protein": ("hgvsp_short", "protein_change", "hgvsp", "aa_mutation", *_annovar("AAChange")),
    "context": ("context", "ref_context", "flanking_bps"),
    "build": ("ncbi_build", "assembly_version", "genome_build", "build", "assembly"),
    "normal": ("matched_norm_sample_barcode", "matched_icgc_sample_id", "normal_name"),
    "tumor_ad": (*_of(_TUMOR, ("ad",)), "ad"),
    "normal_ad": _of(_NORMAL, ("ad",)),
}
NUMBERS = {
    "tumor_reads": (*_of(_TUMOR, _ALT_READS), *_ALT_READS, *_of(_TUMOR, ("alt",))),
    "tumor_ref_reads": (*_of(_TUMOR, _REF_READS), *_REF_READS, *_of(_TUMOR, ("ref",))),
    "tumor_depth": (*_of(_TUMOR, _DEPTH), *_DEPTH),
    "tumor_fraction": (*_of(_TUMOR, (*_FRACTION, "f", *BARE_FRACTION)), "i_tumor_f", *_FRACTION),
    "normal_reads": _of(_NORMAL, _ALT_READS),
    "normal_ref_reads": _of(_NORMAL, _REF_READS),
    "normal_depth": _of(_NORMAL, _DEPTH),
    "normal_fraction": _of(_NORMAL, (*_FRACTION, "f", *BARE_FRACTION)),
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
    """As a MAF, unless the ends show BED's starts, from 0, or Ensembl's insertions."""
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
    needs: Names = ()  # the columns without which its rows are not known to be calls


MAF = Layout("MAF", ("tumor_seq_allele2",), ("start_position", *POSITION), _maf)
ICGC = Layout("ICGC", ("mutated_to_allele",), ("chromosome_start",), _as_written)
ANNOVAR = Layout("ANNOVAR", (_annovar("Func"),), ("start", *POSITION), _maf)
MUTECT = Layout("MuTect", (("t_lod_fstar", "judgement"),), POSITION, _as_written, ("judgement",))
VARSCAN = Layout(
    "VarScan", ("var", ("somatic_status", "tumor_reads2")), POSITION, _varscan, ("somatic_status",)
)
PLAIN = Layout("table", (), POSITION, _plain)
LAYOUTS = (MAF, ICGC, ANNOVAR, MUTECT, VARSCAN, PLAIN)
