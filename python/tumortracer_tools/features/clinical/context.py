"""What is known about a patient besides the tumour's features, from a sheet or from options."""

import logging
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Unpack

import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.features.options import CLINICAL, Clinical
from tumortracer_tools.formats.sheets import is_unknown, parse_sex, read_sheet, sexes

from .stain_results import Stains, read_stains
from .terms import is_stated

log = logging.getLogger(__name__)

MAX_AGE = 120
_METASTASIS = {"metastasis", "metastatic", "distant organ metastasis", "lymph node metastasis"}


@dataclass(frozen=True)
class Context:
    """Texts other than `sex` are as the sheet has them. None is not known."""

    sex: str | None = None  # "female" or "male"
    patient: str | None = None
    biopsy_site: str | None = None
    age: float | None = None  # years
    histology: str | None = None
    excluded_sites: tuple[str, ...] = ()
    columns: Mapping[str, str] = field(default_factory=dict)  # the sheet's other filled cells
    stains: str | None = None

    def updated(self, newer: "Context") -> "Context":
        known = {name: value for name, value in vars(newer).items() if value not in (None, ())}
        known["columns"] = {**self.columns, **newer.columns}
        return replace(self, **known)

    def stated(self) -> dict[str, frozenset[str]]:
        """The clinical facts that are known, spelled so that they can be compared."""
        facts = {}
        for name in CLINICAL:
            value = getattr(self, name)
            if value not in (None, ()):
                text = ",".join(value) if isinstance(value, tuple) else str(value)
                facts[name] = frozenset(re.split(", *", text.casefold()))
        return facts

    def texts(self) -> dict[str, str]:
        """The clinical facts that are known, as they were given."""
        texts = {
            "sex": self.sex,
            "age": None if self.age is None else f"{self.age:g}",
            "biopsy_site": self.biopsy_site,
            "histology": self.histology,
            "excluded_sites": ", ".join(filter(is_stated, self.excluded_sites)),
            "stains": self.stains,
        }
        return {part: text for part, text in texts.items() if text and is_stated(text)}

    def read_stains(self) -> Stains:
        return read_stains(self.stains if self.stains and is_stated(self.stains) else "")

    def contradiction(self, other: "Context") -> str | None:
        """The first clinical fact that both state, and differently."""
        ours, theirs = self.stated(), other.stated()
        return next((name for name in ours if name in theirs and ours[name] != theirs[name]), None)


def read_context(path: Path) -> dict[str, Context]:
    """Every sample of a sheet. One with several rows takes each column's first filled cell."""
    sheet = read_sheet(path)
    sex = sexes(sheet, path)
    if "metastatic_site" in sheet and "biopsy_site" not in sheet:
        # In cBioPortal this is the biopsy site only for a metastasis, and not for a primary.
        kinds = sheet.get("sample_type", pd.Series("metastasis", sheet.index))
        is_metastasis = kinds.str.lower().isin(_METASTASIS)
        sheet["biopsy_site"] = sheet.pop("metastatic_site").where(is_metastasis, "")
    names = sheet.columns.tolist()
    rows = [dict(zip(names, row, strict=True)) for row in sheet.to_numpy(object).tolist()]
    _report_odd_ages(row.get("age", "") for row in rows)
    contexts: dict[str, Context] = {}
    for line, row in zip(sheet.index, rows, strict=True):
        sample = row.pop("sample")
        try:
            context = _context(row, sex.get(sample))
        except InputError as error:
            raise InputError(f"line {line}: {error}", path) from error
        if earlier := contexts.get(sample):
            if fact := context.contradiction(earlier):
                raise InputError(f"line {line} gives sample {sample!r} a second {fact}", path)
            context = context.updated(earlier)
        contexts[sample] = context
    return contexts


def context_of_options(**clinical: Unpack[Clinical]) -> Context:
    """Each option is read as the sheet's cell of its name."""
    if unknown := clinical.keys() - set(CLINICAL):
        raise TypeError(f"there is no option {min(unknown)!r}")
    cells = {name: _cell(value) for name, value in clinical.items()}
    _report_odd_ages([cells.get("age", "")])
    return _context(cells, parse_sex(cells.get("sex", "")))


def _cell(value: object) -> str:
    if isinstance(value, Mapping):  # its values would be lost
        raise InputError("the clinical options take text or a list of texts, not a dictionary")
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ";".join(map(str, value))
    return "" if value is None else str(value).strip()


def _context(cells: Mapping[str, str], sex: str | None) -> Context:
    known = {name: cells[name] for name in CLINICAL if not is_unknown(cells.get(name, ""))}
    excluded = map(str.strip, re.split("[;|]", known.get("excluded_sites", "")))
    read_stains(known.get("stains", ""))  # which refuses a contradiction
    return Context(
        sex=sex,
        patient=None if is_unknown(cells.get("patient", "")) else cells["patient"],
        biopsy_site=known.get("biopsy_site"),
        age=_years(known["age"]) if "age" in known else None,
        histology=known.get("histology"),
        excluded_sites=tuple(filter(None, excluded)),
        stains=known.get("stains"),
        columns={n: text for n, text in cells.items() if text and n not in (*CLINICAL, "patient")},
    )


def _report_odd_ages(texts: Iterable[str]) -> None:
    if odd := [text for text in texts if not is_unknown(text) and _years(text) is None]:
        log.warning("Ignored ages that are not in years: %d, such as %r.", len(odd), odd[0])


def _years(text: str) -> float | None:
    try:
        years = float(text.replace(",", "."))
    except ValueError:
        return None
    return years if 0 <= years <= MAX_AGE else None
