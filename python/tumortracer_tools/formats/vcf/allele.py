"""One ALT allele of a VCF line, and the many ways in which callers write its read counts."""

from collections.abc import Sequence
from functools import lru_cache
from math import isnan, nan
from typing import NamedTuple

VcfFields = dict[str, str]
# Mutect2 and most others, DeepSomatic, Pisces, MuTect, VarScan, CaVEMan, PCGR.
_FRACTIONS = ("AF", "VAF", "VF", "FA", "FREQ", "PM", "TVAF")
_LARGEST = 1e12


class Allele(NamedTuple):
    number: int  # 1 for the first ALT
    alleles: list[str]  # REF, then every ALT
    quality: float
    info: VcfFields
    tumor: VcfFields  # empty where there is no such column
    normal: VcfFields

    def is_in(self, column: VcfFields) -> bool | None:
        """Whether the column's genotype has this allele; None if it has no genotype."""
        called = _called(column.get("GT", "."))
        return str(self.number) in called if called else None

    def reads(self, column: VcfFields) -> tuple[float, float, float]:
        """Reads of this allele, reads in all, and the stated fraction; NaN where not given."""
        if not column:
            return nan, nan, nan
        counts = self._counts(column)
        total = sum(counts) if counts else nan
        depth = number(column.get("DP", "nan")) if isnan(total) else total
        if counts and not isnan(depth):
            return counts[self.number], depth, nan
        return counts[self.number] if counts else nan, depth, self._fraction(column)

    def _fraction(self, column: VcfFields) -> float:
        for key in _FRACTIONS:
            texts = column.get(key, ".").split(",")[1 - len(self.alleles) :]  # some list REF first
            if len(texts) >= self.number and not isnan(value := fraction(texts[self.number - 1])):
                return value
        return nan

    def _counts(self, column: VcfFields) -> Sequence[float]:
        """The reads of each allele, or nothing."""
        for layout in _LAYOUTS:
            counts = layout(column, self.alleles)
            if len(counts) == len(self.alleles) and not isnan(counts[self.number]):
                return counts
        return []


def info_fields(text: str) -> VcfFields:
    fields = {}
    for entry in text.split(";"):
        key, _, fields[key] = entry.partition("=")
    return fields


def sample_fields(keys: str, cell: str) -> VcfFields:
    return dict(zip(keys.split(":"), cell.split(":"), strict=False))


@lru_cache(256)
def _called(genotype: str) -> frozenset[str]:
    return frozenset(genotype.replace("|", "/").split("/")) - {"."}


@lru_cache(4096)
def number(text: str) -> float:
    """NaN for what can be no count, fraction or quality."""
    try:
        value = float(text)
    except ValueError:
        return nan
    return value if 0 <= value < _LARGEST else nan


def fraction(text: str) -> float:
    return number(text[:-1]) / 100 if text.endswith("%") else number(text)


@lru_cache(4096)
def _numbers(text: str) -> Sequence[float]:
    return tuple(map(number, text.split(",")))


def _flow_counts(column: VcfFields, alleles: list[str]) -> Sequence[float]:
    """Ion Torrent calls from these; its AO can be 0 for a true indel."""
    return _numbers(f"{column.get('FRO', '.')},{column['FAO']}") if "FAO" in column else []


def _depths(column: VcfFields, alleles: list[str]) -> Sequence[float]:
    return _numbers(column.get("AD", "."))


def _strelka_tiers(column: VcfFields, alleles: list[str]) -> Sequence[float]:
    keys = ["TAR", "TIR"] if column.get("TIR", ".") != "." else [f"{base}U" for base in alleles]
    return [_numbers(column[key])[0] for key in keys if key in column]


def _base_counts(column: VcfFields, alleles: list[str]) -> Sequence[float]:
    """SomaticSniper counts A, C, G and T."""
    by_base = dict(zip("ACGT", _numbers(column.get("BCOUNT", ".")), strict=False))
    return [by_base[base] for base in alleles if base in by_base]


def _stranded_base_counts(column: VcfFields, alleles: list[str]) -> Sequence[float]:
    """CaVEMan counts each base on each strand, in FAZ to RTZ."""
    if "FAZ" not in column:
        return []
    return [sum(number(column.get(f"{way}{base}Z", ".")) for way in "FR") for base in alleles]


def _two_fields(column: VcfFields, alleles: list[str]) -> Sequence[float]:
    """VarScan's AD is the ALT count alone, beside RD; FreeBayes has RO and AO."""
    ref, alt = ("RO", "AO") if "AO" in column else ("RD", "AD")
    return [number(column.get(ref, ".")), *_numbers(column.get(alt, "."))]


def _by_strand(column: VcfFields, alleles: list[str]) -> Sequence[float]:
    counts = _numbers(column.get("DP4", "."))
    return [sum(counts[:2]), sum(counts[2:])] if len(counts) == 4 else []


_LAYOUTS = (
    _flow_counts,
    _depths,
    _strelka_tiers,
    _base_counts,
    _stranded_base_counts,
    _two_fields,
    _by_strand,
)
