"""Lessons for the panel expert, including panels smaller than the ones in the data."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray

from tumortracer_tools.features.assay import TERT_PROMOTER
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.table import UNREAD_CODON, FeatureTable, Matrix
from tumortracer_tools.genome.genes import cancer_genes
from tumortracer_tools.model.experts.base import Raw, take
from tumortracer_tools.model.experts.hotspots import gene_of, parse_change
from tumortracer_tools.model.experts.panel import GENES_WITH_A_FLAG, PanelExpert, broken_genes
from tumortracer_tools.training.emphasis import emphasis, surplus_deviance
from tumortracer_tools.training.teachers.base import (
    Rows,
    Teacher,
    chance,
    commonest,
    dropped,
    patient_weights,
    recurrent_hotspots,
    thinned,
    uniform,
)

_HOTSPOT_PATIENTS, _MOST_HOTSPOTS = 6, 1800
_SCORED_WEIGHT = 1.5  # against an exome, or an extra tumour, which may come from a selected series
_SMALLER_PANELS = 0.25
_WITH_GAPS, _GAP = 0.12, 0.15  # a large panel, too, may lack a common driver
_AS_EXOMES = 0.12  # no promoter and no fractions, for the sake of the classes that have no exomes
_WITHOUT_COPIES, _WITHOUT_CALLS = 0.18, 0.04
_WITHOUT_PROMOTER, _WITHOUT_FRACTIONS, _WITHOUT_CODONS, _LESS_PURE = 0.04, 0.08, 0.1, 0.2
_MISSED_COPY_CALLS = 0.15  # callers differ over changes near their thresholds
_HYPERMUTATED = 30
# One change counts towards several hotspots, so each is given less.
_GROUP_EMPHASIS = {
    "genes": 1.2,
    "disrupted": 1.2,
    "hotspots": 0.75,
    "unmeasured": 0.6,
    "fractions": 1.8,
}
_COPY_NUMBER = ("segments", "amplified", "deleted", "copy_measured")


class PanelTeacher(Teacher):
    expert: PanelExpert
    tempering = 0.9

    def __init__(self, cohort: Cohort, labels: pd.DataFrame) -> None:
        on_panel = labels["on_panel"].to_numpy()
        scored = np.where(on_panel & (labels["role"] == "tumour"), _SCORED_WEIGHT, 1)
        weight = scored * patient_weights(labels)
        size, exomes = (
            pd.Series(own).groupby(labels["label"].to_numpy()).sum()
            for own in (weight, weight * ~on_panel)
        )
        super().__init__(labels, size)
        exome_share = (exomes / size)[self.classes].to_numpy(np.float32)
        self._assay_offsets = np.log(np.stack([1 - exome_share, exome_share]) + 1e-3)
        self.expert = self._with_emphasis(_first_draft(cohort, labels), cohort)
        self.raw = self.expert.read(cohort) | {"is_exome": ~on_panel}
        self._with_calls = self.pool(self.raw["calls"] * scored)
        self._panels_with_copies = self.pool(self.raw["segments"] & on_panel)
        self._is_promoter = np.array(self.expert.genes) == TERT_PROMOTER

    def _with_emphasis(self, draft: PanelExpert, cohort: Cohort) -> PanelExpert:
        raw = draft.read(cohort)
        burden = raw["kinds"].sum(axis=1)
        rows = raw["calls"] & (burden < _HYPERMUTATED)
        scales, surplus = {}, {}
        raw["disrupted"] = broken_genes(raw)
        for group in ("genes", "disrupted", "hotspots"):
            carriers = (raw[group] > 0)[rows]
            surplus[group] = surplus_deviance(carriers, self.class_of[rows], burden[rows])
            scales[group] = emphasis(surplus[group], carriers.sum(axis=0))
        kept = commonest(draft.hotspots, surplus["hotspots"], _MOST_HOTSPOTS)
        scale_of = dict(zip(draft.hotspots, scales["hotspots"], strict=True))
        scales["hotspots"] = [scale_of[name] for name in kept]
        # The more a gene says, the more it matters that nobody looked at it.
        scales["unmeasured"] = scales["genes"][:GENES_WITH_A_FLAG]
        scales["fractions"] = [1.0] * len(draft.fraction_genes)
        scales = {g: [round(_GROUP_EMPHASIS[g] * s, 2) for s in own] for g, own in scales.items()}
        return replace(draft, hotspots=kept, emphasis=scales)

    def lesson(self, classes: Rows, rng: Generator) -> Raw:
        count = len(classes)
        calls = self._with_calls(classes, rng)
        # Borrowed copy number lets every tumour teach; a tumour's own shows what goes together.
        donors = self._panels_with_copies(classes, rng)
        copies = np.where(self.raw["segments"][calls], calls, donors)
        raw = take({name: v for name, v in self.raw.items() if name not in _COPY_NUMBER}, calls)
        raw |= take({name: self.raw[name] for name in _COPY_NUMBER}, copies)
        for name in ("amplified", "deleted"):
            raw[name] = dropped(raw[name], _MISSED_COPY_CALLS, rng)
        raw["truncated"] &= ~chance(rng, _WITHOUT_CODONS, (count, 1))
        as_exome = chance(rng, _AS_EXOMES, (count,))
        has_fractions = ~as_exome & ~chance(rng, _WITHOUT_FRACTIONS, (count,))
        purity = np.where(chance(rng, _LESS_PURE, (count, 1)), uniform(rng, 0.4, 1, count), 1)
        raw["fractions"] *= has_fractions[:, None] * purity

        smaller = chance(rng, _SMALLER_PANELS, (count, 1))
        size = np.exp(uniform(rng, np.log(30), np.log(max(len(self.expert.genes), 31)), count))
        appeal = panel_appeal(self.expert, count, rng)
        covered = ~smaller | chance(rng, size * appeal, appeal.shape)
        covered &= ~(chance(rng, _WITH_GAPS, (count, 1)) & chance(rng, _GAP, covered.shape))
        no_promoter = as_exome | chance(rng, _WITHOUT_PROMOTER, (count,))
        covered &= ~(no_promoter[:, None] & self._is_promoter)
        raw = self._restricted(raw, covered, rng)
        raw["segments"] &= ~(raw["calls"] & chance(rng, _WITHOUT_COPIES, (count,)))
        raw["calls"] &= ~(raw["segments"] & chance(rng, _WITHOUT_CALLS, (count,)))
        return raw

    def offsets(self, raw: Raw) -> Matrix:
        return np.asarray(self._assay_offsets[raw["is_exome"].astype(int)])

    def elsewhere(self, raw: Raw, rng: Generator) -> Raw:
        return raw  # other vendors' panels are tried in earnest; see training/trials.py

    def _restricted(self, raw: Raw, covered: NDArray[np.bool_], rng: Generator) -> Raw:
        expert, before = self.expert, raw["genes"] @ ~self._is_promoter
        for name in ("genes", "fractions", "measured", "amplified", "deleted", "copy_measured"):
            raw[name] = raw[name] * covered
        for name in ("disrupted", "truncated"):
            raw[name] = raw[name] * covered[:, expert.columns["disrupted"]]
        raw["hotspots"] = raw["hotspots"] * covered[:, expert.columns["hotspots"]]
        share = np.where(before > 0, raw["genes"] @ ~self._is_promoter / np.maximum(before, 1), 1)
        for name in ("kinds", "traits", "doublets"):
            raw[name] = thinned(raw[name], share[:, None], rng)
        return raw


def _first_draft(cohort: Cohort, labels: pd.DataFrame) -> PanelExpert:
    """An expert that reads all that recurs in these panels."""
    panels = cohort.select(labels.index[labels["on_panel"]])
    # A gene that only later panel versions have would give away the version, and so the study.
    assays = Counter(info.assay for info in panels.tables["calls"].samples.values())
    genes = [
        gene
        for gene in sorted(cancer_genes() | {TERT_PROMOTER})
        if sum(n for assay, n in assays.items() if assay.measures(gene)) > 0.95 * assays.total()
    ]
    seen = PanelExpert(genes, [], genes, [], [], []).read(panels)
    mutated = (seen["genes"] > 0).sum(axis=0) + 1
    calls = panels.tables["calls"]
    places = recurrent_hotspots(calls, labels["patient"], _HOTSPOT_PATIENTS, wider=True)
    known = set(genes)
    # Likewise, read counts that only some of the studies give.
    has_fraction = seen["fractions"] > 0
    usually_given = has_fraction.sum() > 0.95 * (seen["genes"] > 0).sum()
    disrupted_genes = commonest(genes, (seen["disrupted"] > 0).sum(axis=0), 120)
    return PanelExpert(
        genes=commonest(genes, mutated, len(genes)),
        gene_rates=(np.sort(mutated)[::-1] / mutated.sum()).tolist(),
        disrupted_genes=disrupted_genes,
        hotspots=[name for name in places if gene_of(name) in known],
        amplified_genes=commonest(genes, seen["amplified"].sum(axis=0), 120),
        deleted_genes=commonest(genes, seen["deleted"].sum(axis=0), 50),
        traits=sorted({c.trait for c in map(parse_change, calls.features) if c}),
        fraction_genes=commonest(genes, has_fraction.sum(axis=0), 40) if usually_given else [],
        nonsense_genes=sorted(set(disrupted_genes) - _with_unread_codons(calls)),
        genes_hit_twice=60,
    )


def _with_unread_codons(calls: FeatureTable) -> set[str]:
    """Genes in which a nonsense call would also tell what the reference or the study knew."""
    notes = calls.rows["note"].cat.categories
    unread = calls.rows["note"].isin(notes[notes.str.startswith(UNREAD_CODON)])
    return {name.split(":")[1] for name in calls.rows.loc[unread, "feature"].unique()}


def panel_appeal(expert: PanelExpert, count: int, rng: Generator) -> Matrix:
    """Each gene's share of `count` imagined panels: blind draws, or favouring common drivers."""
    bias = np.maximum(uniform(rng, -0.7, 1.5, count), 0)
    appeal: Matrix = np.array(expert.gene_rates, np.float32) ** bias
    appeal /= appeal.sum(axis=1, keepdims=True)
    return appeal
