"""From records in any format's spelling to the table of changes that `consequences` takes."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Floats32, Ints, Mask
from tumortracer_tools.formats.delimited import MAX_POSITION
from tumortracer_tools.formats.vcf.verdicts import NOT_IN_TUMOR
from tumortracer_tools.genome.builds import chromosome
from tumortracer_tools.genome.consequences import WINDOW, is_substitution
from tumortracer_tools.genome.sequence import LETTERS, UNKNOWN, Bases, Reference, encode
from tumortracer_tools.genome.transcripts import locus, ranges

from .filters.ledger import Ledger
from .readers.annotations import annotated_effect
from .readers.records import Calls, allele_fraction

REPEATED = "repeated"
UNPLACED = "not placed on chromosomes 1-22, X or Y"
UNREADABLE = "not a substitution or small indel"
_CHECKED_ANYWHERE = 200
_ALLELE = re.compile("[ACGTN]+|-")


@lru_cache(maxsize=4096)  # most indels have the same few alleles
def trimmed(ref: str, alt: str) -> tuple[int, str, str] | None:
    """The bases skipped and the alleles without what they share; None if they are no change."""
    ref, alt = ref.upper(), alt.upper()
    if not (_ALLELE.fullmatch(ref) and _ALLELE.fullmatch(alt)) or ref == alt:
        return None
    ref, alt = ref.strip("-"), alt.strip("-")
    if len(ref) == len(alt) and "N" in ref + alt:
        return None
    shortest = min(len(ref), len(alt))
    # The end goes first, which leaves an indel leftmost; but a VCF's anchor base is no part of it.
    anchor = int(shortest > 0 and ref[0] == alt[0])
    tail = _shared(ref[::-1], alt[::-1], shortest - anchor)
    head = _shared(ref, alt, shortest - tail)
    return head, ref[head : len(ref) - tail], alt[head : len(alt) - tail]


def _shared(first: str, second: str, most: int) -> int:
    return next((index for index in range(most) if first[index] != second[index]), most)


def split_records(
    calls: Calls, sample: Ints, contigs: Sequence[str], ledger: Ledger
) -> pd.DataFrame:
    """One row for each indel and each substituted base, so that an MNV equals its SNVs."""
    numbers = {name: number for number, name in enumerate(contigs)}
    contig = calls.contig.merged().map(lambda name: numbers.get(chromosome(name) or name, -1), int)
    position = calls.position
    ledger.drop((contig < 0) | (position < 1) | (position > MAX_POSITION), UNPLACED)
    ledger.drop((calls.tumor_reads == 0) & (calls.tumor_depth > 0), NOT_IN_TUMOR)

    old, new = calls.ref.merged(), calls.alt.merged()
    refs, alts = old.texts.tolist(), new.texts.tolist()
    pair, distinct = pd.factorize(old.codes.astype(np.int64) * len(alts) + new.codes)
    inserted: dict[str, int] = {}
    pieces = [
        _pieces(refs[number // len(alts)], alts[number % len(alts)], inserted)
        for number in distinct.tolist()
    ]
    sizes = np.array([len(bases) for bases in pieces], np.int64)
    ledger.drop(sizes[pair] == 0, UNREADABLE)
    record, row = ranges((np.cumsum(sizes) - sizes)[pair], sizes[pair] * ledger.kept)
    shift, removed, added, ref, alt = (
        np.array([piece for bases in pieces for piece in bases], np.int32).reshape(-1, 5).T
    )
    return pd.DataFrame(
        {
            "record": record.astype(np.int32),
            "sample": sample[record].astype(np.int32),
            "start": locus(contig[record], position[record] - 1 + shift[row]),
            "shift": shift[row],
            "removed": removed[row],
            "added": added[row],
            "ref": ref.astype(np.uint8)[row],
            "alt": alt[row],
            "annotated": calls.effect.merged().map(annotated_effect, np.int8)[record],
            "bases_in_record": sizes.astype(np.int32)[pair[record]],
        }
    )


def _pieces(ref: str, alt: str, inserted: dict[str, int]) -> list[tuple[int, int, int, int, int]]:
    """Shift, bases removed, bases added, old base, and new base or a number for the insert."""
    if (change := trimmed(ref, alt)) is None:
        return []
    shift, ref, alt = change
    if len(ref) != len(alt):
        return [(shift, len(ref), len(alt), UNKNOWN, inserted.setdefault(alt, len(inserted)))]
    return [
        (shift + index, 1, 1, LETTERS.index(old), LETTERS.index(new))
        for index, (old, new) in enumerate(zip(ref, alt, strict=True))
        if old != new
    ]


def allele_fractions(changes: pd.DataFrame, calls: Calls) -> Floats32:
    return np.asarray(allele_fraction(calls)[changes["record"].to_numpy()])


def in_order(changes: pd.DataFrame, calls: Calls) -> pd.DataFrame:
    """Substitutions, then indels, by sample and locus; the best-supported repeat is first."""
    start, sample = changes["start"].to_numpy(), changes["sample"].to_numpy()
    keys = (~is_substitution(changes), sample, start)
    key = np.ravel_multi_index(keys, [int(part.max(initial=0)) + 1 for part in keys])
    order = np.argsort(key)
    # Few changes share a locus, and only they need the slow sort by many keys.
    repeats = np.flatnonzero(np.diff(key[order]) == 0)
    tied = np.union1d(repeats, repeats + 1)
    rows = np.sort(order[tied])
    ties = changes.take(rows)
    finer = [
        -allele_fractions(ties, calls),  # so that the order of merged files decides nothing
        -ties["bases_in_record"].to_numpy(),
        -ties["annotated"].to_numpy(),
        *(ties[name].to_numpy() for name in ("alt", "ref", "removed")),
        key[rows],
    ]
    order[tied] = rows[np.lexsort(finer)]
    return changes.take(order).reset_index(drop=True)


def without_repeats(changes: pd.DataFrame, ledger: Ledger) -> pd.DataFrame:
    """Merged files, pooled regions and ICGC tables all list a mutation more than once."""
    is_new = np.arange(len(changes)) == 0
    for name in ("sample", "start", "removed", "added", "ref", "alt"):
        is_new[1:] |= np.diff(changes[name].to_numpy()) != 0
    return ledger.keep_only(changes, is_new, REPEATED)


def needing_fasta(changes: pd.DataFrame, counted: Mask) -> Mask:
    """The `counted` substitutions, and each sample's first few, which check the build."""
    is_early = changes.groupby("sample").cumcount().to_numpy() < _CHECKED_ANYWHERE
    return is_substitution(changes) & (counted | is_early)


