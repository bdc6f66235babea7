"""The shipped genes: their names, their lists and where they lie."""

import gzip
import json
import re
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Array
from tumortracer_tools.data import DATA

from .builds import BUILDS, CHROMOSOMES, Build

# Feature tables and models are built on these lists, so a new panel does not join them.
CANCER_GENE_LISTS = ("cancer5000", "bailey2018", "IMPACT341", "IMPACT410", "IMPACT468")
_VERSIONED_ID = re.compile(r"(ENSG\d+)\.\d+(_\d+)?")


@cache
def gene_lists() -> dict[str, frozenset[str]]:
    lists = json.loads((DATA / "gene_lists.json").read_text())
    return {name: frozenset(genes.split()) for name, genes in lists.items()}


def gene_list(name: str) -> frozenset[str]:
    """One of CANCER_GENE_LISTS, or a named panel."""
    return gene_lists()[name]


@cache
def cancer_genes() -> frozenset[str]:
    return frozenset().union(*map(gene_list, CANCER_GENE_LISTS))


@cache
def listed_genes() -> frozenset[str]:
    """The cancer genes, and those of every named panel."""
    return frozenset().union(*gene_lists().values())


@cache
def coding_genes() -> frozenset[str]:
    """The protein-coding genes of either build."""
    return frozenset().union(*(gene_arrays(build)["symbol"].tolist() for build in BUILDS))


@cache
def _symbols_by_name() -> dict[str, str]:
    text = gzip.decompress((DATA / "symbols.tsv.gz").read_bytes()).decode()
    rows = (line.split("\t") for line in text.splitlines()[1:])
    return {
        name: symbol
        for symbol, others in rows
        for name in f"{symbol.upper()}|{others}".split("|")
        if name
    }


def current_symbol(name: str) -> str | None:
    """The HGNC symbol for an Ensembl id, Entrez id or symbol.

    Case and Ensembl versions are ignored. A `_PAR_Y` copy has none, since it repeats chrX.
    """
    name = name.strip().upper()
    versioned = _VERSIONED_ID.fullmatch(name)
    return _symbols_by_name().get(versioned[1] if versioned else name)


def current_symbols(ids: "pd.Index[Any]") -> "pd.Index[str]":
    """As `current_symbol`; missing where there is none."""
    names = pd.Index(ids, dtype="str").fillna("").tolist()
    return pd.Index(list(map(current_symbol, names)), dtype="str")


@cache
def gene_arrays(build: Build) -> dict[str, Array]:
    """The arrays that scripts/build_gene_tables.py saved."""
    with np.load(DATA / f"genes.{build}.npz") as arrays:
        named = dict(arrays)
    return named | {
        "symbol": np.array([name.decode() for name in named["symbol"].tolist()], object)
    }


@cache
def off_transcript() -> dict[str, Any]:
    """The further isoforms and the splice drivers; the file describes its own layout."""
    facts: dict[str, Any] = json.loads((DATA / "off_transcript.json").read_text())
    return facts


def gene_spans(build: Build) -> pd.DataFrame:
    """Protein-coding genes in genome order; coordinates are 0-based and half-open."""
    arrays = gene_arrays(build)
    return pd.DataFrame(
        {
            "symbol": arrays["symbol"],
            "chrom": np.array(CHROMOSOMES)[arrays["chrom"]],
            **{name: arrays[name].astype(np.int64) for name in ("start", "end", "exon_length")},
        }
    )
