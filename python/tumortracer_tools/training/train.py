"""Training by any method: the checks before it, and the record kept after it."""

from dataclasses import asdict, dataclass
from importlib import import_module

import pandas as pd
from threadpoolctl import threadpool_limits

from tumortracer_tools.errors import InputError
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.model.file import OTHER, Model


@dataclass(frozen=True)
class Options:
    method: str = "ensemble"
    name: str = "custom"
    source: str = ""  # where the data came from, in the user's words
    folds: int = 5
    seed: int = 0
    top_features: int = 80  # toome only
    threads: int = 1


@dataclass(frozen=True)
class Trained:
    model: Model
    held_out: pd.DataFrame  # cross-validated predictions, in the layout of `predict`


def train(cohort: Cohort, labels: pd.DataFrame, options: Options) -> Trained:
    """Each method is the module of this package with its name, and defines `fit`.

    `fit(cohort, labels, options)` gets the labelled samples only, in one order in both.
    """
    labelled = [name for name in cohort.samples if name in labels.index]
    if not labelled:
        raise InputError(
            f"the label sheet names none of the samples in the features, such as "
            f"{cohort.samples[0]!r}"
        )
    cohort = _without_problems(cohort.select(labelled))
    labels = labels.loc[list(cohort.samples)]
    _require_enough_patients(labels, options.folds)
    sex = {str(name): text for name, text in labels["sex"].items() if text}
    cohort = Cohort(cohort.samples, cohort.tables, sex)
    with threadpool_limits(options.threads):
        method = import_module(f"{__package__}.{options.method}")
        trained: Trained = method.fit(cohort, labels, options)
    tumours = labels[labels["role"].isin(["tumour", "extra"])]
    settings = {key: value for key, value in asdict(options).items() if key != "threads"}
    trained.model.provenance |= settings | {
        "samples_used": len(labels),
        "patients": tumours["patient"].nunique(),
        "patients_by_type": tumours.groupby("label")["patient"].nunique().to_dict(),
        "samples_by_input": {kind: len(table.samples) for kind, table in cohort.tables.items()},
    }
    return trained


def _without_problems(cohort: Cohort) -> Cohort:
    """An input that could not lead to a call must not teach either."""
    tables = [
        table.select(name for name, info in table.samples.items() if not info.problems)
        for table in cohort.tables.values()
    ]
    return Cohort.of(tables)


def _require_enough_patients(labels: pd.DataFrame, folds: int) -> None:
    scored = labels[(labels["role"] == "tumour") & (labels["site"] != OTHER)]
    if scored["site"].nunique() < 2:
        raise InputError("training needs usable, labelled tumours of at least two sites")
    sizes = scored.groupby("label")["patient"].nunique()
    if small := [f"{label} has {size}" for label, size in sizes.items() if size < folds]:
        raise InputError(
            f"each label needs at least {folds} patients, one a fold, but {', '.join(small)}; "
            "merge or blank these labels, or lower --folds"
        )
