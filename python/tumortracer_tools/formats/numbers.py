"""Numbers as tools write them, people type them and spreadsheets save them."""

import re

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Floats

MISSING = ("", ".", "-", "--", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None")
# A spreadsheet saves 140453136 from a narrow cell as 1.4E+08. R's 1e+05 is exact.
ROUNDED = r"\d(?:[.,]\d{1,6})?E\+\d+"
_NUMBER = re.compile(r"[-+\u2212]?[.,]?\d[\d.,]*(e[-+]?\d+)?|[-+]?inf", re.I)
_GROUPED = r"-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?"
_GROUPED_WHOLE = r"[1-9]\d{0,2}(?:[,.'\s]\d{3})+"


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def typed_numbers(cells: "pd.Series[str]", has_decimal_comma: bool) -> Floats:
    """Reads a decimal comma, grouped thousands, a typeset minus and a percentage; else NaN.

    `1,234` is NaN too, unless another cell shows what its comma means.
    """
    text = cells.str.replace("\u2212", "-").str.removesuffix("%").str.rstrip()
    commas = text[text.str.contains(r"^[-+]?\d[\d.]*,[\d,.]+(?:[eE][-+]?\d+)?$")]
    if has_decimal_comma or not commas.str.fullmatch(_GROUPED).all():
        text = text.str.replace(",", ".")
    elif commas.str.contains(r",.*[,.]").any():
        text = text.str.replace(",", "")
    values = pd.to_numeric(text, errors="coerce").to_numpy(np.float64)
    return np.where(cells.str.endswith("%"), values / 100, values)


def typed_positions(cells: "pd.Series[str]") -> Floats:
    """A position has no decimals, so any mark between its thousands groups them."""
    plain = cells.mask(
        cells.str.fullmatch(_GROUPED_WHOLE), cells.str.replace(r"\D", "", regex=True)
    )
    exact = plain.mask(plain.str.fullmatch(ROUNDED), "")
    return pd.to_numeric(exact, errors="coerce").to_numpy(np.float64)
