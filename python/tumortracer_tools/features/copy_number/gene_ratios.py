"""Continuous copy number by gene. Given for the whole genome, it is as good as segments."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Final

import numpy as np
import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.features.assay import Assay
from tumortracer_tools.features.table import FeatureTable
from tumortracer_tools.genome.genes import gene_spans

from .coverage import MIN_GENE_SHARE
from .readers.genes import CALLS, GeneValues
from .readers.records import Segments, SegmentUnit, log2, segment_rows
from .rows import segment_features

_BUILD: Final = "GRCh37"  # these files give genes no coordinates, so either build would do
_LEVELS = (-2, -1.5, -1, 0, 1, 2)
_GISTIC_CAP = 3.657  # its limit of 1.5 in log2, as copies minus two


def in_known_unit(file: GeneValues, path: Path) -> GeneValues:
    """Turn logs into fold changes. cBioPortal gives a matrix's unit only in its file name."""
    values, name, is_linear = file.matrix.values, path.name.lower(), False
    measured = values[~np.isnan(values)]
    if file.unit == CALLS and len(others := measured[~np.isin(measured, _LEVELS)]):
        is_linear = "linear" in name or abs(measured.max() - _GISTIC_CAP) < 0.001
        is_centred = (middle := np.median(measured)) < 0.5 or measured.min() < 0
        if "linear" in name and not is_centred:
            return replace(file, unit="copy number" if middle > 1.5 else "fold change")
        if not is_centred or not ("linear" in name or "log2" in name or _is_segmented(file)):
            raise InputError(
                f"has the value {others[0]:g}, but a table of genes must hold discrete calls from "
                "-2 to 2, or a column named fold_change, copy_number or log2; for several samples' "
                "log2 ratios, give the segments, or name the file data_log2_cna.txt",
                path,
            )
    elif file.unit != "log2 ratio":
        return file
    ratios = (values / 2 + 1).clip(min=0) if is_linear else np.exp2(values.clip(max=20))
    return GeneValues(file.format, "fold change", replace(file.matrix, values=ratios))


def spans_genome(file: GeneValues) -> bool:
    share = gene_spans(_BUILD)["symbol"].isin(file.matrix.symbols).mean()
    return file.unit in ("fold change", "copy number") and bool(share >= MIN_GENE_SHARE)


def _is_segmented(file: GeneValues) -> bool:
    """Neighbouring genes mostly share their copy number, and never their expression."""
    steps = np.diff(_in_genome_order(file), axis=0)
    return bool(np.count_nonzero(steps == 0) > np.count_nonzero(np.abs(steps) > 0))


def _in_genome_order(file: GeneValues) -> pd.DataFrame:
    by_gene = pd.DataFrame(file.matrix.values, file.matrix.symbols, file.matrix.samples)
    return by_gene.groupby(level=0).first().reindex(gene_spans(_BUILD)["symbol"])


def genome_features(
    file: GeneValues, path: Path, assay_of: Callable[[str], Assay], all_genes: bool
) -> FeatureTable:
    """Each gene's value holds up to the next gene, and equal neighbours make one segment."""
    genes = gene_spans(_BUILD)
    chrom, start = genes["chrom"].to_numpy(), genes["start"].to_numpy()
    is_last = np.append(chrom[1:] != chrom[:-1], True)
    end = np.where(is_last, genes["end"], np.roll(start, -1))
    values = _in_genome_order(file).to_numpy(np.float64).T
    ends_run = is_last | (values != np.roll(values, -1, axis=1))
    sample, last = np.nonzero(ends_run)
    first = np.nonzero(np.roll(ends_run, 1, axis=1))[1]
    names, value = np.array(file.matrix.samples, object)[sample], values[sample, last]
    columns = {"sample": names, "chrom": chrom[first], "start": start[first], "end": end[last]}
    rows = segment_rows(pd.DataFrame(columns), path, first_base=0)
    unit: SegmentUnit = "copy number" if file.unit == "copy number" else "log2 ratio"
    rows["value"] = value if unit == "copy number" else log2(value)
    table = segment_features(Segments(file.format, unit, rows), path, _BUILD, assay_of, all_genes)
    samples = {name: replace(info, build=None) for name, info in table.samples.items()}
    return replace(table, samples=samples)
