"""Whole genomes, printed reports and stains give the same answers as on the command line."""

import pytest

from genome_calls import genome, write_genome_vcf, write_spectra
from nextflow.pipeline import SIMULATED, nextflow, read_predictions, write_sheet

pytestmark = pytest.mark.nextflow


def test_a_genome_reports_and_stains(cli, tmp_path):
    (tmp_path / "table.tsv").write_text("sample\tgene\talteration\nlisted\tEGFR\tL858R\n")
    genome(3000).to_csv(tmp_path / "whole.tsv", sep="\t", index=False)
    typed = {"alterations": SIMULATED / "pancreas.report.txt", "assay": "FoundationOne"}
    rows = [
        {"sample": "whole", "calls": "whole.tsv"},
        {"sample": "large", "calls": write_genome_vcf(tmp_path / "large.vcf", genome(12_000))},
        {"sample": "typed", "stains": "CK7+, CK20-, SMAD4 lost", "sex": "male"} | typed,
        {"sample": "denied", "stains": "TTF-1+, Napsin A+, CK7-, CDX2-", "sex": "male"} | typed,
        {"sample": "listed", "alterations": "table.tsv", "assay": "TSO500"},
        {"sample": "silent", "alterations": "table.tsv", "assay": "TSO500"},
    ]
    sheet, settings = write_sheet(tmp_path / "samples.csv", rows), ["--build", "GRCh37"]

    run = nextflow(tmp_path, "--input", sheet, *settings, "--batch_size", 1, "--save_features")

    cli("run", "--files", sheet, *settings, "--outdir", tmp_path)
    answers = run.predictions
    assert answers == read_predictions(tmp_path / "predictions.tsv")
    assert answers["whole"]["inputs"] == "calls+genome_spectrum"
    assert (answers["typed"]["site"], answers["listed"]["site"]) == ("pancreas", "lung")
    assert float(answers["denied"]["p_pancreas"]) < float(answers["typed"]["p_pancreas"])
    features = "".join(path.read_text() for path in run.outdir.glob("features/*"))
    assert "large\tdensity:" in features
    # The table's only sample is in another batch, and must not lend its finding.
    assert "listed\tgene:EGFR" in features
    assert "silent\tgene:" not in features


@pytest.mark.parametrize("has_report", [False, True])
def test_a_genomes_spectrum_needs_no_calls(cli, tmp_path, has_report):
    matrix = write_spectra(tmp_path / "sbs96.tsv", a="skin", b="lung", other="liver")
    (tmp_path / "drivers.txt").write_text("BRAF V600E")
    rows = [{"sample": "a", "sex": "male"}, {"sample": "b", "sex": "female"}]
    rows[0] |= {"alterations": "drivers.txt"} if has_report else {}
    sheet = write_sheet(tmp_path / "samples.csv", rows)
    settings = ["--spectrum", matrix, "--assay", "genome"]

    run = nextflow(tmp_path, "--input", sheet, *settings, "--batch_size", 1)

    cli("run", "--files", sheet, *settings, "--outdir", tmp_path)
    assert run.predictions == read_predictions(tmp_path / "predictions.tsv")
    assert {name: (row["site"], row["inputs"]) for name, row in run.predictions.items()} == {
        "a": ("skin", "genome_spectrum" + "+alterations" * has_report),
        "b": ("lung", "genome_spectrum"),
    }
