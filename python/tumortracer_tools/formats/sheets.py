"""Sample sheets and label tables, as people type them and spreadsheets save them."""

import csv
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.text import open_text
from tumortracer_tools.output import from_text

MAX_CHARACTERS = 200_000_000
MAX_TITLE_LINES = 100
DELIMITERS = ("\t", ",", ";")

# Each stands for its value, unless the sheet also has a column of that name.
_SYNONYMS = {
    "sample_id": "sample",
    "sample_name": "sample",
    "patient_id": "patient",
    "gender": "sex",
    "tumour_column": "tumor_column",
}
_MATCHED_ELSEWHERE = {"sample", "path", "assay", "panel", "tumor_column"}
_SEXES = {
    **dict.fromkeys(("f", "female", "woman", "xx"), "female"),
    **dict.fromkeys(("m", "male", "man", "xy"), "male"),
}
_UNKNOWN = {"", "-", ".", "?", "u", "na", "n/a", "#n/a", "nan", "none", "null", "other"}
_UNKNOWN |= {"unknown", "unspecified", "not reported", "not available", "[not available]"}


def column_name(text: str) -> str:
    """How `read_sheet` spells a header: `Cancer Type` is `cancer_type`."""
    name = from_text(text.strip()).lower()
    # The rest of a `p_` column is a site, which may have spaces of its own.
    return name if name.startswith("p_") else re.sub(r"\s+", "_", name)


def read_sheet(path: Path, required: Sequence[str] = ("sample",)) -> pd.DataFrame:
    """Every cell as text, "" where blank, indexed by the line of the file."""
    with open_text(path) as file:
        text = file.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"is over the limit of {MAX_CHARACTERS // 10**6} MB for a sheet", path)
    if "\0" in text:
        raise InputError("holds zero bytes; save it as UTF-8 text", path)
    lines = text.split("\n")
    try:
        header_line, delimiter, names = _find_header(lines, required, path)
        rows = _rows(lines, header_line, delimiter, names, path)
    except csv.Error as error:
        raise InputError(f"is not a CSV or TSV table ({error})", path) from error
    if not rows:
        raise InputError("has a header but no rows", path)
    sheet = pd.DataFrame(list(rows.values()), index=list(rows), columns=names, dtype="str")
    sheet = sheet.drop(columns="", errors="ignore")
    # Labels that look the same must be the same.
    for name in set(sheet.columns) - _MATCHED_ELSEWHERE:
        sheet[name] = sheet[name].map(_plain)
    if "sample" in sheet:  # spelled as in feature tables
        sheet["sample"] = sheet["sample"].str.replace(r"\s+", " ", regex=True)
    if "sample" in required and (blank := sheet["sample"] == "").any():
        raise InputError(f"line {blank.idxmax()} has no sample name", path)
    return sheet


def _plain(cell: str) -> str:
    return cell if cell.isascii() else unicodedata.normalize("NFC", cell).replace("\xa0", " ")


def _names(cells: Sequence[str]) -> list[str]:
    names = [column_name(cell) for cell in cells]
    if names:
        names[0] = names[0].lstrip("#_") if names[0].startswith("#") else names[0]
    for synonym, name in _SYNONYMS.items():
        if synonym in names and name not in names:
            names[names.index(synonym)] = name
    return names


def _find_header(
    lines: list[str], required: Sequence[str], path: Path
) -> tuple[int, str, list[str]]:
    """The first line that names every required column, with its delimiter and names."""
    widest: list[str] = []
    for number, line in enumerate(lines[:MAX_TITLE_LINES], start=1):
        splits = {d: _names(next(csv.reader([line], delimiter=d))) for d in DELIMITERS}
        fitting = [d for d, names in splits.items() if any(names) and set(required) <= set(names)]
        if fitting:
            delimiter = max(fitting, key=lambda d: len(splits[d]))
            names = splits[delimiter]
            if twice := [name for name in names if name and names.count(name) > 1]:
                raise InputError(f"has two columns named {twice[0]!r}", path)
            return number, delimiter, names
        widest = max(widest, *([n for n in names if n] for names in splits.values()), key=len)
    if not widest:
        raise InputError("is empty", path)
    missing = " or ".join(repr(name) for name in required if name not in widest)
    raise InputError(f"has no column {missing} (its columns: {', '.join(widest)[:200]})", path)


def _rows(
    lines: list[str], header_line: int, delimiter: str, names: list[str], path: Path
) -> dict[int, list[str]]:
    rows = {}
    body = (f"{line}\n" for line in lines[header_line:])
    reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True)
    number = header_line + 1
    for row in reader:
        if row and row[-1].endswith("\n") and header_line + reader.line_num == len(lines):
            raise InputError(f"line {number} opens a quotation mark that is never closed", path)
        cells = [from_text(cell.strip()) for cell in row]
        if any(cells[len(names) :]):
            raise InputError(
                f"line {number} has {len(cells)} cells, but the header has {len(names)}", path
            )
        if any(cells):
            rows[number] = cells[: len(names)] + [""] * (len(names) - len(cells))
        number = header_line + reader.line_num + 1
    return rows


def parse_sex(text: str) -> str | None:
    """`female`, `male`, or None where the text says that it is unknown."""
    word = text.strip().lower()
    if word not in _SEXES and word not in _UNKNOWN:
        raise InputError(f"the sex {text!r} is not female, male, F, M, XX, XY or unknown")
    return _SEXES.get(word)


def sexes(sheet: pd.DataFrame, path: Path) -> dict[str, str]:
    """The sex of each sample for which the sheet gives one."""
    found: dict[str, str] = {}
    if "sex" not in sheet:
        return found
    for line, sample, text in zip(sheet.index, sheet["sample"], sheet["sex"], strict=True):
        try:
            sex = parse_sex(text)
        except InputError as error:
            raise InputError(f"line {line}: {error}", path) from error
        if sex and found.setdefault(sample, sex) != sex:
            raise InputError(f"line {line} gives sample {sample!r} a second sex", path)
    return found
