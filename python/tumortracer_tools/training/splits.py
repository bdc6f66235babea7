"""Folds that keep each patient, and if asked each study, on one side."""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold

from tumortracer_tools.errors import InputError

from .settings import TrainOptions


def group_folds(
    labels: Sequence[str], groups: Sequence[object], folds: int, seed: int
) -> NDArray[np.int64]:
    """Each sample's fold. A group's samples share one, and each label is spread evenly."""
    strata, codes = pd.factorize(np.array(labels))[0], pd.factorize(np.array(groups), sort=True)[0]
    fold, count = np.zeros(len(codes), np.int64), min(folds, codes.max(initial=0) + 1)
    if count < 2:
        return fold
    splitter = StratifiedGroupKFold if np.bincount(strata).max() >= count else GroupKFold
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        splits = splitter(count, shuffle=True, random_state=seed).split(codes, strata, codes)
        for at, (_, held) in enumerate(splits):
            fold[held] = at
    return fold


def whole_studies(labels: pd.DataFrame, options: TrainOptions) -> "pd.Series[bool]":
    """The samples whose study is held out whole."""
    if unknown := sorted(set(options.split_study) - set(labels["study"])):
        raise InputError(f"--split-study {unknown[0]}: no labelled sample is of that study")
    whole = ~labels["study"].isin(["", *options.split_study]) & (options.hold_out == "study")
    if options.hold_out == "study" and not whole.any():
        raise InputError("--hold-out study needs a column study in the label sheet")
    return whole


def sample_folds(labels: pd.DataFrame, options: TrainOptions) -> "pd.Series[int]":
    """Each sample's fold, or -1 if nothing is held out with it, so that it is always fitted."""
    whole = whole_studies(labels, options)
    # A patient who is in two studies ties them together.
    patient, study = (pd.factorize(labels[name], sort=True)[0] for name in ("patient", "study"))
    links = (patient[whole], study[whole] + patient.max() + 1)
    size = patient.max() + study.max() + 2
    graph = coo_matrix((np.ones(whole.sum()), links), (size, size))
    group = pd.Series(connected_components(graph, directed=False)[1][patient], labels.index)
    answered = labels["role"].isin(["tumour", "test"])
    is_study = group.isin(group[whole])
    if whole.any() and group[answered].nunique() < options.folds:
        raise InputError(
            f"--hold-out study needs {options.folds} studies that share no patient, one a fold, "
            f"but there are {group[answered].nunique()}; lower --folds"
        )
    fold_of: dict[int, int] = {}
    # Studies and patients are dealt out apart. A study counts once for each of its sites.
    cases = labels.assign(group=group)[answered]
    studies = cases[is_study[answered]].drop_duplicates(["group", "site"])
    for part, strata in ((studies, "site"), (cases[~is_study[answered]], "label")):
        groups = part["group"].tolist()
        folds = group_folds(part[strata].tolist(), groups, options.folds, options.seed)
        fold_of |= dict(zip(groups, folds.tolist(), strict=True))
    return group.map(fold_of).fillna(-1).astype(int)
