"""GMT gene sets: on each line a name, a description, then genes, with tabs between."""

import csv
from pathlib import Path

from tumortracer_tools.errors import InputError

from .text import open_text


def read_gmt(path: Path) -> dict[str, list[str]]:
    """Each set's genes, as the file writes them."""
    with open_text(path) as file:
        text = file.read()
    sets: dict[str, list[str]] = {}
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            cells = [cell.strip() for cell in next(csv.reader([line], delimiter="\t"))]
        except csv.Error as error:
            raise InputError(f"line {number} is not GMT ({error})", path) from error
        if not any(cells) or line.startswith("#"):
            continue
        if len(cells) < 2 or not cells[0]:
            raise InputError(
                f"line {number} is not GMT, which is a name, a description and genes, "
                "separated by tabs",
                path,
            )
        genes = [gene for gene in cells[2:] if gene]
        if sets.setdefault(cells[0], genes) != genes:
            raise InputError(f"line {number} gives the set {cells[0]!r} a second list", path)
    if not any(sets.values()):
        raise InputError("has no gene sets", path)
    return sets
