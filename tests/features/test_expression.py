import hashlib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tables_in_code import only_info, values, write_rows
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.expression import expr_to_features
from tumortracer_tools.features.options import FeatureOptions
from tumortracer_tools.features.table_file import read_table
from tumortracer_tools.formats import gene_matrix
from tumortracer_tools.genome.genes import gene_spans

ALB, TP53 = "ENSG00000163631", "ENSG00000141510"
LENGTHS = gene_spans("GRCh38").set_index("symbol")["exon_length"].sort_index()


def transcriptome(seed=0):
    """As in real TPM, some genes are silent and long genes are lower."""
    random = np.random.default_rng(seed)
    tpm = random.lognormal(0, 2, len(LENGTHS)) * (random.random(len(LENGTHS)) > 0.1) / LENGTHS**0.5
    return tpm * 1e6 / tpm.sum()


TPM = transcriptome()
COUNTS = TPM * LENGTHS / 50


def vst(counts, dispersion=0.05, extra_poisson=3):
    """DESeq2's variance-stabilising transformation, with its parametric fit."""
    shifted = 1 + extra_poisson + dispersion * counts
    return np.log2((np.sqrt(dispersion * counts) + np.sqrt(shifted)) ** 2 / (4 * dispersion))


@pytest.fixture(scope="module")
def convert(tmp_path_factory):
    path = tmp_path_factory.mktemp("expression") / "matrix.tsv"

    def run(unit="auto", **samples):
        pd.DataFrame(samples).to_csv(path, sep="\t", float_format="%.7g")
        return expr_to_features([path], FeatureOptions(unit=unit))

    return run


def tpm_of(table, sample):
    features = [f"gene:{gene}" for gene in TPM.index]
    return pd.Series(table.matrix([sample], features)[0], TPM.index)


@pytest.mark.parametrize(
    ("given_values", "unit", "read_as"),
    [
        (TPM, "auto", "TPM"),
        (TPM / 3, "auto", "TPM"),
        (TPM / 3, "fpkm", "FPKM"),
        (TPM * 3, "auto", "TPM"),
        (COUNTS, "auto", "counts"),
        (COUNTS.round(), "auto", "counts"),
        (COUNTS * 1e6 / COUNTS.sum(), "counts", "counts"),
        (np.log2(TPM + 1), "auto", "log2 TPM"),
        (np.log2(TPM + 0.001), "auto", "log2 TPM"),
        (np.log2(COUNTS + 1), "auto", "log2 counts"),
    ],
)
def test_every_unit_becomes_the_same_tpm(convert, given_values, unit, read_as):
    table = convert(unit, A=given_values)
    assert only_info(table).accounting["unit"] == read_as
    np.testing.assert_allclose(tpm_of(table, "A"), TPM, rtol=1e-3, atol=0.2)


@pytest.mark.parametrize("digits", [2, 6])
@pytest.mark.parametrize("by_gene", [0, 0.1])
def test_variance_stabilised_counts_are_not_array_intensities(convert, digits, by_gene):
    size_factors = np.random.default_rng(0).lognormal(0.3, by_gene, len(TPM))
    table = convert(A=vst(COUNTS.round() / size_factors).round(digits))
    assert only_info(table).accounting["unit"] == "variance-stabilised counts"
    assert tpm_of(table, "A").corr(TPM, method="spearman") > 0.995


def test_variance_stabilised_counts_may_lack_their_silent_genes(convert):
    kept = vst(COUNTS[COUNTS > 10].round() / 1.3)
    assert only_info(convert(A=kept)).accounting["unit"] == "variance-stabilised counts"
    smooth = vst(COUNTS[COUNTS > 10])
    assert only_info(convert("counts", A=smooth)).accounting["unit"].startswith("variance")


@pytest.mark.parametrize("floor", [0, 20, 100])
@pytest.mark.parametrize("digits", [1, 6])
@pytest.mark.parametrize("are_whole", [False, True])
def test_floored_or_rounded_intensities_are_not_counts(convert, floor, digits, are_whole):
    linear = pd.Series(np.random.default_rng(0).lognormal(5, 1, len(TPM)) + 3, TPM.index)
    logged = np.log2((linear.round() if are_whole else linear).clip(lower=floor)).round(digits)
    assert only_info(convert(A=logged)).accounting["unit"] == "log2 array intensity"


