import pytest

from tables_in_code import only_info, values, write_rows
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.copy_number import cn_to_genes
from tumortracer_tools.features.copy_number.readers import read_copy_number
from tumortracer_tools.features.options import FeatureOptions

VCF = "##fileformat=VCFv4.2\n#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT T"
# Each gene's fold change, its copies, and the call that both stand for.
GENES = {
    "ERBB2": (4.2, 12, 2),
    "MYC": (1.4, 4, 1),
    "KRAS": (1.05, 2, 0),
    "TP53": (0.6, 1, -1),
    "CDKN2A": (0.2, 0, -2),
}
LAYOUTS = {
    "DRAGEN": (VCF, "chr1 5 DRAGEN:x N <DUP> 9 PASS END=9;SEGID={gene} GT:SM:BC ./1:{fold}:7"),
    "TSO500 local app": (VCF, "chr1 5 . N <DUP> . PASS END=9;ANT={gene} FC {fold}"),
    "Ion Reporter": (VCF, "chr1 5 {gene} G <CNV> 100 PASS END=9;NUMTILES=8 GT:CN ./.:{copies}"),
    "fold changes": ("Sample Gene Status FoldChange", "T {gene} DUP {fold}"),
    "fold changes with places": ("chr start end gene fold_change", "1 5 9 {gene} {fold}"),
    "copies": ("Gene Copy_Number", "{gene} {copies}"),
}


@pytest.fixture
def read(tmp_path):
    def run(*lines, **options):
        rows = [line.split() for line in "\n".join(lines).split("\n")]
        rows = [[cell.replace("~", " ") for cell in row] for row in rows]
        return cn_to_genes([write_rows(tmp_path / "T.dat", rows)], FeatureOptions(**options))

    return run


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_calls(read, name):
    header, row = LAYOUTS[name]
    rows = [row.format(gene=gene, fold=fold, copies=n) for gene, (fold, n, _) in GENES.items()]
    table = read(header, *rows)
    assert values(table, "T") == {f"call:{gene}": own[2] for gene, own in GENES.items()}
    assert (only_info(table).problems, only_info(table).assay.genes) == ((), set(GENES))


def test_a_change_that_the_caller_rejected_or_never_called_is_neutral(read):
    table = read(
        VCF,
        "1 5 . N <DUP> 9 LoDFail END=9;SEGID=MYC SM 2.5",
        "1 5 . N . 9 PASS END=9;SEGID=EGFR SM 1.4",
        "1 5 . N <DEL> 9 PASS END=9;SEGID=PTEN SM .",
        "1 5 . C T 9 PASS SEGID=TP53 SM 9",
    )
    assert values(table) == {"call:MYC": 0, "call:EGFR": 0}


def test_a_sample_has_only_its_own_genes_and_the_strongest_of_several_rows(read):
    rows = ["sample gene fold_change", "A MYC 1.3", "B PTEN 0.3", "A MYC 3", "A ALB 3"]
    table = read(*rows)
    assert (values(table, "B"), table.samples["B"].assay.genes) == ({"call:PTEN": -2}, {"PTEN"})
    assert values(read(*rows, assay="IMPACT468"), "A") == {"call:MYC": 2}


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["gene fold_change", "MYC -1.2"], "line 2 has a fold change that is negative"),
        (["[Analysis~Details]", "Gene Fold_Change", "MYC 3"], "give the sample's CopyNumber"),
        (["gene fold_change"], "no genes"),
        ([VCF, "1 5 . C T 9 PASS DP=9 GT 0/1"], "VCF with no copy number"),
        (
            [VCF + " N", "1 5 MYC N <DUP> 9 PASS END=9 SM 3 1"],
            r"which column is the tumour \(T, N\)",
        ),
        ([VCF, "1 5 MYC N <DUP> 9 PASS END=9 SM high"], "line 3 has 'high'"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, lines, cause):
    with pytest.raises(InputError, match=f"T.dat: .*{cause}"):
        read(*lines)


