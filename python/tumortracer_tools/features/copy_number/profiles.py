"""How often each class has each copy-number change, and its mean along the genome."""

from typing import Any

import numpy as np
import pandas as pd

from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.findings.counting import (
    PatientsByClass,
    by_assay,
    rounded,
    where_enough,
)
from tumortracer_tools.features.names import BIN, Family
from tumortracer_tools.features.table import FeatureTable

from .regions import ARM_CHANGE, arm_names, bin_names, copy_features, focal_changes, gene_bins


def profiles(cohort: Cohort, labels: pd.DataFrame, _: list[str]) -> dict[str, Any]:
    return by_assay(_segments, cohort.tables["segments"], labels)


def _segments(table: FeatureTable, patients: PatientsByClass, exome: bool) -> dict[str, Any]:
    values = table.matrix(patients.samples, [*copy_features(), *BIN.of(bin_names())])
    values, bins = np.split(values, [len(copy_features())], axis=1)
    focal, arms = focal_changes(values), values[:, -len(arm_names()) :]
    families = {
        "amplified": (gene_bins(), focal > 0, focal),
        "deleted": (gene_bins(), focal < 0, focal),
        "gain": (arm_names(), arms > ARM_CHANGE, arms),
        "loss": (arm_names(), arms < -ARM_CHANGE, arms),
    }
    profile = patients.events(
        [
            name
            for family, (names, _, _) in families.items()
            for name in Family(f"{family}:").of(names)
        ],
        np.hstack([patients.count(flags) for _, flags, _ in families.values()]),
        np.hstack([patients.count(np.isfinite(levels)) for _, _, levels in families.values()]),
    )
    profile["bins"] = {
        name: rounded(where_enough(pd.DataFrame(bins[rows].clip(-1, 1)), "mean"), 2)
        for name, rows in patients.groups(np.isfinite(bins).sum(axis=1) > 0).items()
    }
    return profile
