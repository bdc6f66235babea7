"""The report folder: a page and its JSON for each tumour, and an overview of them all."""

import json
from pathlib import Path

from tqdm import tqdm

from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.model.evidence import explain
from tumortracer_tools.model.file import Model
from tumortracer_tools.model.scores import Scores, prediction_table
from tumortracer_tools.model.usual import Usual
from tumortracer_tools.report.content import FORMAT_VERSION, about_model, content
from tumortracer_tools.report.file_names import file_stems
from tumortracer_tools.report.html import tumour_page
from tumortracer_tools.report.overview import write_json, write_overview
from tumortracer_tools.report.wording import measure_of

_QUIET_SECONDS = 3


def write_reports(
    model: Model, cohort: Cohort, scores: Scores, folder: Path, pdf: bool = False
) -> None:
    """`scores` is what `model` gave `cohort`."""
    rows = json.loads(prediction_table(model, scores).to_json(orient="records"))
    stems, usual = file_stems(cohort.samples), Usual(model)
    progress = tqdm(
        explain(model, cohort, scores),
        "Reports",
        len(rows),
        unit="tumour",
        delay=_QUIET_SECONDS,
        mininterval=1,
    )
    for at, explained in enumerate(progress):
        report, stem = (
            content(model, usual, scores, at, explained, rows[at]),
            stems[rows[at]["sample"]],
        )
        write_json(report, folder / f"{stem}.json")
        (folder / f"{stem}.html").write_text(tumour_page(report), "utf-8", newline="\n")
        if pdf:
            from tumortracer_tools.report.pdf import write_pdf  # matplotlib is slow to import

            write_pdf(report, folder / f"{stem}.pdf")
    index = {
        "format": FORMAT_VERSION,
        "model": about_model(model),
        "measure": measure_of(model.method),
        "tumours": [{"file": stems[row["sample"]], "pdf": pdf, "prediction": row} for row in rows],
    }
    write_overview(index, folder)
