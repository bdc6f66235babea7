"""What is believed before any measurement: how common each class is, and in which patients."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from tumortracer_tools import taxonomy
from tumortracer_tools.features.clinical import terms
from tumortracer_tools.features.clinical.likelihoods import patient_context
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.model.manifest import Ensemble, Prior

from .settings import SETTINGS

Likelihoods = dict[str, list[float]]  # by value of a part of the context, then by class


def class_shares(labels: pd.DataFrame) -> "pd.Series[float]":
    """Every label's weighted share of the scored patients; none is zero."""
    weights = (
        labels[labels["role"] == "tumour"].groupby(["label", "patient"])["prior_weight"].mean()
    )
    sizes = weights.groupby("label").sum().reindex(sorted(set(labels["label"])), fill_value=0)
    sizes = sizes.astype(float) + max(1, SETTINGS.rare_prior * sizes.sum())
    sizes[labels.loc[labels["role"] == "normal", "label"].unique()] = (
        SETTINGS.normal_prior * sizes.sum()
    )
    return sizes / float(sizes.sum())


def priors(ensemble: Ensemble, classes: Mapping[str, str], labels: pd.DataFrame) -> list[Prior]:
    """By assay and by the encoders in use, since a class that none of them knows has no share."""
    shares = class_shares(labels).reindex(list(classes), fill_value=0)
    on_panel = [f"({assay})" for name, assay in ensemble.assays.items() if name.endswith("panel")]
    encoders, found = list(ensemble.encoders.values()), []
    for size in range(len(encoders), 0, -1):
        for used in combinations(encoders, size):
            known = shares * shares.index.isin(
                [name for encoder in used for name in encoder.classes]
            )
            when = " & ".join(f"({' | '.join(encoder.inputs)})" for encoder in used)
            for formula, weights in (
                (f"{when} & ({' | '.join(on_panel) or 0})", known),
                (when, known**SETTINGS.exome_prior_exponent),
            ):
                found.append(Prior(formula, (weights / weights.sum()).round(6).tolist()))
    return found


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
        tables["biopsy_site"] = _as_lists(_with_own_organs(biopsied, classes))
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
        return (table + SETTINGS.shrinkage * towards).div(
            table.sum(axis=1) + SETTINGS.shrinkage, axis=0
        )

    # Each class counts alike, so that a value that only a rare class has is not next to impossible.
    overall = counts.div(counts.sum(axis=1), axis=0).mean() + 1e-3
    sites = [label if site == taxonomy.OTHER else site for label, site in classes.items()]
    by_site = counts.groupby(np.array(sites)).transform("sum")
    return shrunk(counts, shrunk(by_site, overall / overall.sum())).clip(
        lower=SETTINGS.min_likelihood
    )


def _with_own_organs(shares: pd.DataFrame, classes: Mapping[str, str]) -> pd.DataFrame:
    """A biopsy may be of the primary itself, so it counts for the cancers of its own organ as
    much as for any that spreads there."""
    shares = shares.drop(columns=terms.PRIMARY, errors="ignore")
    for place in shares:
        is_local = np.isin(list(classes.values()), terms.organs(str(place)))
        shares.loc[is_local, place] = shares[place].max()
    return shares


def _as_lists(table: pd.DataFrame) -> Likelihoods:
    return {str(value): column.round(6).tolist() for value, column in table.items()}