def with_windows(
    changes: pd.DataFrame,
    calls: Calls,
    wanted: Mask,
    reference: Reference | None,
    contigs: Sequence[str],
) -> pd.DataFrame:
    """Add WINDOW, and `in_fasta`, the FASTA's base at `start`. The FASTA is read for the `wanted`
    changes, and the file's own contexts fill in the rest.
    """
    in_fasta = np.full((len(changes), len(WINDOW)), UNKNOWN, np.uint8)
    if reference:
        in_fasta[wanted] = reference.around(
            changes["start"].to_numpy()[wanted], len(WINDOW) // 2, contigs
        )
    window = np.where(in_fasta == UNKNOWN, _windows_in_file(changes, calls), in_fasta)
    flanks = {name: window[:, index] for index, name in enumerate(WINDOW) if name != "ref"}
    return changes.assign(in_fasta=in_fasta[:, 2], **flanks)


def _windows_in_file(changes: pd.DataFrame, calls: Calls) -> Bases:
    window = np.full((len(changes), len(WINDOW)), UNKNOWN, np.uint8)
    record = changes["record"].to_numpy()
    flanks = (calls.context.map(len, int) - calls.ref.map(len, int))[record]
    rows = np.flatnonzero((flanks > 0) & (flanks % 2 == 0) & is_substitution(changes))
    middles = flanks[rows] // 2 + changes["shift"].to_numpy()[rows]
    contexts = zip(calls.context.cells()[record[rows]], middles.tolist(), strict=True)
    letters = "".join(f"NN{text}NN"[middle : middle + len(WINDOW)] for text, middle in contexts)
    in_file = encode(letters).reshape(-1, len(WINDOW))
    # A context around another base is on another strand or build.
    fits = (in_file[:, 2] == changes["ref"].to_numpy()[rows]) | (in_file[:, 2] == UNKNOWN)
    window[rows[fits]] = in_file[fits]
    return window


def mismatches(changes: pd.DataFrame) -> Mask:
    return np.asarray((changes["in_fasta"] != UNKNOWN) & (changes["in_fasta"] != changes["ref"]))


def with_events(changes: pd.DataFrame) -> pd.DataFrame:
    """Number the events: an indel, or a run of adjacent substitutions in one sample."""
    single = is_substitution(changes)
    comparable = single[1:] & single[:-1] & (np.diff(changes["sample"].to_numpy()) == 0)
    gap = np.diff(changes["start"].to_numpy())
    # Two alleles at one base lie on different copies, so neither can be joined to a neighbour.
    shared = np.zeros(len(changes), bool)
    shared[1:] |= comparable & (gap == 0)
    shared[:-1] |= comparable & (gap == 0)
    begins = np.ones(len(changes), bool)
    begins[1:] = ~(comparable & (gap == 1) & ~shared[1:] & ~shared[:-1])
    return changes.assign(event=np.cumsum(begins))
