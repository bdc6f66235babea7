"""Fitting one committee for each kind of data that a cohort has."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from sklearn.utils.extmath import randomized_svd

from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.table import Kind, Matrix
from tumortracer_tools.model.committee import Committee, distance_from
from tumortracer_tools.model.graph import Graph
from tumortracer_tools.training.export import export
from tumortracer_tools.training.networks import Network, Recipe, fit_deep_networks, fit_networks
from tumortracer_tools.training.priors import class_shares
from tumortracer_tools.training.teachers.base import Teacher
from tumortracer_tools.training.teachers.exome import ExomeTeacher
from tumortracer_tools.training.teachers.expression import ExpressionTeacher, gene_sets
from tumortracer_tools.training.teachers.panel import PanelTeacher

_MAIN_AXES = {"calls": 16, "segments": 48, "expression": 16}
_FAMILIAR_SHARE = 0.999

RECIPES = {
    "exome": Recipe(
        [Network(320, 0.07, 8e-3)] * 2 + [Network(0, 0.03, 1.2e-2)], rounds=100, lessons=8192
    ),
    "panel": Recipe([Network(320, 0.12, 5e-3)] * 4, rounds=48, lessons=16384, deep=True),
    "core_genes": Recipe(
        [Network(512, 0.03, 5e-3)] * 2 + [Network(0, 0.005, 1.2e-2)], rounds=80, lessons=8192
    ),
    "marker_genes": Recipe(
        [Network(192, 0.15, 2e-3), Network(0, 0.1, 4e-3)], rounds=36, lessons=6144
    ),
}


@dataclass(frozen=True)
class Taught:
    committee: Committee
    teacher: Teacher
    learners: list[Any]
    examples: Matrix  # for checking the export

    def stored(self, name: str) -> tuple[dict[str, Any], dict[str, Graph]]:
        """The committee's entry in a model's schema, and its graphs."""
        graphs = {f"{name}-{n}": export(one, self.examples) for n, one in enumerate(self.learners)}
        facts = dict(vars(self.committee))
        expert, _ = facts.pop("expert"), facts.pop("learners")
        return {"expert": asdict(expert), "committee": facts, "graphs": list(graphs)}, graphs


def teachers(cohort: Cohort, labels: pd.DataFrame) -> Iterator[tuple[str, Callable[[], Teacher]]]:
    """A teacher for every expert that has samples of at least two classes."""

    def having(*kinds: Kind) -> "pd.Series[bool]":
        names = [name for kind in kinds for name in cohort.tables[kind].samples]
        return pd.Series(labels.index.isin(names), labels.index)

    def part(rows: "pd.Series[bool]", *kinds: Kind) -> tuple[Cohort, pd.DataFrame]:
        return cohort.only(*kinds).select(labels.index[rows]), labels[rows]

    def teachable(rows: "pd.Series[bool]") -> bool:
        return labels.loc[rows, "label"].nunique() > 1

    prior = class_shares(labels, on_panel=False)
    exomes = having("calls", "segments") & ~labels["on_panel"]
    if teachable(exomes):
        yield "exome", partial(ExomeTeacher, *part(exomes, "calls", "segments"), prior)
    panels = having("calls") & labels["on_panel"]
    if teachable(panels):
        rows = panels | (having("calls") & (labels["role"] == "tumour"))
        yield "panel", partial(PanelTeacher, *part(rows, "calls", "segments"))
    if teachable(having("expression")):
        expressed = part(having("expression"), "expression")
        core, markers = gene_sets(*expressed)
        if core:
            yield "core_genes", partial(ExpressionTeacher, *expressed, prior, core, core=True)
        if len(markers) > len(core):
            yield "marker_genes", partial(ExpressionTeacher, *expressed, prior, markers, core=False)


def teach(teacher: Teacher, recipe: Recipe, rng: Generator) -> Taught:
    # A small cohort needs fewer lessons and narrower networks, which keeps a trial run quick.
    samples = len(teacher.class_of)
    lessons, widest = min(recipe.lessons, max(2 * samples, 128)), max(samples // 8, 24)
    networks = [replace(n, hidden=min(n.hidden, widest)) for n in recipe.networks]
    fit = fit_deep_networks if recipe.deep else fit_networks
    learners = fit(teacher, replace(recipe, networks=networks, lessons=lessons), rng)
    committee = Committee(
        expert=teacher.expert,
        classes=teacher.classes,
        drawn_share=teacher.drawn_share.tolist(),
        familiar=_familiar(teacher, max(lessons // 2, 512), rng),
        learners=[learner.predict_proba for learner in learners],
    )
    return Taught(committee, teacher, learners, teacher.lessons(256, rng).features)


def _familiar(teacher: Teacher, count: int, rng: Generator) -> dict[Kind, dict[str, Any]]:
    """The main axes of each input's fingerprints, and how far from them real tumours lie."""
    classes = rng.choice(len(teacher.classes), count, p=teacher.drawn_share)
    raw = teacher.lesson(classes, rng)
    familiar = {}
    for kind, points in teacher.expert.fingerprints(raw).items():
        points = points[raw[kind]] if kind in raw else points
        if len(points) > 100:
            axes = (
                randomized_svd(points, _MAIN_AXES[kind], random_state=0)[2].astype(float).round(4)
            )
            limit = 1.2 * np.quantile(distance_from(points, axes), _FAMILIAR_SHARE)
            familiar[kind] = {"axes": axes.tolist(), "limit": round(float(limit), 4)}
    return familiar
