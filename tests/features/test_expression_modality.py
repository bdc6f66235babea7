"""What is learned from expression, on made-up cancers and tissues that each have their markers."""

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

import tumortracer_tools as tt
from changed_models import changed
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.encoding.definitions import Measurement
from tumortracer_tools.features.encoding.measurements import Measurements
from tumortracer_tools.features.expression import exon_lengths
from tumortracer_tools.features.expression.augmentation.biopsy import from_normal_tissue
from tumortracer_tools.features.expression.augmentation.components import components
from tumortracer_tools.features.expression.augmentation.gene_sets import with_fewer_genes
from tumortracer_tools.features.expression.findings.surroundings import surrounding_tissue
from tumortracer_tools.features.findings.profiles import ClassProfiles
from tumortracer_tools.features.findings.tumour import tumours
from tumortracer_tools.features.names import GENE
from tumortracer_tools.model.manifest import Encoder
from tumortracer_tools.model.predict import predict
from tumortracer_tools.model.published.toome import gene_values
from tumortracer_tools.taxonomy import lookup
from tumortracer_tools.training.assembly import with_stand_ins

LENGTHS = exon_lengths()[::30][:600]
USUAL = pd.Series(np.random.default_rng(0).lognormal(1.5, 1.2, 600), LENGTHS.index)
CANCERS = ["breast", "colorectum", "liver", "lung", "pancreas"]
TISSUES = ["liver", "lung"]
PROGRAMS = [*CANCERS, *(f"normal {name}" for name in TISSUES), "growth", "unknown"]


