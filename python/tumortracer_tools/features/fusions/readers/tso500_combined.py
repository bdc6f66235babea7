"""TSO500's CombinedVariantOutput.tsv: small tables under headings such as `[Fusions]`."""

import re
from pathlib import Path

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.columns import key
from tumortracer_tools.formats.numbers import MISSING
from tumortracer_tools.formats.rows import split
from tumortracer_tools.formats.text import open_text

from .records import UNNAMED, FusionFile, Rearrangement, gene_named, pair_named

_FIRST_HEADING = "[Analysis Details]"


def is_combined_output(path: Path) -> bool:
    with open_text(path, errors="replace") as file:
        return _FIRST_HEADING in file.read(1000)


def read(path: Path) -> FusionFile:
    sections = _sections(path)
    details = {key(name): value for name, value, *_ in sections.get(key(_FIRST_HEADING), [])}
    headings = [name for name in sections if name.endswith("fusions")]
    if not headings:
        raise InputError("has no [Fusions] section", path)
    # A run without RNA writes NA under [Fusions], just as one that found none does.
    if headings == ["fusions"] and details.get("rnasampleid", "unstated") in MISSING:
        raise InputError("is of a run without RNA, which measures no fusions; leave it out", path)
    sample = details.get("pairid") or details.get("sampleid") or UNNAMED

    def first_cells(heading: str) -> list[str]:
        return [row[0] for row in sections.get(heading, [])[1:] if row[0] not in MISSING]

    # `EML4-ALK` is 5' then 3' here, and `EML4/ALK` has no order.
    records = [pair_named(cell, ("-", "::")) for name in headings for cell in first_cells(name)]
    for gene in map(gene_named, first_cells("splicevariants")):
        records.append(Rearrangement(gene, gene))
    return FusionFile(path, "TSO500", {sample: records})


def _sections(path: Path) -> dict[str, list[list[str]]]:
    sections: dict[str, list[list[str]]] = {}
    rows: list[list[str]] = []
    with open_text(path, errors="replace") as file:
        for line in file:
            cells = [*split(line, "\t" if "\t" in line else ","), ""]
            if re.fullmatch(r"\[.+\]", cells[0]):
                rows = sections.setdefault(key(cells[0]), [])
            elif any(cells):
                rows.append(cells)
    return sections