@pytest.mark.parametrize("save", [np.asarray, np.round, np.log2])
def test_intensities_that_reach_down_to_one_are_not_divided_by_length(convert, save):
    linear = np.random.default_rng(0).lognormal(6.5, 1.7, len(TPM)) / LENGTHS**0.1
    table = convert(A=pd.Series(save(linear), TPM.index))
    assert "array intensity" in only_info(table).accounting["unit"]
    assert tpm_of(table, "A").corr(linear, method="spearman") > 0.999


def test_logs_a_little_below_zero_keep_their_order(convert):
    table = convert(A=pd.Series(np.linspace(-0.9, 12, 100), TPM.index[:100]))
    assert (tpm_of(table, "A").dropna().diff()[1:] > 0).all()


def test_a_partial_set_of_genes_is_kept_as_given(convert):
    table = convert(A=TPM[:200])
    assert only_info(table).accounting["scale"] == "as given"
    np.testing.assert_allclose(tpm_of(table, "A").dropna(), TPM[:200], rtol=1e-3)


@pytest.mark.parametrize(
    ("given_values", "unit"),
    [
        (np.log2(TPM * 300 + 1), "auto"),
        (TPM * 300, "auto"),
        (COUNTS[:500].round(), "auto"),
        (COUNTS[:500], "auto"),
        (TPM[:500], "fpkm"),
        (vst(COUNTS.round())[:9000], "auto"),
    ],
)
def test_values_that_cannot_become_tpm_keep_their_order_and_are_marked(convert, given_values, unit):
    table = convert(unit, A=given_values)
    assert only_info(table).accounting["scale"] == "as given, which is not TPM"
    assert tpm_of(table, "A").corr(given_values, method="spearman") > 0.9999


def test_array_values_are_unlogged_and_named(convert):
    table = convert(A=pd.Series(np.linspace(3, 12, 100), TPM.index[:100]))
    assert only_info(table).accounting["unit"] == "log2 array intensity"
    assert tpm_of(table, "A").dropna().iloc[[0, -1]].tolist() == [7, 4095]


@pytest.mark.parametrize(
    ("given_values", "unit", "cause"),
    [
        ((TPM - TPM.mean()) / TPM.std(), "auto", "z-scores"),
        (np.log2(TPM + 1) - np.log2(TPM + 1).median(), "log2", "centred"),
        (np.log(TPM + 1), "auto", "natural or base-10"),
        (np.log10(TPM + 1), "auto", "natural or base-10"),
        (np.log2(TPM + 1), "tpm", "logs and not tpm"),
        (np.log2(COUNTS + 1), "counts", "logs and not counts"),
        (TPM, "log2", "not log2"),
        (TPM[:5].clip(upper=9), "auto", "too few to tell"),
        (TPM[:500].rank(pct=True), "auto", "scaled across a cohort"),
        (TPM[:500] * 0, "auto", "other than zero"),
    ],
)
def test_values_that_are_no_amounts_are_refused(convert, given_values, unit, cause):
    with pytest.raises(InputError, match=f"matrix.tsv: .*{cause}"):
        convert(unit, A=given_values)


def test_each_sample_has_its_own_unit_and_a_poor_one_stops_no_other(convert):
    table = convert(A=TPM, B=COUNTS, C=np.log2(TPM + 1), D=TPM * np.nan)
    units = [info.accounting.get("unit") for info in table.samples.values()]
    assert units == ["TPM", "counts", "log2 TPM", None]
    assert table.samples["D"].problems and values(table, "D") == {}


@given(st.integers(0, 10**6))
def test_gene_order_and_batch_change_nothing(convert, seed):
    own = transcriptome(seed).sample(300, random_state=seed)
    alone, together = convert(A=own[:250]), convert(B=np.log2(own + 1), A=own[:250][::-1])
    assert values(together, "A") == values(alone)


