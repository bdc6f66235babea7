"""Derive the shipped gene tables: python scripts/build_gene_tables.py ../shared/data/reference"""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd

from tumortracer_tools.data import DATA
from tumortracer_tools.genome.builds import BUILDS, CHROMOSOMES
from tumortracer_tools.genome.genes import current_symbols


def gene_lists(reference: Path) -> dict[str, list[str]]:
    table = pd.read_csv(reference / "gene_lists.tsv", sep="\t", index_col="gene")
    # The source reads MSK-IMPACT's "MLL2" as KMT2B. The panel's own calls of MLL2 lie in KMT2D,
    # and it has calls in KMT2B only from the 468-gene version on.
    table.loc["KMT2D", ["IMPACT341", "IMPACT410", "IMPACT468"]] = 1
    table.loc["KMT2B", ["IMPACT341", "IMPACT410"]] = 0
    return {name: sorted(table.index[table[name] == 1]) for name in table.columns}


def vendor_panels(reference: Path) -> dict[str, list[str]]:
    """Some are listed under former symbols, so the table of symbols must be written first."""
    table = pd.read_csv(reference / "panel_genes.tsv", sep="\t")
    table["gene"] = current_symbols(pd.Index(table["gene"]))
    return {str(name): sorted(set(genes)) for name, genes in table.groupby("panel")["gene"]}


def write_symbols(reference: Path, cancer_genes: set[str]) -> None:
    """One row a gene, with only those other names that point to no second gene."""
    hgnc = pd.read_csv(reference / "hgnc.tsv.gz", sep="\t", dtype=str, keep_default_na=False)
    # A name that several genes share goes to the cancer gene, else to the coding gene.
    hgnc["rank"] = 2 * hgnc["symbol"].isin(cancer_genes) + (
        hgnc["locus_group"] == "protein-coding gene"
    )
    hgnc["name"] = (
        hgnc["ensembl_gene_id"] + "|" + hgnc["entrez_id"] + "|" + hgnc["prev_symbol"]
    ).str.split("|")
    names = hgnc[["symbol", "rank", "name"]].explode("name").drop_duplicates()
    names["name"] = names["name"].str.upper()
    names = names[(names["name"] != "") & ~names["name"].isin(hgnc["symbol"].str.upper())]
    names = names[names["rank"] == names.groupby("name")["rank"].transform("max")]
    names = names.drop_duplicates("name", keep=False)
    others = names.groupby("symbol")["name"].agg("|".join).reindex(sorted(hgnc["symbol"]))
    others.rename("other_names").to_csv(
        DATA / "symbols.tsv.gz", sep="\t", compression={"method": "gzip", "mtime": 0}
    )


def write_genes(reference: Path, build: str) -> None:
    """Each gene's span and the coding parts of its exons, as arrays in genome order."""
    table = pd.read_csv(reference / f"transcripts.{build}.tsv.gz", sep="\t")
    table["chrom"] = table["chrom"].str.removeprefix("chr").map(CHROMOSOMES.index)
    table = table.sort_values(["chrom", "tx_start", "symbol"])
    exon_lengths, piece_counts, pieces = [], [], []
    for gene in table.to_dict("records"):
        starts, ends = (
            np.array(gene[column].split(","), dtype=np.int32)
            for column in ("exon_starts", "exon_ends")
        )
        exon_lengths.append((ends - starts).sum())
        coding = np.column_stack([starts, ends]).clip(gene["cds_start"], gene["cds_end"])
        coding = coding[coding[:, 1] > coding[:, 0]]
        piece_counts.append(len(coding))
        pieces.append(coding)
    cds = np.concatenate(pieces).astype(np.int32)
    np.savez(  # every run reads these, so they are not compressed
        DATA / f"genes.{build}.npz",
        symbol=table["symbol"].to_numpy(dtype="S"),
        chrom=table["chrom"].to_numpy(np.int8),
        forward=(table["strand"] == "+").to_numpy(),
        start=table["tx_start"].to_numpy(np.int32),
        end=table["tx_end"].to_numpy(np.int32),
        exon_length=np.array(exon_lengths, np.int32),
        cds_pieces=np.array(piece_counts, np.int16),
        cds_start_step=np.diff(cds[:, 0], prepend=0).astype(np.int32),
        cds_length=cds[:, 1] - cds[:, 0],
    )


def write_transcript_ids(reference: Path, cancer_genes: set[str]) -> None:
    """Without the suffix that GENCODE gives an id when it maps it back to GRCh37."""
    tables = {b: pd.read_csv(reference / f"transcripts.{b}.tsv.gz", sep="\t") for b in BUILDS}
    ids = pd.DataFrame(
        {
            build: table.set_index("symbol")["transcript"].str.replace(r"_\d$", "", regex=True)
            for build, table in tables.items()
        }
    )
    ids[ids.index.isin(cancer_genes)].sort_index().to_csv(DATA / "calls/transcripts.tsv", sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path)
    reference = parser.parse_args().reference
    lists = gene_lists(reference)
    write_symbols(reference, set().union(*lists.values()))
    write_transcript_ids(reference, set().union(*lists.values()))
    lists |= vendor_panels(reference)
    text = json.dumps({name: " ".join(genes) for name, genes in lists.items()}, indent=1)
    (DATA / "gene_lists.json").write_text(text + "\n")
    for build in BUILDS:
        write_genes(reference, build)


if __name__ == "__main__":
    main()
