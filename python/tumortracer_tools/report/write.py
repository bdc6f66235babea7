"""The report folder: a page and its JSON for each tumour, and an overview of them all."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.findings.profiles import ClassProfiles
from tumortracer_tools.model.model import StoredModel
from tumortracer_tools.model.scores import Scores, prediction_table
from tumortracer_tools.progress import counted
from tumortracer_tools.wording import measure_of

from .content import FORMAT_VERSION, about_model, content
from .content.explanation import explain
from .content.patient import sheet_columns
from .file_names import file_stems
from .html import tumour_page
from .overview import write_json, write_overview


def reports(model: StoredModel, cohort: Cohort, scores: Scores) -> Iterator[dict[str, Any]]:
    """Each tumour's content. `scores` is what `model` gave `cohort`."""
    rows = json.loads(prediction_table(model, scores).to_json(orient="records"))
    profiles = ClassProfiles(model.manifest.profiles)
    for at, explained in enumerate(explain(model, cohort, scores)):
        yield content(model, profiles, scores, at, explained, rows[at])


def write_reports(
    model: StoredModel, cohort: Cohort, scores: Scores, folder: Path, pdf: bool = False
) -> None:
    stems, tumours = file_stems(cohort.samples), []
    samples = counted(cohort.samples, "Reports", "tumours")
    for sample, report in zip(samples, reports(model, cohort, scores), strict=True):
        stem, context = stems[sample], cohort.context[sample]
        tumours.append(
            {
                "file": stem,
                "pdf": pdf,
                "prediction": report["prediction"],
                "patient": context.patient,
                "sheet": sheet_columns(context, model.sites),
                "warnings": report["warnings"],
            }
        )
        write_json(report, folder / f"{stem}.json")
        (folder / f"{stem}.html").write_text(tumour_page(report), "utf-8", newline="\n")
        if pdf:
            from .pdf import write_pdf  # few runs need its library

            write_pdf(report, folder / f"{stem}.pdf")
    index = {
        "format": FORMAT_VERSION,
        "model": about_model(model),
        "measure": measure_of(model.method),
        "tumours": tumours,
    }
    write_overview(index, folder)
