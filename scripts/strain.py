"""What clinical samples suffer, simulated onto real tumours. It tests stability, not accuracy."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import Generator
from pysam import FastaFile

_DEPTH = 100
_COMPLEMENT = str.maketrans("ACGT", "TGCA")


def coding_sites(data: Path, rng: Generator) -> pd.DataFrame:
    """A sample of coding bases whose neighbours the sparse reference knows."""
    transcripts = pd.read_csv(data / "reference/transcripts.GRCh37.tsv.gz", sep="\t")
    fasta = FastaFile(str(data / "reference/GRCh37.sparse.fa.gz"))
    sites = []
    for gene in transcripts.sample(4000, random_state=0).to_dict("records"):
        bounds = (map(int, gene[key].split(",")) for key in ("exon_starts", "exon_ends"))
        for start, end in zip(*bounds, strict=True):
            start, end = max(start, gene["cds_start"]), min(end, gene["cds_end"])
            if end - start > 2:
                bases = fasta.fetch(gene["chrom"], start, end)
                for at in np.flatnonzero(rng.random(len(bases) - 2) < 0.03):
                    sites.append((gene["chrom"][3:], start + at + 2, bases[at : at + 3]))
    table = pd.DataFrame(sites, columns=["Chromosome", "Start_Position", "context"])
    return table[~table["context"].str.contains("N")].reset_index(drop=True)


def _with_false_calls(
    calls: pd.DataFrame,
    sites: pd.DataFrame,
    count: int,
    odds: dict[str, float],
    fraction: Callable[[int], np.ndarray],
    rng: Generator,
) -> pd.DataFrame:
    """`odds` weighs each pyrimidine-strand substitution, such as `CG>T` for C>T before a G."""
    options = []
    flipped = sites["context"].str[1].isin(["A", "G"])
    strand = sites["context"].where(~flipped, sites["context"].str.translate(_COMPLEMENT).str[::-1])
    for change, weight in odds.items():
        pattern, alt = change.split(">")
        own = sites[strand.str[1:].str.match(pattern)]
        alts = np.where(flipped[own.index], alt.translate(_COMPLEMENT), alt)
        options.append(own.assign(Tumor_Seq_Allele2=alts, weight=weight))
    choices = pd.concat(options)
    samples = np.repeat(calls["Tumor_Sample_Barcode"].unique(), count)
    false = choices.sample(len(samples), replace=True, weights="weight", random_state=rng)
    reads = np.maximum(np.round(fraction(len(samples)) * _DEPTH), 2).astype(int)
    false = false.drop(columns=["context", "weight"]).assign(
        Tumor_Sample_Barcode=samples,
        Reference_Allele=false["context"].str[1],
        End_Position=false["Start_Position"],
        NCBI_Build="GRCh37",
        t_alt_count=reads,
        t_ref_count=_DEPTH - reads,
    )
    return pd.concat([calls, false.astype(str)]).fillna("")


def with_formalin(
    calls: pd.DataFrame, sites: pd.DataFrame, count: int, rng: Generator
) -> pd.DataFrame:
    """C>T at allele fractions of 2% to 10%, twice as often at a CpG."""
    odds = {"C>T": 1.0, "CG>T": 1.0}
    return _with_false_calls(calls, sites, count, odds, lambda n: rng.uniform(0.02, 0.1, n), rng)


def with_germline(
    calls: pd.DataFrame, sites: pd.DataFrame, count: int, rng: Generator
) -> pd.DataFrame:
    """The rare heterozygous variants that survive a population filter; a third are CpG>TpG."""
    odds = {"CG>T": 17.0, "C>T": 3.0, "T>C": 3.0, "C>A": 1.0, "C>G": 1.2, "T>A": 0.6, "T>G": 0.7}
    return _with_false_calls(
        calls, sites, count, odds, lambda n: rng.binomial(_DEPTH, 0.5, n) / _DEPTH, rng
    )


def calls_at_half_purity(calls: pd.DataFrame, rng: Generator) -> pd.DataFrame:
    """Half the variant reads go, and with them calls under 4 reads; without counts, a quarter."""
    counts = calls.reindex(columns=["t_alt_count", "t_ref_count"])
    alt, ref = (pd.to_numeric(counts[name], errors="coerce") for name in counts)
    left = rng.binomial(alt.fillna(0).astype(int), 0.5)
    kept = np.where(alt.isna(), rng.random(len(calls)) < 0.75, left >= 4)
    diluted = {"t_alt_count": alt * 0 + left, "t_ref_count": ref + alt - left}
    return calls.assign(**{name: v.astype("Int64") for name, v in diluted.items()})[kept]


def segments_at_half_purity(segments: pd.DataFrame) -> pd.DataFrame:
    """The last column is a log2 ratio or a total copy number; the result is a log2 .seg."""
    value = segments.iloc[:, -1].astype(float)
    ratio = value / 2 if segments.columns[-1] == "total_cn" else 2**value
    places = segments.iloc[:, :4].set_axis(["ID", "chrom", "loc.start", "loc.end"], axis=1)
    return places.assign(**{"seg.mean": np.log2((ratio + 1) / 2).round(3)})
