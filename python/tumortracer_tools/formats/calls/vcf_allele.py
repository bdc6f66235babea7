"""One ALT allele of a VCF line, and the many ways in which callers write its read counts."""

from math import isnan, nan
from typing import NamedTuple

Fields = dict[str, str]


class Allele(NamedTuple):
    number: int  # 1 for the first ALT
    alleles: list[str]  # REF, then every ALT
    quality: float
    info: Fields
    tumor: Fields  # empty where there is no such column
    normal: Fields

    def is_in(self, column: Fields) -> bool | None:
        """Whether the column's genotype has this allele; None if it has no genotype."""
        called = set(column.get("GT", ".").replace("|", "/").split("/")) - {"."}
        return str(self.number) in called if called else None

    def reads(self, column: Fields) -> tuple[float, float]:
        """Reads of this allele and reads in all; NaN where the column does not say."""
        counts, depth = self._counts(column), number(column.get("DP", "."))
        if not counts:
            fractions = _numbers(column.get("AF", "."))
            fraction = fractions[self.number - 1] if len(fractions) >= self.number else nan
            return round(fraction * depth, 0), depth
        total = sum(counts)
        return counts[self.number], depth if isnan(total) else total

    def _counts(self, column: Fields) -> list[float]:
        """The reads of each allele, or nothing."""
        for layout in (_depths, _strelka_tiers, _base_counts, _two_fields, _by_strand):
            counts = layout(column, self.alleles)
            if len(counts) == len(self.alleles) and not isnan(counts[self.number]):
                return counts
        return []


def number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return nan


def _numbers(text: str) -> list[float]:
    return [number(part) for part in text.split(",")]


def _depths(column: Fields, alleles: list[str]) -> list[float]:
    return _numbers(column.get("AD", "."))


def _strelka_tiers(column: Fields, alleles: list[str]) -> list[float]:
    keys = ["TAR", "TIR"] if column.get("TIR", ".") != "." else [f"{base}U" for base in alleles]
    return [_numbers(column[key])[0] for key in keys if key in column]


def _base_counts(column: Fields, alleles: list[str]) -> list[float]:
    """SomaticSniper counts A, C, G and T."""
    by_base = dict(zip("ACGT", _numbers(column.get("BCOUNT", ".")), strict=False))
    return [by_base[base] for base in alleles if base in by_base]


def _two_fields(column: Fields, alleles: list[str]) -> list[float]:
    """VarScan's AD is the ALT count alone, beside RD; FreeBayes has RO and AO."""
    ref, alt = ("RO", "AO") if "AO" in column else ("RD", "AD")
    return [number(column.get(ref, ".")), *_numbers(column.get(alt, "."))]


def _by_strand(column: Fields, alleles: list[str]) -> list[float]:
    counts = _numbers(column.get("DP4", "."))
    return [sum(counts[:2]), sum(counts[2:])] if len(counts) == 4 else []