def test_real_tso500_files(shared):
    dragen = values(cn_to_genes([shared / "formats/tso500/dragen.cnv.vcf"]))
    assert [dragen[f"call:{gene}"] for gene in ("EPHB1", "MTOR", "ERRFI1", "VHL")] == [2, 1, 0, -1]
    horizon = values(cn_to_genes([shared / "formats/tso500/horizon.cnv.fc.txt"]))
    assert (horizon["call:MYC"], horizon["call:PTEN"]) == (2, -2)


def test_an_undecided_gene_is_unmeasured_and_one_copy_of_a_male_chrx_is_neutral(read):
    local_app = [
        "1 5 . N <DEL> 9 LowValidation END=9;ANT=PTEN FC 0.3",
        "1 5 . N . 9 PASS END=9;ANT=MYC FC 1",
    ]
    assert values(read(VCF, *local_app)) == {"call:MYC": 0}
    ion = [
        "1 5 MYC G <CNV> 9 NOCALL END=9;REF_CN=2 CN 9",
        "X 5 AR G <CNV> 9 PASS END=9;REF_CN=1 CN 1.1",
    ]
    assert values(read(VCF, *ion)) == {"call:AR": 0}


def test_cbioportals_long_format_keeps_patients_apart(read):
    rows = ["ERBB2 2064 S1 2", "NA 367 S1 0", "ERBB2 2064 S2 0", "NA 367 S2 -2"]
    table = read("Hugo_Symbol Entrez_Gene_Id Sample_Id Value", *rows)
    assert values(table, "S1") == {"call:ERBB2": 2, "call:AR": 0}
    assert values(table, "S2") == {"call:ERBB2": 0, "call:AR": -2}


@pytest.mark.parametrize(
    "lines",
    [
        ["gene call", "ERBB2 Amplification", "CDKN2A Deletion", "TP53 Wild~type", "MYC NA"],
        ["patient gene CNA", "T ERBB2 AMP", "T CDKN2A HOMDEL", "T TP53 diploid", "T MYC NP"],
        ["gene minCopyNumber maxCopyNumber", "ERBB2 14 14", "CDKN2A -0.02 1.9", "TP53 2 2"],
        ["gene log2", "ERBB2 2.1", "CDKN2A -1.8", "TP53 0.03"],
    ],
)
def test_lists_of_words_least_copies_and_logs(read, lines):
    assert values(read(*lines), "T") == {"call:ERBB2": 2, "call:CDKN2A": -2, "call:TP53": 0}


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["gene call", "MYC equivocal~amplification"], "line 2 has 'equivocal amplification'"),
        (["sample gene score", "1 MYC 2", "2 MYC 0"], "no column named value"),
        (["donor gene value", *(f"{d} {g} 0" for d in "AB" for g in GENES)], "several times over"),
        (["Locus Type Genes Copy~Number", "chr8:1 CNV MYC 9"], "Ion Reporter.*VCF"),
    ],
)
def test_a_list_that_is_not_understood_is_refused(read, lines, cause):
    with pytest.raises(InputError, match=cause):
        read(*lines)


def test_a_vcf_of_a_pair_is_read_from_the_tumours_column(read):
    record = "8 5 MYC N <DUP> 9 PASS END=9 CN 2 9"
    assert values(read(VCF[:-1] + "normal tumor", record)) == {"call:MYC": 2}
    assert values(read(VCF[:-1] + "A B", record, tumor_column="B"), "B") == {"call:MYC": 2}


def test_vcf_4_4_gives_lengths_and_copies_by_allele(tmp_path):
    lines = [
        *VCF.replace("4.2", "4.4").split("\n"),
        "1 100 . N <CNV>,<CNV> 9 PASS SVLEN=900,900;CN=1,2 CN 3",
        "2 100 . N <DEL> 9 PASS SVLEN=900;SVCLAIM=D;CN=0 GT 0/1",
        "3 100 . N <DEL> 9 PASS SVLEN=900;SVCLAIM=J CN 1",
        "4 100 . N <CNV:TR> 9 PASS SVLEN=30 CN 40",
    ]
    (path := tmp_path / "x").write_text("\n".join(lines).replace(" ", "\t"))
    rows = read_copy_number(path).rows.dropna()
    assert rows[["chrom", "start", "end", "value"]].to_numpy().tolist() == [[0, 100, 1000, 3]]
