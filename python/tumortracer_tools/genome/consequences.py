"""What each change does to each gene that it touches.

A table of changes has one row for a substituted base or an indel:

    start           locus of the first base removed, or of the base after an insertion
    removed, added  numbers of bases; both are 1 for a substitution
    alt             the new base of a substitution
    WINDOW          the reference bases from two before `start` to two after it
    event           shared by a run of adjacent substitutions, which stand in neighbouring rows
    annotated       the Effect that the user's file gives
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tumortracer_tools.arrays import Ints, Mask

from .builds import CHROMOSOMES
from .codons import Effect, EffectBasis, read_codon
from .sequence import COMPLEMENT, LETTERS, UNKNOWN, Bases, Reference
from .transcripts import Transcripts, splice_zones

WINDOW = ["left2", "left", "ref", "right", "right2"]


def is_substitution(changes: pd.DataFrame) -> Mask:
    return np.asarray(changes["removed"].to_numpy() == changes["added"].to_numpy())


def consequences(
    changes: pd.DataFrame, genes: Transcripts, reference: Reference | None
) -> pd.DataFrame:
    """One row for a change and a gene whose CDS or splice sites it touches, in order of change.

    `offset` is the 0-based position in the CDS and `intron` the signed distance from there to a
    splice-site base, both along the gene's own strand. `gene` numbers a further isoform only
    where the change misses the chosen transcript. `zone` is the change's splice zone, or -1.
    """
    hits = _on_transcripts(changes, genes, reference).assign(zone=np.int8(-1))
    start, removed = changes["start"].to_numpy(), changes["removed"].to_numpy()
    end = start + removed
    for number, zone in enumerate(splice_zones(genes)):
        inside = (start < zone.end) & (end > zone.start) & (removed >= zone.min_removed)
        if not inside.any():
            continue
        known = inside[hits["change"]] & (hits["gene"] == zone.gene)
        hits.loc[known, "zone"] = number
        change = np.setdiff1d(np.flatnonzero(inside), hits["change"][known])
        base = genes.cds_locus(np.array([zone.gene]), np.array([zone.offset]))
        first = np.where(removed[change] == 0, -1, 0)  # an insertion is named by the base before
        first += start[change] - base if genes.forward[zone.gene] else base - end[change] + 1
        intronic = {
            "change": change,
            "gene": zone.gene,
            "offset": zone.offset,
            "intron": first,
            "effect": int(Effect.SPLICE),
            "evidence": int(EffectBasis.SEQUENCE),
            "amino_acids": "",
            "zone": number,
        }
        hits = pd.concat([hits, pd.DataFrame(intronic).astype(hits.dtypes)], ignore_index=True)
        hits = hits.sort_values("change", kind="stable", ignore_index=True)
    return hits


def _on_transcripts(
    changes: pd.DataFrame, genes: Transcripts, reference: Reference | None
) -> pd.DataFrame:
    start, removed = changes["start"].to_numpy(), changes["removed"].to_numpy()
    change, piece = genes.overlaps(start, start + removed)
    change, piece = _first_piece_of_each_gene(change, piece, genes)
    start, removed = start[change], removed[change]
    net = changes["added"].to_numpy()[change] - removed
    offset, intron = _offsets(start, removed, piece, genes)
    intron = np.where(net == 0, intron, np.sign(intron))

    effect = np.select(
        [intron != 0, net % 3 != 0], [Effect.SPLICE, Effect.FRAMESHIFT], Effect.ALTERED
    )
    evidence = np.full(len(change), EffectBasis.SEQUENCE, np.int8)
    amino_acids = np.full(len(change), "", "U2")
    gene = genes.gene[piece]
    coding = (net == 0) & (intron == 0)
    loci = _codon_loci(start[coding], piece[coding], offset[coding], genes)
    before, after = _codons(changes, change[coding], loci, genes.forward[gene[coding]], reference)
    is_stop = offset[coding] >= genes.length[gene[coding]] - 3
    annotated = changes["annotated"].to_numpy()[change[coding]]
    effect[coding], evidence[coding], amino_acids[coding] = _read(before, after, is_stop, annotated)
    loses_start = coding & (offset < 3)
    effect[loses_start], evidence[loses_start] = Effect.ALTERED, EffectBasis.SEQUENCE
    return pd.DataFrame(
        {
            "change": change,
            "gene": gene.astype(np.int32),
            "offset": offset.astype(np.int32),
            "intron": intron.astype(np.int32),
            "effect": effect.astype(np.int8),
            "evidence": evidence,
            "amino_acids": pd.Series(amino_acids, dtype=object),
        }
    )


def _first_piece_of_each_gene(change: Ints, piece: Ints, genes: Transcripts) -> tuple[Ints, Ints]:
    gene = genes.gene[piece]
    pair = change * len(genes.symbol) + genes.chosen[gene]
    order = np.arange(len(change))
    several = np.flatnonzero(np.bincount(change)[change] > 1)
    along = np.where(genes.forward[gene[several]], piece[several], -piece[several])
    order[several] = several[np.lexsort((along, gene[several], pair[several]))]
    first = order[np.diff(pair[order], prepend=-1) > 0]
    return change[first], piece[first]


def _offsets(start: Ints, removed: Ints, piece: Ints, genes: Transcripts) -> tuple[Ints, Ints]:
    """`offset` and `intron` of the first base affected, or of the base before an insertion."""
    forward = genes.forward[genes.gene[piece]]
    left, right, end = genes.start[piece], genes.end[piece], start + removed
    in_left_site = (start < left) & (genes.territory[0][piece] < left)
    in_right_site = (end > right) & (genes.territory[1][piece] > right)
    in_left_site &= forward | ~in_right_site
    is_insertion = removed == 0
    first = np.where(forward, start - is_insertion, end - 1 + is_insertion)
    sites = [in_left_site, in_right_site]
    anchor = np.select(sites, [left, right - 1], first.clip(left, right - 1))
    beyond = np.select(sites, [start - left, end - right], 0)
    return genes.cds_offset(piece, anchor), np.where(forward, beyond, -beyond)


def _codon_loci(start: Ints, piece: Ints, offset: Ints, genes: Transcripts) -> Ints:
    """A row for each of a codon's three bases, in order along the gene; a column for each hit."""
    gene, steps = genes.gene[piece], np.arange(3)[:, None] - (offset % 3).astype(np.int8)
    loci: Ints = start + np.where(genes.forward[gene], steps, -steps)
    split = np.flatnonzero((start - 2 < genes.start[piece]) | (start + 2 >= genes.end[piece]))
    loci[:, split] = genes.cds_locus(gene[split], offset[split] + steps[:, split])
    return loci


