"""`expr-to-features`: expression files to TPM for each protein-coding gene."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Floats
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.assay import TRANSCRIPTOME
from tumortracer_tools.features.batch import check_inputs, remembering_last, run_batch, with_name
from tumortracer_tools.features.names import GENE
from tumortracer_tools.features.options import DEFAULT_OPTIONS, FeatureOptions, Paths, as_paths
from tumortracer_tools.features.table import FeatureTable, SampleInfo, combine
from tumortracer_tools.genome.builds import BUILDS
from tumortracer_tools.genome.genes import gene_arrays

from .readers import read_expression
from .units import CENTRED, UnusableError, to_tpm

DIGITS = 4
MIN_TPM = 1e-6


def expr_to_features(paths: Paths = (), options: FeatureOptions = DEFAULT_OPTIONS) -> FeatureTable:
    paths = as_paths(paths)
    check_inputs(paths, options)
    if options.files:
        convert = remembering_last(_convert)
        return run_batch(
            "expression",
            options.files,
            lambda entry: convert(entry.paths[0], options),
            options.keep_going,
        )
    return with_name(combine([_convert(path, options) for path in paths]), options.sample)


@cache
def exon_lengths() -> "pd.Series[float]":
    """By symbol in sorted order, from the newer build where it has the gene."""
    lengths: dict[str, int] = {}
    for genes in map(gene_arrays, BUILDS):
        lengths.update(zip(genes["symbol"].tolist(), genes["exon_length"].tolist(), strict=True))
    return pd.Series(dict(sorted(lengths.items())), dtype=float)


def _convert(path: Path, options: FeatureOptions) -> FeatureTable:
    expression, unit = read_expression(path), options.unit
    if expression.unit != "auto":
        if unit not in ("auto", expression.unit):
            raise InputError(
                f"the {expression.format} file gives {expression.unit}; leave out --unit", path
            )
        unit = expression.unit
    matrix, lengths = expression.matrix, exon_lengths()
    gene_of_row = lengths.index.get_indexer(matrix.symbols)
    coding = np.flatnonzero(gene_of_row >= 0)
    genes, gene = np.unique(gene_of_row[coding], return_inverse=True)
    gene_lengths = np.asarray(lengths, np.float64)[genes]
    known = np.count_nonzero(matrix.symbols.notna())
    read = {
        "format": expression.format,
        "genes read": str(len(gene_of_row)),
        "genes matched": f"{known / len(gene_of_row):.1%}",
        "dropped, unknown gene": str(len(gene_of_row) - known),
        "dropped, not protein-coding": str(known - len(coding)),
        "summed into another row of the gene": str(len(coding) - len(genes)),
    }
    read = {fact: text for fact, text in read.items() if text != "0"}

    samples = {}
    tpm = np.full((len(matrix.samples), len(genes)), np.nan, np.float32)
    for column, name in enumerate(matrix.samples):
        values = matrix.values[coding, column].astype(float)
        try:
            levels, read_as, scale = to_tpm(values, gene, gene_lengths, unit)
        except UnusableError as error:
            samples[name] = SampleInfo(TRANSCRIPTOME, problems=(str(error),), accounting=read)
            continue
        tpm[column] = _significant(levels)
        missing = np.count_nonzero(np.isnan(levels))
        facts = {"dropped, no value": str(missing)} if missing else {}
        facts["genes kept"] = str(len(genes) - missing)
        facts["unit"] = read_as
        facts["scale"] = scale
        samples[name] = SampleInfo(TRANSCRIPTOME, accounting=read | facts)
    # Among z-scores, a sample that is high in most genes would pass for logs.
    if 2 * sum(CENTRED in info.problems for info in samples.values()) > len(samples):
        raise InputError(CENTRED, path)
    if all(info.problems for info in samples.values()):
        raise InputError(samples[matrix.samples[0]].problems[0], path)
    del expression, matrix  # as large as the result
    return FeatureTable.of_matrix("expression", samples, GENE.of(lengths.index[genes]), tpm)


def _significant(values: Floats) -> Floats:
    scale = 10 ** (DIGITS - 1 - np.floor(np.log10(values.clip(min=MIN_TPM))))
    # Nudged, so that a value such as 1.2345 does not round by the noise of its storage.
    rounded: Floats = np.where(values < MIN_TPM, 0, (values * scale * (1 + 2e-7)).round() / scale)
    return rounded
