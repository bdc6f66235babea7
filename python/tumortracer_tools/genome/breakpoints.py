"""Which gene a breakpoint lies in."""

from functools import cache
from typing import NamedTuple

import numpy as np

from tumortracer_tools.arrays import Ints

from .builds import CHROMOSOMES, Build
from .genes import gene_arrays, listed_genes
from .transcripts import POSITION_BITS, locus, transcripts

# The chosen transcript often lacks a gene's first exons: ERG's lie 163 kb and ABL1's 121 kb
# before it, and most of those genes' breakpoints fall between.
UPSTREAM_REACH = 200_000


class Gene(NamedTuple):
    symbol: str
    forward: bool


@cache
def _spans(build: Build, chrom: str) -> tuple[Ints, Ints, list[Gene]]:
    """Best match first: listed genes, then others, each by length; then what lies upstream."""
    arrays = gene_arrays(build)
    on_chrom = arrays["chrom"] == CHROMOSOMES.index(chrom)
    start, end, forward = (arrays[name][on_chrom] for name in ("start", "end", "forward"))
    genes = map(Gene, arrays["symbol"][on_chrom].tolist(), forward.tolist())
    spans = list(zip(start.tolist(), end.tolist(), genes, strict=True))
    spans.sort(key=lambda span: (span[2].symbol not in listed_genes(), span[1] - span[0]))
    for first, last, gene in [span for span in spans if span[2].symbol in listed_genes()]:
        if gene.forward:  # the reach stops at the next gene
            spans.append((end[end <= first].max(initial=first - UPSTREAM_REACH), first, gene))
        else:
            spans.append((last, start[start >= last].min(initial=last + UPSTREAM_REACH), gene))
    starts, ends, owners = zip(*spans, strict=True)
    return np.array(starts, np.int64), np.array(ends, np.int64), list(owners)


def gene_at(build: Build, chrom: str | None, position: int) -> Gene | None:
    """The protein-coding gene at a 1-based position."""
    if chrom is None:
        return None
    start, end, genes = _spans(build, chrom)
    inside = np.flatnonzero((start < position) & (position <= end))
    return genes[inside[0]] if len(inside) else None


def spans_coding_sequence(build: Build, chrom: str, first: int, last: int) -> bool:
    """Whether any exon's coding part or splice site lies between two 1-based positions."""
    edges = np.clip([min(first, last) - 1, max(first, last)], 0, (1 << POSITION_BITS) - 1)
    start, end = locus(CHROMOSOMES.index(chrom), edges)[:, None]
    return len(transcripts(build).overlaps(start, end)[0]) > 0
