"""Control-FREEC's _CNVs list, with or without its header."""

import numpy as np
import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.delimited import Table
from tumortracer_tools.genome.builds import AUTOSOMES, CHROMOSOMES

from .records import Layout, Segments, read_rows

COLUMNS = ("chr", "start", "end", "copy number", "status", "genotype", "uncertainty")
ORIGIN = "somatic/germline"
STATUSES = ("gain", "loss", "neutral", "normal")
_LAYOUT = Layout("Control-FREEC", "as written", ["copy number"], first_base=0)


def recognises(table: Table) -> bool:
    is_row = len(table.header) >= 5 and table.header[4].lower() in STATUSES
    return is_row or table.has(*COLUMNS[:5])


def read(table: Table) -> Segments:
    if not table.has(*COLUMNS[:5]):
        table = table.headerless([*COLUMNS, ORIGIN, "percentage of germline"])
    # A row with no genotype, as on a male chrX, leaves out two cells and has its origin there.
    texts = {"status": "status", "origin": ORIGIN, "early origin": "genotype"}
    rows = read_rows(table.with_short_rows(5), _LAYOUT, texts=texts)
    if rows["sample"].nunique() > 1:
        raise InputError("holds several samples from Control-FREEC; give one file each", table.path)
    words = {name: rows.pop(name).str.lower() for name in texts if name in rows}
    status = words.pop("status")
    for origin in words.values():
        rows.loc[origin == "germline", "value"] = np.nan
    on_autosome = rows["chrom"].between(0, len(AUTOSOMES) - 1)
    on_x = rows["chrom"] == CHROMOSOMES.index("X")
    ploidy = _neutral(rows["value"][on_autosome], status[on_autosome], 2)
    neutral = ploidy, _neutral(rows["value"][on_x], status[on_x], ploidy)
    return Segments(_LAYOUT.name, "copy number", rows, neutral=neutral)


def _neutral(copies: "pd.Series[float]", status: "pd.Series[str]", usual: float) -> float:
    """The file does not state its ploidy, but that lies above each loss and below each gain."""
    unchanged = copies[~status.isin(("gain", "loss"))].dropna()
    if len(unchanged):
        return float(unchanged.median())
    above_losses = copies[status == "loss"].max() + 1
    below_gains = copies[status == "gain"].min() - 1
    return float(np.fmin(np.fmax(usual, above_losses), below_gains))
