"""Counting each sample's events into feature rows."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tumortracer_tools.arrays import Array, Ints, Mask
from tumortracer_tools.features.names import (
    COUNT,
    FRACTION,
    GENE,
    HOTSPOT,
    INDEL_SHARE,
    NONSYNONYMOUS,
    SILENT,
    TRUNCATING,
)
from tumortracer_tools.features.table import UNREAD_CODON
from tumortracer_tools.formats.texts import Texts
from tumortracer_tools.genome.codons import Effect
from tumortracer_tools.genome.consequences import is_substitution
from tumortracer_tools.genome.sequence import COMPLEMENT, LETTERS
from tumortracer_tools.genome.transcripts import Transcripts, splice_zones

from .readers.annotations import annotated_amino_acids

LONG_DELETION = 5
# Each doublet on the forward strand, as old bases and new bases, and as the other strand has it.
_DOUBLETS = {"CC>TT": ("CCTT", "GGAA"), "CC>AA": ("CCAA", "GGTT")}


class FeatureRows(NamedTuple):
    """Rows of one family of features; `feature` indexes `names`."""

    sample: Ints
    feature: Ints
    names: Sequence[str]
    value: Array
    notes: Sequence[str] | None = None


def as_frame(families: Sequence[FeatureRows], samples: Sequence[str]) -> pd.DataFrame:
    """The rows of a feature table, by sample, in an order that no other sample affects."""
    names: list[str] = []
    notes = {"": 0}
    feature, note = [], []
    for rows in families:
        feature.append(rows.feature + len(names))
        names += rows.names
        numbers = [notes.setdefault(text, len(notes)) for text in rows.notes or ()]
        note.append(
            np.array(numbers, np.int32) if numbers else np.zeros(len(rows.sample), np.int32)
        )
    sample = np.concatenate([rows.sample for rows in families])
    order = np.argsort(sample, kind="stable")

    def column(codes: Ints, texts: Sequence[str]) -> pd.Categorical:
        return pd.Categorical.from_codes(codes[order], pd.Index(list(texts), dtype="str"))

    return pd.DataFrame(
        {
            "sample": column(sample, samples),
            "feature": column(np.concatenate(feature), names),
            "value": np.concatenate([rows.value for rows in families]).astype(np.float32)[order],
            "note": column(np.concatenate(note), list(notes)),
        }
    )


def from_matrix(counts: Array, names: Sequence[str], keep_zeros: bool = False) -> FeatureRows:
    sample, feature = np.nonzero(np.ones_like(counts) if keep_zeros else counts)
    return FeatureRows(sample, feature, names, counts[sample, feature])


def event_table(changes: pd.DataFrame, hits: pd.DataFrame) -> pd.DataFrame:
    """One row for an event: its first coding change, its number of bases and its worst effect."""
    change = hits["change"].to_numpy()
    starts = np.flatnonzero(np.diff(changes["event"].to_numpy()[change], prepend=-1))
    first = change[starts]
    return pd.DataFrame(
        {
            "change": first,
            "sample": changes["sample"].to_numpy()[first],
            "bases": np.maximum.reduceat(change, starts) - first + 1,
            "effect": np.maximum.reduceat(hits["effect"].to_numpy(), starts),
        }
    )


def burden_rows(changes: pd.DataFrame, events: pd.DataFrame, samples: int) -> list[FeatureRows]:
    first, sample = events["change"].to_numpy(), events["sample"].to_numpy()

    def count(which: Mask) -> Ints:
        return np.bincount(sample[which], minlength=samples)

    net = (changes["added"] - changes["removed"]).to_numpy()[first]
    silent = events["effect"].to_numpy() == Effect.SILENT
    is_doublet = events["bases"].to_numpy() == 2
    both = first[is_doublet, None] + np.arange(2)
    doublets = np.hstack([changes["ref"].to_numpy()[both], changes["alt"].to_numpy()[both]])
    others: dict[str, Array] = {
        INDEL_SHARE: (count(net != 0) / count(~silent).clip(1)).round(4),
        COUNT + "insertion": count(net > 0),
        COUNT + "deletion": count(net < 0),
        COUNT + "long_deletion": count(net <= -LONG_DELETION),
        COUNT + "doublet": count(is_doublet),
    }
    for name, spellings in _DOUBLETS.items():
        codes = np.array([[LETTERS.index(base) for base in text] for text in spellings])
        matches = (doublets[:, None] == codes).all(axis=2).any(axis=1)
        others[f"{COUNT}doublet_{name}"] = count(np.flatnonzero(is_doublet)[matches])
    burden = np.column_stack([count(~silent), count(silent)])
    return [
        from_matrix(burden, [NONSYNONYMOUS, SILENT], keep_zeros=True),
        from_matrix(np.column_stack(list(others.values())), list(others)),
    ]


def gene_rows(changes: pd.DataFrame, hits: pd.DataFrame, genes: Transcripts) -> list[FeatureRows]:
    change, gene, effect = (hits[name].to_numpy() for name in ("change", "gene", "effect"))
    event, sample = changes["event"].to_numpy()[change], changes["sample"].to_numpy()[change]
    present, gene_at = np.unique(gene, return_inverse=True)
    # By name, which is the same order on both builds.
    symbols, rank = np.unique(genes.symbol[present], return_inverse=True)
    rank = rank[gene_at]

    def events_by_gene(family: str, which: Mask) -> FeatureRows:
        once = np.unique(event[which] * len(symbols) + rank[which], return_index=True)[1]
        pairs = sample[which][once].astype(np.int64) * len(symbols) + rank[which][once]
        pairs, counts = np.unique(pairs, return_counts=True)
        feature, used = pd.factorize(pairs % len(symbols))
        names = [family + symbol for symbol in symbols[used].tolist()]
        return FeatureRows(pairs // len(symbols), feature, names, counts)

    return [
        events_by_gene(GENE, effect > Effect.SILENT),
        events_by_gene(TRUNCATING, (effect >= Effect.NONSENSE) & genes.is_cancer_gene[gene]),
    ]


def fraction_rows(sample: Ints, gene: NDArray[np.str_], fraction: Array) -> FeatureRows:
    """Each gene's highest allele fraction, among the changes that have read counts."""
    known = np.isfinite(fraction)
    highest = pd.Series(fraction[known]).groupby([sample[known], gene[known]]).max()
    feature, genes = pd.factorize(highest.index.get_level_values(1))
    names = FRACTION.of(genes)
    samples = highest.index.get_level_values(0).to_numpy(np.int64)
    return FeatureRows(samples, feature, names, highest.round(3).to_numpy())


