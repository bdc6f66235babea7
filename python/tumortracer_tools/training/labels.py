"""The label sheet."""

from pathlib import Path

import pandas as pd

from tumortracer_tools import taxonomy
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.frames import PathOrFrame, as_file
from tumortracer_tools.formats.sheets import column_name, read_sheet, sexes

# tumour: fitted and scored. extra: fitted only, such as a second call set or a selected series.
# passengers: fitted only, and its calls lack their drivers.
# profile: one summary transcriptome for a class. normal: a tissue that may be mixed into a biopsy.
# test: neither fitted nor scored, but given a held-out prediction.
ROLES = ("tumour", "extra", "passengers", "profile", "normal", "test")


def read_labels(sheet: PathOrFrame, label_column: str | None = None) -> pd.DataFrame:
    """The labelled rows by sample.

    The columns are `label`, `site`, `patient`, `study`, `sex`, `role` and `prior_weight`.
    """
    with as_file(sheet, "labels") as path:
        return _read(path, label_column)


def _read(path: Path, label_column: str | None) -> pd.DataFrame:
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

    # A code with no site beside it is looked up; with one, the sheet is taken at its word.
    site = optional("site", "")
    renamed = sheet[column].replace(taxonomy.homonyms(column, set(sheet[column])))
    sheet[column] = sheet[column].where(site != "", renamed)
    known = [
        None if own else taxonomy.lookup(text)
        for text, own in zip(sheet[column], site, strict=True)
    ]
    site = site.where(site != "", sheet[column])
    sex = sexes(sheet, path)
    labels = pd.DataFrame(
        {
            "sample": sheet["sample"],
            "label": [
                own.code if own else text for own, text in zip(known, sheet[column], strict=True)
            ],
            "site": [own.site if own else text for own, text in zip(known, site, strict=True)],
            "patient": optional("patient", sheet["sample"]),
            "study": optional("study", ""),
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
