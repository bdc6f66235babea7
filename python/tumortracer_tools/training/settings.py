"""The settings of a training run: the user's options, and the default method's numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class TrainOptions:
    """The options of `tumortracer train`, by the same names."""

    method: Literal["ensemble", "tumortracer", "toome"] = "ensemble"
    label_column: str | None = None
    name: str = "custom"
    source: str = ""  # where the data came from, in the user's words
    folds: int = 5
    hold_out: Literal["patient", "study"] = "patient"
    split_study: tuple[str, ...] = ()  # studies that are split by patient even so
    seed: int = 0
    top_features: int = 80  # toome only
    threads: int = 1


@dataclass(frozen=True)
class NetworkSettings:
    hidden: tuple[int, ...]  # none makes a logistic regression
    penalty: float
    learning_rate: float


@dataclass(frozen=True)
class ForestSettings:
    trees: int
    leaves: int
    examples: int


@dataclass(frozen=True)
class LearnerSettings:
    networks: Sequence[NetworkSettings]
    examples: int  # that the networks see in all, each once
    min_examples: int
    forest: ForestSettings | None = None


@dataclass(frozen=True)
class EnsembleSettings:
    """The numbers that the default method depends on. A model keeps them in its provenance."""

    dna: LearnerSettings = LearnerSettings(  # also for any encoder that has none of its own
        (NetworkSettings((384,), 0.1, 5e-3), NetworkSettings((), 0.02, 1e-2)),
        900_000,
        6400,
        ForestSettings(50, 256, 50_000),
    )
    expression: LearnerSettings = LearnerSettings(
        (NetworkSettings((512, 256), 0.25, 3e-3),) * 2, 600_000, 25_600
    )
    examples_per_sample: int = 40  # so that a small cohort trains quickly
    rounds: int = 100  # of newly drawn examples
    averaged_from: int = 40  # the round from which the networks' weights are averaged
    max_batch: int = 512
    min_batch: int = 64
    steps_per_round: int = 4  # that a small cohort gets, by way of smaller batches
    min_leaf_share: float = 0.01  # smaller shares of a class are dropped from a tree's leaf
    # Training examples
    class_exponent: float = 0.6  # of a class's patients: rare classes are drawn more often
    profile_patients: int = 60  # that a summary profile counts for
    normal_odds: float = 0.5  # of normal tissue, which also stands for cancers with no class
    panel_share: float = 0.55  # of the examples, which are shown as a panel would measure them
    same_assay_odds: float = 4  # of drawing a tumour of the assay that its example shows
    # Unfamiliar inputs
    pattern_examples: int = 4096  # from which the usual patterns are learned
    pattern_axes: int = 48  # more than there are chromosome arms
    familiar_share: float = 0.999  # of the examples, whose distance from those axes is usual
    familiar_margin: float = 1.2  # times that distance, beyond which there is no call
    conflict_probability: float = 0.85  # of another site from one input, to contradict the answer
    # Priors
    normal_prior: float = 0.12  # generous, since a call on a missed biopsy is worse than none
    rare_prior: float = 0.0015  # added to every class, so that a series need not have them all
    exome_prior_exponent: float = 0.75  # panels show a clinic's mix; other assays come from any
    min_likelihood: float = 2e-4  # so that no age or biopsy site rules a class out
    shrinkage: int = 15  # in patients; it draws a class towards its site, and a site towards all
    # Calibration
    max_reduced: int = 2000  # samples of a fold that are also scored as a leaner assay's
    full_study: int = 30  # patients of a class, from which a study counts in full
    class_smoothing: float = 0.3  # gives a class of few patients less weight than its prior
    stacked_rows: int = 60_000  # held-out predictions that the stacker is fitted on
    stacker_penalty: float = 10  # in patients; it favours each encoder's first learner
    context_errors: float = 2  # standard errors by which a part of the context must help
    min_threshold_patients: int = 100  # for several inputs together to get their own thresholds


SETTINGS = EnsembleSettings()
