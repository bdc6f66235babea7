"""What a change does to a codon, even when some of the codon's bases are unknown."""

from collections import Counter
from enum import IntEnum
from functools import cache
from itertools import product
from typing import NamedTuple

_AMINO_ACIDS = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF"
GENETIC_CODE = dict(zip(map("".join, product("ACGT", repeat=3)), _AMINO_ACIDS, strict=True))


class Effect(IntEnum):
    """In order of severity. From NONSENSE on, the protein is truncated."""

    UNKNOWN = 0
    SILENT = 1
    ALTERED = 2  # missense, in-frame, or a lost start or stop
    NONSENSE = 3
    FRAMESHIFT = 4
    SPLICE = 5


class EffectBasis(IntEnum):
    """What decided an effect, best first."""

    SEQUENCE = 0
    ANNOTATION = 1
    LIKELIEST = 2


class Reading(NamedTuple):
    effect: Effect
    evidence: EffectBasis
    amino_acids: str  # before and after, as in "GD"; empty unless both are certain


@cache
def read_codon(before: str, after: str, is_stop: bool, annotated: Effect) -> Reading:
    """`N` is a base that is unknown and unchanged. `is_stop` marks a gene's last codon."""
    pairs = [
        (GENETIC_CODE[codon], GENETIC_CODE[_filled(after, codon)])
        for codon in map("".join, product(*("ACGT" if b == "N" else b for b in before)))
    ]
    pairs = [pair for pair in pairs if (pair[0] == "*") == is_stop] or pairs
    effects = Counter(_effect(*pair) for pair in pairs)
    amino_acids = "".join(pairs[0]) if len(set(pairs)) == 1 else ""
    if len(effects) == 1:
        return Reading(next(iter(effects)), EffectBasis.SEQUENCE, amino_acids)
    if annotated in effects:
        return Reading(annotated, EffectBasis.ANNOTATION, "")
    if 2 * effects.pop(Effect.SILENT, 0) > len(pairs):
        return Reading(Effect.SILENT, EffectBasis.LIKELIEST, "")
    return Reading(max(sorted(effects), key=effects.__getitem__), EffectBasis.LIKELIEST, "")


def _filled(codon: str, source: str) -> str:
    return "".join(
        other if base == "N" else base for base, other in zip(codon, source, strict=True)
    )


def _effect(before: str, after: str) -> Effect:
    if before == after:
        return Effect.SILENT
    return Effect.NONSENSE if after == "*" else Effect.ALTERED
