"""No part of a page contradicts another, on cohorts of simulated and of real tumours."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tumortracer_tools as tt
from tumortracer_tools.features.findings.drawing import Drawing
from tumortracer_tools.genome.genes import gene_spans
from tumortracer_tools.model.predict import score
from tumortracer_tools.report.layout import sections
from tumortracer_tools.report.write import reports

PANEL = Path(__file__).parents[3] / "shared/data/panel"
GENES = ["ERBB2", "EGFR", "MYC", "RB1", "TP53", "CDKN2A", "PTEN", "APC"]


def simulated_panels():
    """Gains and losses of every size, over whole chromosomes and in single genes."""
    rng, spans = np.random.default_rng(0), gene_spans("GRCh37")
    genes = spans[spans["symbol"].isin(GENES)].sort_values("start")
    ends, names, rows = spans.groupby("chrom")["end"].max(), [f"T{at}" for at in range(40)], []
    for name in names:
        for chrom in map(str, range(1, 23)):
            level, start = rng.normal(0, 0.25), 1
            for gene in genes[genes["chrom"] == chrom].itertuples():
                rows += [(name, chrom, start, gene.start - 1, level)]
                rows += [(name, chrom, gene.start, gene.end, level + rng.normal(0, 1))]
                start = gene.end + 1
            rows += [(name, chrom, start, ends[chrom], level)]
    segments = pd.DataFrame(rows, columns=["ID", "chrom", "loc.start", "loc.end", "seg.mean"])
    calls = pd.DataFrame({"Tumor_Sample_Barcode": names}).assign(
        Chromosome="12", Start_Position=25398284, Reference_Allele="C", Tumor_Seq_Allele2="T"
    )
    return {"calls": calls, "segments": segments, "assay": "IMPACT468"}


def real_panels():
    if not PANEL.exists():
        pytest.skip("needs the maintainers' folder shared")
    sheet = pd.read_csv(PANEL / "samples.tsv.gz", sep="\t").query("study == 'msk_impact_2017'")
    sheet = sheet.sample(150, random_state=0).rename(columns={"panel": "assay"})
    inputs = {"samples": sheet[["sample", "assay", "sex"]]}
    for kind, suffix, column in [
        ("calls", "maf", "Tumor_Sample_Barcode"),
        ("segments", "seg", "ID"),
        ("fusions", "sv.tsv", "Sample_Id"),
    ]:
        table = pd.read_csv(PANEL / f"msk_impact_2017.{suffix}.gz", sep="\t", dtype=str)
        inputs[kind] = table[table[column].isin(sheet["sample"])]
    return inputs


@pytest.fixture(scope="module", params=[simulated_panels, real_panels])
def pages(request):
    model, cohort = tt.load_model(), tt.featurize(**request.param(), build="GRCh37")
    return [page for page in reports(model, cohort, score(model, cohort)) if page["evidence"]]


def texts(page, *tables):
    return [
        row["finding"]
        for table in tables or ("for", "against", "over_runner_up")
        for row in page["evidence"][table]
    ]


def listed(page, *families):
    return {gene["gene"] for family in families for gene in page["findings"].get(family, ())}


def test_a_gene_is_amplified_or_lost_in_the_evidence_only_if_the_findings_list_it(pages):
    named = [
        (set(re.split(", | and ", text.removeprefix(start))), listed(page, family))
        for page in pages
        for start, family in (("Amplification of ", "amplified"), ("Deep loss of ", "deleted"))
        for text in texts(page)
        if text.startswith(start)
    ]
    assert len(named) >= 10
    assert all(genes <= found for genes, found in named)


def test_the_plot_names_every_listed_gene(pages):
    for page in pages:
        blocks = (block for section in sections(page) for block in section.blocks)
        drawn = {
            text.text for block in blocks if isinstance(block, Drawing) for text in block.texts
        }
        assert listed(page, "amplified", "deleted") <= drawn
    assert sum(bool(listed(page, "amplified")) for page in pages) >= 10


def test_no_finding_is_both_for_and_against(pages):
    for page in pages:
        assert not {*texts(page, "against")} & {*texts(page, "for", "over_runner_up")}
    assert sum(bool(texts(page, "against")) for page in pages) >= 10


def test_an_altered_gene_is_not_said_to_be_intact(pages):
    absences = 0
    for page in pages:
        intact = {
            match[1] for text in texts(page) if (match := re.fullmatch("No (.*) mutation", text))
        }
        fused = {gene for fusion in page["findings"].get("fusions", ()) for gene in fusion["genes"]}
        assert not intact & (listed(page, "amplified", "deleted") | fused)
        absences += len(intact)
    assert absences >= 10


def test_the_model_leans_on_a_row_that_is_shown(pages):
    leaning = [page for page in pages if page["evidence"]["rests_on"]]
    assert len(leaning) >= 3
    assert all(page["evidence"]["rests_on"]["finding"] in texts(page) for page in leaning)
