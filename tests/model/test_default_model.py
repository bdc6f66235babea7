"""What the shipped model must answer, and when it must not.

It was trained on these tumours, so nothing here measures its accuracy.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tumortracer_tools
from tumortracer_tools import featurize
from tumortracer_tools.features.calls import call_to_features
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.copy_number import cn_to_genes
from tumortracer_tools.features.expression import expr_to_features
from tumortracer_tools.features.options import FeatureOptions
from tumortracer_tools.genome.genes import gene_list
from tumortracer_tools.library.model import load_model
from tumortracer_tools.model.predict import predict, score
from tumortracer_tools.model.scorer import Scorer
from tumortracer_tools.model.stacking import priors


def read(path):
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)


@pytest.fixture(scope="module")
def answer():
    model = load_model()
    return lambda *tables, sex=None: predict(model, Cohort.of(tables, sex))


@pytest.fixture(scope="module")
def fasta(shared):
    return shared / "data/reference/GRCh37.sparse.fa.gz"


@pytest.fixture(scope="module")
def colon(shared, fasta):
    folder = shared / "data/outside/colon_cptac_2019"
    calls = call_to_features([folder / "calls.maf.gz"], FeatureOptions(reference=fasta))
    return calls, cn_to_genes([folder / "segments.seg.gz"], FeatureOptions(build="GRCh37"))


@pytest.fixture(scope="module")
def lung_expression(shared):
    return expr_to_features([shared / "data/outside/expression/nsclc_jung2019.tpm.tsv.gz"])


@pytest.fixture(scope="module")
def panel_maf(shared, tmp_path_factory):
    calls = read(shared / "data/panel/msk_impact_2017.maf.gz").head(3000)
    path = tmp_path_factory.mktemp("panel") / "calls.maf"
    calls.to_csv(path, sep="\t", index=False)
    return path


def test_its_classes_are_those_of_the_site_table(shared):
    sites, model = read(shared / "data/reference/sites.tsv"), load_model()
    assert model.sites == sorted({*sites["site"], "bone", "salivary"})
    assert (
        dict(zip(sites["cancer_type"], sites["site"], strict=True)).items() <= model.classes.items()
    )


def test_one_tumour_has_the_same_site_on_both_builds(cli, shared, tmp_path):
    for build in ("GRCh37", "GRCh38"):
        calls = shared / f"formats/whole_cases/T001-BRCA.{build.lower()}.vcf.gz"
        reference = shared / f"data/reference/{build}.sparse.fa.gz"
        cli("run", "--calls", calls, "--reference", reference, "--outdir", tmp_path / build)
        assert list(read(tmp_path / build / "predictions.tsv")["site"]) == ["breast"]


def test_the_wrong_reference_stops_the_run(cli, shared, fasta, tmp_path):
    calls = shared / "formats/whole_cases/T001-BRCA.grch38.vcf.gz"
    arguments = ["--calls", calls, "--reference", fasta, "--outdir", tmp_path / "out"]
    message = cli("run", *arguments, fails=True).stderr
    assert fasta.name in message
    assert "build" in message
    assert not list(tmp_path.iterdir())


def test_a_cohort_from_another_hospital_runs(cli, shared, fasta, tmp_path):
    folder = shared / "data/outside/pancreas_utsw_2015"
    inputs = ["--calls", folder / "calls.maf.gz", "--segments", folder / "segments.seg.gz"]
    cli("run", *inputs, "--reference", fasta, "--outdir", tmp_path)
    table = read(tmp_path / "predictions.tsv")
    assert len(table) == 109
    assert (table.loc[table["called"] == "yes", "site"] == "pancreas").mean() > 0.8


def test_colorectal_metastases_in_the_liver_are_not_called_liver(answer, shared):
    path = shared / "data/outside/expression/crc_liver_mets_oslo.log2_array.tsv.gz"
    table = answer(expr_to_features([path]))
    assert (table["site"] == "colorectum").mean() > 0.85
    assert ((table["site"] == "liver") & (table["called"] == "yes")).mean() < 0.01


@pytest.mark.parametrize("study", ["liver_chiang_2008", "liver_hoshida_2009", "myeloid_yagi_2003"])
def test_a_cancer_that_resembles_its_organ_gets_a_call(answer, shared, study):
    table = answer(expr_to_features([shared / f"data/outside/expression/{study}.log2.tsv.gz"]))
    calls = table.loc[table["called"] == "yes", "site"]
    assert len(calls) > len(table) / 2
    assert (calls == study.split("_")[0]).mean() >= 0.95


def test_a_panel_beside_expression_leaves_the_prior_alone(lung_expression, panel_maf):
    model, name = load_model(), next(iter(lung_expression.samples))
    ensemble = model.manifest.method

    def prior(assay):
        calls = call_to_features([panel_maf], FeatureOptions(assay=assay))
        first = next(iter(calls.samples))
        both = [lung_expression.select([name]), calls.select([first]).renamed({first: name})]
        scorer = Scorer(ensemble, model.classes, {}, Cohort.of(both))
        return [
            priors(ensemble, scorer.scope(scorer.rows, assume), len(model.classes)).tolist()
            for assume in ({}, {"expression": 0})
        ]

    (panel_with_rna, panel), (exome_with_rna, exome) = prior("IMPACT341"), prior("exome")
    assert panel_with_rna == exome_with_rna
    assert panel != exome


def test_normal_tissue_gets_no_call(answer, shared):
    path = shared / "data/reference/normal_tissue_profiles.tpm.tsv.gz"
    table = answer(expr_to_features([path])).set_index("sample")
    assert "normal tissue" in table.at["liver", "reason"]
    assert set(table["called"]) == {"no"}


def test_inputs_from_two_tumours_contradict_each_other(answer, colon, lung_expression):
    sure = answer(*colon).query("site_probability > 0.95 and site == 'colorectum'")["sample"]
    lungs = answer(lung_expression).query("site_probability > 0.95 and site == 'lung'")["sample"]
    names = dict(zip(lungs, sure, strict=False))
    assert len(names) > 10
    swapped = lung_expression.select(names).renamed(names)
    table = answer(*(dna.select(names.values()) for dna in colon), swapped)
    assert table["reason"].str.contains("contradict").all()


def test_a_sex_that_rules_out_the_evidence_gets_no_call(answer, shared):
    profiles = expr_to_features([shared / "data/tcga/expression/type_profiles.tpm.tsv.gz"])
    prostate = profiles.select(["PRAD"])
    assert answer(prostate, sex={"PRAD": "male"}).at[0, "called"] == "yes"
    assert "but the sex is female" in answer(prostate, sex={"PRAD": "female"}).at[0, "reason"]


@pytest.mark.parametrize("family", ["gene:", "bin:"])
def test_a_scrambled_profile_is_unlike_any_cancer(answer, colon, lung_expression, family):
    table = lung_expression if family == "gene:" else colon[1]
    rows, rng = table.rows.copy(), np.random.default_rng(0)
    chosen = rows["feature"].str.startswith(family)
    shuffled = (
        rows[chosen].groupby("sample")["value"].transform(lambda v: rng.permutation(v.values))
    )
    rows.loc[chosen, "value"] = shuffled
    result = answer(replace(table, rows=rows))
    assert result["reason_code"].str.contains("unfamiliar_profile|normal_tissue").mean() > 0.6
    assert (result["called"] == "yes").mean() < 0.1


def test_a_score_does_not_depend_on_the_other_samples(colon, lung_expression):
    model = load_model()
    for cohort in (Cohort.of(colon), Cohort.of([lung_expression])):
        alone = [score(model, cohort.select([name])).sites[0] for name in cohort.samples[:10]]
        assert score(model, cohort).sites[:10] == pytest.approx(np.array(alone), abs=1e-12)


def test_a_panel_is_never_scored_as_an_exome(answer, panel_maf):
    table = answer(call_to_features([panel_maf]))
    assert set(table["called"]) == {"no"}
    assert table["reason"].str.contains("--assay").mean() > 0.97


def test_a_reference_does_not_change_a_panels_calls(answer, panel_maf, fasta):
    plain, with_reference = (
        answer(call_to_features([panel_maf], FeatureOptions(assay="IMPACT341", reference=own)))
        for own in (None, fasta)
    )
    called = plain["called"] == "yes"
    assert called.mean() > 0.2
    assert (plain["site"] == with_reference["site"])[called].mean() > 0.99


def test_a_reference_stands_in_for_a_panels_annotation(answer, panel_maf, fasta, tmp_path):
    """The sparse FASTA lacks most nonsense calls' codons, so none of those may count."""
    bare = read(panel_maf).drop(columns=["Variant_Classification", "HGVSp_Short"])
    bare.to_csv(tmp_path / "bare.maf", sep="\t", index=False)
    annotated, from_sequence, unread = (
        answer(call_to_features([path], FeatureOptions(assay="IMPACT341", reference=reference)))[
            "site_probability"
        ]
        for path, reference in (
            (panel_maf, fasta),
            (tmp_path / "bare.maf", fasta),
            (tmp_path / "bare.maf", None),
        )
    )
    assert (annotated == from_sequence).mean() > 0.97
    assert (annotated == unread).mean() < 0.9


