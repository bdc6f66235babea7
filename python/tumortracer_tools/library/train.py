"""Training by any method: the checks before it, and the record kept after it."""

from dataclasses import asdict, dataclass, fields
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from tumortracer_tools.errors import InputError
from tumortracer_tools.features.cohort import Cohort, Features
from tumortracer_tools.features.frames import PathOrFrame
from tumortracer_tools.features.registry import EVIDENCE
from tumortracer_tools.model.model import StoredModel
from tumortracer_tools.papers import toome, tumortracer
from tumortracer_tools.training import ensemble
from tumortracer_tools.training.accuracy import FittedModel
from tumortracer_tools.training.labels import labelled_cohort, usable
from tumortracer_tools.training.settings import TrainOptions

from .model import Model

_METHODS = {"ensemble": ensemble.fit, "tumortracer": tumortracer.fit, "toome": toome.fit}


@dataclass(repr=False)
class TrainedModel(Model, FittedModel):
    """A model with its cross-validated predictions: `held_out` and `held_out_by_setting`."""


def train(features: Features, labels: PathOrFrame, **settings: Any) -> TrainedModel:
    """Fit a model, and cross-validate it.

    Args:
        features: What `featurize` returns, paths of feature tables, or a list of either.
        labels: A sheet with `sample`, and `cancer_type` or `site`, as a path or a DataFrame.
        **settings: The options of `tumortracer train`, such as `folds=3` or `method="toome"`.

    Returns:
        The model. Its `held_out` has each tumour's cross-validated prediction.
    """
    options = TrainOptions(**settings)
    if options.method not in _METHODS:
        raise InputError(f"the method must be one of {', '.join(_METHODS)}")
    cohort, sheet = labelled_cohort(features, labels, options.label_column)
    offered = len(cohort.samples)
    cohort, sheet = usable(cohort, sheet, options.folds)
    with threadpool_limits(options.threads):
        fitted = _METHODS[options.method](cohort, sheet, options)
    model = TrainedModel(**{field.name: getattr(fitted, field.name) for field in fields(fitted)})
    tumours = sheet[sheet["role"].isin(["tumour", "extra", "passengers"])]
    used = {key: value for key, value in asdict(options).items() if key != "threads"}
    record = used | {
        "samples_given": offered,
        "samples_used": len(sheet),
        "patients": tumours["patient"].nunique(),
        "patients_by_type": tumours.groupby("label")["patient"].nunique().to_dict(),
        "samples_by_input": {kind: len(table.samples) for kind, table in cohort.tables.items()},
        "studies": sorted(set(sheet["study"]) - {""}),
    }
    model.manifest.provenance = record | model.provenance
    model.manifest.profiles = class_profiles(cohort, sheet, model)
    return model


def class_profiles(cohort: Cohort, labels: pd.DataFrame, model: StoredModel) -> dict[str, Any]:
    """Each class's usual picture, which a report sets beside a tumour."""
    labels = labels[labels["label"].isin(list(model.classes))]
    profiles: dict[str, Any] = {"exome": {}, "panel": {}}
    for evidence in EVIDENCE.values():
        for key, part in evidence.modality.profiles(cohort, labels, model.expression_genes).items():
            profiles.setdefault(key, {}).update(part)
    return profiles
