"""Predictions set beside their labels: one row a labelled tumour."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.sheets import column_name, read_sheet

LEVELS = {"site": "site_probability", "cancer_type": "type_probability"}
MAX_CLASSES = 200
MAX_SUBGROUPS = 100
_OTHER = "other"
_BLANK = {"", "-", ".", "?", "na", "n/a", "#n/a", "nan", "null", "unknown"}


@dataclass(frozen=True)
class Answers:
    """`rows` has sample, truth, answer, right, nameable, called, probability and confidence.

    A tumour is `nameable` when its label is one that the model can give.
    """

    level: str  # the column of the predictions that was compared
    rows: pd.DataFrame
    scores: pd.DataFrame  # the same tumours by site; no columns where the predictions have none
    subgroups: pd.DataFrame  # the same tumours by subgroup column; "" where blank
    unlabelled_called: "pd.Series[bool]"  # one for each prediction without a label
    unpredicted: int  # labelled samples that the predictions do not list


def read_answers(
    predictions: Path, labels: Path, label_column: str | None = None, subgroups: Sequence[str] = ()
) -> list[Answers]:
    """The answers at each level that the labels have, sites first."""
    table, sheet = _read_predictions(predictions), read_sheet(labels)
    pairs = _compared_columns(table, sheet, label_column, labels)
    groups = list(dict.fromkeys(column_name(name) for name in subgroups))
    for name in groups:
        if name not in sheet and name not in table:
            raise _no_column(name, sheet, labels)
    used = ["sample", *pairs.values(), *(name for name in groups if name in sheet)]
    sheet = sheet[list(dict.fromkeys(used))].drop_duplicates()
    if (again := sheet["sample"].duplicated()).any():
        raise InputError(f"line {again.idxmax()} repeats its sample with other values", labels)
    try:
        return join_answers(table, sheet, pairs, groups)
    except InputError as error:
        raise InputError(str(error), labels) from error


def join_answers(
    predictions: pd.DataFrame,
    labels: pd.DataFrame,
    pairs: dict[str, str],
    subgroups: Sequence[str] = (),
) -> list[Answers]:
    """`pairs` maps a column of the predictions to the column of labels that it should equal."""
    table = predictions.set_index("sample").sort_index()
    sheet = labels.set_index("sample", drop=False)
    if table.index.intersection(sheet.index).empty:
        raise InputError(f"names none of the predicted samples, such as {table.index[0]!r}")
    own = sheet.reindex(table.index).fillna("")
    groups = pd.DataFrame({g: _blanked((own if g in own else table)[g]) for g in subgroups})
    groups = groups.reindex(table.index)
    for name in subgroups:
        if groups[name].nunique() > MAX_SUBGROUPS:
            raise InputError(f"column {name!r} has over {MAX_SUBGROUPS} subgroups, the limit")
    scores = table.filter(regex="^p_").rename(columns=lambda name: name.removeprefix("p_"))
    scores = scores.set_axis(_spelled_as(scores.columns.to_series(), table.get("site", ())), axis=1)
    called = table["called"] == "yes" if "called" in table else None
    nameable = pd.Series(True, index=table.index)
    found: list[Answers] = []
    for level, column in pairs.items():
        ranked = list(scores.columns) if level == "site" else []
        answer = _spelled_as(table[level], ranked)
        names = {*answer, *ranked} - {""}
        truth = _spelled_as(_blanked(own[column]), [_OTHER, *sorted(names)])
        labelled = truth != ""
        if found and not truth.isin(names).any():  # as with a model that names only sites
            continue
        _check_labels(truth[labelled], names, column)
        nameable = nameable & (truth != _OTHER)
        if ranked:
            nameable &= truth.isin(names) | ~labelled
        is_called = (answer != "") if called is None else called & (answer != "")
        probability = table.get(LEVELS[level], np.nan)
        rows = pd.DataFrame(
            {
                "truth": truth,
                "answer": answer,
                "right": (truth == answer) & nameable,
                "nameable": nameable,
                "called": is_called,
                "probability": probability,
                "confidence": table.get("confidence", probability),
            }
        )
        found.append(
            Answers(
                level,
                rows[labelled].reset_index(),
                scores.loc[labelled, ranked].reset_index(drop=True),
                groups[labelled].reset_index(drop=True),
                is_called[~labelled],
                int((_blanked(sheet[column]) != "").sum() - labelled.sum()),
            )
        )
    return found


def compare_names(truth: Sequence[str], answers: Sequence[str]) -> Answers:
    """Bare answers, all of them calls, with no scores."""
    rows = pd.DataFrame({"truth": truth, "answer": answers})
    rows = rows.assign(right=rows["truth"] == rows["answer"], nameable=True, called=True)
    rows = rows.assign(probability=np.nan, confidence=np.nan)
    nothing = rows[[]]
    return Answers("cancer_type", rows, nothing, nothing, rows["called"][:0], 0)


def _check_labels(truth: "pd.Series[str]", names: set[str], column: str) -> None:
    if truth.empty:
        raise InputError(f"column {column!r} has no label for any predicted sample")
    if len(set(truth) | names) > MAX_CLASSES:
        raise InputError(f"labels and answers have over {MAX_CLASSES} classes, the limit")
    if names and not truth.isin([*names, _OTHER]).any():
        raise InputError(
            f"no label in column {column!r}, such as {truth.iloc[0]!r}, is a name that the model "
            f"gives ({', '.join(sorted(names))}); use those names, or `other` for any other"
        )


def _key(name: str) -> str:
    return re.sub(r"[\s_]+", "_", unicodedata.normalize("NFKC", name).casefold().rstrip("."))


def _spelled_as(texts: "pd.Series[str]", names: Iterable[str]) -> "pd.Series[str]":
    """`Soft tissue` is the model's `soft_tissue`."""
    exact = dict.fromkeys(names)
    spelling = {_key(name): name for name in exact}
    return texts.map(lambda text: text if text in exact else spelling.setdefault(_key(text), text))


