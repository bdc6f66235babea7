"""The label sheet, and folds that keep each patient on one side."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.sheets import column_name, read_sheet, sexes

# tumour: fitted and scored. extra: fitted only, such as a second call set or a selected series.
# profile: one summary transcriptome for a class. normal: a tissue that may be mixed into a biopsy.
# test: neither fitted nor scored, but given a held-out prediction.
ROLES = ("tumour", "extra", "profile", "normal", "test")


def read_labels(path: Path, label_column: str | None = None) -> pd.DataFrame:
    """The labelled rows by sample: `label`, `site`, `patient`, `sex`, `role`, `prior_weight`."""
    sheet = read_sheet(path)
    default = "cancer_type" if "cancer_type" in sheet else "site"
    column = column_name(label_column or default)
    if column not in sheet:
        raise InputError(
            f"has no column {column!r}; name the labels with --label-column "
            f"(its columns: {', '.join(sheet.columns)})",
            path,
        )

    def optional(name: str, fallback: "pd.Series[str] | str") -> "pd.Series[str]":
        given = sheet[name] if name in sheet else pd.Series("", index=sheet.index, dtype="str")
        return given.where(given != "", fallback)

    sex = sexes(sheet, path)
    labels = pd.DataFrame(
        {
            "sample": sheet["sample"],
            "label": sheet[column],
            "site": optional("site", sheet[column]),
            "patient": optional("patient", sheet["sample"]),
            "sex": [sex.get(name, "") for name in sheet["sample"]],
            "role": optional("role", "tumour").str.lower().replace("tumor", "tumour"),
            "prior_weight": pd.to_numeric(optional("prior_weight", "1"), errors="coerce"),
        }
    )
    labels = labels[labels["label"] != ""].drop_duplicates()
    first_site = labels.groupby("label")["site"].transform("first")
    first_spelling = labels.groupby(labels["label"].map(column_name))["label"].transform("first")
    usable_weight = labels["prior_weight"].between(0, 100)
    faults = {
        "spells its label otherwise than an earlier line does": labels["label"] != first_spelling,
        "repeats its sample with other values": labels["sample"].duplicated(),
        f"has a role that is not one of {', '.join(ROLES)}": ~labels["role"].isin(ROLES),
        "has a prior_weight that is not a number from 0 to 100": ~usable_weight,
        "puts its label at another site than an earlier line does": labels["site"] != first_site,
    }
    for cause, at_fault in faults.items():
        if at_fault.any():
            raise InputError(f"line {at_fault.idxmax()} {cause}", path)
    return labels.set_index("sample")


def patient_folds(
    labels: Sequence[str], patients: Sequence[str], folds: int, seed: int
) -> NDArray[np.int64]:
    """Each sample's fold. A patient's samples share one, and each label is spread evenly."""
    first = pd.DataFrame({"label": labels, "patient": patients}).groupby("patient")["label"].min()
    dealt = first.sample(frac=1, random_state=seed).sort_values(kind="stable")
    fold_of = pd.Series(np.arange(len(dealt)) % folds, index=dealt.index)
    return fold_of[list(patients)].to_numpy(dtype=np.int64)
