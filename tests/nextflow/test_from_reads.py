"""From simulated reads, through a real aligner and caller, into the pipeline."""

import subprocess
from collections import Counter

import numpy as np
import pytest

from nextflow.pipeline import SIMULATED, command_line, need, nextflow, write_sheet
from tumortracer_tools.features.table_file import read_table
from tumortracer_tools.genome.builds import chromosome_lengths
from tumortracer_tools.genome.transcripts import POSITION_BITS, transcripts

pytestmark = pytest.mark.nextflow
# The start of chr19 is rich in genes. Only this much of it gets bases, and an aligner's index.
KNOWN = 1_500_000
LENGTH = chromosome_lengths("GRCh38")["19"]
READ = 100
OPPOSITE = str.maketrans("ACGT", "TGCA")
# As nf-core/sarek runs it on a pair.
FREEBAYES = (
    "freebayes --pooled-continuous --pooled-discrete --genotype-qualities "
    "--report-genotype-likelihood-max --allele-balance-priors-off --min-alternate-fraction 0.03 "
    "--min-repeat-entropy 1 --min-alternate-count 2"
)


def coding_sites():
    """The middle of each gene's CDS, as 0-based positions that no read can join."""
    genes = transcripts("GRCh38")
    loci = genes.cds_locus(np.arange(len(genes.symbol)), genes.length // 2)
    contigs, positions = np.divmod(loci, 1 << POSITION_BITS)
    sites = np.unique(positions[(contigs == 18) & (positions < KNOWN - READ)])
    return sites[np.diff(sites, prepend=0) > 4 * READ].tolist()


def write_reads(path, genome, sites, changes, random):
    """60 reads over each site, of which half carry its change."""
    with path.open("w") as file:
        for site in sites:
            for number, start in enumerate(random.integers(site - READ + 10, site - 10, 60)):
                base = changes.get(site, genome[site]) if number % 2 else genome[site]
                read = genome[start:site] + base + genome[site + 1 : start + READ]
                read = read.translate(OPPOSITE)[::-1] if random.random() < 0.5 else read
                file.write(f"@{site}.{number}\n{read}\n+\n{'I' * READ}\n")


def substitution(ref, alt):
    return f"{ref}>{alt}" if ref in "CT" else f"{ref}>{alt}".translate(OPPOSITE)


def test_freebayes_calls_are_taken_unchanged(cli, tmp_path):
    need("bwa", "samtools", "freebayes")
    random = np.random.default_rng(0)
    genome, sites = "".join(random.choice(list("ACGT"), KNOWN)), coding_sites()
    changes = {site: str(random.choice(sorted(set("ACGT") - {genome[site]}))) for site in sites}
    germline = {site: changes[site] for site in sites[::4]}
    (tmp_path / "start.fa").write_text(f">chr19\n{genome}\n")
    (tmp_path / "genome.fa").write_text(f">chr19\n{genome.ljust(LENGTH, 'N')}\n")
    write_reads(tmp_path / "normal.fq", genome, sites, germline, random)
    write_reads(tmp_path / "tumour.fq", genome, sites, changes, random)
    script = rf"""
        bwa index start.fa
        samtools faidx genome.fa
        for name in normal tumour; do
            bwa mem -R "@RG\tID:$name\tSM:$name" start.fa $name.fq |
                sed '/^@SQ/s/LN:.*/LN:{LENGTH}/' | samtools sort --write-index -o $name.bam
        done
        {FREEBAYES} -f genome.fa tumour.bam normal.bam > calls.vcf
    """
    subprocess.run(["bash", "-euo", "pipefail", "-c", script], cwd=tmp_path, check=True)
    rows = [{"sample": "pair", "calls": "calls.vcf", "tumor_column": "tumour"}]
    sheet = write_sheet(tmp_path / "samples.csv", rows)

    run = nextflow(tmp_path, "--input", sheet, "--fasta", "genome.fa", "--save_features")

    table = read_table(next(run.outdir.glob("features/*.calls.features.tsv")))
    found = dict(zip(table.rows["feature"], table.rows["value"], strict=True))
    somatic = Counter(substitution(genome[s], changes[s]) for s in sites if s not in germline)
    assert somatic.total() > 30
    assert {name[5:]: n for name, n in found.items() if name.startswith("sbs6:")} == somatic
    assert sum(n for name, n in found.items() if name.startswith("sbs96:")) == somatic.total()
    inputs = ["--calls", tmp_path / "calls.vcf", "--reference", tmp_path / "genome.fa"]
    assert run.predictions == command_line(cli, tmp_path, {"pair": inputs}, "--tumor-column=tumour")


def test_the_fastas_index_gives_the_build_of_segments(tmp_path):
    (tmp_path / "genome.fa").write_text(">chr1\n")
    (tmp_path / "genome.fa.fai").write_text(
        f"chr1\t{chromosome_lengths('GRCh38')['1']}\t6\t60\t61\n"
    )
    rows = [{"sample": "a", "segments": SIMULATED / "melanoma.seg"}]
    sheet = write_sheet(tmp_path / "samples.csv", rows)

    run = nextflow(tmp_path, "--input", sheet, "--fasta", "genome.fa", "--save_features")

    assert read_table(next(run.outdir.glob("features/*"))).samples["a"].build == "GRCh38"
