"""The words in which people give a histology, a biopsy site and excluded sites."""

import pandas as pd
import pytest

from tumortracer_tools import taxonomy
from tumortracer_tools.data import shipped_rows
from tumortracer_tools.features.clinical.context import Context, context_of_options
from tumortracer_tools.features.clinical.likelihoods import patient_context
from tumortracer_tools.features.clinical.terms import biopsy_site, histology, is_stated

CLASSES = {code: kind.site for code, kind in taxonomy.cancer_types().items()}


def likelihoods(text):
    (rule,) = patient_context(Context(histology=text), []).exclusions
    return dict(zip(CLASSES, rule.likelihoods(CLASSES), strict=True))


@pytest.mark.parametrize(
    ("text", "site"),
    [
        ("Liver", "liver"),
        ("Liver, segment VI, core biopsy", "liver"),
        ("CNS/Brain", "brain"),
        ("Lymph Node, Non-Regional", "lymph node"),
        ("left neck lymph node", "lymph node"),
        ("Abdominal Wall", "soft tissue"),
        ("Intra-Abdominal", "peritoneum"),
        ("Bladder/UT", "urinary tract"),
        ("Gallbladder", "biliary tract"),
        ("gall bladder", "biliary tract"),
        ("hepatic flexure", "bowel"),
        ("skin of back", "skin"),
        ("femoral neck", "bone"),
        ("cerebral cortex", "brain"),
        ("skeletal muscle", "soft tissue"),
        ("Head & Neck", "head and neck"),
        ("Primary tumour", "primary"),
        ("the moon", None),
        ("liver and lung", None),
        ("liver, lymph node", None),
        ("neck and bone", None),
        ("not liver", None),
        ("liver?", None),
        ("near the liver", None),
        ("metastasis from colon", None),
    ],
)
def test_biopsy_sites_are_read_as_people_write_them(text, site):
    assert biopsy_site(text) == site


def test_every_biopsy_site_is_read_from_its_name():
    names = [name for name, *_ in shipped_rows("biopsy_sites")]
    assert list(map(biopsy_site, names)) == names


@pytest.mark.parametrize("table", ["panel/samples.tsv.gz", "reference/normal_tissues/samples.tsv"])
def test_every_biopsy_site_that_the_default_model_learns_from_is_known(shared, table):
    texts = pd.read_csv(shared / "data" / table, sep="\t")["biopsy_site"].dropna()
    assert [text for text in filter(is_stated, set(texts)) if not biopsy_site(text)] == []


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("non-squamous NSCLC", "non-squamous carcinoma"),
        ("Non Small Cell Ca", "non-small-cell carcinoma"),
        ("NSCLC, favour adenocarcinoma", "non-small-cell carcinoma"),
        ("Small cell carcinoma", "neuroendocrine tumour"),
        ("paraganglioma", "neuroendocrine tumour"),
        ("Pheochromocytoma", "neuroendocrine tumour"),
        ("gliosarcoma", "glioma"),
        ("sarcoma vs melanoma", "sarcoma or melanoma"),
        ("carcinoma, r/o melanoma", "carcinoma or melanoma"),
        (
            "adenocarcinoma with squamous differentiation",
            "adenocarcinoma or squamous cell carcinoma",
        ),
        ("adenocarcinoma with neuroendocrine features", "adenocarcinoma or neuroendocrine tumour"),
        ("carcinoma, neuroendocrine features", "carcinoma"),
        ("non-keratinizing SCC, p16-positive", "squamous cell carcinoma"),
        ("Non-Hodgkin's lymphoma", "lymphoma or leukaemia"),
        ("embryonal carcinoma", "germ cell tumour"),
        ("Metastatic papillary thyroid cancer", "adenocarcinoma"),
        ("LUSC", "squamous cell carcinoma"),
    ],
)
def test_a_histology_is_read_as_pathologists_write_it(text, name):
    assert histology(text).name == name


@pytest.mark.parametrize(
    "text",
    [
        "lymphoma excluded",
        "carcinoma, negative for neuroendocrine markers",
        "carcinoma (neuroendocrine-)",
        "not melanoma",
        "non-melanoma skin cancer",
        "history of melanoma",
        "melanoma?",
        "?melanoma",
        "r/o lymphoma",
        "sarcoma or poorly differentiated",
        "neoplasm with squamous features",
        "sarcoma-like",
        "lung cancer",
        "PNET",
        "carcinoma " * 100,
    ],
)
def test_a_denial_a_guess_or_a_vague_text_is_not_used(text):
    assert histology(text) is None


def test_an_organ_in_a_histology_is_named_and_not_used():
    text = "lung adenocarcinoma CK7+ TTF-1+"
    assert histology(text).unused == ("lung", "CK7+ TTF-1+")
    assert likelihoods(text) == likelihoods("adenocarcinoma")


def test_a_rare_form_lies_between_a_usual_one_and_a_misfit():
    found = likelihoods("small cell carcinoma")
    assert found["SCLC"] > found["BLCA"] > found["GBM"]


def test_a_type_allows_every_diagnosis_that_it_takes_in():
    misfits = []
    for code, entry in taxonomy.oncotree().items():
        found = histology(entry.name)
        assert (found.name if found else "") == entry.histology, code
        if found and (kind := taxonomy.lookup(code)):
            misfits += [code] * found.allowed.isdisjoint(kind.histologies + kind.rare_histologies)
    # A miss: allowing sinonasal adenocarcinoma would let lung adenocarcinomas be called squamous.
    assert misfits == ["SNA"]


def test_excluded_sites_are_used_only_if_all_are_understood():
    read = patient_context(context_of_options(excluded_sites="Lung, colon"), [])
    assert read.understood == {"excluded_sites": "colon or rectum, lung"}
    for text in ("lung, not excluded", "lung?"):
        read = patient_context(context_of_options(excluded_sites=text), [])
        assert read.exclusions == []
        assert read.ignored == [("excluded_sites", text, "not understood")]
