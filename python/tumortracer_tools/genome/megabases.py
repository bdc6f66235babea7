"""Bins of 1 Mb on GRCh37, into which the loci of either build fall."""

from functools import cache

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Ints

from .builds import CHROMOSOMES, Build, chromosome_lengths
from .genes import gene_arrays
from .transcripts import POSITION_BITS, locus

MEGABASE = 1_000_000
_NEIGHBOURS = 5  # genes, whose median shift is not misled by one that has moved by itself


@cache
def _bin_counts() -> Ints:
    lengths = chromosome_lengths("GRCh37")
    return np.array([lengths[name] // MEGABASE + 1 for name in CHROMOSOMES])


@cache
def megabase_names() -> list[str]:
    """In genome order. `8:127` starts 127 million bases into chromosome 8."""
    counts = zip(CHROMOSOMES, _bin_counts().tolist(), strict=True)
    return [f"{name}:{at}" for name, count in counts for at in range(count)]


def megabase_of(loci: Ints, build: Build) -> Ints:
    """Each locus's index in `megabase_names`."""
    contig, position = np.divmod(loci, 1 << POSITION_BITS)
    if build == "GRCh38":
        anchors, shifts = _shifts_to_grch37()
        position = position + shifts[np.searchsorted((anchors[1:] + anchors[:-1]) // 2, loci)]
    counts = _bin_counts()
    within = (position // MEGABASE).clip(0, counts[contig] - 1)
    return np.asarray((np.cumsum(counts) - counts)[contig] + within)


@cache
def _shifts_to_grch37() -> tuple[Ints, Ints]:
    """Genes' loci on GRCh38, and how far the bases around each lie from there on GRCh37.

    On PCAWG's liver profile this agrees with a true liftover at r = 0.999; no shift gives 0.85.
    """
    old, new = gene_arrays("GRCh37"), gene_arrays("GRCh38")
    _, at_old, at_new = np.intersect1d(old["symbol"], new["symbol"], return_indices=True)
    was, now = (
        locus(genes["chrom"][at], genes["start"][at])
        for genes, at in ((old, at_old), (new, at_new))
    )
    shifts = pd.Series(was - now, now)[was >> POSITION_BITS == now >> POSITION_BITS].sort_index()
    anchors = shifts.index.to_numpy()
    usual = shifts.groupby(anchors >> POSITION_BITS).rolling(_NEIGHBOURS, 1, center=True).median()
    return anchors, usual.to_numpy(np.int64)
