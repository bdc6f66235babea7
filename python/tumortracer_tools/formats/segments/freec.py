"""Control-FREEC's _CNVs list, with or without its header, and its _ratio.txt."""

import numpy as np
import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.delimited import Table
from tumortracer_tools.formats.segments.records import Segments, log2, read_rows
from tumortracer_tools.genome.builds import AUTOSOMES, CHROMOSOMES

COLUMNS = ("chr", "start", "end", "copy number", "status", "genotype", "uncertainty")
COLUMNS_WITH_NORMAL = (*COLUMNS, "somatic/germline")
STATUSES = ("gain", "loss", "neutral", "normal")


def recognises(table: Table) -> bool:
    return table.has(*COLUMNS[:5]) or table.has("Ratio", "MedianRatio") or _lacks_header(table)


def _lacks_header(table: Table) -> bool:
    return len(table.header) >= 5 and table.header[4] in STATUSES


def read(table: Table) -> Segments:
    if table.has("MedianRatio"):
        rows = read_rows(table, [table.column("Ratio")], log2, has_end=False)
        return Segments("Control-FREEC ratios", "log2 ratio", rows, are_bins=True)
    if _lacks_header(table):
        table = table.headerless(COLUMNS_WITH_NORMAL)
    rows = read_rows(table, [table.column("copy number")], first_base=0)
    if rows["sample"].nunique() > 1:
        raise InputError("holds several samples from Control-FREEC; give one file each", table.path)
    status = _words(table, "status")
    if table.has("somatic/germline"):
        rows.loc[_words(table, "somatic/germline") == "germline", "value"] = np.nan
    on_autosome = rows["chrom"].between(0, len(AUTOSOMES) - 1)
    on_x = rows["chrom"] == CHROMOSOMES.index("X")
    ploidy = _neutral(rows["value"][on_autosome], status[on_autosome], 2)
    neutral = ploidy, _neutral(rows["value"][on_x], status[on_x], ploidy)
    return Segments("Control-FREEC", "copy number", rows, neutral=neutral)


def _words(table: Table, column: str) -> "pd.Series[str]":
    blocks = table.blocks([table.column(column)], [])
    cells = pd.Series(np.concatenate([block.text[0] for block in blocks]), dtype="str")
    return cells.str.strip().str.lower()


def _neutral(copies: "pd.Series[float]", status: "pd.Series[str]", usual: float) -> float:
    """The file does not state its ploidy, but that lies above each loss and below each gain."""
    unchanged = copies[~status.isin(("gain", "loss"))].dropna()
    if len(unchanged):
        return float(unchanged.median())
    above_losses, below_gains = (
        copies[status == "loss"].max() + 1,
        copies[status == "gain"].min() - 1,
    )
    return float(np.fmin(np.fmax(usual, above_losses), below_gains))
