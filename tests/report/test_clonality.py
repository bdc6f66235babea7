"""Whether a patient's tumours are one cancer, from the files to both reports."""

import json

import pandas as pd
import pytest
from msgspec.structs import replace

import tumortracer_tools as tt
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.findings.clonal_markers import Marker
from tumortracer_tools.report.content.clonality import SAME, SEPARATE, UNSURE, Genotype, compared
from tumortracer_tools.report.merge import merge

KRAS = Marker("KRAS G12D", "KRAS G12D", 0.35, "KRAS")


def rare(*genes, fraction=0.5):
    return [Marker(gene, gene, 0.002, gene, False, fraction) for gene in genes]


def verdict(first, second, normals=("matched", "matched"), sequenced=None):
    pair = Genotype(first, None, normals[0]), Genotype(second, sequenced, normals[1])
    forwards, backwards = compared(*pair), compared(*pair[::-1])
    assert forwards["log10_odds"] == backwards["log10_odds"]
    assert forwards["verdict"] == backwards["verdict"]
    return forwards["verdict"]


def test_a_rare_mutation_weighs_more_than_a_common_one():
    assert verdict([KRAS], [KRAS]) == UNSURE
    assert verdict([KRAS, *rare("A", "B")], [KRAS, *rare("A", "C")]) == SAME
    assert verdict([KRAS, *rare(*"ABCD")], [KRAS, *rare(*"EFGH")]) == SEPARATE


def test_tumours_are_separate_only_if_each_has_what_the_other_was_shown_to_lack():
    assert verdict(rare(*"ABC"), rare(*"DEF")) == SEPARATE
    assert verdict(rare(*"ABCDEFGH"), []) == UNSURE
    assert verdict(rare(*"ABC"), rare(*"DEF"), sequenced=[*"DEF"]) == UNSURE
    assert verdict(rare(*"ABC"), rare(*"DEF"), ("none", "matched")) == UNSURE


@pytest.mark.parametrize(
    ("normals", "fraction", "genes", "expected"),
    [
        (("none", "none"), 0.5, "ABCD", UNSURE),
        (("none", "none"), 0.2, "ABCD", UNSURE),
        (("not stated", "not stated"), 0.5, "ABCD", UNSURE),
        (("not stated", "not stated"), None, "ABCD", UNSURE),
        (("not stated", "not stated"), 0.2, ["DNMT3A", "TET2"], UNSURE),
        (("not stated", "not stated"), 0.2, "ABCD", SAME),
        (("none", "matched"), 0.5, "ABCD", SAME),
    ],
)
def test_what_may_be_inherited_does_not_count(normals, fraction, genes, expected):
    shared = rare(*genes, fraction=fraction)
    assert verdict(shared, shared, normals) == expected


def test_a_change_of_copy_number_is_never_evidence_of_two_cancers():
    first, second = (
        [replace(marker, gene="") for marker in rare(*genes)] for genes in ("ABCD", "EFGH")
    )
    assert verdict(first, second) == UNSURE


@pytest.fixture(scope="module")
def patient():
    """Two samples that share three changes in TP53 and APC, and a third with its own."""
    changes = {
        "old": [("17", 7578190), ("5", 112175639), ("5", 112174631)],
        "new": [("17", 7578190), ("5", 112175639), ("5", 112174631), ("10", 89692904)],
        "third": [("17", 7577120), ("12", 25398284), ("3", 178936091)],
    }
    rows = [(name, *place) for name, places in changes.items() for place in places]
    calls = pd.DataFrame(
        rows, columns=["Tumor_Sample_Barcode", "Chromosome", "Start_Position"]
    ).assign(
        NCBI_Build="GRCh37",
        Reference_Allele="C",
        Tumor_Seq_Allele2="T",
        Variant_Classification="Missense_Mutation",
    )
    sheet = pd.DataFrame({"sample": list(changes), "patient": "P", "assay": "IMPACT468"})
    return lambda normal="blood": tt.featurize(
        calls=calls.assign(Matched_Norm_Sample_Barcode=normal), samples=sheet
    )


def verdicts(report):
    return {other["sample"]: other["verdict"] for other in report["same_patient"]}


def test_both_reports_and_the_cohort_page_give_the_verdict(patient, reported, trained, read_json):
    folder = reported(patient())
    assert verdicts(read_json(folder / "old.json")) == {"new": SAME, "third": SEPARATE}
    assert verdicts(trained().explain(patient())["new"]) == {"old": SAME, "third": SEPARATE}
    assert all(
        "The same cancer" in (folder / f"{name}.html").read_text() for name in ("old", "new")
    )
    assert "probably separate: 2; the same cancer: 1" in (folder / "index.html").read_text()


def test_without_a_normal_the_same_files_cannot_tell(patient, trained):
    report = trained().explain(patient("unmatched"))["old"]
    assert verdicts(report) == {"new": UNSURE, "third": UNSURE}


def test_a_printed_report_is_compared_with_calls(patient, tmp_path):
    (tmp_path / "printed.txt").write_text("KRAS G12D; PIK3CA H1047R; ATM R35Q")
    printed = tt.featurize(alterations=tmp_path / "printed.txt", assay="FoundationOne")
    sheet = pd.DataFrame({"sample": ["printed", "third"], "patient": "P"})
    report = tt.load_model().explain([printed, patient().select(["third"])], sheet)["third"]
    [other] = report["same_patient"]
    assert [one["alteration"] for one in other["shared"]] == ["KRAS G12D"]
    assert (other["verdict"], other["only_here"]) == (UNSURE, 0)


def test_samples_of_different_batches_are_compared_when_merged(
    patient, reported, tmp_path, monkeypatch
):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    cohort = patient()
    batches = [reported(cohort.select(names), pdf=True) for names in (["old"], ["new", "third"])]
    merge(batches, tmp_path)
    for path in reported(cohort, pdf=True).iterdir():
        assert (tmp_path / "report" / path.name).read_bytes() == path.read_bytes(), path.name
    (batches[0] / "old.json").write_text(json.dumps({"sample": "old", "genotype": 3}))
    with pytest.raises(InputError, match="damaged"):
        merge(batches, tmp_path / "again")