def test_genes_outside_a_panel_are_unknown_rather_than_wild_type(answer, panel_maf, tmp_path):
    calls = read(panel_maf)
    lacking = calls.groupby("Tumor_Sample_Barcode").filter(
        lambda c: "APC" not in set(c.Hugo_Symbol)
    )
    lacking.to_csv(tmp_path / "calls.maf", sep="\t", index=False)
    (tmp_path / "genes.txt").write_text("\n".join(gene_list("IMPACT341") - {"APC"}))
    wild_type, unknown = (
        answer(call_to_features([tmp_path / "calls.maf"], FeatureOptions(assay=assay)))[
            "p_colorectum"
        ].mean()
        for assay in ("IMPACT341", str(tmp_path / "genes.txt"))
    )
    assert unknown > 1.5 * wild_type


def test_a_tiny_panel_calls_little_and_an_empty_one_nothing(answer, panel_maf, shared, tmp_path):
    (tmp_path / "genes.txt").write_text("APC\nKRAS\nTP53\nEGFR\nBRAF\n")
    tiny = answer(call_to_features([panel_maf], FeatureOptions(assay=tmp_path / "genes.txt")))
    calls = tiny[tiny["called"] == "yes"]
    sites = read(shared / "data/panel/samples.tsv.gz").set_index("sample")["site"]
    assert len(calls) < 0.2 * len(tiny)
    assert (calls["site"] == calls["sample"].map(sites)).mean() > 0.85
    (tmp_path / "sheet.csv").write_text(f"sample\n{tiny.at[0, 'sample']}\nquiet\n")
    table = answer(
        call_to_features(
            [panel_maf], FeatureOptions(assay="IMPACT410", samples=tmp_path / "sheet.csv")
        )
    )
    quiet = table.set_index("sample").loc["quiet"]
    assert quiet["site"] != ""
    assert quiet["reason"] == "there are too few mutations"


def test_a_glioblastoma_with_braf_v600e_is_not_called_thyroid(cli, shared, fasta, tmp_path):
    calls = shared / "formats/cases/thyroid_false.maf"
    cli("run", "--calls", calls, "--reference", fasta, "--outdir", tmp_path)
    row = read(tmp_path / "predictions.tsv").iloc[0]
    assert (row.site, row.called) != ("thyroid", "yes")


def test_a_liver_biopsy_with_idh2_is_not_called_a_brain_tumour(shared, fasta, tmp_path):
    calls = read(shared / "data/panel/msk_impact_2017.maf.gz")
    calls = calls[calls["Tumor_Sample_Barcode"].str.startswith("P-0001031")]
    features = featurize(calls=calls, assay="IMPACT341", reference=fasta)
    assert load_model().predict(features, biopsy_site="Liver").at[0, "site"] == "biliary"


def test_it_stays_under_15_mb():
    assert (
        Path(tumortracer_tools.__file__).parent / "data/models/default.model"
    ).stat().st_size < 15e6
