"""Refusing a file with its cause: it was mistaken for another, or a line of it is at fault."""

import csv
from pathlib import Path

import pandas as pd

from tumortracer_tools.data import DATA
from tumortracer_tools.errors import InputError

from .columns import spellings
from .delimited import Table


def refuse_mistaken(table: Table, kind: str) -> None:
    """A file is known by a line that `begins` so, or by the columns that it `has` and `lacks`."""
    with (DATA / "formats/mistaken_files.tsv").open(encoding="utf-8") as file:
        for rule in csv.DictReader(file, delimiter="\t"):
            if rule["begins"]:
                fits = any(line.lstrip('"').startswith(rule["begins"]) for line in table.head)
            else:
                fits = table.has(*map(spellings, rule["has"].split()))
                fits &= not table.has(spellings(rule["lacks"]))
            if fits and kind in rule["given_as"].split():
                raise InputError(rule["cause"], table.path)


def refuse_lines(at_fault: "pd.Series[bool]", cause: str, path: Path) -> None:
    """`at_fault` is indexed by the line of the file."""
    if at_fault.any():
        raise InputError(f"line {at_fault.idxmax()} {cause}", path)
