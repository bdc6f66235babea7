"""Predictions set beside their labels: one row a labelled tumour."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np
import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.taxonomy import OTHER, types_of

from .label_names import as_sites, as_types, blanked, spelled_as

LEVELS = {"site": "site_probability", "cancer_type": "type_probability"}
MAX_CLASSES = 200
MAX_SUBGROUPS = 100


@dataclass(frozen=True)
class Answers:
    """`rows` has truth, answer, right, nameable, called, probability, confidence and study.

    A tumour is `nameable` when its label is one that the model can give. Sites also have the
    wider answers: shortlist (its size), shortlisted, grouped and in_group.
    """

    level: str  # the column of the predictions that was compared
    rows: pd.DataFrame
    scores: pd.DataFrame = field(default_factory=pd.DataFrame)  # the same tumours by site
    subgroups: pd.DataFrame = field(default_factory=pd.DataFrame)  # and by column; "" where blank
    unlabelled_called: Sequence[bool] = ()  # one for each prediction without a label
    unpredicted: int = 0  # labelled samples that the predictions do not list


def compare(
    predictions: pd.DataFrame,
    level: str,
    truth: "pd.Series[str]",
    nameable: "pd.Series[bool] | bool" = True,
    study: "pd.Series[str] | str" = "",
    true_type: "pd.Series[str] | str" = "",
) -> Answers:
    """Compare names letter for letter. Every series has the index of `predictions`."""
    answer = predictions[level]
    probability = predictions.get(LEVELS[level], np.nan)
    columns = {
        "truth": truth,
        "answer": answer,
        "right": (truth == answer) & nameable,
        "nameable": nameable,
        "called": (answer != "") & (predictions.get("called", "yes") == "yes"),
        "probability": probability,
        "confidence": predictions.get("confidence", probability),
        "study": study,
    }
    rows = pd.DataFrame(columns)
    if level == "site":
        wider = predictions.reindex(columns=["shortlist", "group"], fill_value="")
        rows = rows.join(_wider_answers(wider.assign(site=truth, cancer_type=true_type).fillna("")))
    return Answers(level, rows)


def _wider_answers(table: pd.DataFrame) -> pd.DataFrame:
    """A group is right if it is that of the true type, or else of some type at the true site."""

    @cache
    def judged(shortlist: str, group: str, site: str, label: str) -> tuple[int, bool, bool, bool]:
        sites = [name.strip() for name in shortlist.split(";") if name.strip()]
        in_group = bool(group) and any(kind.group == group for kind in types_of(label, site))
        return len(sites), site in sites, bool(group), in_group

    kinds = {"shortlist": int, "shortlisted": bool, "grouped": bool, "in_group": bool}
    rows = [judged(*row) for row in table.to_numpy(object).tolist()]
    return pd.DataFrame(rows, table.index, list(kinds)).astype(kinds)


def compare_names(truth: Sequence[str], answers: Sequence[str]) -> Answers:
    """Bare answers, all of them calls, with no scores."""
    return compare(pd.DataFrame({"cancer_type": answers}), "cancer_type", pd.Series(truth))


def join_answers(
    predictions: pd.DataFrame,
    labels: pd.DataFrame,
    pairs: Mapping[str, str],
    subgroups: Sequence[str] = (),
) -> list[Answers]:
    """`pairs` maps a column of the predictions to the column of labels that it should equal."""
    table = predictions.set_index("sample").sort_index()
    sheet = labels.set_index("sample", drop=False)
    if table.index.intersection(sheet.index).empty:
        raise InputError(f"names none of the predicted samples, such as {table.index[0]!r}")
    matched = sheet.reindex(table.index).fillna("")
    groups = pd.DataFrame({g: blanked((matched if g in matched else table)[g]) for g in subgroups})
    groups = groups.reindex(table.index)
    for name in subgroups:
        if groups[name].nunique() > MAX_SUBGROUPS:
            raise InputError(f"column {name!r} has over {MAX_SUBGROUPS} subgroups, the limit")
    scores = table.filter(regex="^p_").rename(columns=lambda name: name.removeprefix("p_"))
    scores = scores.set_axis(spelled_as(scores.columns.to_series(), table.get("site", ())), axis=1)
    nameable = pd.Series(True, index=table.index)
    levels: list[Answers] = []
    for level, column in pairs.items():
        ranked = list(scores.columns) if level == "site" else []
        table[level] = spelled_as(table[level], ranked)
        names = {*table[level], *ranked} - {""}
        if level == "site":
            truth = as_sites(matched[column], names, _site_of_type(table))
        else:
            truth = as_types(matched[column], names)
        labelled = truth != ""
        if levels and not truth.isin(names).any():  # as with a model that names only sites
            continue
        _check_labels(truth[labelled], names, matched.loc[labelled, column])
        nameable = nameable & (truth != OTHER)
        if ranked:
            nameable &= truth.isin(names) | ~labelled
        true_type = matched[pairs.get("cancer_type", column)]
        rows = compare(table, level, truth, nameable, matched.get("study", ""), true_type).rows
        levels.append(
            Answers(
                level,
                rows[labelled].reset_index(),
                scores.loc[labelled, ranked].reset_index(drop=True),
                groups[labelled].reset_index(drop=True),
                rows.loc[~labelled, "called"].tolist(),
                int((blanked(sheet[column]) != "").sum() - labelled.sum()),
            )
        )
    return levels


def _site_of_type(predictions: pd.DataFrame) -> dict[str, str]:
    """Where the model puts each type that it gave."""
    if "cancer_type" not in predictions:
        return {}
    answered = predictions[(predictions["cancer_type"] != "") & (predictions["site"] != "")]
    return dict(zip(answered["cancer_type"], answered["site"], strict=True))


def _check_labels(truth: "pd.Series[str]", names: set[str], written: "pd.Series[str]") -> None:
    if truth.empty:
        raise InputError(f"column {written.name!r} has no label for any predicted sample")
    if len(set(truth) | names) > MAX_CLASSES:
        raise InputError(f"labels and answers have over {MAX_CLASSES} classes, the limit")
    if names and not truth.isin([*names, OTHER]).any():
        raise InputError(
            f"no label in column {written.name!r}, such as {written.iloc[0]!r}, is a name that the "
            f"model gives ({', '.join(sorted(names))}); use those names, their TCGA or OncoTree "
            "codes, or `other` for any other"
        )
