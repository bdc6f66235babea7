"""Adapting a model, and validating the result on patients that it was not fitted to."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from msgspec.structs import replace
from threadpoolctl import threadpool_limits

from tumortracer_tools import __version__
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.cohort import Cohort, Features
from tumortracer_tools.features.frames import PathOrFrame
from tumortracer_tools.features.options import PathLike
from tumortracer_tools.model.context import report_unknown_values
from tumortracer_tools.model.ensemble import decide, only
from tumortracer_tools.model.file import load_model
from tumortracer_tools.model.manifest import Ensemble
from tumortracer_tools.model.model import Model
from tumortracer_tools.model.scorer import Scorer
from tumortracer_tools.model.scores import prediction_table
from tumortracer_tools.output import whole_file
from tumortracer_tools.taxonomy import OTHER
from tumortracer_tools.training.accuracy import measure
from tumortracer_tools.training.adaptation.adjustment import Adjustment, Chooser
from tumortracer_tools.training.adaptation.amendment import amended, with_added_classes
from tumortracer_tools.training.adaptation.cases import FEWEST_PATIENTS, local_cases
from tumortracer_tools.training.adaptation.combinations import Combination, local_combinations
from tumortracer_tools.training.adaptation.learner import FEWEST_BESIDE_ADDED, LocalLearner
from tumortracer_tools.training.adaptation.validation import Comparison, validation_page
from tumortracer_tools.training.splits import group_folds
from tumortracer_tools.training.trained import TrainedModel

_FOLDS = 5
_HEADLINE = ("n", "site_accuracy", "called", "called_accuracy")


@dataclass(repr=False)
class AdaptedModel(TrainedModel):
    validation: str = ""  # the report, as HTML; the model file does not hold it

    def save_report(self, path: PathLike) -> None:
        with whole_file(Path(path)) as draft:
            draft.write_text(self.validation, encoding="utf-8")


def adapt(
    features: Features,
    labels: PathOrFrame,
    model: Model | PathLike = "default",
    *,
    label_column: str | None = None,
    add_sites: Collection[str] = (),
    local_mix: bool = False,
    name: str = "adapted",
    seed: int = 0,
) -> AdaptedModel:
    """Adapt a model to labelled tumours. The keywords are the options of `tumortracer adapt`."""
    parent = model if isinstance(model, Model) else load_model(model)
    if not isinstance(method := parent.manifest.method, Ensemble):
        raise InputError(
            f"{parent.name} follows a published method, which cannot be adapted; "
            "adapt `default`, or a model from `train --method ensemble`"
        )
    add_sites = [add_sites] if isinstance(add_sites, str) else add_sites
    cohort, sheet = local_cases(parent, features, labels, label_column, add_sites)
    report_unknown_values(cohort, parent.classes)
    sheet["fold"] = group_folds(sheet["site"].tolist(), sheet["patient"].tolist(), _FOLDS, seed)
    # With one thread, no result depends on the number of cores.
    with threadpool_limits(1):
        return _adapt(parent, method, cohort, sheet, name, local_mix, seed)


def _adapt(
    parent: Model,
    method: Ensemble,
    cohort: Cohort,
    labels: pd.DataFrame,
    name: str,
    local_mix: bool,
    seed: int,
) -> AdaptedModel:
    added = sorted(set(labels["site"]) - {*parent.sites, OTHER})
    classes = parent.classes | {site: site for site in added}
    base = with_added_classes(method, added)
    graphs = {key: graph.run for key, graph in parent.graphs.items()}
    scorer = Scorer(base, classes, graphs, cohort)
    if not (combinations := list(local_combinations(base, scorer, labels))):
        raise InputError(
            f"too few cases: adapting needs at least {FEWEST_PATIENTS} labelled patients with one "
            "kind of input, from one kind of assay, that the model can use"
        )
    learners = _learners(base, scorer, combinations, labels, added)
    choices = [
        Chooser(own, its, labels, classes, added, local_mix).cross_validated(_FOLDS)
        for own, its in zip(combinations, learners, strict=True)
    ]
    final = [own for own, _ in choices]
    _require_added(classes, added, final)

    def fitted_without(unseen: frozenset[int], chosen: Sequence[Adjustment]) -> Any:
        changes = list(zip(combinations, learners, chosen, strict=True))
        return amended(base, classes, changes, unseen)

    ensemble, fits = fitted_without(frozenset(), final)
    manifest = replace(
        parent.manifest, name=name, classes=classes, method=ensemble, trained_with=__version__
    )
    model = AdaptedModel(manifest, parent.graphs | {key: own.graph() for key, own in fits.items()})
    before: list[pd.DataFrame] = []
    after: list[pd.DataFrame] = []
    for fold in np.unique(labels["fold"]).tolist():
        own, fits = fitted_without(frozenset([fold]), [by_fold[fold] for _, by_fold in choices])
        local = {key: fitted.regression.predict_proba for key, fitted in fits.items()}
        held = cohort.select(labels.index[labels["fold"] == fold])
        for tables, whose, its in ((before, parent, method), (after, model, own)):
            fold_scorer = Scorer(its, whose.classes, graphs | local, held)
            tables.append(_predictions(whose, its, fold_scorer, combinations, labels.index))
    old, new = (pd.concat(own).sort_values("sample", ignore_index=True) for own in (before, after))
    _record(model, parent, old, new, labels)
    model.provenance["local"] |= {"added_sites": added, "local_mix": local_mix, "seed": seed}
    model.provenance["local"]["methods"] = {
        own.name: chosen.method for own, chosen in zip(combinations, final, strict=True)
    }

    def compared(view: str, chosen: Adjustment | None = None) -> Comparison:
        return Comparison(view, old[old["view"] == view], new[new["view"] == view], labels, chosen)

    parts = [compared(own.name, chosen) for own, chosen in zip(combinations, final, strict=True)]
    model.validation = validation_page(model, compared(""), parts)
    return model


def _learners(
    parent: Ensemble,
    scorer: Scorer,
    combinations: Sequence[Combination],
    labels: pd.DataFrame,
    added: Collection[str],
) -> list[list[LocalLearner]]:
    """For each combination. Assays are kept apart, or a learner would take one for a site."""
    rows: dict[Any, set[int]] = {}
    for own in combinations:
        for kind in own.kinds:
            rows.setdefault((own.assay, kind), set()).update(own.rows.tolist())
    learners = {
        key: LocalLearner(parent, scorer, key[1], np.array(sorted(own)), labels, added)
        for key, own in rows.items()
    }
    return [[learners[own.assay, kind] for kind in own.kinds] for own in combinations]


def _require_added(
    classes: Mapping[str, str], added: Collection[str], chosen: Sequence[Adjustment]
) -> None:
    shares = dict(zip(classes, np.sum([own.prior for own in chosen], axis=0), strict=True))
    if missed := [site for site in added if not shares[site]]:
        raise InputError(
            f"the site {missed[0]} could not be added: it must be told apart, in cross-validation, "
            f"from at least {FEWEST_BESIDE_ADDED} known sites of about 10 patients each; add "
            f"cases, or label these tumours `{OTHER}`"
        )


def _predictions(
    model: Model,
    ensemble: Ensemble,
    scorer: Scorer,
    combinations: Sequence[Combination],
    samples: "pd.Index[str]",
) -> pd.DataFrame:
    """In `view`, "" is each tumour as it is, and a combination's name has only those inputs."""
    held = pd.Index(scorer.cohort.samples)
    views = [("", scorer.rows, only(*ensemble.inputs))]
    for own in combinations:
        rows = np.flatnonzero(held.isin(samples[own.rows]))
        with_sex = rows[held[rows].isin(list(scorer.cohort.sex))]
        views.append((own.name, rows, only(*own.kinds)))
        views.append((f"{own.name} without sex", with_sex, only(*own.kinds) | {"sex": 0}))
    tables = []
    for view, rows, assume in views:
        if len(rows):
            scores = decide(ensemble, scorer, rows, assume)
            tables.append(
                prediction_table(model, scores).assign(view=view, setting=scores.settings)
            )
    return pd.concat(tables)


def _record(
    model: AdaptedModel, parent: Model, old: pd.DataFrame, new: pd.DataFrame, labels: pd.DataFrame
) -> None:
    """Store the local figures: counts and shares, with no name of a sample or a study."""

    def measured(table: pd.DataFrame) -> dict[str, Any]:
        figures = measure(table, labels.drop(columns="study"))
        return figures | {"type_accuracy": None, "types": {}, "held_out": "local"}

    def headline(table: pd.DataFrame) -> dict[str, Any]:
        figures = measured(table[table["view"] == ""])
        return {key: figures[key] for key in _HEADLINE}

    plain, is_whole = new.drop(columns=["view", "setting"]), new["view"] == ""
    model.held_out = plain[is_whole].reset_index(drop=True)
    model.held_out_by_setting = {
        str(setting): own.reset_index(drop=True)
        for setting, own in plain[~is_whole].groupby(new["setting"])
    }
    local = {setting: measured(own) for setting, own in model.held_out_by_setting.items()}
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
            "before": headline(old),
            "after": headline(new),
        },
    }
