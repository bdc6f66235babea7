"""An expert with its fitted learners: from measurements to evidence about every class."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tumortracer_tools.features.table import Kind, Matrix
from tumortracer_tools.model.experts.base import Expert, Raw, take
from tumortracer_tools.model.experts.exome import ExomeExpert
from tumortracer_tools.model.experts.expression import ExpressionExpert
from tumortracer_tools.model.experts.panel import PanelExpert
from tumortracer_tools.model.file import OTHER, Model
from tumortracer_tools.model.graph import Probabilities

Learner = Callable[[Matrix], Probabilities]
EXPERTS: dict[str, Callable[..., Expert]] = {
    "exome": ExomeExpert,
    "panel": PanelExpert,
    "core_genes": ExpressionExpert,
    "marker_genes": ExpressionExpert,
}
_SMALLEST = 1e-6  # no one learner may rule a class out


@dataclass(frozen=True)
class Committee:
    expert: Expert
    classes: list[str]
    drawn_share: list[float]  # each class's share of the lessons
    familiar: dict[Kind, dict[str, Any]]  # see `is_novel`
    learners: Sequence[Learner]

    def evidence(self, raw: Raw, classes: Mapping[str, str]) -> Matrix:
        """Log likelihood ratios for all of a model's `classes`.

        A class that this committee lacks gets the evidence for its site, or else none.
        """
        features = self.expert.encode(raw)
        logs = [np.log(np.maximum(learner(features), _SMALLEST)) for learner in self.learners]
        belief = np.exp(np.mean(logs, axis=0))
        belief /= belief.sum(axis=1, keepdims=True)
        stands_for = np.array(
            [
                [
                    own == name if name in self.classes else classes[own] == site != OTHER
                    for name, site in classes.items()
                ]
                for own in self.classes
            ]
        )
        expected = np.array(self.drawn_share) @ stands_for
        ratio = np.where(expected > 0, belief @ stands_for / np.maximum(expected, _SMALLEST), 1)
        return np.log(ratio).astype(np.float32)

    def is_novel(self, raw: Raw, kind: Kind) -> NDArray[np.bool_]:
        """Whether an input lies further from the main axes of the lessons than nearly all did."""
        novel, rows = np.zeros(len(raw[kind]), bool), np.flatnonzero(raw[kind])
        if kind in self.familiar and len(rows):
            familiar, points = self.familiar[kind], self.expert.fingerprints(take(raw, rows))[kind]
            novel[rows] = distance_from(points, np.array(familiar["axes"])) > familiar["limit"]
        return novel


def distance_from(points: Matrix, axes: NDArray[Any]) -> NDArray[Any]:
    distance: NDArray[Any] = np.linalg.norm(points - points @ axes.T @ axes, axis=1)
    return distance


def committees_of(model: Model) -> dict[str, Committee]:
    return {
        name: Committee(
            expert=EXPERTS[name](**stored["expert"]),
            learners=[model.graphs[graph].run for graph in stored["graphs"]],
            **stored["committee"],
        )
        for name, stored in model.schema.items()
    }
