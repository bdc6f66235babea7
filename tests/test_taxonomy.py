import pandas as pd
import pytest

from tumortracer_tools import taxonomy
from tumortracer_tools.evaluation.inputs import read_answers
from tumortracer_tools.training.labels import read_labels


def test_a_code_belongs_to_one_type():
    types = taxonomy.cancer_types().values()
    codes = [code for kind in types for code in kind.oncotree]
    assert len(codes) == len(set(codes))
    assert set(codes) <= set(taxonomy.oncotree())
    assert [c for kind in types for c in kind.oncotree if taxonomy.lookup(c) != kind] == ["TGCT"]


@pytest.mark.parametrize(
    ("code", "expected"),
    {
        "ASTR2": "LGG",
        "ODG3": "LGG",
        "GCB": "DLBC",
        "HGSFT": "OV",
        "amlnpm1": "LAML",
        "DLBCL": "DLBC",  # retired, as are the next two
        "BALL": "ALL",
        "DIPG": "GBM",
    }.items(),
)
def test_a_code_has_the_type_of_its_nearest_listed_ancestor(code, expected):
    assert taxonomy.lookup(code).code == expected


def test_no_code_lacks_the_type_that_its_parent_has():
    tree = taxonomy.oncotree()
    assert {entry.parent for entry in tree.values()} <= {"", *tree}
    assert all(taxonomy.lookup(c) for c, entry in tree.items() if taxonomy.lookup(entry.parent))
    assert taxonomy.lookup("CUP") is None


@pytest.mark.parametrize(
    ("column", "labels", "site"),
    [
        ("cancer_type", ["TGCT", "COAD", "LUAD"], "testis"),
        ("cancer_type", ["TGCT", "KIRC", "IDC"], "testis"),
        ("cancer_type", ["TGCT", "IDC"], "soft_tissue"),
        ("ONCOTREE_CODE", ["TGCT", "LUAD"], "soft_tissue"),
        ("ONCOTREE_CODE", ["TCGA-TGCT", "IDC"], "testis"),
    ],
)
def test_tgct_is_testis_only_as_a_tcga_code(column, labels, site):
    sheet = pd.DataFrame({"sample": labels, column: labels})
    assert read_labels(sheet, column)["site"].iloc[0] == site
    predictions = pd.DataFrame({"sample": labels, "site": site})
    answers = read_answers(predictions, sheet, label_column=column)[0]
    assert list(answers.rows["truth"]).count(site) == 1


def test_tcga_and_oncotree_codes_lead_to_the_same_type():
    found = {taxonomy.lookup(label).code for label in ("TCGA-READ", "coad", "MACR", "COADREAD")}
    assert found == {"COADREAD"}
    assert taxonomy.lookup("CCRCC").site == "kidney"
    assert taxonomy.lookup("lung") is None


def test_only_anatomy_rules_a_site_out():
    assert taxonomy.impossible_sites("female") == {"prostate", "testis"}
    assert taxonomy.impossible_sites("male") == {"cervix", "endometrium", "ovary"}


def test_every_tcga_project_has_its_type_and_site(shared):
    table = pd.read_csv(shared / "data/reference/sites.tsv", sep="\t")
    found = [taxonomy.lookup(project) for project in table["tcga_project"]]
    assert [own.code for own in found] == list(table["cancer_type"])
    assert [own.site for own in found] == list(table["site"])
