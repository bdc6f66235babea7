"""What is believed before any measurement: how common each class is, and in which patients."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import TypeVar

import numpy as np
import pandas as pd

from tumortracer_tools import taxonomy
from tumortracer_tools.features.clinical import terms
from tumortracer_tools.features.clinical.likelihoods import patient_context
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.kinds import PRINTED_KINDS, Kind
from tumortracer_tools.model.manifest import Encoder, Prior

from .settings import CALIBRATION

Likelihoods = dict[str, list[float]]  # by value of a part of the context, then by class
Item = TypeVar("Item")


def class_shares(labels: pd.DataFrame) -> "pd.Series[float]":
    """Every label's weighted share of the scored patients; none is zero."""
    scored = labels[labels["role"] == "tumour"]
    weights = scored.groupby(["label", "patient"])["prior_weight"].mean()
    sizes = weights.groupby("label").sum().reindex(sorted(set(labels["label"])), fill_value=0)
    sizes = sizes.astype(float) + max(1, CALIBRATION.rare_prior * sizes.sum())
    normal = labels.loc[labels["role"] == "normal", "label"].unique()
    sizes[normal] = CALIBRATION.normal_prior * sizes.sum()
    return sizes / float(sizes.sum())


def subsets(items: Sequence[Item]) -> list[tuple[Item, ...]]:
    """All but the empty one, the largest first."""
    return [subset for size in range(len(items), 0, -1) for subset in combinations(items, size)]


def input_combinations(kinds: Sequence[Kind]) -> list[tuple[Kind, ...]]:
    """Those that a user may bring."""
    return [s for s in subsets(kinds) if "alterations" not in s or not {*s} & {*PRINTED_KINDS}]


def priors(
    encoders: list[Encoder], assays: dict[str, str], shares: "pd.Series[float]", named: list[str]
) -> Iterator[Prior]:
    """By assay and by the encoders in use, since a class that none of them knows has no share.

    But a partial encoder leaves theirs to all the classes of a site, which are `named`.
    """
    on_panel = " | ".join(f"({assay})" for name, assay in assays.items() if name.endswith("panel"))
    for used in subsets(encoders):
        classes = [name for one in used for name in one.classes + named * one.is_partial]
        known = shares * shares.index.isin(classes)
        when = " & ".join(f"({' | '.join(encoder.inputs)})" for encoder in used)
        # A panel beside another encoder's input leaves the prior alone, and only adds evidence.
        if on_panel and len(used) == 1:
            yield _prior(f"{when} & ({on_panel})", known)
        yield _prior(when, known**CALIBRATION.exome_prior_exponent)


def _prior(formula: str, weights: "pd.Series[float]") -> Prior:
    return Prior(formula, (weights / weights.sum()).round(6).tolist())


def context_tables(
    cohort: Cohort, labels: pd.DataFrame, classes: Mapping[str, str]
) -> dict[str, Likelihoods]:
    patients = labels[labels["role"].isin(["tumour", "extra", "passengers"])]
    values = [patient_context(cohort.context[name], []).values for name in patients.index]
    stated = pd.DataFrame(values, patients.index, columns=["sex", "age", "biopsy_site"])
    patients = patients.drop(columns="sex").join(stated)
    tables = {"sex": _sex(patients, classes)}
    if len(aged := _shares(patients, "age", classes)):
        tables["age"] = _as_lists(aged)
    if len(biopsied := _shares(patients, "biopsy_site", classes)):
        tables["biopsy_site"] = _as_lists(_with_local_cancers(biopsied, classes))
    return tables


def _sex(patients: pd.DataFrame, classes: Mapping[str, str]) -> Likelihoods:
    once = patients.dropna(subset="sex").drop_duplicates(["patient", "label"])
    counts = pd.crosstab(once["label"], once["sex"])
    counts = counts.reindex(index=list(classes), columns=list(taxonomy.SEXES), fill_value=0) + 2
    for sex in taxonomy.SEXES:
        counts.loc[[site in taxonomy.impossible_sites(sex) for site in classes.values()], sex] = 0
    return _as_lists(counts.div(counts.sum(axis=1), axis=0))


def _shares(patients: pd.DataFrame, part: str, classes: Mapping[str, str]) -> pd.DataFrame:
    """Classes by values: each value's share of a class's patients, of those who have one."""
    once = patients.dropna(subset=part).drop_duplicates(["patient", "label", part])
    if once.empty:
        return pd.DataFrame()
    counts = pd.crosstab(once["label"], once[part]).reindex(list(classes), fill_value=0)

    def shrunk(table: pd.DataFrame, towards: "pd.DataFrame | pd.Series[float]") -> pd.DataFrame:
        totals = table.sum(axis=1) + CALIBRATION.shrinkage
        return (table + CALIBRATION.shrinkage * towards).div(totals, axis=0)

    # Each class counts alike, so that a value that only a rare class has is not next to impossible.
    overall = counts.div(counts.sum(axis=1), axis=0).mean() + 1e-3
    sites = [label if site == taxonomy.OTHER else site for label, site in classes.items()]
    by_site = counts.groupby(np.array(sites)).transform("sum")
    shares = shrunk(counts, shrunk(by_site, overall / overall.sum()))
    return shares.clip(lower=CALIBRATION.min_likelihood)


def _with_local_cancers(shares: pd.DataFrame, classes: Mapping[str, str]) -> pd.DataFrame:
    """A biopsy may be of the primary itself, so it counts for the cancers of its own organ as
    much as for any that spreads there."""
    shares = shares.drop(columns=terms.PRIMARY, errors="ignore")
    for biopsy_site in shares:
        is_local = np.isin(list(classes.values()), terms.organs(str(biopsy_site)))
        shares.loc[is_local, biopsy_site] = shares[biopsy_site].max()
    return shares


def _as_lists(table: pd.DataFrame) -> Likelihoods:
    return {str(value): column.round(6).tolist() for value, column in table.items()}
