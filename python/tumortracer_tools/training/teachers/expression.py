"""Lessons for the expression experts: real tumours, completed, mixed with normal tissue, masked."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.table import FeatureTable, Matrix
from tumortracer_tools.model.experts.base import Raw, named
from tumortracer_tools.model.experts.expression import ExpressionExpert
from tumortracer_tools.training.teachers.base import Rows, Teacher, chance, normal, uniform

_MARKERS = 3000
_FEWEST_MARKERS = 100
# A needle can take almost nothing but the organ around a metastasis.
_MOST_NORMAL_TISSUE = 0.95
# Metastases are mostly biopsied from these, so they are mixed in more often than other tissues.
_BIOPSY_SITES = {"liver": 20, "lung": 6, "lymph": 6, "adipose": 3, "marrow": 2, "muscle": 2}


def gene_sets(cohort: Cohort, labels: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The core genes, which nearly every tumour has, and markers chosen from the other genes."""
    table = cohort.tables["expression"]
    genes = [name.removeprefix("gene:") for name in table.features]
    is_tumour = labels["role"].isin(["tumour", "extra"]).to_numpy()
    row, column = (
        table.positions("sample", cohort.samples),
        table.positions("feature", table.features),
    )
    measured = np.bincount(column[is_tumour[row]], minlength=len(genes))
    is_core = measured >= 0.9 * is_tumour.sum()
    if is_core.sum() > _MARKERS:  # whole transcriptomes throughout
        is_core[:] = False
    others = [gene for gene, core in zip(genes, is_core, strict=True) if not core]
    core = [gene for gene, core in zip(genes, is_core, strict=True) if core]
    wide = np.bincount(row[~is_core[column]], minlength=len(labels)) >= max(len(others) / 2, 1)
    wide &= (labels["role"] != "normal").to_numpy()
    return core, _markers(table, labels[wide], others) if wide.any() else []


def _markers(table: FeatureTable, labels: pd.DataFrame, genes: list[str]) -> list[str]:
    """The genes that set one class apart, or vary most between classes, against their noise."""
    labels = labels.sort_values("role", kind="stable").groupby(["label", "role"]).head(100)
    levels = np.log2(1 + table.matrix(list(labels.index), named("gene", genes)))
    centres = _class_centres(levels, labels)
    noise = pd.DataFrame(levels - centres.loc[labels["label"]].to_numpy()).std().fillna(0) + 0.5
    standing_out = ((centres - centres.median()) / noise).rank(axis=1, ascending=False).min()
    varying = (centres.std() / noise).rank(ascending=False) / len(centres)
    ranked = standing_out.clip(upper=varying)[centres.notna().all()].sort_values(kind="stable")
    return [genes[at] for at in ranked.index[:_MARKERS]]


def _class_centres(levels: Matrix, labels: pd.DataFrame) -> pd.DataFrame:
    """Classes by genes: a class's summary profile where it has one, else its tumours' mean."""
    table, label = pd.DataFrame(levels), labels["label"].to_numpy()
    is_profile = (labels["role"] == "profile").to_numpy()
    means = table.groupby(label).mean()
    return table[is_profile].groupby(label[is_profile]).mean().reindex(means.index).fillna(means)


class ExpressionTeacher(Teacher):
    expert: ExpressionExpert

    def __init__(
        self,
        cohort: Cohort,
        labels: pd.DataFrame,
        prior: "pd.Series[float]",
        genes: list[str],
        core: bool,
    ) -> None:
        super().__init__(labels, prior)
        self._core = core
        tpm = cohort.tables["expression"].matrix(cohort.samples, named("gene", genes))
        self._levels = np.log2(1 + tpm)
        is_normal = (labels["role"] == "normal").to_numpy()
        centres = _class_centres(self._levels, labels).loc[self.classes]
        self._centres = centres.fillna(centres.mean()).fillna(0).to_numpy(np.float32)
        self.expert = ExpressionExpert(
            genes=genes,
            means=self._centres.mean(axis=0).astype(float).round(3).tolist(),
            deviations=self._centres.std(axis=0).astype(float).round(3).tolist(),
            fewest_genes=int(0.85 * len(genes)) if core else min(_FEWEST_MARKERS, len(genes) // 2),
        )
        completeness = np.isfinite(tpm).mean(axis=1)
        donors = (completeness >= np.minimum(0.7, completeness.max())) & ~is_normal
        self._residuals = np.nan_to_num(self._levels - self._centres[self.class_of])[donors]
        self._normals = np.nan_to_num(tpm[is_normal])
        odds = np.array(
            [
                max((n for site, n in _BIOPSY_SITES.items() if site in name.lower()), default=1)
                for name in labels.index[is_normal]
            ]
        )
        self._normal_odds = odds / max(odds.sum(), 1)
        self._is_single = is_normal | (labels["role"] == "profile").to_numpy()
        # A summary profile counts as several tumours, since each draw gives it another's quirks.
        self._samples = self.pool(completeness * np.where(self._is_single, 12, 1))

    def lesson(self, classes: Rows, rng: Generator) -> Raw:
        count = len(classes)
        rows = self._samples(classes, rng)
        quirks = self._residuals[rng.integers(len(self._residuals), size=count)]
        quirks *= uniform(rng, 0.5, 1.1, count) * rng.choice(
            np.array([1, 1, -1], np.float32), (count, 1)
        )
        levels = self._levels[rows] + quirks * self._is_single[rows, None]
        levels = np.where(np.isnan(levels), self._centres[classes] + quirks, levels)
        tpm = np.exp2(np.maximum(levels, 0)) - 1

        away = int(count * (0.3 if self._core else 0.75))
        tpm[:away] = self.elsewhere({"tpm": tpm[:away]}, rng)["tpm"]
        if self._core:
            shown = uniform(rng, 0.85, 1.3, count)
        else:
            fewest = np.log(self.expert.fewest_genes / tpm.shape[1])
            shown = np.exp(uniform(rng, fewest, -0.7 * fewest, count)).clip(max=1) * 0.97
        tpm[~chance(rng, shown, tpm.shape)] = np.nan
        return {"tpm": tpm}

    def elsewhere(self, raw: Raw, rng: Generator) -> Raw:
        tpm, count = raw["tpm"], len(raw["tpm"])
        if len(self._normals):
            share = uniform(rng, 0, _MOST_NORMAL_TISSUE, count) * chance(rng, 0.55, (count, 1))
            tissue = rng.choice(len(self._normals), count, p=self._normal_odds)
            tpm = tpm * (1 - share) + self._normals[tissue] * share
        # Each platform is more sensitive to some genes than others; arrays also have a floor.
        bias = normal(rng, tpm.shape)
        tpm = tpm * np.exp2(bias * uniform(rng, 0, 1.3, count) + uniform(rng, -1, 1, count))
        floor = np.exp2(uniform(rng, 0, 3, count) + 0.8 * np.roll(bias, 1, axis=1))
        return raw | {"tpm": tpm + floor * chance(rng, 0.35, (count, 1))}