@pytest.fixture
def read(tmp_path):
    def run(text, name="T.dat", **options):
        rows = [line.split() for line in text.split("\n")]
        return expr_to_features([write_rows(tmp_path / name, rows)], FeatureOptions(**options))

    return run


@pytest.mark.parametrize(
    "text",
    [
        f"Name Length EffectiveLength TPM NumReads\n{ALB} 9 9 500 7\n{TP53} 9 9 2.5 7",
        f"target_id length est_counts tpm\nENST01|{ALB}.1|x 9 7 500\nENST02|{TP53}.2|x 9 7 2.5",
        "transcript_id gene_id expected_count TPM\n"
        f"ENST01 {ALB} 7 300\nENST02 {ALB} 7 200\nENST03 {TP53} 7 2.5",
        "#gene-model\ngene_id gene_name unstranded tpm_unstranded\n"
        f"N_unmapped . 99 .\n{ALB}.9 ALB 7 500\n{TP53}.9 TP53 7 2.5",
        f"gene_id gene_name T\n{ALB}.9 old 500\nENSG09999999999 TP53 2.5\n{ALB}.9_PAR_Y ALB 7",
        f"#1.2\n2 1\nName Description T\n{ALB} x 500\n{TP53} y 2.5",
        "#1.3\n2 1 2 2\nid kind gc T\ntissue na na x\nage na na 61\nALB x 4 500\nTP53 y 4 2.5",
        "#1.3\n2 1 0 0\nid T\nALB 500\nTP53 2.5",
        "gene_id T\nMSTRG.1|ALB 500\nMSTRG.2|TP53 2.5\nMSTRG.3 9",
        "Hugo_Symbol Entrez_Gene_Id T\nALB 213 500\nNA 7157 2.5",
        "entrez T\n213 500\n7157 2.5",
        "id T\nALB|213 500\n?|7157 2.5",
        "symbol FPKM TPM\nalb 7 500\ntp53 7 2.5",
        "chr start T\nALB 4 9 500\nTP53 17 9 2.5",
        "T gene\n500 ALB\n2.5 TP53",
        "ALB 500\nTP53 2.5",
        "5S_rRNA 3\nALB 500\nTP53 2.5",
        "KRAS NA\nALB 500\nTP53 2.5",
        f"{ALB} ALB 500\n{TP53} TP53 2.5",
        "Hybridization T\nComposite normalized_count\nALB 500\nTP53 2.5",
    ],
)
def test_every_layout_and_kind_of_gene_name(read, text):
    assert values(read(text), "T") == {"gene:ALB": 500, "gene:TP53": 2.5}


def test_symbols_as_r_writes_them(read):
    assert values(read("gene T\nNKX2.1 500\nHLA.A 2.5")) == {"gene:NKX2-1": 500, "gene:HLA-A": 2.5}


def test_star_counts_have_no_header(tmp_path):
    rows = [(gene, count, 0, 0) for gene, count in COUNTS.round().astype(int).items()]
    table = expr_to_features([write_rows(tmp_path / "T.tab", [("N_unmapped", 9, 9, 9), *rows])])
    assert only_info(table).accounting["genes matched"] == "100.0%"
    np.testing.assert_allclose(tpm_of(table, "T"), TPM, rtol=1e-3, atol=0.2)


def test_the_command_accounts_for_every_row(cli, tmp_path):
    rows = [("ALB", 123.456), ("MLL", 1), ("KMT2A", 2), ("TP53", "NA"), ("XIST", 9), ("1-Mar", 9)]
    path = write_rows(tmp_path / "m.csv", [("", "001"), *rows], ",")
    assert "83.3%" in cli("expr-to-features", path, "-o", tmp_path / "out.tsv").output
    table = read_table(tmp_path / "out.tsv")
    assert values(table, "001") == {"gene:ALB": 123.5, "gene:KMT2A": 3}
    assert only_info(table).accounting == {
        "file": "m.csv",
        "sha256": hashlib.sha256(path.read_bytes()).hexdigest(),
        "sample name": "001",
        "format": "matrix",
        "genes read": "6",
        "genes matched": "83.3%",
        "dropped, unknown gene": "1",
        "dropped, not protein-coding": "1",
        "summed into another row of the gene": "1",
        "dropped, no value": "1",
        "genes kept": "2",
        "unit": "TPM",
        "scale": "as given",
    }