def profile(*programs):
    is_on = np.isin(np.arange(600) // 40, [PROGRAMS.index(name) for name in programs])
    return USUAL * np.where(is_on, 80, 1)


def cancer(site):
    return profile(site, "growth", *["normal liver"] * (site == "liver"))


def patient(tpm, seed=0):
    random = np.random.default_rng(seed)
    return (tpm * random.lognormal(0, 0.5, 600)).mask(lambda own: own < 0.5, 0)


def features(**samples):
    return tt.featurize(expression=pd.DataFrame(samples).rename_axis("gene"))


@pytest.fixture(scope="module")
def model():
    kinds = [(site, "tumour", "", cancer(site)) for site in CANCERS] * 120
    kinds += [("other", "normal", name, profile(f"normal {name}")) for name in TISSUES] * 20
    labels = pd.DataFrame([own[:3] for own in kinds], columns=["site", "role", "biopsy_site"])
    labels.insert(0, "sample", [f"s{at}" for at in labels.index])
    samples = {f"s{at}": patient(own[3], at + 100) for at, own in enumerate(kinds)}
    return tt.train(features(**samples), labels, folds=2)


def in_liver(site, share):
    return patient(cancer(site) * (1 - share) + profile("normal liver") * share)


def test_the_unit_changes_no_probability(model):
    tpm = patient(cancer("lung") + cancer("breast"))[::2]
    counts = tpm * LENGTHS[tpm.index]
    cohort = features(a=tpm, b=counts, c=counts / counts.sum() * 1e6, d=np.log2(1 + tpm))
    chances = model.predict(cohort)["p_lung"]
    assert len(chances) == 4 and 0.01 < chances[0] < 0.99
    assert np.ptp(chances) < 0.01


def test_arrays_and_small_sets_get_the_same_site(model):
    tpm = patient(cancer("pancreas"))
    cohort = features(array=4 + 0.6 * np.log2(8 + tpm), few=tpm[::6], fewer=tpm[::15])
    answers = model.predict(cohort).set_index("sample")
    assert answers["site"][["array", "few"]].tolist() == ["pancreas"] * 2
    assert answers.at["fewer", "reason_code"] == "no_usable_input"


def test_a_metastasis_in_the_liver_is_told_from_a_liver_cancer(model):
    cohort = features(metastasis=in_liver("colorectum", 0.7), primary=in_liver("liver", 0.3))
    assert model.predict(cohort)["site"].tolist() == ["colorectum", "liver"]


@pytest.mark.parametrize("programs", [["normal liver"], ["normal lung"], ["unknown", "growth"]])
def test_normal_tissue_and_an_unknown_cancer_get_no_call(model, programs):
    assert model.predict(features(t=patient(profile(*programs)))).at[0, "called"] == "no"


def estimate(model, tpm, stated=""):
    sheet = pd.DataFrame({"sample": ["t"], "biopsy_site": [stated]})
    cohort = tt.featurize(expression=tpm.to_frame("t").rename_axis("gene"), samples=sheet)
    (tumour,) = tumours(cohort, *model.ranked_genes)
    profiles = ClassProfiles(model.manifest.profiles)
    return surrounding_tissue(tumour.inputs["expression"], tumour.context, profiles, "breast")


def test_the_surrounding_tissue_is_estimated(model):
    tissue, share = estimate(model, in_liver("breast", 0.5))
    assert (tissue, share) == ("liver", pytest.approx(0.5, abs=0.21))
    assert estimate(model, in_liver("breast", 0)) is None
    assert estimate(model, in_liver("breast", 0.5), "Hepatic").tissue == "liver"
    assert estimate(model, in_liver("breast", 0.5), "lung") is None


def test_a_primary_loses_its_organ_but_not_its_own_lineage():
    with_lung = 0.9 * cancer("lung") + 0.1 * profile("normal lung")
    profiles = np.log2(1 + np.array([with_lung, *map(cancer, CANCERS)], np.float32))
    tissues = np.log2(1 + np.array([profile(f"normal {name}") for name in TISSUES], np.float32))
    shares = from_normal_tissue(profiles, tissues)[:, : 40 * len(PROGRAMS)]
    by_program = pd.DataFrame(shares.reshape(6, -1, 40).mean(axis=2), columns=PROGRAMS)
    assert by_program.at[0, "normal lung"] > 0.9 and by_program.at[0, "lung"] == 0
    assert by_program.at[1 + CANCERS.index("liver"), "normal liver"] == 0


def test_what_needs_tpm_does_not_read_counts():
    cohort = features(a=(USUAL * LENGTHS).round(), b=USUAL * 9)
    genes = list(LENGTHS.index[:1])
    wanted = {"old": Measurement("expression", GENE.of(genes), fill=None)}
    for read in (
        Measurements(cohort, wanted).read("old"),
        gene_values(cohort, "expression", genes),
    ):
        assert np.isnan(read[:, 0]).tolist() == [True, False]


def test_a_reduced_sample_has_at_most_about_half_of_its_genes():
    table = features(t=USUAL * 9).tables["expression"]
    assert 70 < len(with_fewer_genes(table, np.random.default_rng(0)).rows) < 350


def test_a_saved_model_gives_the_same_answers_and_notices_damage(model, tmp_path):
    cohort, path = features(t=patient(cancer("lung") + cancer("breast"))), tmp_path / "m.model"
    model.save(path)
    pd.testing.assert_frame_equal(tt.load_model(path).predict(cohort), model.predict(cohort))
    loadings = model.manifest.method.definitions.measurements["factor_scores"].factors.loadings
    content = path.read_bytes()
    assert loadings.tobytes() in content
    path.write_bytes(content.replace(loadings.tobytes(), (-loadings).tobytes()))
    with pytest.raises(InputError, match="damaged"):
        tt.load_model(path)


def test_a_platforms_effect_is_told_from_its_patients_variation():
    profiles = np.log2(1 + np.array([cancer(site) for site in CANCERS], np.float32))
    probes = np.random.default_rng(1).normal(0, 0.5, 600)
    samples = profiles[0] + probes + np.random.default_rng(2).normal(0, 0.2, (20, 600))
    labels = pd.DataFrame(
        [(site, "profile", "atlas") for site in CANCERS] + [("breast", "tumour", "array")] * 20,
        columns=["label", "role", "study"],
    )
    parts = components(np.vstack([profiles, samples], dtype="f4"), labels, 600)
    assert np.corrcoef(parts.donor_platforms[0], probes)[0, 1] > 0.8
    assert abs(np.corrcoef(parts.variation[-1], probes)[0, 1]) < 0.4


def test_the_genes_and_the_factors_each_name_the_site(model):
    cohort = features(**{site: patient(cancer(site)) for site in CANCERS})
    for score in ("expression networks", "expression_genes networks"):
        alone = changed(model, method=replace(model.manifest.method, weights={"1": {score: 1}}))
        assert predict(alone, cohort)["site"].tolist() == CANCERS


def test_squamous_cancers_that_expression_cannot_tell_apart_get_their_group():
    """The two differ in a few genes, which a mixture of them has at half strength."""
    first, second = (
        cancer("lung") * np.where(np.arange(600) // 20 == at, 30, 1) for at in (28, 29)
    )
    kinds = [("HNSC", first), ("LUSC", second), ("BRCA", cancer("breast"))] * 60
    samples = {f"s{at}": patient(tpm, at) for at, (_, tpm) in enumerate(kinds)}
    labels = pd.DataFrame({"sample": list(samples), "cancer_type": [name for name, _ in kinds]})
    model = tt.train(features(**samples), labels, folds=2)
    blends = {f"b{at:02}": first ** (at / 20) * second ** (1 - at / 20) for at in range(21)}
    answers = model.predict(features(**blends))
    doubtful = answers["site_probability"] < 0.95
    assert doubtful.any() and not doubtful.all()
    assert (answers["called"] == "no").equals(doubtful)
    assert {*answers["reason_code"][doubtful]} == {"lookalike_site"}
    assert {*answers["group"]} == {"squamous"}


def test_a_type_without_transcriptomes_stands_with_those_of_its_histology():
    known = ["COADREAD", "HNSC", "LUAD", "SKCM"]
    classes = {name: lookup(name).site for name in [*known, "APAD", "CSCC", "lung_other", "ACYC"]}
    assert with_stand_ins(Encoder({}, known, [], {}), classes).stand_ins == {
        "APAD": ["COADREAD"],
        "CSCC": ["HNSC"],
        "lung_other": ["LUAD"],
        "ACYC": [],
    }


@pytest.mark.parametrize("step", [1, 4])
def test_values_beside_the_wrong_genes_get_no_call(model, step):
    tpm = patient(cancer("lung"))[::step]
    answers = model.predict(features(right=tpm, sorted=tpm.set_axis(np.roll(tpm.index, 57))))
    assert answers["called"].tolist() == ["yes", "no"]
    assert "unfamiliar_profile" in answers.at[1, "reason_code"]
