"""A study laid out as cBioPortal's downloads are, run as a user would."""

import json

import numpy as np
import pandas as pd
import pytest

from tables_in_code import values, write_rows
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.copy_number import cn_to_genes
from tumortracer_tools.features.expression import expr_to_features
from tumortracer_tools.genome.builds import chromosome_lengths
from tumortracer_tools.genome.genes import gene_spans

GENES = gene_spans("GRCh37").set_index("symbol")
SAMPLES = ["P1-T", "P2-T"]
LOG2 = pd.DataFrame(0.01, GENES.index, SAMPLES)
LOG2.loc[GENES["chrom"] == "7", "P1-T"] = 0.51
LOG2.loc["PTEN", "P1-T"], LOG2.loc["ERBB2", "P2-T"] = -1.49, 1.5
CALLS = 2 * np.sign(LOG2).astype(int) * (LOG2.abs() > 1)
TPM = pd.DataFrame(np.random.default_rng(0).lognormal(3, 2, LOG2.shape), GENES.index, SAMPLES)


def write_matrix(path, matrix):
    table = matrix.round(3).rename_axis("Hugo_Symbol")
    table.insert(0, "Entrez_Gene_Id", "")
    table.to_csv(path, sep="\t")
    return path


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")

    def write(name, *lines):
        write_rows(folder / name, [line.split("|") for line in lines])

    write(
        "data_mutations.txt",
        "Hugo_Symbol|NCBI_Build|Chromosome|Start_Position|Reference_Allele|Tumor_Seq_Allele2"
        "|Tumor_Sample_Barcode",
        "TP53|GRCh37|17|7577120|C|T|P1-T",
        "PIK3CA|GRCh37|3|178952085|A|G|P2-T",
    )
    write(
        "data_clinical_sample.txt",
        "#Patient Identifier|Sample Identifier|Gene Panel|Metastatic Site",
        "#STRING|STRING|STRING|STRING",
        "#1|1|1|1",
        "PATIENT_ID|SAMPLE_ID|GENE_PANEL|METASTATIC_SITE",
        "P1|P1-T|IMPACT468|Bone",
        "P2|P2-T|IMPACT341|Liver",
    )
    write(
        "data_sv.txt",
        "Sample_Id|SV_Status|Site1_Hugo_Symbol|Site2_Hugo_Symbol|Event_Info",
        "P1-T|SOMATIC|ERG|TMPRSS2|Fusion",
    )
    write(
        "data_fusions.txt",
        "Hugo_Symbol|Entrez_Gene_Id|Tumor_Sample_Barcode|Fusion|DNA_support|Frame",
        "ERG|2078|P1-T|TMPRSS2-ERG fusion|yes|unknown",
        "TMPRSS2|7113|P1-T|TMPRSS2-ERG fusion|yes|unknown",
    )
    lengths = chromosome_lengths("GRCh37")
    write(
        "data_cna_hg19.seg",
        "ID|chrom|loc.start|loc.end|num.mark|seg.mean",
        *(f"{s}|{c}|1|{n}|99|{0.5 * (c == '7')}" for s in SAMPLES for c, n in lengths.items()),
    )
    write_matrix(folder / "data_cna.txt", CALLS)
    long = CALLS.stack().rename_axis(["Hugo_Symbol", "Sample_Id"]).rename("Value")
    long.to_csv(folder / "data_cna_long.txt", sep="\t")
    write_matrix(folder / "data_log2_cna.txt", LOG2)
    write_matrix(folder / "data_linear_cna.txt", 2 * 2**LOG2 - 2)
    write_matrix(folder / "data_mrna_seq_v2_rsem.txt", TPM)
    return folder


@pytest.mark.parametrize(
    ("copy_number", "fusions"),
    [
        (["data_cna.txt", "data_cna_hg19.seg"], "data_sv.txt"),
        (["data_cna_long.txt", "data_log2_cna.txt"], "data_fusions.txt"),
        (["data_linear_cna.txt"], "data_sv.txt"),
    ],
)
def test_a_whole_study_runs(cli, study, tmp_path, copy_number, fusions):
    cli(
        *("run", "--calls", study / "data_mutations.txt", "--fusions", study / fusions),
        *("--segments", *(study / name for name in copy_number)),
        *("--expression", study / "data_mrna_seq_v2_rsem.txt"),
        *("--samples", study / "data_clinical_sample.txt", "--outdir", tmp_path),
    )
    reports = {path.name.partition(".")[0]: path for path in tmp_path.rglob("P*.json")}
    first, second = (json.loads(reports[name].read_text())["findings"] for name in SAMPLES)
    assert [change["gene"] for change in first["deleted"] + second["amplified"]] == [
        "PTEN",
        "ERBB2",
    ]
    assert first["amplified"] + second["deleted"] + second["fusions"] == []
    [fusion] = first["fusions"]
    assert (fusion["name"], fusion["five_prime"]) == ("fusion between ERG and TMPRSS2", [])


@pytest.mark.parametrize(
    ("name", "matrix"),
    [
        ("data_log2_cna.txt", LOG2),
        ("renamed.dat", LOG2),
        ("data_linear_cna.txt", 2 * 2**LOG2 - 2),
        ("data_log2_cna.txt", 2 * 2**LOG2 - 2),  # GISTIC's, as its cap shows
        ("data_linear_cna.txt", 2 * 2**LOG2),
    ],
)
def test_continuous_values_of_every_gene_give_arms(tmp_path, name, matrix):
    table = cn_to_genes([write_matrix(tmp_path / name, matrix)])
    found = values(table, "P1-T")
    assert [found["arm:7p"], found["arm:8q"], found["gene:PTEN"]] == [0.5, 0, -1.5]
    assert (table.samples["P1-T"].problems, table.samples["P1-T"].build) == ((), None)


def test_continuous_values_of_a_few_genes_give_calls(tmp_path):
    path = write_matrix(tmp_path / "data_log2_cna.txt", LOG2.loc[["PTEN", "EGFR", "MYC"]])
    assert values(cn_to_genes([path]), "P1-T") == {"call:PTEN": -2, "call:EGFR": 1, "call:MYC": 0}


def test_z_scores_are_neither_expression_nor_copy_number(tmp_path):
    noise = np.random.default_rng(0).normal(size=(len(GENES), 3))
    scores = pd.DataFrame(noise + np.array([0, 0, 1.6]), GENES.index, list("ABC"))
    path = write_matrix(tmp_path / "data_mrna_seq_v2_rsem_zscores_ref_all_samples.txt", scores)
    with pytest.raises(InputError, match=r"z-scores.*without zscores"):
        expr_to_features([path])
    with pytest.raises(InputError, match="must hold discrete calls"):
        cn_to_genes([path])
