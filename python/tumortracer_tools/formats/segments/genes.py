"""Copy number with one row a gene, as panels report it: a fold change, or a number of copies."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.columns import GENE, SAMPLE, START
from tumortracer_tools.formats.delimited import Table, sample_named_after
from tumortracer_tools.formats.gene_matrix import MAX_VALUES, GeneMatrix, human_symbols
from tumortracer_tools.formats.segments.layouts import COPIES

FOLD_CHANGE = ("fold_change", "fc")


@dataclass(frozen=True)
class GeneValues:
    format: str
    unit: str  # "fold change", "copy number" or "discrete calls"
    matrix: GeneMatrix


def recognises(table: Table) -> bool:
    """Copies with coordinates are segments, even if they name their genes."""
    return table.has(GENE, FOLD_CHANGE) or (table.has(GENE, COPIES) and not table.has(START))


def read(table: Table) -> GeneValues:
    is_ratio = table.has(FOLD_CHANGE)
    cells = table.read(
        {"sample": SAMPLE, "gene": GENE}, numbers={"value": FOLD_CHANGE if is_ratio else COPIES}
    )
    if "sample" not in cells:
        cells["sample"] = sample_named_after(table.path)
    return gene_values(cells, "gene list", "fold change" if is_ratio else "copy number", table.path)


def gene_values(cells: pd.DataFrame, format: str, unit: str, path: Path) -> GeneValues:
    """`cells` has `sample`, `gene` and `value`, by line. A gene with no row was not measured."""
    if cells.empty:
        raise InputError("has a header but no genes; leave it out if nothing was found", path)
    faults = {
        "has no sample name": cells["sample"] == "",
        f"has a {unit} that is negative or infinite; give it unlogged": (cells["value"] < 0)
        | np.isinf(cells["value"]),
    }
    for cause, at_fault in faults.items():
        if at_fault.any():
            raise InputError(f"line {at_fault.idxmax()} {cause}", path)
    column, samples = pd.factorize(cells["sample"].str.replace(r"\s+", " ", regex=True))
    # A gene may have several rows in a sample, and the matrix keeps them all.
    repeat = cells.groupby([column, cells["gene"]]).cumcount()
    rows = cells["gene"].astype("str").groupby([cells["gene"], repeat])
    row, genes = rows.ngroup(), rows.first()
    if len(genes) * len(samples) > MAX_VALUES:
        raise InputError(f"is over the limit of {MAX_VALUES:,} values", path)
    values = np.full((len(genes), len(samples)), np.nan, np.float32)
    values[row, column] = cells["value"].clip(upper=1e6)
    symbols = human_symbols([genes.tolist()], path)
    return GeneValues(format, unit, GeneMatrix(samples.tolist(), symbols, values))
