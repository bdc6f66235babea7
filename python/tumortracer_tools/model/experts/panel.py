"""The expert for targeted panels. An exome cut down to its genes is a panel sample too.

It uses nothing that needs a reference genome (no flanking bases, no nonsense calls) and no silent
calls, because the panels it learns from have neither throughout.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from tumortracer_tools.features.assay import TERT_PROMOTER
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.table import FeatureTable, Kind, Matrix
from tumortracer_tools.model.experts.base import Raw, block, named, read_groups, split_groups
from tumortracer_tools.model.experts.hotspots import Change, count_changes, gene_of

CHANGE_KINDS = [f"{ref}>{alt}" for ref, alt in permutations("ACGT", 2)] + ["del", "ins"]
# Genes come most often mutated first; for the later ones, "unmeasured" says next to nothing.
_GENES_WITH_A_FLAG = 60
# A panel reports only about a doubling or more, and the loss of both copies.
_AMPLIFIED, _DELETED = 1.0, -1.1


@dataclass(frozen=True)
class PanelExpert:
    genes: list[str]
    gene_rates: list[float]  # each gene's share of all mutations
    disrupted_genes: list[str]
    hotspots: list[str]
    amplified_genes: list[str]
    deleted_genes: list[str]

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return ("calls", "segments")

    def read(self, cohort: Cohort) -> Raw:
        samples, calls, segments = cohort.samples, cohort.tables["calls"], cohort.tables["segments"]
        known = set(self.genes)

        def keys(change: Change) -> list[str]:
            if change.gene not in known:
                return []
            kind = [] if change.gene == TERT_PROMOTER else [change.kind]
            disrupted = [f"{change.gene} disrupted"] if change.disruptive else []
            return [change.gene, *kind, *disrupted, *change.places]

        groups = {
            "genes": self.genes,
            "kinds": CHANGE_KINDS,
            "disrupted": [f"{gene} disrupted" for gene in self.disrupted_genes],
            "hotspots": self.hotspots,
        }
        columns = [name for group in groups.values() for name in group]
        raw = split_groups(count_changes(calls, samples, columns, keys), groups)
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
        }
        return {k: np.array([place[gene_of(name)] for name in v], int) for k, v in lists.items()}

    def encode(self, raw: Raw) -> Matrix:
        return np.hstack([self._calls(raw), self._segments(raw)])

    def fingerprints(self, raw: Raw) -> dict[Kind, Matrix]:
        return {}  # too sparse to judge; this expert learns other cancers as classes instead

    def _calls(self, raw: Raw) -> Matrix:
        coverage = raw["measured"] @ np.array(self.gene_rates, np.float32)[:, None] + 0.01
        count = raw["kinds"].sum(axis=1, keepdims=True)
        log_burden = np.log1p(count / coverage)
        weight = 1 / np.sqrt(1 + count / coverage / 20)
        parts = [
            np.log(coverage),
            log_burden - 1.7,
            np.exp(-2 * (log_burden - np.arange(0, 5, 0.7, dtype=np.float32)) ** 2),
            np.log1p(raw["kinds"]) / 2,
            3 * raw["kinds"] / (count + 3),
            ~raw["measured"][:, :_GENES_WITH_A_FLAG] * np.float32(0.3),
            np.sqrt(np.minimum(raw["genes"], 3)) * weight,
            (raw["disrupted"] > 0) * weight,
            (raw["hotspots"] > 0) * np.sqrt(weight),
        ]
        return block(parts, raw["calls"])

    def _segments(self, raw: Raw) -> Matrix:
        parts = [
            raw["copy_measured"].mean(axis=1) - 1,
            np.log1p(raw["amplified"].sum(axis=1)),
            np.log1p(raw["deleted"].sum(axis=1)),
            raw["amplified"][:, self.columns["amplified"]],
            raw["deleted"][:, self.columns["deleted"]],
        ]
        return block(parts, raw["segments"])
