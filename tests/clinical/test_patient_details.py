"""What the default model and the outputs make of the patient's details."""

import json

import pandas as pd
import pytest

import tumortracer_tools as tt
from tumortracer_tools import taxonomy
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.clinical.context import read_context

# Well-known hotspots, on GRCh37.
BLADDER = ["4 1803568 C G", "5 1295228 G A", "3 178936091 G A"]  # FGFR3, TERT, PIK3CA
CLINICAL_SHEET = """\
#Patient Identifier	Sample Identifier	Gene Panel	Sample Type	Metastatic Site	Oncotree Code
#Patient.	Sample.	Panel.	Type.	Site.	Code.
#STRING	STRING	STRING	STRING	STRING	STRING
#1	1	1	1	1	1
PATIENT_ID	SAMPLE_ID	GENE_PANEL	SAMPLE_TYPE	METASTATIC_SITE	ONCOTREE_CODE
P1	S1	IMPACT468	Metastasis	Liver	BLCA
P2	S2	IMPACT341	Primary	Bone	LUAD
P3	S3	NA	Metastasis	[Not Available]	LUAD
"""


@pytest.fixture
def calls(tmp_path):
    header = "Tumor_Sample_Barcode NCBI_Build Chromosome Start_Position Reference_Allele "
    rows = [header + "Tumor_Seq_Allele2", *(f"S1 GRCh37 {call}" for call in BLADDER)]
    (path := tmp_path / "calls.maf").write_text("\n".join(rows).replace(" ", "\t") + "\n")
    return path


def test_a_rare_form_keeps_the_call_and_a_misfit_withholds_it(calls):
    features, model = tt.featurize(calls=calls, assay="IMPACT468"), tt.load_model()
    plain, rare, misfit = (
        model.predict(features, histology=text).iloc[0]
        for text in (None, "small cell carcinoma", "Metastatic malignant melanoma")
    )
    assert (plain["site"], plain["called"]) == (rare["site"], rare["called"])
    assert (rare["site"], rare["called"]) == ("urothelium", "yes")
    assert misfit["reason"].endswith("point to urothelium, but the histology is melanoma")


def test_every_output_says_what_was_understood_and_what_was_not_used(cli, calls, tmp_path):
    details = [
        "--histology",
        "TCC CK7+",
        "--biopsy-site",
        "gall bladder",
        "--excluded-sites",
        "toe",
    ]
    sheet, out = tmp_path / "sheet.tsv", tmp_path / "out"
    sheet.write_text("sample\tpanel\nS1\tIMPACT468\n")
    result = cli("run", "--calls", calls, "--samples", sheet, "--outdir", out, *details)
    pages = [(out / "report" / name).read_text() for name in ("S1.html", "index.html")]
    for text in (result.stdout, result.stderr, *pages):
        assert all(words in text for words in ("urothelial carcinoma", "biliary", "CK7+", "toe"))
    context = json.loads((out / "report/S1.json").read_text())["context"]
    assert context["given"]["histology"] == "TCC CK7+"
    assert context["understood"] == {
        "biopsy_site": "biliary tract",
        "histology": "urothelial carcinoma",
    }
    assert [item["text"] for item in context["ignored"]] == ["toe", "CK7+"]


def test_cbioportals_sheet_gives_the_panel_and_the_site_of_a_metastasis(calls, tmp_path):
    (sheet := tmp_path / "data_clinical_sample.txt").write_text(CLINICAL_SHEET)
    contexts = read_context(sheet).values()
    assert [context.biopsy_site for context in contexts] == ["Liver", None, None]
    assert {context.histology for context in contexts} == {None}
    cohort = tt.featurize(calls=calls, samples=sheet)
    assays = [cohort.info(sample)["calls"].assay.name for sample in ("S1", "S2")]
    assert assays == ["IMPACT468", "IMPACT341"]


def test_cbioportals_sheet_of_patients_is_refused_as_such(tmp_path):
    (sheet := tmp_path / "patients.txt").write_text("#Patient\tSex\nPATIENT_ID\tSEX\nP1\tMale\n")
    with pytest.raises(InputError, match=r"lists patients.*data_clinical_sample"):
        read_context(sheet)


def test_cbioportals_gene_panel_file_is_a_gene_list(calls, tmp_path):
    (genes := tmp_path / "panel.txt").write_text("stable_id: X\ngene_list: FGFR3\tPIK3CA\tKRAS\n")
    assay = tt.featurize(calls=calls, assay=str(genes)).info("S1")["calls"].assay
    assert assay.genes == {"FGFR3", "PIK3CA", "KRAS"}


def diagnosis(code, detail):
    """One study gives only its own abbreviations, most of which begin with an OncoTree code."""
    unlike_oncotree = {"CRC": "COADREAD", "SBS": "SBC", "MUCM": "MEL", "SARC": "SARCNOS"}
    word = "NSGCT" if detail == "TGCT non-SEM" else detail.removeprefix("TGCT ").split()[0]
    return detail if code else taxonomy.oncotree()[unlike_oncotree.get(word, word)].name


def test_no_panel_tumour_loses_its_true_call_to_its_own_diagnosis(shared, tmp_path):
    def read(path):
        return pd.read_csv(path, sep="\t", dtype="str").fillna("")

    folder = shared / "data/panel"
    samples = read(folder / "samples.tsv.gz").set_index("sample")
    calls = pd.concat(map(read, folder.glob("*.maf.gz")))
    calls = calls.fillna({"Variant_Classification": "Missense_Mutation"})
    calls.to_csv(tmp_path / "calls.maf", sep="\t", index=False)
    cohort = tt.featurize(
        calls=tmp_path / "calls.maf",
        samples=samples[["panel", "sex"]],
        reference=shared / "data/reference/GRCh37.sparse.fa.gz",
    )
    samples["histology"] = list(map(diagnosis, samples["oncotree"], samples["detail"]))
    samples = samples.loc[list(cohort.samples)]
    plain, told = (
        tt.load_model().predict(cohort, sheet).set_index("sample")
        for sheet in (None, samples[["histology"]])
    )
    before, after = ((p["called"] == "yes") & (p["site"] == samples["site"]) for p in (plain, told))
    assert list(samples.index[before & ~after]) == []
    assert after.sum() > before.sum() > 10_000