def test_salmon_files_are_named_after_their_folders(read, tmp_path):
    (tmp_path / "P7").mkdir()
    assert list(read("Name TPM NumReads\nALB 5 7", "P7/quant.genes.sf").samples) == ["P7"]
    with pytest.raises(InputError, match="gives tpm; leave out --unit"):
        read("Name TPM NumReads\nALB 5 7", unit="counts")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gene T\nENSMUSG00000000001 70", "mouse"),
        ("gene T\nAlb 70\nTrp53 9\nGnai3 9", "mouse, such as Alb"),
        ("gene T\nENSRNOG00000000001 70", "another species"),
        ("Name TPM NumReads\nENST00000513300.5 9 9", r"transcripts.*quant\.genes\.sf"),
        ("probe T\n1007_s_at 9", "no column of human genes"),
        (f"sample {' '.join(TPM.index[:20])}\n213{' 70' * 20}", "transpose"),
        ("sample gene TPM\nT ALB 70\nU ALB 9", "one row a sample and gene"),
        ("gene T T\nALB 70 9", "2 columns for sample 'T'"),
        ("ALB 70 9\nTP53 70 9", "has no header"),
        ("gene T\nALB inf", "line 2 has an infinite value"),
        ("gene T U\nALB 70 9\nTP53 7", "truncated or corrupt: line 3"),
        ("gene T", "no genes"),
        ("!Series_title x\nID_REF A B\n213 5 6\n!series_matrix_table_end", "GEO.*gene symbols"),
        (
            "<Header>\nCodeClass Name Count\nEndogenous ALB 7\n</Code_Summary>",
            "NanoString.*nSolver",
        ),
        ("chrom start end seg.mean\n1 5 9 0.1\n2 5 9 0.3", "give it as segments"),
        ("contig position score\n1 5 90\n2 5 90", "no column headed gene"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(InputError, match=f"T.dat: .*{cause}"):
        read(text)


def test_a_matrix_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(gene_matrix, "MAX_VALUES", 3)
    with pytest.raises(InputError, match="over the limit"):
        read("gene T U\nALB 70 90\nTP53 70 90")


@pytest.mark.parametrize(
    ("name", "gene", "tpm"),
    [
        ("gdc_star/star_gene_counts.tsv.gz", "TSPAN6", 92550),
        ("nfcore_rnaseq/salmon.merged.gene_tpm.tsv", "TSPAN6", 78.79),
        ("rsem/test.genes.results", "SCYL3", 20.62),
        ("salmon/quant.genes.sf", "OR4F5", 0),
    ],
)
def test_real_files_give_their_tpm(shared, name, gene, tpm):
    table = expr_to_features([shared / "formats" / name])
    assert values(table, next(iter(table.samples)))[f"gene:{gene}"] == tpm


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("nfcore_rnaseq/mouse.salmon.merged.gene_tpm.tsv", "mouse"),
        ("salmon/quant.sf", "transcripts"),
        ("kallisto/abundance.tsv", "transcripts"),
    ],
)
def test_real_files_that_must_be_refused(shared, name, cause):
    with pytest.raises(InputError, match=cause):
        expr_to_features([shared / "formats" / name])


@pytest.mark.parametrize(
    ("name", "unit"),
    [
        ("tcga/expression/many_tumours.tpm.tsv.gz", "TPM"),
        ("tcga/expression/every_type.tpm.tsv.gz", "TPM"),
        ("reference/normal_tissue_profiles.tpm.tsv.gz", "TPM"),
        ("outside/expression/nsclc_jung2019.tpm.tsv.gz", "TPM"),
        ("outside/expression/crc_liver_mets_oslo.log2_array.tsv.gz", "log2 array intensity"),
    ],
)
def test_the_unit_of_every_real_sample_is_told(shared, name, unit):
    infos = expr_to_features([shared / "data" / name]).samples.values()
    assert {info.accounting.get("unit") for info in infos} == {unit}
