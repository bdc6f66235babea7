"""Simulated calls from anywhere in a genome, which need no FASTA."""

import numpy as np
import pandas as pd

from tumortracer_tools import load_model
from tumortracer_tools.genome.builds import CHROMOSOMES, chromosome_lengths
from tumortracer_tools.genome.substitutions import CONTEXTS

HEADER = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tNORMAL\tTUMOR\n"


def genome(count, sample="t", seed=0, odds=None, build="GRCh37", stripe=10**9):
    """A table of SNVs. `odds` are those of CONTEXTS; every other `stripe` of bases has fewer."""
    rng, lengths = np.random.default_rng(seed), chromosome_lengths(build)
    sizes = np.array([lengths[name] for name in CHROMOSOMES[:-1]])
    chrom = rng.choice(len(sizes), 3 * count, p=sizes / sizes.sum())
    position = rng.integers(1, sizes[chrom])
    kept = np.flatnonzero(rng.random(len(chrom)) < 0.65 - 0.3 * (position // stripe % 2))
    odds = np.ones(96) if odds is None else np.array(odds, float)
    classes = pd.Series(rng.choice(CONTEXTS, count, p=odds / odds.sum())).str
    table = pd.DataFrame(
        {
            "sample": sample,
            "chrom": np.array(CHROMOSOMES)[chrom[kept[:count]]],
            "pos": position[kept[:count]],
            "ref": classes[2],
            "alt": classes[4],
            "ref_context": classes[0] + classes[2] + classes[6],
            "t_ref_count": 40,
            "t_alt_count": 20,
        }
    )
    return table.sort_values(["chrom", "pos"], ignore_index=True)


def write_genome_vcf(path, calls, source="Mutect2\n##source=FilterMutectCalls"):
    """`calls` may have the columns `filter` and `info`."""
    calls = pd.DataFrame({"filter": "PASS", "info": "."} | dict(calls.items()))
    lines = (
        f"{c.chrom}\t{c.pos}\t.\t{c.ref}\t{c.alt}\t.\t{c.filter}\t{c.info}\tGT:AD\t0/0:40,0"
        f"\t0/1:{c.t_ref_count},{c.t_alt_count}\n"
        for c in calls.itertuples()
    )
    path.write_text(f"##fileformat=VCFv4.2\n##source={source}\n{HEADER}" + "".join(lines))
    return path


def write_spectra(path, **sites):
    """An SBS96 matrix, in which each sample has the usual spectrum of its site."""
    usual = load_model().manifest.profiles["genome_spectrum"]
    counts = {
        name: [round(20_000 * share) for share in usual[site]["shares"]]
        for name, site in sites.items()
    }
    pd.DataFrame(counts, pd.Index(CONTEXTS, name="MutationType")).to_csv(path, sep="\t")
    return path
