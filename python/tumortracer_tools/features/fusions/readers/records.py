"""What every reader of fusions and other rearrangements returns."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tumortracer_tools.formats.numbers import MISSING
from tumortracer_tools.genome.breakpoints import UPSTREAM_REACH
from tumortracer_tools.genome.builds import Build
from tumortracer_tools.genome.genes import coding_genes, current_symbol, listed_genes

UNNAMED = ""
REJECTED = "rejected by the caller"
GERMLINE = "germline"
_FLANK = re.compile(r"([^,()]+)\((\d{1,10})\)")
# Exon numbers, as in `EML4(13) - ALK(20)`, and words that add nothing to the genes.
_REMARK = re.compile(r"\(\w*\d\)|\s(gene )?(fusion|rearrangement|translocation)( - \w+)?$", re.I)
_BRACKETED = re.compile(r"fusion\b[^({]*[({]([^(){}]+)[)}]", re.I)
_NO_GENE = re.compile(r"inter\w+ic|unknown|\?|NA|\S*\d\S*", re.I)


class Rearrangement(NamedTuple):
    """The genes at its two breakpoints, as current symbols; empty where there is none."""

    first: str = ""
    second: str = ""
    is_ordered: bool = False  # whether `first` is known to be the 5' partner
    dropped: str = ""  # why it does not count


@dataclass(frozen=True)
class FusionFile:
    path: Path
    caller: str
    by_sample: dict[str, list[Rearrangement]]  # under the file's names, or UNNAMED
    # Whether it has a column of samples, where a sample without findings has no row.
    is_cohort: bool = False
    build: Build | None = None


@lru_cache(maxsize=100_000)
def gene_named(cell: str) -> str:
    """The gene that a cell stands for. Of several that overlap, a cancer gene comes first."""
    # Between genes, Arriba gives both neighbours with their distances: `MYC(9535),PVT1(234)`.
    if flanks := [(int(bases), gene_named(name)) for name, bases in _FLANK.findall(cell)]:
        bases, gene = min(flanks)
        return gene if gene in listed_genes() and bases <= UPSTREAM_REACH else ""
    # STAR-Fusion writes `ALK^ENSG00000171094.18`, and `IGH.g@-ext` for a whole locus.
    names = re.split(r"[;,/^]", re.sub(r"(\.g)?@(-ext)?|(?<=\d)\.0$", "", cell))
    # NA is a former symbol of XK.
    symbols = filter(None, (current_symbol(name) for name in names if name.strip() not in MISSING))
    return max(
        symbols, key=lambda gene: (gene in listed_genes(), gene in coding_genes()), default=""
    )


@lru_cache(maxsize=100_000)
def pair_named(cell: str, ordering: tuple[str, ...] = ("::", "--")) -> Rearrangement:
    """Both genes of `EML4::ALK` and the like, or neither if the cell is not wholly understood.

    The marks in `ordering` put the 5' gene first, as does MSK's `Fusion: in frame {EML4:ALK}`.
    """
    stated = _BRACKETED.search(cell[:200])
    text = stated[1] if stated else _REMARK.sub("", cell[:200]).removesuffix(" - Archer")
    readings = [Rearrangement(first="" if "/" in text else gene_named(text))]
    # Symbols hold hyphens too, so without a surer mark each one is tried.
    for mark in [*re.finditer("::|--|->", text)] or re.finditer("[-:/_>|~\u2013\u2014]", text):
        names = [text[: mark.start()].strip(), text[mark.end() :].strip()]
        first, second = ("" if name.isdecimal() else gene_named(name) for name in names)
        if names[1].lower() == "intragenic":
            second = first
        if (first or _NO_GENE.fullmatch(names[0])) and (second or _NO_GENE.fullmatch(names[1])):
            is_ordered = bool(stated) or mark[0] in ordering
            readings.append(Rearrangement(first, second, is_ordered))
    # More genes win, then listed ones: RP11 begins many clones' names, and is also a former symbol.
    return max(readings, key=lambda pair: sum(2 + (g in listed_genes()) for g in pair[:2] if g))
