"""Segment and expression files that the tests build, and ways to look at the features."""

import numpy as np

from tumortracer_tools.genome.builds import AUTOSOMES, chromosome_lengths
from tumortracer_tools.genome.genes import gene_spans

SEG_HEADER = ("ID", "chrom", "loc.start", "loc.end", "seg.mean")


def write_rows(path, rows, delimiter="\t"):
    path.write_text("".join(delimiter.join(map(str, row)) + "\n" for row in rows), "utf-8")
    return path


def whole_chromosomes(levels, rest=0.0, build="GRCh37"):
    """One 1-based segment a chromosome: `levels` where given, and `rest` elsewhere."""
    lengths = chromosome_lengths(build)
    return [(name, 1, lengths[name], levels.get(name, rest)) for name in (*AUTOSOMES, "X")]


def write_seg(path, **samples):
    rows = [(name, *segment) for name, segments in samples.items() for segment in segments]
    return write_rows(path, [SEG_HEADER, *rows])


def span(symbol, build="GRCh37"):
    gene = gene_spans(build).set_index("symbol").loc[symbol]
    return gene["chrom"], int(gene["start"]), int(gene["end"])


def _own_rows(table, sample):
    [sample] = [sample] if sample else table.samples
    return table.rows[table.rows["sample"] == sample]


def values(table, sample=None):
    rows = _own_rows(table, sample)
    numbers = [float(np.format_float_positional(value)) for value in rows["value"].to_numpy()]
    return dict(zip(rows["feature"], numbers, strict=True))


def notes(table, sample=None):
    rows = _own_rows(table, sample)
    return dict(zip(rows["feature"], rows["note"], strict=True))


def only_info(table):
    [info] = table.samples.values()
    return info
