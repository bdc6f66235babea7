"""Counting each sample's events into feature rows."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tumortracer_tools.arrays import Array, Ints, Mask
from tumortracer_tools.features import names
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
    """Rows of one family of features."""

    sample: Ints
    feature: Texts
    value: Array
    note: Texts | None = None


def as_frame(families: Sequence[FeatureRows], samples: Sequence[str]) -> pd.DataFrame:
    """The rows of a feature table, by sample, in an order that no other sample affects."""
    sample = np.concatenate([rows.sample for rows in families])
    notes = [rows.note or Texts.repeated("", len(rows.sample)) for rows in families]
    columns = {
        "sample": pd.Categorical.from_codes(sample, pd.Index(list(samples), dtype="str")),
        "feature": Texts.stacked([rows.feature for rows in families]).categorical(),
        "value": np.concatenate([rows.value for rows in families]).astype(np.float32),
        "note": Texts.stacked(notes).categorical(),
    }
    return pd.DataFrame(columns).take(np.argsort(sample, kind="stable")).reset_index(drop=True)


def from_matrix(counts: Array, features: Sequence[str], keep_zeros: bool = False) -> FeatureRows:
    sample, column = np.nonzero(np.ones_like(counts) if keep_zeros else counts)
    feature = Texts(column.astype(np.int32), np.array(features, object))
    return FeatureRows(sample, feature, counts[sample, column])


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
        names.INDEL_SHARE: (count(net != 0) / count(~silent).clip(1)).round(4),
        names.COUNT + "insertion": count(net > 0),
        names.COUNT + "deletion": count(net < 0),
        names.COUNT + "long_deletion": count(net <= -LONG_DELETION),
        names.COUNT + "doublet": count(is_doublet),
    }
    for name, spellings in _DOUBLETS.items():
        codes = np.array([[LETTERS.index(base) for base in text] for text in spellings])
        matches = (doublets[:, None] == codes).all(axis=2).any(axis=1)
        others[f"{names.COUNT}doublet_{name}"] = count(np.flatnonzero(is_doublet)[matches])
    burden = np.column_stack([count(~silent), count(silent)])
    return [
        from_matrix(burden, [names.NONSYNONYMOUS, names.SILENT], keep_zeros=True),
        from_matrix(np.column_stack(list(others.values())), list(others)),
    ]


def gene_rows(changes: pd.DataFrame, hits: pd.DataFrame, genes: Transcripts) -> list[FeatureRows]:
    change, gene, effect = (hits[name].to_numpy() for name in ("change", "gene", "effect"))
    event, sample = changes["event"].to_numpy()[change], changes["sample"].to_numpy()[change]
    present, gene_at = np.unique(gene, return_inverse=True)
    # By name, which is the same order on both builds.
    symbols, rank = np.unique(genes.symbol[present], return_inverse=True)
    rank = rank[gene_at]

    def events_by_gene(family: names.Family, which: Mask) -> FeatureRows:
        once = np.unique(event[which] * len(symbols) + rank[which], return_index=True)[1]
        pairs = sample[which][once].astype(np.int64) * len(symbols) + rank[which][once]
        pairs, counts = np.unique(pairs, return_counts=True)
        codes, used = pd.factorize(pairs % len(symbols))
        feature = Texts(codes.astype(np.int32), np.array(family.of(symbols[used]), object))
        return FeatureRows(pairs // len(symbols), feature, counts)

    return [
        events_by_gene(names.GENE, effect > Effect.SILENT),
        events_by_gene(names.TRUNCATING, (effect >= Effect.NONSENSE) & genes.is_cancer_gene[gene]),
    ]


def fraction_rows(sample: Ints, gene: NDArray[np.str_], fraction: Array) -> FeatureRows:
    """Each gene's highest allele fraction, among the changes that have read counts."""
    known = np.isfinite(fraction)
    highest = pd.Series(fraction[known]).groupby([sample[known], gene[known]]).max()
    feature = Texts.of(names.FRACTION.of(highest.index.get_level_values(1)))
    samples = highest.index.get_level_values(0).to_numpy(np.int64)
    return FeatureRows(samples, feature, highest.round(3).to_numpy())


def hotspot_rows(
    changes: pd.DataFrame, hits: pd.DataFrame, genes: Transcripts, proteins: Texts
) -> FeatureRows:
    """One row for each of `hits`, named by its position in the CDS, and one for a splice driver."""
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
        position = f"{offset + 1}{intron:+}" if intron else offset + 1
        edit = f"ins{net}" if net > 0 else f"del{-net}" if net else f"{LETTERS[old]}>{LETTERS[new]}"
        note = "splice site" if intron else _note(offset // 3 + 1, net, pair, protein)
        change = f"c.{position}{edit}"
        if isoform:
            change, note = f"{isoform}_{change}", f"{note} in isoform {isoform}"
        notes[sample, f"{names.HOTSPOT}{symbol}:{change}"] = note
    for number, zone in enumerate(splice_zones(genes)):
        for sample in changed["sample"][hits["zone"].to_numpy() == number].tolist():
            notes[sample, f"{names.HOTSPOT}{genes.symbol[zone.gene]}:{zone.driver}"] = zone.note
    return named_rows(notes)


def _note(codon: int, net: int, amino_acids: str, protein: str) -> str:
    if net:
        return f"{'frameshift' if net % 3 else 'in frame'} at codon {codon}"
    pair = amino_acids or annotated_amino_acids(protein, codon)
    return f"{pair[0]}{codon}{pair[1]}" if pair else f"{UNREAD_CODON}{codon}"


def named_rows(notes: Mapping[tuple[int, str], str]) -> FeatureRows:
    """Rows of value 1 from the note of each sample and feature."""
    keys = sorted(notes)
    sample = np.array([sample for sample, _ in keys], np.int64)
    feature, note = Texts.of([name for _, name in keys]), Texts.of([notes[key] for key in keys])
    return FeatureRows(sample, feature, np.ones(len(keys)), note)
