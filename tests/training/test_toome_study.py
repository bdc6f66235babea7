import pytest

from paper_cohorts import read, write_cohort
from tumortracer_tools.errors import InputError
from tumortracer_tools.evaluation.enrichment import enrichment, load_gene_sets

QUICK = ("--folds", 3, "--repeats", 2, "--sweep-trees", 10, "--top-features", 6)


def study(cli, folder, kinds, *more, fails=False):
    features = [folder / f"{kind}.tsv" for kind in kinds]
    arguments = ("--labels", folder / "labels.tsv", "--outdir", folder / "out", *QUICK, *more)
    return cli("toome-study", *features, *arguments, fails=fails)


def test_the_study_finds_what_was_planted(cli, tmp_path):
    sets = write_cohort(tmp_path) / "sets.gmt"
    sets.write_text("markers\t\tCDX2\tPAX8\tKLK3\ndrivers\t\tAPC\tVHL\tSPOP\nabsent\t\tALB\n")
    study(cli, tmp_path, ["calls", "expression"], "--gene-sets", sets)
    out = tmp_path / "out"
    assert read(out / "accuracy.tsv")["accuracy"].to_dict() == {"1": 1, "2": 1, "mean": 1}
    assert read(out / "per_type.tsv")["n"].to_dict() == {"COADREAD": 12, "KIRC": 12, "PRAD": 12}
    assert set(read(out / "by_top_features.tsv").index) == {"expression", "mutation", "both"}
    chosen = read(out / "chosen_genes.tsv")
    assert set(chosen["gene"]) == {"CDX2", "PAX8", "KLK3", "APC", "VHL", "SPOP"}
    assert read(out / "mutation_by_type.tsv").loc["VHL"].tolist() == [0, 1, 0]
    assert read(out / "expression_by_type.tsv").loc["KLK3"].idxmax() == "PRAD"
    best = read(out / "enrichment.tsv").loc[["expression"]].iloc[0]
    assert (best["gene_set"], best["p"]) == ("markers", pytest.approx(1 / 455, rel=1e-3))

    study(cli, tmp_path, ["expression"], "--sweep-folds", 1)
    assert read(out / "by_top_features.tsv")["n"].unique().tolist() == [12]
    assert not [*out.glob("mutation*"), *out.glob("enrichment*")]


def test_the_study_refuses_segments_alone(cli, tmp_path):
    assert "needs expression" in study(cli, write_cohort(tmp_path), ["segments"], fails=True).output
    assert not (tmp_path / "out").exists()


def test_enrichment_is_hypergeometric_with_a_false_discovery_rate():
    sets = {"hit": frozenset("abZ"), "miss": frozenset("de"), "outside": frozenset("Z")}
    found = enrichment(set("ab"), set("abcde"), sets).set_index("gene_set")
    assert found[["p", "q"]].to_numpy().ravel() == pytest.approx([0.1, 0.2, 1, 1])
    assert enrichment({"a"}, {"a"}, {"outside": frozenset("Z")}).empty


def test_gene_sets_may_use_any_gene_id(tmp_path):
    (path := tmp_path / "sets.gmt").write_text("s\turl\tMLL2\t7157\tENSG00000134982.17\tnone\t\r\n")
    assert load_gene_sets(path)["s"] >= {"TP53", "APC"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("s,url,TP53\n", "line 1 is not GMT"),
        ("", "no gene sets"),
        ("s\t\tnot-a-gene\n", "no human gene"),
        ("s\t\tTP53\ns\t\tAPC\n", "line 2"),
    ],
)
def test_bad_gene_sets_name_their_cause(tmp_path, text, cause):
    (path := tmp_path / "sets.gmt").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_gene_sets(path)
