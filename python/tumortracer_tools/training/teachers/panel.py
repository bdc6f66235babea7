"""Lessons for the panel expert, including panels smaller than the ones in the data."""

from collections import Counter

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray

from tumortracer_tools.features.assay import TERT_PROMOTER
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.table import Matrix
from tumortracer_tools.genome.genes import cancer_genes
from tumortracer_tools.model.experts.base import Raw, take
from tumortracer_tools.model.experts.hotspots import gene_of
from tumortracer_tools.model.experts.panel import PanelExpert
from tumortracer_tools.training.teachers.base import (
    Rows,
    Teacher,
    chance,
    commonest,
    dropped,
    recurrent_hotspots,
    thinned,
    uniform,
)

_HOTSPOT_PATIENTS = 12
_LEFT_OUT = 0.15  # share of findings, so that no two lessons are alike
_SMALLER_PANELS = 0.35
_WITHOUT_PROMOTER = 0.25  # only these lessons may be exomes, which never cover it
_BORROWED_COPIES = 0.5
_COPY_NUMBER = ("segments", "amplified", "deleted", "copy_measured")


class PanelTeacher(Teacher):
    expert: PanelExpert

    def __init__(self, cohort: Cohort, labels: pd.DataFrame, prior: "pd.Series[float]") -> None:
        super().__init__(labels, prior)
        on_panel = labels["on_panel"].to_numpy()
        panels = cohort.select(labels.index[on_panel])
        # A gene that only later panel versions have would give away the version, and so the study.
        assays = Counter(info.assay for info in panels.tables["calls"].samples.values())
        genes = [
            gene
            for gene in sorted(cancer_genes() | {TERT_PROMOTER})
            if sum(n for assay, n in assays.items() if assay.measures(gene)) > 0.95 * assays.total()
        ]
        seen = PanelExpert(genes, [], genes, [], [], []).read(panels)
        mutated = (seen["genes"] > 0).sum(axis=0) + 1
        hotspots = recurrent_hotspots(panels.tables["calls"], labels["patient"], _HOTSPOT_PATIENTS)
        self.expert = PanelExpert(
            genes=commonest(genes, mutated, len(genes)),
            gene_rates=(np.sort(mutated)[::-1] / mutated.sum()).tolist(),
            disrupted_genes=commonest(genes, (seen["disrupted"] > 0).sum(axis=0), 120),
            hotspots=[name for name in hotspots if gene_of(name) in set(genes)],
            amplified_genes=commonest(genes, seen["amplified"].sum(axis=0), 120),
            deleted_genes=commonest(genes, seen["deleted"].sum(axis=0), 50),
        )
        self.raw = self.expert.read(cohort)
        self._has_copies = self.raw["segments"] & on_panel
        self._panels = self.pool(self.raw["calls"] & on_panel)
        self._panels_with_copies = self.pool(self._has_copies)
        self._any_assay = self.pool(self.raw["calls"])
        self._is_promoter = np.array(self.expert.genes) == TERT_PROMOTER

    def lesson(self, classes: Rows, rng: Generator) -> Raw:
        count = len(classes)
        with_copies = chance(rng, 0.5, (count,))
        as_exome = chance(rng, _WITHOUT_PROMOTER, (count,))
        calls = self._panels(classes, rng)
        copies = np.where(self._has_copies[calls], calls, self._panels_with_copies(classes, rng))
        # Borrowed copy number lets every tumour teach; a tumour's own shows what goes together.
        calls = np.where(with_copies & ~chance(rng, _BORROWED_COPIES, (count,)), copies, calls)
        exomes = self._any_assay(classes, rng)
        calls = np.where(as_exome, exomes, calls)
        copies = np.where(as_exome & self.raw["segments"][exomes], exomes, copies)
        raw = take({name: v for name, v in self.raw.items() if name not in _COPY_NUMBER}, calls)
        raw |= take({name: self.raw[name] for name in _COPY_NUMBER}, copies)
        for name in ("genes", "disrupted", "hotspots", "amplified", "deleted"):
            raw[name] = dropped(raw[name], _LEFT_OUT, rng)

        smaller = chance(rng, _SMALLER_PANELS, (count, 1))
        size = np.exp(uniform(rng, np.log(30), np.log(max(len(self.expert.genes), 31)), count))
        appeal = panel_appeal(self.expert, count, rng)
        covered = ~smaller | chance(rng, size * appeal, appeal.shape)
        covered &= ~(as_exome[:, None] & self._is_promoter)
        raw = self._restricted(raw, covered, rng)
        raw["segments"] = raw["segments"] & (with_copies | ~raw["calls"])
        raw["calls"] = raw["calls"] & ~(raw["segments"] & chance(rng, 0.04, (count,)))
        return raw

    def elsewhere(self, raw: Raw, rng: Generator) -> Raw:
        return raw  # other vendors' panels are tried in earnest; see training/trials.py

    def _restricted(self, raw: Raw, covered: NDArray[np.bool_], rng: Generator) -> Raw:
        expert, before = self.expert, raw["genes"] @ ~self._is_promoter
        for name in ("genes", "measured", "amplified", "deleted", "copy_measured"):
            raw[name] = raw[name] * covered
        raw["disrupted"] = raw["disrupted"] * covered[:, expert.columns["disrupted"]]
        raw["hotspots"] = raw["hotspots"] * covered[:, expert.columns["hotspots"]]
        share = np.where(before > 0, raw["genes"] @ ~self._is_promoter / np.maximum(before, 1), 1)
        raw["kinds"] = thinned(raw["kinds"], share[:, None], rng)
        return raw


def panel_appeal(expert: PanelExpert, count: int, rng: Generator) -> Matrix:
    """Each gene's share of `count` imagined panels: blind draws, or favouring common drivers."""
    bias = np.maximum(uniform(rng, -0.7, 1.5, count), 0)
    appeal: Matrix = np.array(expert.gene_rates, np.float32) ** bias
    appeal /= appeal.sum(axis=1, keepdims=True)
    return appeal
