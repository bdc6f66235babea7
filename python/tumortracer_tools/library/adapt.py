"""Adapting a model to a lab's tumours, and recording how well it did on them."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from msgspec.structs import replace
from threadpoolctl import threadpool_limits

from tumortracer_tools.errors import InputError
from tumortracer_tools.evaluation.metrics import discordant
from tumortracer_tools.features.clinical.likelihoods import report_unknown_values
from tumortracer_tools.features.cohort import Features
from tumortracer_tools.features.frames import PathOrFrame
from tumortracer_tools.features.options import PathLike
from tumortracer_tools.model.file import load_model
from tumortracer_tools.model.manifest import Ensemble
from tumortracer_tools.model.model import StoredModel
from tumortracer_tools.output import whole_file
from tumortracer_tools.report.html.validation import validation_page
from tumortracer_tools.taxonomy import OTHER
from tumortracer_tools.training.accuracy import measure
from tumortracer_tools.training.adaptation.amendment import amended, with_added_classes
from tumortracer_tools.training.adaptation.cases import local_cases
from tumortracer_tools.training.adaptation.comparison import Comparison
from tumortracer_tools.training.adaptation.cross_validation import CrossValidation
from tumortracer_tools.training.adaptation.settings import SETTINGS
from tumortracer_tools.training.export import export
from tumortracer_tools.training.splits import group_folds
from tumortracer_tools.version import __version__

from .train import TrainedModel


@dataclass(repr=False)
class AdaptedModel(TrainedModel):
    validation: str = ""  # the report, as HTML; the model file does not hold it
    # The cases whose cross-validated site is not their label; nor does the model file hold these.
    discordant: pd.DataFrame = field(default_factory=pd.DataFrame)

    def save_report(self, path: PathLike) -> None:
        with whole_file(Path(path)) as draft:
            draft.write_text(self.validation, encoding="utf-8")


def adapt(
    features: Features,
    labels: PathOrFrame,
    model: StoredModel | PathLike = "default",
    *,
    label_column: str | None = None,
    add_sites: Collection[str] = (),
    local_mix: bool = False,
    name: str = "adapted",
    seed: int = 0,
) -> AdaptedModel:
    """Adapt a model to a lab's labelled tumours, and cross-validate the result.

    Args:
        features: What `featurize` returns, paths of feature tables, or a list of either.
        labels: A sheet with `sample` and `site`, as a path or a DataFrame.
        model: The model to start from, or its name or file.
        label_column: The column of labels, if it is not `site` or `cancer_type`.
        add_sites: Labels that are new sites, although they resemble known ones.
        local_mix: Whether to expect these cases' mix of cancers too.
        name: The name that predictions show.
        seed: The seed for the folds.

    Returns:
        The adapted model, with `save_report`, its cross-validated answers `held_out`, and the
        wrong ones among them, `discordant`.
    """
    parent = model if isinstance(model, StoredModel) else load_model(model)
    if not isinstance(method := parent.manifest.method, Ensemble):
        raise InputError(
            f"{parent.name} follows a published method, which cannot be adapted; "
            "adapt `default`, or a model from `train --method ensemble`"
        )
    add_sites = [add_sites] if isinstance(add_sites, str) else add_sites
    cohort, sheet = local_cases(parent, features, labels, label_column, add_sites)
    report_unknown_values(cohort, parent.classes)
    sites = sheet["site"].tolist()
    sheet["fold"] = group_folds(sites, sheet["patient"].tolist(), SETTINGS.folds, seed)
    added = sorted(set(sites) - {*parent.sites, OTHER})
    classes = parent.classes | {site: site for site in added}
    base = with_added_classes(method, added)
    manifest = replace(parent.manifest, name=name, classes=classes, trained_with=__version__)
    adapted = AdaptedModel(manifest, dict(parent.graphs))
    # With one thread, no result depends on the number of cores.
    with threadpool_limits(1):
        validation = CrossValidation(adapted, base, cohort, sheet)
        changes, after = validation.run(added, local_mix)
    manifest.method, learners = amended(base, classes, changes)
    learned = [learner.classes_ for learner in learners.values()]
    if missed := sorted(set(added).difference(*learned)):
        raise InputError(
            f"the site {missed[0]} could not be added: it must be told apart, in cross-validation, "
            f"from at least {SETTINGS.min_known_sites} known sites of about 10 patients each; add "
            f"cases, or label these tumours `{OTHER}`"
        )
    for graph, learner in learners.items():
        # A graph stores test rows. These are random, so that no patient's data is in the file.
        noise = np.random.default_rng(0).normal(0, 0.1, (64, learner.n_features_in_))
        adapted.graphs[graph] = export(learner, noise.astype(np.float32))
    _record(adapted, parent, validation.before, after, sheet)
    adapted.provenance["local"] |= {
        "added_sites": added,
        "local_mix": local_mix,
        "seed": seed,
        "settings": asdict(SETTINGS),
        "methods": {
            change.combination.name: "learned" if change.learner else "probabilities kept"
            for change in changes
        },
    }
    adapted.validation = validation_page(adapted, changes, validation.before, after, sheet)
    adapted.discordant = discordant(Comparison("", validation.before, after, sheet).answers[1])
    return adapted


def _record(
    model: AdaptedModel,
    parent: StoredModel,
    before: pd.DataFrame,
    after: pd.DataFrame,
    labels: pd.DataFrame,
) -> None:
    """Store the local figures: counts and shares, with no name of a sample or a study."""

    def measured(table: pd.DataFrame) -> dict[str, Any]:
        figures = measure(table, labels.drop(columns="study"))
        return figures | {"type_accuracy": None, "types": {}, "held_out": "local"}

    def headline(table: pd.DataFrame) -> dict[str, Any]:
        figures = measured(table.loc[[""]])
        return {key: figures[key] for key in ("n", "site_accuracy", "called", "called_accuracy")}

    # The index "" marks the predictions from all of each tumour's inputs.
    model.held_out = after.loc[[""]].drop(columns="setting").reset_index(drop=True)
    by_setting = after.drop(index="").groupby("setting")
    for setting, table in by_setting[list(model.held_out)]:
        model.held_out_by_setting[str(setting)] = table.reset_index(drop=True)
    local = {setting: measured(table) for setting, table in model.held_out_by_setting.items()}
    model.manifest.accuracy = parent.accuracy | local
    patients = labels.groupby("site")["patient"].nunique().to_dict()
    added = {site: patients[site] for site in model.classes if site not in parent.classes}
    model.manifest.provenance = parent.provenance | {
        "patients_by_type": parent.provenance.get("patients_by_type", {}) | added,
        "parent": {"name": parent.name, "fingerprint": parent.fingerprint},
        "local": {
            "patients": labels["patient"].nunique(),
            "tumours": len(labels),
            "sites": patients,
            "before": headline(before),
            "after": headline(after),
        },
    }
