"""What is believed before any measurement: how common each class is, and in which sex."""

import numpy as np
import pandas as pd

from tumortracer_tools.model.fusion import IMPOSSIBLE_SITES

# A biopsy that missed the tumour has no frequency in any cohort, so it is given one.
_NORMAL_SHARE = 0.01


def class_shares(labels: pd.DataFrame, on_panel: bool) -> "pd.Series[float]":
    """Every label's weighted share of the scored patients of one assay; none is zero."""
    scored = labels[(labels["role"] == "tumour") & (labels["on_panel"] == on_panel)]
    weights = scored.groupby(["label", "patient"])["prior_weight"].mean()
    patients = weights.groupby("label").sum()
    sizes = patients.reindex(sorted(set(labels["label"])), fill_value=0).astype(float) + 1
    sizes[labels.loc[labels["role"] == "normal", "label"].unique()] = _NORMAL_SHARE * sizes.sum()
    return sizes / float(sizes.sum())


def sex_shares(labels: pd.DataFrame, classes: dict[str, str]) -> dict[str, list[float]]:
    """The chance of each sex in each class. Only anatomy makes it zero: men get breast cancer."""
    patients = labels.drop_duplicates(["patient", "label"])
    counts = pd.crosstab(patients["label"], patients["sex"])
    counts = counts.reindex(index=list(classes), columns=list(IMPOSSIBLE_SITES), fill_value=0) + 2
    for sex, sites in IMPOSSIBLE_SITES.items():
        counts.loc[np.isin(list(classes.values()), sites), sex] = 0
    return {sex: (counts[sex] / counts.sum(axis=1)).round(5).tolist() for sex in IMPOSSIBLE_SITES}
