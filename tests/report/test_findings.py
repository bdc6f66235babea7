"""A tumour's own findings, from features written by hand."""

import re

import numpy as np
import pytest

from tumortracer_tools.features.assay import EXOME, Assay
from tumortracer_tools.features.clinical.context import Context
from tumortracer_tools.features.findings.profiles import ClassProfiles
from tumortracer_tools.features.findings.tumour import Measured, Tumour
from tumortracer_tools.features.fusions.findings import diagnostic_fusions
from tumortracer_tools.features.names import GENE
from tumortracer_tools.features.table import SampleInfo
from tumortracer_tools.genome.genes import current_symbol, gene_list
from tumortracer_tools.report.content import findings
from tumortracer_tools.report.layout import finding_blocks

LARGE_PANEL = Assay("large", "panel", gene_list("IMPACT468"))
SMALL_PANEL = Assay("small", "panel", frozenset({"KRAS", "TP53"}))


def rows(kind, values, notes=None, assay=EXOME, profiles=None, **info):
    notes = dict.fromkeys(values, "") | (notes or {})
    tumour = Tumour("t", {kind: Measured(SampleInfo(assay, **info), values, notes)}, Context())
    found = findings(tumour, [kind], ClassProfiles(profiles or {}), "PAAD")
    inputs = {kind: {"problems": info.get("problems")}}
    blocks = list(finding_blocks({"findings": found, "inputs": inputs}))
    return {name.text: cell for block in blocks[:1] for name, cell in block.rows}


@pytest.mark.parametrize("build", ["GRCh37", "GRCh38"])
def test_changes_are_sorted_into_hotspots_truncations_and_the_rest(build):
    notes = {
        "hotspot:TP53:c.814G>A": "V272M",
        "hotspot:EGFR:c.2235del15": "in frame at codon 745",
        "hotspot:MET:exon14_skipping": "exon 14 skipping",
        "hotspot:TERT_promoter:c.-124C>T": "promoter",
        "hotspot:APC:c.4348C>T": "R1450*",
        "hotspot:APC:c.100A>G": "N34D",
        "hotspot:RB1:c.100G>T": "codon 34",
    }
    others = {"truncating:APC": 1, "truncating:RB1": 1, "fraction:TP53": 0.4, "fraction:APC": 0.2}
    values = dict.fromkeys(notes, 1) | others | {"burden:nonsynonymous": 6}
    found = rows("calls", values, notes, build=build)
    assert "TP53 V272M (ENST00000269305." in found["Hotspot changes"].text
    found = {
        title: cell._replace(
            text=re.sub(r" \((ENST|NM_)[\d.]+\)|(ENST|NM_)[\d.]+, ", "", cell.text)
        )
        for title, cell in found.items()
    }
    assert found["Hotspot changes"].text == (
        "EGFR in-frame indel at codon 745, MET exon 14 skipping, TERT promoter c.-124C>T and "
        "TP53 V272M (VAF 40%)"
    )
    assert found["Truncating changes"].text == "APC R1450* and RB1 c.100G>T (codon 34)"
    assert found["Other changes"].text == "APC N34D"


def test_a_rate_is_given_only_where_the_assay_can_bear_it():
    def burden(assay, **info):
        return rows("calls", {"burden:nonsynonymous": 100}, assay=assay, **info)["Mutation burden"]

    assert burden(EXOME).text == "3 a megabase"
    assert 80 < float(burden(LARGE_PANEL).text.split()[0]) < 100
    assert "too small" in burden(SMALL_PANEL).note
    assert "without a normal" in burden(EXOME, accounting={"tumour-only": "yes"}).note


