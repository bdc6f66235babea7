"""Refusing a file with its cause: it was mistaken for another, or a line of it is at fault."""

from pathlib import Path

import pandas as pd

from tumortracer_tools.data import shipped_rows
from tumortracer_tools.errors import InputError

from .columns import spellings
from .delimited import Table


def refuse_mistaken(table: Table, kind: str) -> None:
    """A file is known by a line that `begins` so, or by the columns that it `has` and `lacks`."""
    for kinds, begins, has, lacks, cause in shipped_rows("formats/mistaken_files"):
        if begins:
            fits = any(line.lstrip('"').startswith(begins) for line in table.head)
        else:
            fits = table.has(*map(spellings, has.split())) and not table.has(spellings(lacks))
        if fits and kind in kinds.split():
            raise InputError(cause, table.path)


def refuse_lines(at_fault: "pd.Series[bool]", cause: str, path: Path | str) -> None:
    """`at_fault` is indexed by the line of the file."""
    if at_fault.any():
        raise InputError(f"line {at_fault.idxmax()} {cause}", path)
