"""Chromosome arms without their centromeres, and bins that match between the builds."""

from functools import cache
from itertools import pairwise

import numpy as np
import pandas as pd

from tumortracer_tools.data import DATA

from .builds import CHROMOSOMES, Build
from .genes import gene_arrays
from .transcripts import locus

ARM_TABLE = DATA / "arms.tsv"
BIN_LENGTH = 10_000_000


@cache
def arms(build: Build) -> pd.DataFrame:
    """`name` (8q), `chrom`, `start` and `end`, 0-based and half-open, in genome order."""
    table = pd.read_csv(ARM_TABLE, sep="\t", dtype={"chrom": "str"})
    return table[table["build"] == build].drop(columns="build").reset_index(drop=True)


@cache
def bins(build: Build) -> pd.DataFrame:
    """Each arm in equal parts, named from its lowest coordinate: `8q:01`, `8q:02` and so on."""
    fixed = arms("GRCh37")
    counts = ((fixed["end"] - fixed["start"]) / BIN_LENGTH).round().clip(lower=1).astype(int)
    rows = [
        (f"{arm['name']}:{number:02d}", arm["chrom"], start, end)
        for arm, count in zip(arms(build).to_dict("records"), counts, strict=True)
        for number, (start, end) in enumerate(
            pairwise(np.linspace(arm["start"], arm["end"], count + 1).astype(np.int64)), start=1
        )
    ]
    return pd.DataFrame(rows, columns=["name", "chrom", "start", "end"])


@cache
def bins_of_genes() -> dict[str, str]:
    """By symbol, the bin whose middle is nearest to each gene's, on chromosomes 1 to X."""
    genes, regions = gene_arrays("GRCh37"), bins("GRCh37")  # either build would do
    regions, is_kept = regions[regions["chrom"] != "Y"], genes["chrom"] != CHROMOSOMES.index("Y")
    # Both middles are doubled.
    middles = locus(genes["chrom"], genes["start"].astype(np.int64) + genes["end"])[is_kept]
    contigs = [CHROMOSOMES.index(name) for name in regions["chrom"].tolist()]
    bin_middles = locus(contigs, regions["start"] + regions["end"])
    nearest = np.searchsorted((bin_middles[1:] + bin_middles[:-1]) / 2, middles)
    names = regions["name"].to_numpy(object)[nearest]
    return dict(zip(genes["symbol"][is_kept].tolist(), names.tolist(), strict=True))
