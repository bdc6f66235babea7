"""Write galaxy/tools/test-data, all simulated: run `python -m galaxy.make_test_data` in tests"""

import gzip
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pysam

from genome_calls import genome, write_spectra
from tumortracer_tools import example
from tumortracer_tools.cli import main
from tumortracer_tools.genome.builds import chromosome_lengths
from tumortracer_tools.genome.transcripts import POSITION_BITS, transcripts

DATA = Path(__file__).resolve().parents[2] / "galaxy" / "tools" / "test-data"


def write_gzip(name, content):
    (DATA / name).write_bytes(gzip.compress(content, mtime=0))


def write_tumours(scratch):
    colon = example.write_example(scratch, example.COLORECTAL, "C1")
    skin = example.write_example(scratch, example.MELANOMA, "S1")
    shutil.copy(colon.calls, DATA / "colon.vcf")
    pysam.tabix_compress(str(skin.calls), str(DATA / "skin.vcf.gz"), force=True)
    shutil.copy(colon.segments, DATA / "colon.seg")
    shutil.copy(skin.segments, DATA / "skin.seg")
    (DATA / "sheet.tsv").write_text("sample\tsex\ncolon\tfemale\nskin\tmale\n")
    (DATA / "fusions.tsv").write_text("sample\tgene1\tgene2\ncolon\tPTPRK\tRSPO3\n")
    (DATA / "colon.genes.tsv").write_text("Hugo_Symbol\tC1\nERBB2\t2\nCDKN2A\t0\nMYC\t0\n")
    (DATA / "panel.txt").write_text("APC\nBRAF\nKRAS\nMYC\n")


def write_reports_and_genomes():
    (DATA / "pancreas.txt").write_text("KRAS G12D, TP53 R175H, CDKN2A/B loss, SMAD4 R361H\n")
    (DATA / "reports.tsv").write_text("sample\tassay\tstains\npancreas\tFoundationOne\tCK7+\n")
    write_spectra(DATA / "spectrum.tsv", pancreas="pancreas")
    write_gzip("genome.tsv.gz", genome(600, "whole").to_csv(sep="\t", index=False).encode())


def write_germline_resource(scratch):
    """Says that the call of one_call.vcf is common in the population."""
    field = '##INFO=<ID=AF,Number=A,Type=Float,Description="Frequency">\n'
    text = (DATA / "one_call.vcf").read_text().replace("#CHROM", f"{field}#CHROM")
    (scratch / "population.vcf").write_text(text.replace("PASS\t.", "PASS\tAF=0.3"))
    pysam.tabix_compress(str(scratch / "population.vcf"), str(DATA / "population.vcf.gz"), True)


def write_reference():
    """A chromosome 21 that is blank but for one ACG, and a call whose context only it can give."""
    genes = transcripts(example.BUILD)
    gene = np.flatnonzero(genes.symbol == "RUNX1")
    offset = int(genes.cds_locus(gene, np.array([300]))[0]) % (1 << POSITION_BITS)
    length = chromosome_lengths(example.BUILD)["21"]
    bases = ("N" * (offset - 1) + "ACG").ljust(length, "N")
    write_gzip("reference.fasta.gz", f">chr21\n{bases}\n".encode())
    (DATA / "one_call.vcf").write_text(
        "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
        f"chr21\t{offset + 1}\t.\tC\tT\t.\tPASS\t.\n"
    )


def write_cohort(scratch):
    cohort = example.write_cohort(scratch, calls=15)
    write_gzip("cohort.maf.gz", cohort.calls.read_bytes())
    write_gzip("cohort.seg.gz", cohort.segments.read_bytes())
    shutil.copy(cohort.expression, DATA / "cohort.tsv")
    shutil.copy(cohort.labels, DATA / "labels.tsv")
    matrix = pd.read_csv(cohort.expression, sep="\t")
    matrix.iloc[:, :2].to_csv(DATA / "colon.tsv", sep="\t", index=False)


def write_results(scratch):
    def run(*args):
        main([str(arg) for arg in args], standalone_mode=False)

    colon, cohort = DATA / "colon.features.tsv", DATA / "cohort.features.tsv.gz"
    run("call-to-features", DATA / "colon.vcf", "--sample", "colon", "-o", colon)
    run("call-to-features", DATA / "cohort.maf.gz", "-o", cohort)
    laboratory = example.write_cohort(scratch, per_class=16, calls=15)
    run("call-to-features", laboratory.calls, "-o", DATA / "laboratory.features.tsv.gz")
    shutil.copy(laboratory.labels, DATA / "laboratory.labels.tsv")
    held_out = ("--held-out", DATA / "predictions.tsv")
    run("train", cohort, "--labels", DATA / "labels.tsv", *held_out, "-o", scratch / "model")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write_tumours(Path(folder))
        write_reference()
        write_reports_and_genomes()
        write_germline_resource(Path(folder))
        write_cohort(Path(folder))
        write_results(Path(folder))
