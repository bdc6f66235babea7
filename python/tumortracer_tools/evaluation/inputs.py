"""Reading and checking the predictions and the labels."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.refusals import refuse_lines
from tumortracer_tools.formats.sheets import column_name, read_sheet
from tumortracer_tools.taxonomy import homonyms, lookup

from .answers import LEVELS, Answers, join_answers
from .label_names import as_types, blanked, spelled_as

Source = str | Path | pd.DataFrame


def read_answers(
    predictions: Source,
    labels: Source,
    label_column: str | None = None,
    subgroups: Sequence[str] = (),
    studies: Sequence[str] = (),
) -> list[Answers]:
    """The answers at each level that the labels have, sites first."""
    table, sheet = _read_predictions(predictions), read_sheet(labels)
    try:
        pairs = _compared_columns(table, sheet, label_column)
        for column in set(pairs.values()):
            sheet[column] = sheet[column].replace(homonyms(column, set(sheet[column])))
        groups = list(dict.fromkeys(map(column_name, _listed(subgroups))))
        for name in groups:
            if name not in table:
                _require_column(sheet, name)
        studies = _listed(studies)
        if "study" in sheet:
            sheet["study"] = spelled_as(blanked(sheet["study"]), studies)
        if studies:
            sheet = _of_studies(sheet, studies)
        used = sheet.columns.intersection(["sample", "study", *pairs.values(), *groups])
        sheet = sheet[used].drop_duplicates()
        if (again := sheet["sample"].duplicated()).any():
            raise InputError(f"line {again.idxmax()} repeats its sample with other values")
        if studies and (chosen := table["sample"].isin(sheet["sample"])).any():
            table = table[chosen]
        return join_answers(table, sheet, pairs, groups)
    except InputError as error:
        raise InputError(str(error), _where(labels, "the labels")) from error


def _listed(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else list(names)


def _where(source: Source, frame_name: str) -> str | Path:
    return frame_name if isinstance(source, pd.DataFrame) else source


def _require_column(sheet: pd.DataFrame, name: str) -> None:
    if name not in sheet:
        raise InputError(f"has no column {name!r} (its columns: {', '.join(sheet.columns)})")


def _of_studies(sheet: pd.DataFrame, studies: Sequence[str]) -> pd.DataFrame:
    _require_column(sheet, "study")
    known = sorted(set(sheet["study"]) - {""})
    if absent := [study for study in studies if study not in known]:
        raise InputError(f"has no study {absent[0]!r} (its studies: {', '.join(known)[:200]})")
    return sheet[sheet["study"].isin(studies)]


def _compared_columns(
    table: pd.DataFrame, sheet: pd.DataFrame, label_column: str | None
) -> dict[str, str]:
    levels = [level for level in LEVELS if level in table]
    if label_column is None:
        pairs = {level: level for level in levels if level in sheet}
        if not pairs and "cancer_type" in sheet:  # its codes tell the sites
            pairs = {"site": "cancer_type"}
        if not pairs:
            raise InputError(
                f"has no column {' or '.join(map(repr, levels))}; name the labels with "
                f"--label-column (its columns: {', '.join(sheet.columns)})"
            )
    else:
        _require_column(sheet, column := column_name(label_column))

        def shared_names(level: str) -> int:
            names = set(table[level]) - {""}
            return len(names & set(as_types(sheet[column], names)))

        pairs = {max(levels, key=shared_names): column}
    if "site" in table and "site" not in sheet and "site" not in pairs:
        sites = [kind.site for code in set(sheet[pairs["cancer_type"]]) if (kind := lookup(code))]
        names = {*table["site"], *table.filter(regex="^p_").columns.str.removeprefix("p_")}
        if spelled_as(pd.Series(sites, dtype="str"), names).isin(names).any():
            return {"site": pairs["cancer_type"]} | pairs
    return pairs


def _read_predictions(source: Source) -> pd.DataFrame:
    table, where = read_sheet(source), _where(source, "the predictions")
    if not any(level in table for level in LEVELS):
        raise InputError("has no column 'site'; give the table that `predict` wrote", where)
    refuse_lines(table["sample"].duplicated(), "repeats its sample", where)
    if "called" in table:
        table["called"] = table["called"].str.lower()
        if (odd := ~table["called"].isin(["yes", "no"])).any():
            raise InputError(f"line {odd.idxmax()}: `called` is neither yes nor no", where)
    for name in table.columns:
        if name in LEVELS:
            table[name] = blanked(table[name])
        elif name.startswith("p_") or name in ("confidence", *LEVELS.values()):
            texts = blanked(table[name])
            numbers = pd.to_numeric(texts, errors="coerce").astype(float)
            if (odd := (texts != "") & ~numbers.between(0, 1)).any():
                raise InputError(
                    f"line {odd.idxmax()}: {name} is {texts[odd].iloc[0]!r}, not a number from "
                    "0 to 1 written like 0.25",
                    where,
                )
            table[name] = numbers
    return table
