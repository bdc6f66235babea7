"""The two human genome builds, and the many spellings of their chromosomes."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Literal, get_args

from tumortracer_tools.data import shipped_rows
from tumortracer_tools.errors import InputError

Build = Literal["GRCh37", "GRCh38"]
BUILDS: tuple[Build, ...] = get_args(Build)
AUTOSOMES = tuple(str(number) for number in range(1, 23))
CHROMOSOMES = (*AUTOSOMES, "X", "Y")

_SPELLINGS = {name: name for name in CHROMOSOMES} | {"23": "X", "24": "Y"}
_SPELLINGS |= {name.zfill(2): name for name in AUTOSOMES}
BUILD_WORD = re.compile(r"GRCh3\d|hg\d\d", re.IGNORECASE)
_BUILD_NAMES: dict[str, Build] = {
    **dict.fromkeys(("grch37", "hg19", "b37", "37", "hs37d5"), "GRCh37"),
    **dict.fromkeys(("grch38", "hg38", "b38", "38"), "GRCh38"),
}


def chromosome(contig: str) -> str | None:
    """`chr1`, `1`, `chrX` or `23` as one of CHROMOSOMES; None for any other contig."""
    name = contig.strip().upper().removeprefix("CHR")
    if name.startswith("NC_0000"):
        name = name.removeprefix("NC_").partition(".")[0].lstrip("0")
    return _SPELLINGS.get(name)


def chromosome_index(contig: str) -> int:
    """Its index in CHROMOSOMES, or -1."""
    name = chromosome(contig)
    return CHROMOSOMES.index(name) if name else -1


@cache
def chromosome_lengths(build: Build) -> dict[str, int]:
    rows = shipped_rows("formats/chromosome_lengths")
    return {name: int(lengths[BUILDS.index(build)]) for name, *lengths in rows}


def build_named(name: str) -> Build | None:
    """The build that a name such as `hg19`, `GRCh38.p13` or `GRCh37/hg19` stands for."""
    words = BUILD_WORD.findall(name) or [name.strip().partition(".")[0]]
    builds = {_BUILD_NAMES.get(word.lower()) for word in words}
    return builds.pop() if len(builds) == 1 else None


def build_with_lengths(contig_lengths: Mapping[str, int]) -> Build | None:
    """The build that has exactly these lengths for whichever chromosomes are listed."""
    listed = {(name, n) for contig, n in contig_lengths.items() if (name := chromosome(contig))}
    for build in BUILDS:
        if listed and listed <= chromosome_lengths(build).items():
            return build
    return None


def declared_build(contig_lengths: Mapping[str, int], path: Path) -> Build | None:
    """As `build_with_lengths`, but chromosomes of any other length are an error."""
    build = build_with_lengths(contig_lengths)
    if build is None and any(map(chromosome, contig_lengths)):
        raise InputError("its chromosome lengths are not those of GRCh37 or GRCh38", path)
    return build


def is_toy(contig_lengths: Mapping[str, int]) -> bool:
    """Whether this is a small test genome, such as callers ship with their demos."""
    return bool(contig_lengths) and max(contig_lengths.values()) < 10_000_000
