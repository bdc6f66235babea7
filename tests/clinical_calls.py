"""Calls at real coding places of GRCh38, with invented contexts, for the tests of the filters."""

import numpy as np

from call_fixtures import MAF_COLUMNS, reverse_complement, write_rows
from tumortracer_tools.features.calls import call_to_features
from tumortracer_tools.features.calls.filters.known_variants import common_variants, unpacked
from tumortracer_tools.features.options import FeatureOptions
from tumortracer_tools.genome.builds import CHROMOSOMES
from tumortracer_tools.genome.transcripts import transcripts

COLUMNS = [*MAF_COLUMNS, "ref_context", "t_alt_count", "t_ref_count"]
DEPTH = 1000
# A context on the pyrimidine's strand, and the new base.
MIXED = ["ACG>T", "ATA>C", "TCA>G", "GCA>A", "CTG>A", "ACC>T", "GTT>G", "CTC>C"]
FORMALIN = ["ACA>T", "CCC>T", "GCT>T", "TCC>T", "GCC>T", "CCT>T", "ACG>T"]
OXIDATION = ["CCG>A", "ACA>A", "TCT>A"]
SUNLIGHT = ["TCC>T", "CCC>T", "TCA>T", "TCG>T", "CCT>T"] * 2 + ["TTA>A"]
TOBACCO = ["CCA>A", "CTG>A", "CCC>A", "TCA>G", "ACA>T"]


def call(contig, position, ref, alt, fraction, context=""):
    reads = round(DEPTH * fraction)
    return contig, position, ref, alt, context, reads, DEPTH - reads


def kras_g12d(fraction):
    return call("12", 25245350, "C", "T", fraction, "ACC")


def in_gene(number, change, fraction):
    """A substitution at the gene's 20th coding base; odd genes have it on the other strand."""
    contig, start = divmod(
        int(transcripts("GRCh38").cds_locus(*np.array([[number], [19]]))[0]), 2**32
    )
    context, alt = (reverse_complement(part) if number % 2 else part for part in change.split(">"))
    return call(CHROMOSOMES[contig], start + 1, context[1], alt, fraction, context)


def calls(spectrum, count, fraction, first=0):
    """One a gene, far apart, and scattered by a fifth; sets with another `first` share no gene."""
    return [
        in_gene(first + 17 * place, spectrum[n % len(spectrum)], fraction * (0.9 + n % 6 / 25))
        for n, place in enumerate(np.arange(count) * 397 % 1090)
    ]


def common_calls(count, fractions=(0.48, 0.5, 0.52, 1)):
    variants = unpacked(common_variants("GRCh38")[0]).query("removed == added")
    start = variants["start"].to_numpy()
    coding = np.unique(transcripts("GRCh38").overlaps(start, start + 1)[0])
    chosen = variants.take(coding[:: len(coding) // count][:count])
    return [
        call(
            CHROMOSOMES[own.start >> 32],
            own.start % 2**32 + 1,
            "ACGT"[own.ref],
            "ACGT"[own.alt],
            fractions[n % len(fractions)],
        )
        for n, own in enumerate(chosen.itertuples())
    ]


def write_calls(path, samples, columns=COLUMNS):
    rows = [[name, "GRCh38", *own] for name, found in samples.items() for own in found]
    return write_rows(path, [row[: len(columns)] for row in [columns, *rows]])


def convert(folder, samples, columns=COLUMNS, **options):
    maf = write_calls(folder / "calls.maf", samples, columns)
    return call_to_features([maf], FeatureOptions(assay="exome", **options))


def dropped(table, sample):
    account = table.samples[sample].accounting
    return {key[9:]: int(n) for key, n in account.items() if key.startswith("dropped, ")}