@pytest.mark.parametrize(
    ("spectrum", "others", "said"),
    [
        (
            {"C[C>A]A": 60, "G[C>A]T": 60, "C[T>A]G": 30, "A[C>T]G": 100},
            {},
            "signs of tobacco damage",
        ),
        ({"T[C>T]C": 200, "C[C>T]A": 100, "A[T>C]A": 40}, {}, "signs of ultraviolet damage"),
        ({"T[C>T]A": 50, "T[C>G]T": 40, "A[C>T]G": 60}, {}, "signs of APOBEC activity"),
        ({"T[C>A]T": 900, "T[C>T]G": 700, "T[T>G]T": 900}, {}, "signs of POLE deficiency"),
        ({"G[C>T]G": 600}, {"count:deletion": 200}, "signs of mismatch-repair deficiency"),
        (
            {f"{a}[C>T]{b}": 300 for a in "ACGT" for b in "CT"},
            {},
            "signs of treatment with temozolomide or a similar drug",
        ),
        (
            {"C[C>T]C": 90, "C[T>A]G": 40, "G[C>A]C": 40, "A[T>C]A": 300},
            {},
            "signs of treatment with platinum",
        ),
        # Long deletions, a POLE-like few, ageing, and too few to tell.
        ({"G[C>T]G": 600}, {"count:deletion": 200, "count:long_deletion": 200}, "no clear sign"),
        ({"T[C>A]T": 20, "T[C>T]G": 20}, {}, "no clear sign"),
        ({"A[C>T]G": 50, "A[T>C]A": 20}, {}, "no clear sign"),
        ({"T[C>T]C": 8}, {}, "not assessed"),
    ],
)
def test_a_signature_needs_all_its_hallmarks(spectrum, others, said):
    values = {f"sbs96:{name}": n for name, n in spectrum.items()} | others
    text = rows("calls", values | {"burden:nonsynonymous": sum(values.values())})["Signatures"].text
    assert text == said or (said == "no clear sign" and text.startswith(said))


def test_one_copy_lost_of_two_is_no_deep_loss():
    ratios = {
        "gene:ERBB2": 2.2,
        "gene:MYC": 0.8,
        "gene:RB1": -1,
        "gene:CDKN2A": -3,
        "call:PTEN": -2,
    }
    found = rows("segments", ratios)
    assert found["Amplified"].text == "ERBB2 (+2.2)"
    assert set(found["Deep losses"].text.split(" and ")) == {"CDKN2A (-3.0)", "PTEN"}


def test_fusions_are_named_five_prime_first():
    names = ["fusion:ALK::EML4", "rearranged:ALK", "rearranged:EML4", "rearranged:RET"]
    values = dict.fromkeys([*names, "fusion:A1BG::A2M"], 1)
    found = rows("fusions", values, {"fusion:ALK::EML4": "EML4::ALK"})
    assert found["Fusions"].text == "EML4::ALK fusion and rearrangement of RET"
    assert found["Fusions of other genes"].text == "fusion between A1BG and A2M"


@pytest.mark.parametrize(
    ("fusion", "cancer"),
    [
        ("SFPQ::TFE3", "renal cell"),
        ("SS18::SSX1", "synovial sarcoma"),
        ("NAB2::STAT6", "solitary fibrous"),
    ],
)
def test_a_diagnostic_fusion_is_shown_with_its_cancer(fusion, cancer):
    feature = f"fusion:{fusion}"
    found = rows("fusions", {feature: 1}, {feature: fusion})
    assert found["Fusions"].text == f"{fusion} fusion"
    assert cancer in found["Diagnostic fusion"].text
    printed = rows("alterations", {feature: 1}, {feature: f"{fusion} fusion"})
    assert printed["Diagnostic fusion"] == found["Diagnostic fusion"]


def test_diagnostic_fusions_have_current_symbols():
    genes = {gene for name in diagnostic_fusions() for gene in name.partition(":")[2].split("::")}
    assert {current_symbol(gene) for gene in genes} == genes


def test_removed_calls_are_counted_by_reason():
    account = {"dropped, formalin artefact": "1200", "dropped, likely germline": "9"}
    found = rows("calls", {"burden:nonsynonymous": 5}, accounting=account)
    assert found["Variants removed"].text == "Formalin artefact: 1,200; likely germline: 9"


def test_the_tissue_around_a_biopsy_is_estimated():
    genes = [f"G{at}" for at in range(300)]
    tumour, liver = np.random.default_rng(0).uniform(0, 10, (2, len(genes)))
    stored = {"genes": genes, "levels": {"PAAD": tumour}, "tissues": [("liver", liver)]}
    mixed = dict(zip(GENE.of(genes), 0.6 * 2**tumour + 0.4 * 2**liver, strict=True))
    cell = rows("expression", mixed, profiles={"expression": stored})["Tissue around it"]
    assert cell.text == "about 40% of the RNA looks like normal liver"


def test_an_unusable_input_shows_nothing():
    assert rows("calls", {"burden:nonsynonymous": 5000}, problems=("it looks germline",)) == {}
