"""The genes' coding sequences, laid on one axis so that a cohort is looked up in one step."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tumortracer_tools.arrays import Ints, Mask

from .builds import BUILDS, CHROMOSOMES, Build
from .genes import cancer_genes, gene_arrays, off_transcript

SPLICE_BASES = 2
POSITION_BITS = 32

# Where c.-124 lies (0-based). TERT is on the reverse strand, so c.-146 is 22 bases further on.
_TERT_MINUS_124 = {"GRCh37": 1_295_227, "GRCh38": 1_295_112}


def locus(contig: ArrayLike, position: ArrayLike) -> Ints:
    """One number for a contig's index and a 0-based position, which sorts in genome order."""
    first: Ints = np.asarray(contig, np.int64) << POSITION_BITS
    return first + np.asarray(position, np.int64)


def tert_promoter_sites(build: Build) -> dict[int, str]:
    """The promoter's hotspots, each a G>A on the forward strand, by locus."""
    first = int(locus(CHROMOSOMES.index("5"), _TERT_MINUS_124[build]))
    return {first + offset - 124: f"c.-{offset}C>T" for offset in (124, 138, 139, 146)}


def ranges(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """The ranges laid end to end: for each number, the index of its range, and the number."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, starts[owner] + np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]


def merged(start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """The union of some intervals, in order."""
    order = np.argsort(start, kind="stable")
    start, end = start[order], np.maximum.accumulate(end[order])
    opens = np.insert(start[1:] > end[:-1], 0, True)
    return start[opens], end[np.roll(opens, -1)]


@dataclass(frozen=True)
class Transcripts:
    """Arrays by gene, then by piece: the coding part of one exon, in genome order in its gene.

    After every gene's chosen transcript come a few further isoforms, which repeat a symbol.
    """

    symbol: NDArray[np.str_]
    isoform: NDArray[np.str_]  # empty for a chosen transcript
    chosen: Ints  # the number of the same gene's chosen transcript
    forward: Mask
    is_cancer_gene: Mask
    length: Ints  # of the CDS, with its stop codon
    first_base: Ints  # where the gene starts when all pieces are laid end to end

    gene: Ints
    start: Ints
    end: Ints
    piece_first_base: Ints

    @cached_property
    def territory(self) -> tuple[Ints, Ints]:
        """Each piece with the splice sites between it and its gene's other pieces."""
        joined = self.gene[1:] == self.gene[:-1]
        return (
            self.start - SPLICE_BASES * np.insert(joined, 0, False),
            self.end + SPLICE_BASES * np.append(joined, False),
        )

    @cached_property
    def _index(self) -> tuple[Ints, Ints, Ints]:
        start, end = self.territory
        order = np.argsort(start, kind="stable")
        return order, start[order], np.maximum.accumulate(end[order])

    def overlaps(self, start: Ints, end: Ints) -> tuple[Ints, Ints]:
        """Every pair of an interval and a piece whose territory it touches, by interval."""
        order, starts, reach = self._index
        # A search is several times faster in genome order.
        by_start, (first, last) = np.argsort(start), np.empty((2, len(start)), np.int64)
        first[by_start] = np.searchsorted(reach, start[by_start], side="right")
        last[by_start] = np.searchsorted(starts, end[by_start])
        query, rank = ranges(first, (last - first).clip(0))
        piece = order[rank]
        touches = self.territory[1][piece] > start[query]
        return query[touches], piece[touches]

    def cds_offset(self, piece: Ints, at: Ints) -> Ints:
        """The 0-based offset in the CDS of a locus that lies in `piece`."""
        gene = self.gene[piece]
        from_left = self.piece_first_base[piece] - self.first_base[gene] + at - self.start[piece]
        return np.where(self.forward[gene], from_left, self.length[gene] - 1 - from_left)

    def cds_locus(self, gene: Ints, offset: Ints) -> Ints:
        """The locus of a 0-based offset in a gene's CDS, across introns."""
        offset = offset.clip(0, self.length[gene] - 1)
        from_left = np.where(self.forward[gene], offset, self.length[gene] - 1 - offset)
        base = self.first_base[gene] + from_left
        piece = np.searchsorted(self.piece_first_base, base, side="right") - 1
        loci: Ints = self.start[piece] + base - self.piece_first_base[piece]
        return loci


@cache
def transcripts(build: Build) -> Transcripts:
    arrays = gene_arrays(build)
    counts, lengths = arrays["cds_pieces"].astype(np.int64), arrays["cds_length"].astype(np.int64)
    position = np.cumsum(arrays["cds_start_step"])
    symbols, isoforms = arrays["symbol"].tolist(), off_transcript()["isoforms"]
    chosen = np.append(
        np.arange(len(symbols)), [symbols.index(isoform["gene"]) for isoform in isoforms]
    )
    first, last = np.concatenate([isoform[build] for isoform in isoforms]).T
    counts = np.append(counts, [len(isoform[build]) for isoform in isoforms])
    position, lengths = np.append(position, first - 1), np.append(lengths, last - first + 1)

    gene = np.repeat(np.arange(len(counts)), counts)
    start = locus(arrays["chrom"][chosen][gene], position)
    piece_first_base = np.cumsum(lengths) - lengths
    first_piece = np.cumsum(counts) - counts
    symbol = np.array(symbols)[chosen]
    return Transcripts(
        symbol=symbol,
        isoform=np.array([""] * len(symbols) + [isoform["name"] for isoform in isoforms]),
        chosen=chosen,
        forward=arrays["forward"][chosen],
        is_cancer_gene=np.fromiter(map(cancer_genes().__contains__, symbols), bool)[chosen],
        length=np.add.reduceat(lengths, first_piece),
        first_base=piece_first_base[first_piece],
        gene=gene,
        start=start,
        end=start + lengths,
        piece_first_base=piece_first_base,
    )


class SpliceZone(NamedTuple):
    """Bases beside an exon where a change is a known driver, whatever its exact position."""

    driver: str
    note: str
    gene: int
    offset: int  # in the CDS, of the exon's nearest base
    start: int
    end: int
    min_removed: int


def splice_zones(genes: Transcripts) -> list[SpliceZone]:
    zones = []
    for driver in off_transcript()["splice_drivers"]:
        gene = np.flatnonzero(genes.symbol == driver["gene"])[:1]
        step = 1 if genes.forward[gene[0]] else -1
        for zone in driver["zones"]:
            offset = zone["base"] - 1
            base = int(genes.cds_locus(gene, np.array([offset]))[0])
            first, last = sorted(base + step * zone[side] for side in ("from", "to"))
            where = (int(gene[0]), offset, first, last + 1)
            zones.append(SpliceZone(driver["name"], driver["note"], *where, zone["min_removed"]))
    return zones


@cache
def _edges_on_any_build() -> Ints:
    starts, ends = [], []
    for build in BUILDS:
        promoter = np.array(list(tert_promoter_sites(build)))
        start, end = transcripts(build).territory
        zones = splice_zones(transcripts(build))
        start = np.append(start, [zone.start for zone in zones])
        end = np.append(end, [zone.end for zone in zones])
        starts += [start - 1, promoter]  # an insertion is written at the base before it
        ends += [end, promoter + 1]
    return np.column_stack(merged(np.concatenate(starts), np.concatenate(ends))).ravel()


def may_be_coding(start: Ints, end: Ints) -> Mask:
    """Whether each interval touches a CDS, a splice site or a TERT hotspot on either build."""
    edges = _edges_on_any_build()  # starts and ends, in turn
    index = np.searchsorted(edges, start, side="right")
    return np.asarray((index % 2 == 1) | (np.searchsorted(edges, end) > index))
