"""Whether chosen genes fall into a gene set more often than the genes they were chosen from."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from scipy.stats import false_discovery_control, hypergeom

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.gmt import read_gmt
from tumortracer_tools.genome.genes import current_symbols

GeneSets = Mapping[str, frozenset[str]]


def load_gene_sets(path: Path) -> GeneSets:
    """The sets of a GMT file, by current symbol."""
    sets = read_gmt(path)
    written = pd.Index(sorted({gene for genes in sets.values() for gene in genes}))
    symbol = pd.Series(current_symbols(written), index=written).dropna().to_dict()
    if not symbol:
        raise InputError("names no human gene by symbol, Ensembl id or Entrez id", path)
    return {
        name: frozenset(symbol[g] for g in genes if g in symbol) for name, genes in sets.items()
    }


def enrichment(chosen: set[str], candidates: set[str], sets: GeneSets) -> pd.DataFrame:
    """A one-sided hypergeometric test of each set that holds a candidate; `q` is the FDR."""
    rows = [
        (name, len(genes & candidates), len(genes & chosen), ",".join(sorted(genes & chosen)))
        for name, genes in sets.items()
        if genes & candidates
    ]
    table = pd.DataFrame(rows, columns=["gene_set", "candidates", "chosen", "genes"])
    size, hits = (table[name].to_numpy(dtype=int) for name in ("candidates", "chosen"))
    p = hypergeom.sf(hits - 1, len(candidates), size, len(chosen))
    table = table.assign(
        expected=size * len(chosen) / len(candidates), p=p, q=false_discovery_control(p)
    )
    columns = ["gene_set", "candidates", "chosen", "expected", "p", "q", "genes"]
    return table[columns].sort_values(["p", "gene_set"])