def _blanked(texts: "pd.Series[str]") -> "pd.Series[str]":
    texts = texts.astype("str").fillna("")
    return texts.mask(texts.str.lower().isin(_BLANK), "")


def _no_column(name: str, sheet: pd.DataFrame, path: Path) -> InputError:
    return InputError(f"has no column {name!r} (its columns: {', '.join(sheet.columns)})", path)


def _compared_columns(
    table: pd.DataFrame, sheet: pd.DataFrame, label_column: str | None, path: Path
) -> dict[str, str]:
    levels = [level for level in LEVELS if level in table]
    if label_column is None:
        if pairs := {level: level for level in levels if level in sheet}:
            return pairs
        raise InputError(
            f"has no column {' or '.join(map(repr, levels))}; name the labels with "
            f"--label-column (its columns: {', '.join(sheet.columns)})",
            path,
        )
    column = column_name(label_column)
    if column not in sheet:
        raise _no_column(column, sheet, path)
    given = set(sheet[column].map(_key))
    return {max(levels, key=lambda level: len(given & set(table[level].map(_key)))): column}


def _read_predictions(path: Path) -> pd.DataFrame:
    table = read_sheet(path)
    if not any(level in table for level in LEVELS):
        raise InputError("has no column 'site'; give the table that `predict` wrote", path)
    if (again := table["sample"].duplicated()).any():
        raise InputError(f"line {again.idxmax()} repeats its sample", path)
    if "called" in table:
        table["called"] = table["called"].str.lower()
        if (odd := ~table["called"].isin(["yes", "no"])).any():
            raise InputError(f"line {odd.idxmax()}: `called` is neither yes nor no", path)
    for name in table.columns:
        if name in LEVELS:
            table[name] = _blanked(table[name])
        elif name.startswith("p_") or name in ("confidence", *LEVELS.values()):
            texts = _blanked(table[name])
            numbers = pd.to_numeric(texts, errors="coerce").astype(float)
            if (odd := (texts != "") & ~numbers.between(0, 1)).any():
                raise InputError(
                    f"line {odd.idxmax()}: {name} is {texts[odd].iloc[0]!r}, not a number from "
                    "0 to 1 written like 0.25",
                    path,
                )
            table[name] = numbers
    return table