def _codons(
    changes: pd.DataFrame, change: Ints, loci: Ints, forward: Mask, reference: Reference | None
) -> tuple[Bases, Bases]:
    """Each hit's codon on the coding strand, before and after the whole of its event."""
    start, event, alt = (changes[name].to_numpy() for name in ("start", "event", "alt"))
    window = changes[WINDOW].to_numpy()
    step = loci - start[change]
    across_intron = np.abs(step) > 2
    step[across_intron] = 0
    before = window[change, step + 2]
    before[across_intron] = (
        reference.bases(loci[across_intron], CHROMOSOMES) if reference else UNKNOWN
    )
    neighbour = (change + step).clip(0, len(changes) - 1)
    changed = (event[neighbour] == event[change]) & (start[neighbour] == loci)
    before = np.where(changed, window[neighbour, 2], before)
    after = np.where(changed, alt[neighbour], before)
    before, after = (np.where(forward, bases, COMPLEMENT[bases]) for bases in (before, after))
    return before, after


def _read(
    before: Bases, after: Bases, is_stop: Mask, annotated: Ints
) -> tuple[Ints, Ints, NDArray[np.str_]]:
    """Read each distinct case once; millions of calls hold only a few thousand."""
    shape = (*[len(LETTERS)] * 6, 2, len(Effect))
    case, distinct = pd.factorize(
        np.ravel_multi_index((*before, *after, is_stop, annotated), shape)
    )
    readings = []
    for *bases, stop, effect in np.column_stack(np.unravel_index(distinct, shape)).tolist():
        letters = "".join(LETTERS[base] for base in bases)
        readings.append(read_codon(letters[:3], letters[3:], bool(stop), Effect(effect)))
    return (
        np.array([reading.effect for reading in readings], np.int64)[case],
        np.array([reading.evidence for reading in readings], np.int64)[case],
        np.array([reading.amino_acids for reading in readings], "U2")[case],
    )
