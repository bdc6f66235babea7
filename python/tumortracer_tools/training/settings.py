"""The settings of a training run: the user's options, and the default method's numbers."""

from dataclasses import dataclass, field
from typing import Literal

from tumortracer_tools.features.encoding.variation import Variation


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


@dataclass
class TreeSettings:
    rounds: int = 20  # of boosting; each adds a tree a class
    leaves: int = 16
    learning_rate: float = 0.4
    penalty: float = 30
    examples: int = 40_000
    min_examples: int = 1600
    examples_per_sample: int = 10  # so that a small cohort trains quickly
    features: int = 400  # those that differ most between the classes
    split_share: float = 0.2  # of those features, among which each split chooses
    bins: int = 32  # into which a feature's values are sorted


@dataclass
class NetworkSettings:
    networks: int  # from different random starts
    hidden: list[int]  # units in each layer
    penalty: float
    learning_rate: float
    examples: int  # that the networks see in all, each once
    min_examples: int
    examples_per_sample: int = 40  # so that a small cohort trains quickly


@dataclass
class EncoderSettings:
    """The numbers that the fitted encoders depend on."""

    dna: NetworkSettings = field(  # also for any encoder that has none of its own
        default_factory=lambda: NetworkSettings(2, [384], 0.1, 4e-3, 900_000, 6400)
    )
    copy_number: TreeSettings | None = field(default_factory=TreeSettings)  # None leaves it out
    expression: NetworkSettings = field(
        default_factory=lambda: NetworkSettings(2, [384], 0.25, 3e-3, 400_000, 25_600)
    )
    expression_genes: NetworkSettings = field(
        default_factory=lambda: NetworkSettings(1, [256], 0.05, 3e-3, 400_000, 12_800)
    )
    genome_spectrum: NetworkSettings = field(
        default_factory=lambda: NetworkSettings(2, [256, 128], 0.3, 3e-3, 800_000, 25_600)
    )
    alterations: NetworkSettings = field(
        default_factory=lambda: NetworkSettings(2, [256], 0.1, 4e-3, 900_000, 6400)
    )
    variation: Variation = field(default_factory=Variation)
    rounds: int = 100  # of newly drawn examples
    averaged_from: int = 40  # the round from which the networks' weights are averaged
    max_batch: int = 512
    min_batch: int = 64
    steps_per_round: int = 4  # that a small cohort gets, by way of smaller batches
    # Training examples
    class_exponent: float = 0.6  # of a class's patients: rare classes are drawn more often
    profile_patients: int = 60  # that a summary profile counts for
    normal_odds: float = 0.4  # of normal tissue, which also stands for cancers with no class
    panel_share: float = 0.55  # of the examples, which are shown as a panel would measure them
    same_assay_odds: float = 10  # of drawing a tumour of the assay that its example shows
    max_reduced: int = 2000  # samples of a fold that are also scored as a leaner assay's
    # Unfamiliar inputs
    pattern_examples: int = 4096  # from which the usual patterns are learned
    pattern_axes: int = 48  # more than there are chromosome arms
    familiar_share: float = 0.999  # of the examples, whose distance from those axes is usual
    familiar_margin: float = 1.2  # times that distance, beyond which there is no call


@dataclass
class CalibrationSettings:
    """The numbers that turn the encoders' scores into answers."""

    conflict_probability: float = 0.85  # of another site from one input, to contradict the answer
    # Endometrioid and clear cell cancers of the ovary have an endometrial cancer's mutations, and
    # few series hold them. So DNA must favour the endometrium over the ovary by these odds.
    ovary_odds: float = 100
    # Squamous cancers of all organs are much alike in expression, and many organs have no class.
    squamous_probability: float = 0.95  # that a site needs, for expression alone to name it
    # Priors
    normal_prior: float = 0.12  # generous, since a call on a missed biopsy is worse than none
    rare_prior: float = 0.0015  # added to every class, so that a series need not have them all
    exome_prior_exponent: float = 0.75  # panels show a clinic's mix; other assays come from any
    min_likelihood: float = 2e-4  # so that no age or biopsy site rules a class out
    shrinkage: int = 15  # in patients; it draws a class towards its site, and a site towards all
    # Calibration
    full_study: int = 30  # patients of a class, from which a study counts in full
    class_smoothing: float = 0.3  # gives a class of few patients less weight than its prior
    stacked_rows: int = 60_000  # held-out predictions that the stacker is fitted on
    stacker_penalty: float = 10  # in patients; it draws the weights towards their start
    type_share: float = 0.3  # of the stacker's loss; the rest is the site's
    context_errors: float = 2  # standard errors by which a part of the context must help
    unpaired_doubt: float = 0.5  # of a call's, that is allowed where no patient had all its inputs
    min_threshold_patients: int = 100  # for several inputs together to get their own thresholds


# A model keeps both in its provenance. Only a recipe's trial changes them.
ENCODERS, CALIBRATION = EncoderSettings(), CalibrationSettings()
