"""Choosing, for one input combination, between the parent, its recalibration and local learning."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize

from tumortracer_tools.modalities.measurements import Rows
from tumortracer_tools.model.graph import Probabilities
from tumortracer_tools.model.manifest import NEVER
from tumortracer_tools.model.stacking import site_probabilities, softmax
from tumortracer_tools.taxonomy import OTHER
from tumortracer_tools.training.adaptation.combinations import Combination
from tumortracer_tools.training.adaptation.learner import LocalLearner
from tumortracer_tools.training.stacker import Design, log_losses
from tumortracer_tools.training.thresholds import call_threshold, shortlist_threshold

KEPT, RECALIBRATED, LEARNED = "probabilities kept", "recalibrated", "learned"
_PULL = 5  # towards the parent, in patients' worth
# A pull on the local learners that no number of cases outweighs: they learn the cases' batches and
# subtypes too, which held-out patients share and later ones may not.
_CAUTION = 0.1
_FEW = 5  # patients' worth by which a rare site counts less than the prior asks
_PARENT_IN_LOCAL_MIX = 0.1  # keeps every site possible
_STANDARD_ERRORS = 1  # by which a larger change must be better
_SUREST_CALLS = 20  # are kept where no threshold makes calls 95% right
_ROWS_OF_A_SITE = 500  # more would only slow the fit of so few numbers


@dataclass(frozen=True)
class Adjustment:
    method: str
    prior: Probabilities
    scale: float = 1  # of the parent's evidence: the inverse of a temperature
    weights: Sequence[float] = ()  # of the local learners, and then of each for the added sites
    call: float = 0  # the thresholds, where they are stricter than the parent's
    shortlist: float = 1
    rejected: bool = False  # a larger change did worse than the parent on held-out patients


class Chooser:
    def __init__(
        self,
        combination: Combination,
        learners: Sequence[LocalLearner],
        labels: pd.DataFrame,
        classes: Mapping[str, str],
        added: Collection[str],
        local_mix: bool,
    ) -> None:
        self._own, self._learners, self._classes = combination, learners, classes
        self._labels = labels.iloc[combination.rows].reset_index(drop=True)
        self._site_of = np.array(list(classes.values()))
        self._sites = sorted(set(classes.values()))
        self._is_added, self._local_mix = np.isin(self._site_of, list(added)), local_mix
        self._true_site = self._labels["site"].to_numpy(str)[:, None] == self._site_of
        self._kept = Adjustment(KEPT, combination.prior)

    def cross_validated(self, folds: int) -> tuple[Adjustment, list[Adjustment]]:
        """The choice that all patients give, and the one for each fold that the others give.

        Where the folds' choices do worse than the parent, the largest change is dropped.
        """
        everyone = np.arange(len(self._labels))
        ratios = self._log_ratios(self._beliefs(frozenset(), everyone))
        old, held = self._judge(self._kept, everyone, ratios), self._labels["fold"].to_numpy()
        rejected = False
        for methods in ((RECALIBRATED, LEARNED), (RECALIBRATED,), ()):
            final = self._choose(frozenset(), methods)
            if methods and final.method != methods[-1]:
                continue
            by_fold = [self._choose(frozenset([fold]), methods) for fold in range(folds)]
            new = pd.concat(
                self._judge(chosen, everyone[held == fold], ratios[held == fold])
                for fold, chosen in enumerate(by_fold)
            ).sort_index()
            if new["right"].sum() >= old["right"].sum() and new["loss"].sum() <= old["loss"].sum():
                break
            rejected = True
        return replace(final, rejected=rejected), by_fold

    def _choose(self, unseen: frozenset[int], methods: Sequence[str]) -> Adjustment:
        at = np.flatnonzero(~self._labels["fold"].isin(unseen))
        beliefs = self._beliefs(unseen, at)
        ratios = self._log_ratios(beliefs)
        chosen, its = self._kept, self._judge(self._kept, at, ratios)
        for method in methods:
            rival = self._fit(method, unseen, at, beliefs)
            theirs = self._judge(rival, at, ratios)
            gains = (its["loss"] - theirs["loss"]).groupby(self._labels["patient"]).sum()
            is_clear = gains.sum() > _STANDARD_ERRORS * np.sqrt((gains**2).sum())
            if is_clear and theirs["right"].sum() >= its["right"].sum():
                chosen, its = rival, theirs
        return self._with_thresholds(chosen, at, its)

    def _beliefs(self, unseen: frozenset[int], at: Rows) -> Probabilities:
        """Rows by learners and classes, from fits that saw neither the row's fold nor `unseen`."""
        folds = self._labels["fold"].to_numpy()[at]
        found = np.empty((len(at), len(self._learners), len(self._sites)))
        for fold in np.unique(folds).tolist():
            rows = self._own.rows[at[folds == fold]]
            for place, learner in enumerate(self._learners):
                found[folds == fold, place] = learner.beliefs(unseen | {fold}, rows, self._sites)
        return found

    def _log_ratios(self, beliefs: Probabilities, hidden: Any = False) -> Probabilities:
        """Rows by scores and classes, as in prediction: zero for a site that a learner lacks.

        Each learner has a second score, for the added sites alone, which the parent cannot favour.
        """
        # A hidden site still counts, since one that the lab lacks meets all the learner's sites.
        known = np.isfinite(beliefs).sum(axis=2, keepdims=True)
        beliefs = np.where(hidden, np.nan, beliefs.clip(1e-6))
        ratios = np.log(beliefs * known / np.nansum(beliefs, axis=2, keepdims=True))
        ratios = np.nan_to_num(ratios)[:, :, np.searchsorted(self._sites, self._site_of)]
        return np.concatenate([ratios, ratios * self._is_added], axis=1)

    def _judge(self, own: Adjustment, at: Rows, ratios: Probabilities) -> pd.DataFrame:
        """For each row: the `best` and the `true` site's probability, `right` and `loss`."""
        with np.errstate(divide="ignore"):
            logits = np.log(own.prior * self._own.context[at]) + own.scale * self._own.evidence[at]
        types = softmax(logits + np.array(own.weights) @ ratios[:, : len(own.weights)])
        sites = site_probabilities(self._classes, types).round(4)
        names = np.array([site for site in self._sites if site != OTHER])
        right = names[sites.argmax(axis=1)] == self._labels["site"].to_numpy(str)[at]
        true = (types * self._true_site[at]).sum(axis=1)
        loss = -np.log(true + 1e-4)
        return pd.DataFrame({"best": sites.max(1), "true": true, "right": right, "loss": loss}, at)

    def _prior(self, is_learned: NDArray[np.bool_]) -> Probabilities:
        """The parent's, in which an added site is of middling size."""
        by_site = pd.Series(self._own.prior).groupby(self._site_of).sum()
        prior = np.where(
            self._is_added & is_learned, by_site[by_site > 0].median(), self._own.prior
        )
        return np.asarray(prior / prior.sum())

    def _mix(self, prior: Probabilities, at: Rows) -> Probabilities:
        """By class, the factor from `prior` to the mix of cancers that the model is to expect."""
        if not self._local_mix:
            return np.ones(len(prior))
        counts = self._labels.iloc[at].groupby("site")["patient"].nunique()
        local = (counts / counts.sum()).reindex(self._site_of, fill_value=0).to_numpy()
        of_site = ((self._site_of[:, None] == self._site_of) @ prior).clip(1e-9)
        return np.asarray(_PARENT_IN_LOCAL_MIX + (1 - _PARENT_IN_LOCAL_MIX) * local / of_site)

    def _fit(
        self, method: str, unseen: frozenset[int], at: Rows, beliefs: Probabilities
    ) -> Adjustment:
        """The weights under which the true sites are likeliest, in the expected mix of cancers.

        The lab's tumours also stand in for the sites that it lacks: each counts once more with its
        own site taken from the local learners, which shows the harm that these do to such a site.
        """
        fits = [learner.without(unseen) for learner in self._learners if method == LEARNED]
        is_learned = np.isin(self._site_of, [site for own in fits if own for site in own.sites])
        prior = self._prior(is_learned)
        mix, labels = self._mix(prior, at), self._labels.iloc[at]
        kept = (labels.groupby("site").cumcount() < _ROWS_OF_A_SITE).to_numpy()
        labels, at, beliefs = labels[kept], at[kept], beliefs[kept, : len(fits)]
        weight = 1 / labels.groupby("patient")["site"].transform("size")
        of_site = weight.groupby(labels["site"]).transform("sum")
        real = (weight / (of_site + _FEW)).to_numpy() * (self._true_site[at] @ (prior * mix))
        covered = min(real.sum(), 1)
        stand_in = real * (self._true_site[at] @ ~self._is_added)
        stand_in *= (1 - covered) / max(stand_in.sum(), 1e-30)
        is_own = labels["site"].to_numpy(str)[:, None, None] == np.array(self._sites)
        ratios = np.concatenate([self._log_ratios(beliefs), self._log_ratios(beliefs, is_own)])
        twice = np.tile(at, 2)
        # The temperature acts on the prior too, or a softer model would drift to the common sites.
        posterior = self._own.evidence[twice] + np.log(prior.clip(1e-9))
        with np.errstate(divide="ignore"):
            offset = np.log((prior > 0) * mix * self._own.context[twice])
        shifted = np.tile([is_learned, self._is_added], (len(twice), 1, 1)).astype(np.float32)
        shifted[len(at) :, 0] *= ~self._true_site[at]
        design = Design(
            terms=np.ones((len(twice), 1), np.float32),
            scores=np.concatenate([posterior[:, None], ratios], 1, dtype=np.float32),
            context=shifted,
            offset=offset.astype(np.float32),
            true_site=self._true_site[twice],
            weight=np.concatenate([real, stand_in]),
            patient=np.tile(labels["patient"], 2),
        )
        # A few easy sites cannot show that the parent should be surer of all the others.
        scale, *weights, shift, added = _likeliest(design, _PULL / weight.sum(), 1 + covered)
        prior = prior**scale * mix * np.exp(shift * is_learned + added * self._is_added)
        return Adjustment(method, prior / prior.sum(), scale, weights)

    def _with_thresholds(self, chosen: Adjustment, at: Rows, its: pd.DataFrame) -> Adjustment:
        """They only get stricter, since they also hold for the sites that the lab lacks."""
        calls = its[~self._own.vetoed[at] & (its["best"] >= self._own.call_threshold[at])]
        call = call_threshold(calls["best"].to_numpy(), calls["right"].to_numpy())
        if call == NEVER:
            call = calls["best"].nlargest(_SUREST_CALLS).min() if len(calls) > _SUREST_CALLS else 0
        named = its[(self._labels["site"] != OTHER).iloc[at] & (its["true"] > 0)]
        true = np.where(named["right"], 1, named["true"])
        shortlist = shortlist_threshold(true, np.ones(len(true))) if len(true) else 1
        return replace(chosen, call=float(call), shortlist=shortlist)


def _likeliest(design: Design, pull: float, most_scale: float) -> list[float]:
    """The parent's scale, the other scores' weights, and the shifts of two sets of classes."""
    local = design.scores.shape[1] - 1
    start = np.array([1, *[0] * local, 0, 0], float)
    # The added sites' weights and shift have nothing to stay close to.
    pulls = np.array(
        [pull, *np.repeat([pull + _CAUTION, pull / 1000], local // 2), pull / 10, pull / 1000]
    )

    def loss(values: NDArray[Any]) -> tuple[float, NDArray[Any]]:
        losses, slopes = log_losses(design, values, (1, 1 + local))
        away = values - start
        return design.weight @ losses + pulls @ away**2 / 2, design.weight @ slopes + pulls * away

    # Made surer than it is, a local learner would draw in the tumours of sites that the lab lacks.
    of_learners = [(0, most) for most in (1, None) for _ in range(local // 2)]
    bounds = [(0.1, most_scale), *of_learners, (None, 0), (None, None)]
    best: list[float] = minimize(loss, start, jac=True, bounds=bounds, tol=1e-5).x.round(3).tolist()
    return best
