"""The report folder: a page and its JSON for each tumour, and an overview of them all."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.findings.profiles import ClassProfiles
from tumortracer_tools.features.findings.tumour import tumours
from tumortracer_tools.kinds import KINDS
from tumortracer_tools.model.model import StoredModel
from tumortracer_tools.model.scores import Scores, prediction_table
from tumortracer_tools.progress import counted
from tumortracer_tools.wording import measure_of

from .content import FORMAT_VERSION, about_model, content
from .content.clonality import Genotype, genotype, relatives
from .content.explanation import explain
from .content.patient import sheet_columns
from .file_names import file_stems
from .html import tumour_page
from .overview import write_json, write_overview


def reports(model: StoredModel, cohort: Cohort, scores: Scores) -> Iterator[dict[str, Any]]:
    """Each tumour's content. `scores` is what `model` gave `cohort`."""
    rows = json.loads(prediction_table(model, scores).to_json(orient="records"))
    profiles = ClassProfiles(model.manifest.profiles)
    by_patient: dict[str | None, dict[str, Genotype]] = {}
    dna = cohort.only(*(kind for kind in KINDS if kind != "expression"))
    for tumour in tumours(dna.select(n for n in dna.samples if dna.context[n].patient), [], 0):
        by_patient.setdefault(tumour.context.patient, {})[tumour.sample] = genotype(
            tumour, profiles
        )
    for at, explained in enumerate(explain(model, cohort, scores)):
        report = content(model, profiles, scores, at, explained, rows[at])
        sample, of_patient = report["sample"], by_patient.get(explained.tumour.context.patient, {})
        yield report | {
            "genotype": msgspec.to_builtins(of_patient.get(sample)),
            "same_patient": relatives(sample, of_patient),
        }


def write_pages(report: dict[str, Any], stem: str, folder: Path, pdf: bool) -> None:
    write_json(report, folder / f"{stem}.json")
    (folder / f"{stem}.html").write_text(tumour_page(report, in_folder=True), "utf-8", newline="\n")
    if pdf:
        from .pdf import write_pdf  # few runs need its library

        write_pdf(report, folder / f"{stem}.pdf")


def verdicts(report: dict[str, Any]) -> dict[str, str]:
    return {other["sample"]: other["verdict"] for other in report["same_patient"]}


def write_reports(
    model: StoredModel, cohort: Cohort, scores: Scores, folder: Path, pdf: bool = False
) -> None:
    stems, entries = file_stems(cohort.samples), []
    samples = counted(cohort.samples, "Reports", "tumours")
    for sample, report in zip(samples, reports(model, cohort, scores), strict=True):
        stem, context = stems[sample], cohort.context[sample]
        entries.append(
            {
                "file": stem,
                "pdf": pdf,
                "prediction": report["prediction"],
                "patient": context.patient,
                "sheet": sheet_columns(context, model.sites),
                "warnings": report["warnings"],
                "same_patient": verdicts(report),
            }
        )
        write_pages(report, stem, folder, pdf)
    index = {
        "format": FORMAT_VERSION,
        "model": about_model(model),
        "measure": measure_of(model.method),
        "tumours": entries,
    }
    write_overview(index, folder)
