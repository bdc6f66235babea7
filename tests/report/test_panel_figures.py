from tumortracer_tools.features.assay import Assay
from tumortracer_tools.features.clinical.context import Context
from tumortracer_tools.features.copy_number.findings import REPORTER
from tumortracer_tools.features.copy_number.findings.evidence import findings
from tumortracer_tools.features.findings.profiles import ClassProfiles
from tumortracer_tools.features.findings.reporter import Leading
from tumortracer_tools.features.findings.tumour import Measured, Tumour
from tumortracer_tools.features.table import SampleInfo
from tumortracer_tools.report.content import figures_of

INFO = SampleInfo(Assay("panel", "panel", frozenset({"ERBB2", "CDK12", "CDKN2A", "MYC"})))
CALLS = {"burden:nonsynonymous": 3, "sbs6:C>T": 3, "sbs96:A[C>T]G": 1}
GENES = {"call:ERBB2": 2, "call:CDK12": 2, "call:CDKN2A": -2, "call:MYC": 1}
TUMOUR = Tumour(
    "t", {"calls": Measured(INFO, CALLS, {}), "segments": Measured(INFO, GENES, {})}, Context()
)
PANELS = {
    "patients": {"BRCA": 100, "LUAD": 200},
    "measured": [[100, 200]],
    "events": {"amplified:ERBB2": [0, 25, {"BRCA": 15, "LUAD": 10}]},
}


def test_a_panel_is_drawn_by_gene_and_in_six_classes():
    usual = ClassProfiles({"panel": {"segments": PANELS}})
    figures = figures_of(TUMOUR, ["calls", "segments"], usual, Leading("BRCA"))
    assert figures["spectrum"]["tumour"] == [0, 0, 3, 0, 0, 0]
    genes = {g["gene"]: (g["tumour"], g["amplified"]) for g in figures["gene_copy_number"]["genes"]}
    assert genes == {"CDKN2A": (-1, 0), "CDK12": (1, 0), "ERBB2": (1, 0.15)}
    drawing = REPORTER.figures["gene_copy_number"].draw(figures["gene_copy_number"], "Usual")
    names = [text.text for text in drawing.texts]
    assert [names.count(gene) for gene in ("ERBB2", "CDK12", "CDKN2A")] == [2, 1, 1]


def test_neighbours_in_an_amplicon_are_one_finding():
    usual = ClassProfiles({"panel": {"segments": PANELS}})
    amplicon, deletion = findings(TUMOUR.inputs["segments"], usual, ["BRCA", "LUAD"])
    assert (amplicon.undone, deletion.subjects) == ({"call:ERBB2": 0, "call:CDK12": 0}, ("CDKN2A",))
    words = REPORTER.described(amplicon, TUMOUR.inputs["segments"], usual, "BRCA")
    assert words.text == "Amplification of ERBB2 and CDK12"
    assert [words.usual_in(label).text for label in ("BRCA", "LUAD")] == ["15%", "5%"]
