"""How often each class has each copy-number change, and its mean along the genome."""

from typing import Any

import numpy as np
import pandas as pd

from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.findings import counting
from tumortracer_tools.features.names import BIN
from tumortracer_tools.features.table import FeatureTable

from .regions import ARM_CHANGE, arm_names, bin_names, copy_features, focal_changes, gene_bins


def profiles(cohort: Cohort, labels: pd.DataFrame, _: list[str]) -> dict[str, Any]:
    return counting.by_assay(_segments, cohort.tables["segments"], labels)


def _segments(table: FeatureTable, patients: counting.PatientsByClass, _: bool) -> dict[str, Any]:
    values = table.matrix(patients.samples, [*copy_features(), *BIN.of(bin_names())])
    values, bins = np.split(values, [len(copy_features())], axis=1)
    focal, arms = focal_changes(values), values[:, -len(arm_names()) :]
    families = {
        "amplified": (gene_bins(), focal > 0, focal),
        "deleted": (gene_bins(), focal < 0, focal),
        "gain": (arm_names(), arms > ARM_CHANGE, arms),
        "loss": (arm_names(), arms < -ARM_CHANGE, arms),
    }
    events, carriers, measured = [], [], []
    for family, (names, is_changed, levels) in families.items():
        events += [f"{family}:{name}" for name in names]
        carriers.append(patients.count(is_changed))
        measured.append(patients.count(np.isfinite(levels)))
    profile = patients.events(events, np.hstack(carriers), np.hstack(measured))
    profile["bins"] = {}
    for name, rows in patients.groups(np.isfinite(bins).sum(axis=1) > 0).items():
        means = counting.where_enough(pd.DataFrame(bins[rows].clip(-1, 1)), "mean")
        profile["bins"][name] = counting.rounded(means, 2)
    return profile
