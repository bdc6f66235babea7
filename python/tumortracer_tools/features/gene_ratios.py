"""Continuous copy number by gene. Given for the whole genome, it is as good as segments."""

from dataclasses import replace
from pathlib import Path
from typing import Final

import numpy as np
import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.features.segment_coverage import MIN_GENE_SHARE
from tumortracer_tools.formats.segments.genes import CALLS, GeneValues
from tumortracer_tools.formats.segments.records import Segments, log2, segment_rows
from tumortracer_tools.genome.genes import gene_spans

LAYOUT_BUILD: Final = "GRCh37"
_LEVELS = (-2, -1.5, -1, 0, 1, 2)
_GISTIC_CAP = 3.657  # its limit of 1.5 in log2, as copies minus two


def in_known_unit(found: GeneValues, path: Path) -> GeneValues:
    """Logs become fold changes. cBioPortal gives a matrix's unit only in the name of its file."""
    values, name = found.matrix.values, path.name.lower()
    measured = values[~np.isnan(values)]
    others = measured[~np.isin(measured, _LEVELS)]
    if found.unit == CALLS and len(others):
        is_linear = "linear" in name or abs(measured.max() - _GISTIC_CAP) < 0.001
        is_centred = measured.min() < 0 or np.median(measured) < 0.5
        if is_linear and not is_centred:
            return replace(
                found, unit="copy number" if np.median(measured) > 1.5 else "fold change"
            )
        if not is_centred or not (is_linear or "log2" in name or _is_segmented(found)):
            raise InputError(
                f"has the value {others[0]:g}, but a table of genes must hold discrete calls from "
                "-2 to 2, or a column named fold_change, copy_number or log2; for several samples' "
                "log2 ratios, give the segments, or name the file data_log2_cna.txt",
                path,
            )
    elif found.unit == "log2 ratio":
        is_linear = False
    else:
        return found
    ratios = (values / 2 + 1).clip(min=0) if is_linear else np.exp2(values.clip(max=20))
    return GeneValues(found.format, "fold change", replace(found.matrix, values=ratios))


def spans_genome(found: GeneValues) -> bool:
    share = gene_spans(LAYOUT_BUILD)["symbol"].isin(found.matrix.symbols).mean()
    return found.unit in ("fold change", "copy number") and bool(share >= MIN_GENE_SHARE)


def _is_segmented(found: GeneValues) -> bool:
    """Neighbouring genes mostly share their copy number, and never their expression."""
    steps = np.diff(_in_genome_order(found), axis=0)
    return np.count_nonzero(steps == 0) > np.count_nonzero(np.abs(steps) > 0)


def _in_genome_order(found: GeneValues) -> pd.DataFrame:
    by_gene = pd.DataFrame(found.matrix.values, found.matrix.symbols, found.matrix.samples)
    return by_gene.groupby(level=0).first().reindex(gene_spans(LAYOUT_BUILD)["symbol"])


def as_segments(found: GeneValues, path: Path) -> Segments:
    """Each gene's value holds up to the next gene, and equal neighbours make one segment."""
    genes = gene_spans(LAYOUT_BUILD)
    chrom, start = genes["chrom"].to_numpy(), genes["start"].to_numpy()
    is_last = np.append(chrom[1:] != chrom[:-1], True)
    end = np.where(is_last, genes["end"], np.roll(start, -1))
    values = _in_genome_order(found).to_numpy().T
    ends_run = is_last | (values != np.roll(values, -1, axis=1))
    sample, last = np.nonzero(ends_run)
    first = np.nonzero(np.roll(ends_run, 1, axis=1))[1]
    names, value = np.array(found.matrix.samples, object)[sample], values[sample, last]
    columns = {"sample": names, "chrom": chrom[first], "start": start[first], "end": end[last]}
    rows = segment_rows(pd.DataFrame(columns), path, first_base=0)
    if found.unit == "copy number":
        return Segments(found.format, "copy number", rows.assign(value=value.astype(float)))
    return Segments(found.format, "log2 ratio", rows.assign(value=log2(value.astype(float))))
