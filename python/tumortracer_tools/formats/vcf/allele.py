"""One ALT allele of a VCF line, and the many ways in which callers write its read counts."""

from collections.abc import Iterator, Sequence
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
        for counts in _possible_counts(column, self.alleles):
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
    """NaN unless the text could be a count, a fraction or a quality."""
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


def _possible_counts(column: VcfFields, alleles: list[str]) -> Iterator[Sequence[float]]:
    """The reads of each allele, by each way in which callers write them, the best way first."""
    # Ion Torrent calls from these; its AO can be 0 for a true indel.
    if "FAO" in column:
        yield _numbers(f"{column.get('FRO', '.')},{column['FAO']}")

    yield _numbers(column.get("AD", "."))

    # Strelka gives two tiers of counts, of which the first is the stricter.
    keys = ["TAR", "TIR"] if column.get("TIR", ".") != "." else [f"{base}U" for base in alleles]
    yield [_numbers(column[key])[0] for key in keys if key in column]

    # SomaticSniper counts A, C, G and T.
    by_base = dict(zip("ACGT", _numbers(column.get("BCOUNT", ".")), strict=False))
    yield [by_base[base] for base in alleles if base in by_base]

    # CaVEMan counts each base on each strand, in FAZ to RTZ.
    if "FAZ" in column:
        yield [sum(number(column.get(f"{way}{base}Z", ".")) for way in "FR") for base in alleles]

    # VarScan's AD is the ALT count alone, beside RD; FreeBayes has RO and AO.
    ref, alt = ("RO", "AO") if "AO" in column else ("RD", "AD")
    yield [number(column.get(ref, ".")), *_numbers(column.get(alt, "."))]

    by_strand = _numbers(column.get("DP4", "."))
    if len(by_strand) == 4:
        yield [sum(by_strand[:2]), sum(by_strand[2:])]
