"""The expert for targeted panels. An exome cut down to its genes is a panel sample too.

It reads only what the panels that it learns from have throughout: no flanking bases, no silent
calls, and nonsense calls in just the genes whose every codon was known.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from tumortracer_tools.features.assay import TERT_PROMOTER
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.table import FeatureTable, Kind, Matrix
from tumortracer_tools.model.experts.base import (
    Raw,
    block,
    genome_wide,
    named,
    read_groups,
    split_groups,
    weighted_sums,
)
from tumortracer_tools.model.experts.hotspots import Change, count_changes, count_doublets, gene_of

CHANGE_KINDS = [f"{ref}>{alt}" for ref, alt in permutations("ACGT", 2)] + ["del", "ins"]
# Genes come most often mutated first; for the later ones, "unmeasured" says next to nothing.
GENES_WITH_A_FLAG = 60
# A panel reports only about a doubling or more, and the loss of both copies.
_AMPLIFIED, _DELETED = 1.0, -1.1
# A sample with no fraction this high is unlike the biopsies taught, so its fractions go unread.
_LEAST_FRACTION = 0.05
_FRACTION_LEVELS = np.array([0.07, 0.13, 0.25, 0.45, 0.8], np.float32)


@dataclass(frozen=True)
class PanelExpert:
    genes: list[str]
    gene_rates: list[float]  # each gene's share of all mutations
    disrupted_genes: list[str]
    hotspots: list[str]
    amplified_genes: list[str]
    deleted_genes: list[str]
    traits: list[str] = field(default_factory=list)
    fraction_genes: list[str] = field(default_factory=list)
    nonsense_genes: list[str] = field(default_factory=list)  # among `disrupted_genes`
    genes_hit_twice: int = 0  # how many of the first genes have an input for a second hit
    # For each group of findings, how much each member says about the class.
    emphasis: dict[str, list[float]] = field(default_factory=dict)

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return ("calls", "segments")

    def read(self, cohort: Cohort) -> Raw:
        samples, calls, segments = cohort.samples, cohort.tables["calls"], cohort.tables["segments"]
        known = set(self.genes)

        def keys(change: Change) -> list[str]:
            if change.gene not in known:
                return []
            kind = [] if change.gene == TERT_PROMOTER else [change.kind, change.trait]
            disrupted = [f"{change.gene} disrupted"] if change.disruptive else []
            return [change.gene, *kind, *disrupted, *change.wider_places]

        groups = {
            "genes": self.genes,
            "kinds": CHANGE_KINDS,
            "traits": self.traits,
            "disrupted": [f"{gene} disrupted" for gene in self.disrupted_genes],
            "hotspots": self.hotspots,
        }
        columns = [name for group in groups.values() for name in group]
        raw = split_groups(count_changes(calls, samples, columns, keys), groups)
        raw["hotspots"] = raw["hotspots"] > 0
        raw["doublets"] = count_doublets(calls, samples, known)
        groups = {
            "truncated": named("truncating", self.disrupted_genes),
            "fractions": named("fraction", self.genes),
        }
        raw |= read_groups(calls, samples, groups, fill=0)
        is_readable = np.isin(self.disrupted_genes, self.nonsense_genes)
        raw["truncated"] = (raw["truncated"] > 0) & is_readable
        # An exome is too shallow for its fractions to compare with a panel's.
        raw["fractions"][genome_wide(calls, samples)] = 0
        raw["measured"] = self._measured(calls, samples) | (raw["genes"] > 0)
        has_burden = np.isfinite(calls.matrix(samples, ["burden:nonsynonymous"])[:, 0])
        raw["calls"] = has_burden & raw["measured"].any(axis=1)

        groups = {"call": named("call", self.genes), "log2": named("gene", self.genes)}
        discrete, log2 = read_groups(segments, samples, groups, fill=np.nan).values()
        raw["amplified"] = (discrete >= 2) | (log2 > _AMPLIFIED)
        raw["deleted"] = (discrete <= -1.5) | (log2 < _DELETED)
        raw["copy_measured"] = np.isfinite(discrete) | np.isfinite(log2)
        raw["segments"] = raw["copy_measured"].sum(axis=1) > 0
        return raw

    def _measured(self, table: FeatureTable, samples: Sequence[str]) -> NDArray[np.bool_]:
        assays = [info.assay if (info := table.samples.get(name)) else None for name in samples]
        rows = {a: [a is not None and a.measures(gene) for gene in self.genes] for a in set(assays)}
        return np.array([rows[assay] for assay in assays], bool).reshape(-1, len(self.genes))

    @cached_property
    def columns(self) -> dict[str, NDArray[np.int64]]:
        """For each shorter list, where its genes stand in `genes`."""
        place = {gene: at for at, gene in enumerate(self.genes)}
        lists = {
            "disrupted": self.disrupted_genes,
            "hotspots": self.hotspots,
            "amplified": self.amplified_genes,
            "deleted": self.deleted_genes,
            "fractions": self.fraction_genes,
        }
        return {k: np.array([place[gene_of(name)] for name in v], int) for k, v in lists.items()}

    def encode(self, raw: Raw) -> Matrix:
        return np.hstack([self._calls(raw), self._segments(raw)])

    def fingerprints(self, raw: Raw) -> dict[Kind, Matrix]:
        return {}  # too sparse to judge; this expert learns other cancers as classes instead

    def _calls(self, raw: Raw) -> Matrix:
        coverage = weighted_sums(raw["measured"], np.array(self.gene_rates)[:, None]) + 0.01
        count = raw["kinds"].sum(axis=1, keepdims=True)
        log_burden = np.log1p(count / coverage)
        weight = 1 / np.sqrt(1 + count / coverage / 20)
        parts = [
            np.log(coverage),
            log_burden - 1.7,
            np.exp(-2 * (log_burden - np.arange(0, 5, 0.7, dtype=np.float32)) ** 2),
            np.log1p(raw["kinds"]) / 2,
            3 * raw["kinds"] / (count + 3),
            ~raw["measured"][:, :GENES_WITH_A_FLAG] * self._emphasis("unmeasured", 0.3),
            np.sqrt(np.minimum(raw["genes"], 3)) * weight * self._emphasis("genes"),
            (raw["genes"][:, : self.genes_hit_twice] > 1) / np.sqrt(1 + count / coverage / 6),
            broken_genes(raw) * weight * self._emphasis("disrupted"),
            raw["hotspots"] * np.sqrt(weight) * self._emphasis("hotspots"),
        ]
        if self.traits:
            traits = np.hstack([raw["traits"], raw["doublets"]])
            parts += [np.log1p(traits) * 0.6, 3 * traits / (count + 3)]
        if self.fraction_genes:
            parts.append(self._fractions(raw["fractions"], weight))
        return block(parts, raw["calls"])

    def _emphasis(self, group: str, plain: float = 1) -> Matrix:
        return np.array(self.emphasis.get(group, plain), np.float32)

    def _fractions(self, fractions: Matrix, weight: Matrix) -> Matrix:
        """Allele fractions tell of purity, of lost second copies, and of which gene came first."""
        known = fractions > 0
        count = np.maximum(known.sum(axis=1, keepdims=True), 1).astype(np.float32)
        highest = np.maximum(fractions.max(axis=1, keepdims=True), 0.01)
        mean = fractions.sum(axis=1, keepdims=True) / count
        spread = np.sqrt(((fractions**2).sum(axis=1, keepdims=True) / count - mean**2).clip(0))
        own = fractions[:, self.columns["fractions"]]
        weight = weight * (own > 0) * self._emphasis("fractions")
        parts = [
            3 * (highest - 0.4),
            3 * (mean - 0.25),
            4 * (spread - 0.1),
            0.7 * np.exp(-5 * np.log(highest / _FRACTION_LEVELS) ** 2),
            (own / highest - 0.75) * weight,
            1.5 * (own - 0.35) * weight,
        ]
        return block(parts, highest[:, 0] >= _LEAST_FRACTION)

    def _segments(self, raw: Raw) -> Matrix:
        parts = [
            raw["copy_measured"].mean(axis=1) - 1,
            np.log1p(raw["amplified"].sum(axis=1)),
            np.log1p(raw["deleted"].sum(axis=1)),
            raw["amplified"][:, self.columns["amplified"]],
            raw["deleted"][:, self.columns["deleted"]],
        ]
        return block(parts, raw["segments"])


def broken_genes(raw: Raw) -> NDArray[np.bool_]:
    """By `disrupted_genes`: a frameshift, a splice site, or a nonsense call that can be read."""
    return np.asarray((raw["disrupted"] > 0) | raw["truncated"])
