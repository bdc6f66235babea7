"""A report's sections, in order: first the clinician's, and then the evidence behind them."""

from collections.abc import Iterator

from tumortracer_tools.features.registry import EVIDENCE

from . import answer, clonality, evidence, stains
from .blocks import Block, Cell, Paragraph, Report, Section, TableBlock, is_called


def sections(report: Report) -> Iterator[Section]:
    called = is_called(report)
    best = report["ranking"][0]["type_name"] if report["ranking"] else ""
    usual = f"Beside the usual picture of {best}" if called else "Beside the best-ranked type"
    ranking = "Sites in the order to examine them" if called else "Ranking only: not an answer"
    next_steps = "Stains that would support it" if called else "What would settle it"
    support = "Evidence" if called else "Evidence on the ranking"
    parts = [
        ("summary", "", answer.summary(report)),
        ("patient", "Are this patient's tumours one cancer?", clonality.same_patient(report)),
        ("ranking", ranking, answer.ranking(report)),
        ("findings", "Found in this tumour", finding_blocks(report)),
        ("stains", "What the stains changed", stains.done(report)),
        ("next", next_steps, answer.next_steps(report)),
        ("trust", "How far to trust it", answer.trust(report)),
    ]
    folded = [
        ("evidence", support, evidence.evidence(report)),
        ("figures", usual, _drawings(report, best)),
        ("record", "The model's record on this site", answer.record(report)),
        ("sources", "Sources of the stains' figures", stains.sources(report)),
        ("inputs", "Inputs and versions", evidence.inputs(report)),
    ]
    for is_folded, group in enumerate((parts, folded)):
        for name, title, contents in group:
            if blocks := list(contents):
                yield Section(name, title, blocks, bool(is_folded))


def finding_blocks(report: Report) -> Iterator[Block]:
    usable = [kind for kind, facts in report["inputs"].items() if not facts["problems"]]
    rows = [row for kind in usable for row in EVIDENCE[kind].reporter.rows(report["findings"])]
    rows.sort(key=lambda row: not row.is_alteration)
    if cells := [[Cell(row.title), Cell(row.text, row.note, more=row.more)] for row in rows]:
        yield TableBlock("found", [], [22, 78], cells)
        yield Paragraph(
            "Only what the assay measured, mostly in cancer genes; low purity can hide a change. "
            "Not reviewed for clinical meaning.",
            "note",
        )


def _drawings(report: Report, type_name: str) -> Iterator[Block]:
    for kind in report["inputs"]:
        for name, figure in EVIDENCE[kind].reporter.figures.items():
            if name in report["figures"]:
                yield figure.draw(report["figures"][name], f"Usual in {type_name}")
