"""Fitting the changes, and keeping those that help patients whom they were not fitted to."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.encoding.definitions import encode
from tumortracer_tools.model.ensemble import decide, only, weigh
from tumortracer_tools.model.manifest import NEVER, Ensemble
from tumortracer_tools.model.model import StoredModel
from tumortracer_tools.model.scorer import Scorer
from tumortracer_tools.model.scores import prediction_table
from tumortracer_tools.training.thresholds import call_threshold, shortlist_threshold

from .amendment import Amendment, amended
from .combinations import Combination, local_combinations
from .comparison import Comparison
from .learner import fit_learner, fit_parent_weight
from .settings import SETTINGS


class CrossValidation:
    """`labels` has a row for each sample of the cohort, in its order, with the patient's `fold`."""

    def __init__(
        self, model: StoredModel, ensemble: Ensemble, cohort: Cohort, labels: pd.DataFrame
    ) -> None:
        self._model, self._ensemble, self._labels = model, ensemble, labels
        self._graphs = {name: graph.run for name, graph in model.graphs.items()}
        self._scorer = Scorer(ensemble, model.classes, self._graphs, cohort)
        self._combinations = list(local_combinations(ensemble, self._scorer, labels))
        if not self._combinations:
            raise InputError(
                f"too few cases: adapting needs at least {SETTINGS.min_patients} labelled patients "
                "with one kind of input, from one kind of assay, that the model can use"
            )
        self.before = self._predictions(ensemble, self._scorer)

    def run(self, added: Collection[str], mix: bool) -> tuple[list[Amendment], pd.DataFrame]:
        """The changes that all patients give, and the held-out predictions of the same steps."""
        fitted = [list(self._fit(combination, added, mix)) for combination in self._combinations]
        tried = self._held_out(fitted)
        checked = [list(self._checked(changes, tried)) for changes in fitted]
        return [changes[-1] for changes in checked], self._held_out(checked)

    def _fit(
        self, combination: Combination, added: Collection[str], mix: bool
    ) -> Iterator[Amendment]:
        """Without each fold in turn, and last with all patients."""
        labels, scorer = combination.labels, self._scorer
        rows = self._labels.index.get_indexer(labels.index)
        features = encode(combination.inputs, scorer.scope(rows, {}))
        types = weigh(self._ensemble, scorer, rows, only(*combination.inputs)).types
        is_true = labels[["site"]].to_numpy() == combination.prior.index.to_numpy()
        for fold in range(SETTINGS.folds + 1):
            seen = (labels["fold"] != fold).to_numpy()
            learner = fit_learner(features[seen], labels[seen], added)
            parent_weight = fit_parent_weight(types[seen], is_true[seen])
            shares = labels[seen].drop_duplicates("patient")["site"].value_counts(normalize=True)
            yield Amendment(combination, learner, parent_weight, shares if mix else None)

    def _checked(self, changes: Sequence[Amendment], tried: pd.DataFrame) -> Iterator[Amendment]:
        """The learner stays only if it helps. A fold's thresholds come from the other folds."""
        combination = changes[0].combination
        comparison = Comparison(combination.name, self.before, tried, self._labels)
        helps = comparison.gain > SETTINGS.min_gain * comparison.error
        answers = (tried if helps else self.before).loc[[combination.name]]
        answers = answers.join(self._labels[["label", "fold"]], on="sample")
        for fold, change in enumerate(changes):
            call, shortlist = _thresholds(answers[answers["fold"] != fold])
            learner = change.learner if helps else None
            yield replace(change, learner=learner, call=call, shortlist=shortlist)

    def _held_out(self, changes: Sequence[Sequence[Amendment]]) -> pd.DataFrame:
        """Each fold's predictions. `changes` are by combination, and then by the fold left out."""
        tables, classes = [], self._model.classes
        for fold in np.unique(self._labels["fold"]):
            of_fold = [by_fold[fold] for by_fold in changes]
            ensemble, learners = amended(self._ensemble, classes, of_fold)
            graphs = self._graphs | {name: fit.predict_proba for name, fit in learners.items()}
            cohort = self._scorer.cohort.select(self._labels.index[self._labels["fold"] == fold])
            tables.append(self._predictions(ensemble, Scorer(ensemble, classes, graphs, cohort)))
        return pd.concat(tables).sort_values("sample", kind="stable")

    def _predictions(self, ensemble: Ensemble, scorer: Scorer) -> pd.DataFrame:
        """Indexed by view: "" is each tumour as it is, and a combination has only its inputs."""
        samples = pd.Index(scorer.cohort.samples)
        views = {"": (scorer.rows, only(*ensemble.inputs))}
        for combination in self._combinations:
            rows = np.flatnonzero(samples.isin(combination.labels.index))
            with_sex = rows[samples[rows].isin(list(scorer.cohort.sex))]
            shown = only(*combination.inputs)
            views[combination.name] = rows, shown
            views[f"{combination.name} without sex"] = with_sex, shown | {"sex": 0}
        tables = {}
        for view, (rows, assume) in views.items():
            if len(rows):
                scores = decide(ensemble, scorer, rows, assume)
                tables[view] = prediction_table(self._model, scores).assign(setting=scores.settings)
        return pd.concat(tables).droplevel(1).sort_values("sample", kind="stable")


def _thresholds(answers: pd.DataFrame) -> tuple[float, float]:
    """For a call and for the shortlist, from held-out predictions with their `label`."""
    calls = answers[answers["called"] == "yes"]
    probability, right = calls["site_probability"], calls["site"] == calls["label"]
    call = call_threshold(probability.to_numpy(), right.to_numpy())
    if call == NEVER:  # as with few calls, of which one may be wrong by chance
        surest = probability.nlargest(min(SETTINGS.surest_calls, len(calls) // 2))
        call = surest.min() if (~right).sum() > 1 else 0
    rows = answers.to_dict("records")
    true = [1 if row["site"] == row["label"] else row.get(f"p_{row['label']}", 0) for row in rows]
    listable = np.array([share for share in true if share > 0])
    return float(call), shortlist_threshold(listable, np.ones(len(listable))) if any(true) else 1