def hotspot_rows(
    changes: pd.DataFrame, hits: pd.DataFrame, genes: Transcripts, proteins: Texts
) -> FeatureRows:
    """One row for each of `hits`, named by its place in the CDS, and one for a splice driver."""
    changed, gene = changes.take(hits["change"].to_numpy()), hits["gene"].to_numpy()
    single = is_substitution(changed)
    ref, alt = changed["ref"].to_numpy(), changed["alt"].to_numpy() * single
    ref, alt = (np.where(genes.forward[gene], base, COMPLEMENT[base]) for base in (ref, alt))
    notes: dict[tuple[int, str], str] = {}
    for sample, symbol, isoform, offset, intron, net, old, new, pair, protein in zip(
        changed["sample"].tolist(),
        genes.symbol[gene].tolist(),
        genes.isoform[gene].tolist(),
        hits["offset"].tolist(),
        hits["intron"].tolist(),
        (changed["added"] - changed["removed"]).tolist(),
        ref.tolist(),
        alt.tolist(),
        hits["amino_acids"].tolist(),
        proteins[changed["record"].to_numpy()].cells(),
        strict=True,
    ):
        place = f"{offset + 1}{intron:+}" if intron else offset + 1
        edit = f"ins{net}" if net > 0 else f"del{-net}" if net else f"{LETTERS[old]}>{LETTERS[new]}"
        note = "splice site" if intron else _note(offset // 3 + 1, net, pair, protein)
        change = f"c.{place}{edit}"
        if isoform:
            change, note = f"{isoform}_{change}", f"{note} in isoform {isoform}"
        notes[sample, f"{HOTSPOT}{symbol}:{change}"] = note
    for number, zone in enumerate(splice_zones(genes)):
        for sample in changed["sample"][hits["zone"].to_numpy() == number].tolist():
            notes[sample, f"{HOTSPOT}{genes.symbol[zone.gene]}:{zone.driver}"] = zone.note
    return named_rows(notes)


def _note(codon: int, net: int, amino_acids: str, protein: str) -> str:
    if net:
        return f"{'frameshift' if net % 3 else 'in frame'} at codon {codon}"
    pair = amino_acids or annotated_amino_acids(protein, codon)
    return f"{pair[0]}{codon}{pair[1]}" if pair else f"{UNREAD_CODON}{codon}"


def named_rows(notes: Mapping[tuple[int, str], str]) -> FeatureRows:
    """Rows of value 1 from the note of each sample and feature."""
    keys = sorted(notes)
    names: dict[str, int] = {}
    feature = np.array([names.setdefault(name, len(names)) for _, name in keys], np.int64)
    sample = np.array([sample for sample, _ in keys], np.int64)
    return FeatureRows(
        sample, feature, list(names), np.ones(len(keys)), [notes[key] for key in keys]
    )
