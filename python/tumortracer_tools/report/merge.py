"""Joining the report folders of several batches."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.genome.compression import MODEL
from tumortracer_tools.output import Outputs, protect, write_tsv

from .content import FORMAT_VERSION
from .content.clonality import Genotype, relatives
from .file_names import INDEX, earlier_reports, file_stems, tumour_files
from .overview import write_overview
from .write import verdicts, write_pages


class _Prediction(msgspec.Struct):
    """The columns that the overview reads."""

    sample: str
    site: str
    site_probability: Annotated[float, msgspec.Meta(ge=0, le=1)] | None
    cancer_type: str
    called: Literal["yes", "no"]
    reason: str
    reason_code: str
    inputs: str
    shortlist: str
    group: str
    group_probability: float | None


class _Tumour(msgspec.Struct):
    file: str
    pdf: bool
    prediction: _Prediction
    patient: str | None
    sheet: dict[str, str]
    warnings: list[str]
    same_patient: dict[str, str]


def merge(reports: Sequence[Path], outdir: Path) -> pd.DataFrame:
    """Write `predictions.tsv` and `report/` into `outdir`, as one run of all the samples would."""
    indexes = [_read_index(folder) for folder in reports]
    by_sample: dict[str, tuple[Path, dict[str, Any]]] = {}
    for folder, index in zip(reports, indexes, strict=True):
        if index["model"] != indexes[0]["model"]:
            raise InputError(f"was made with another model than {reports[0]}", folder)
        for tumour in index["tumours"]:
            sample = tumour["prediction"]["sample"]
            if sample in by_sample:
                raise InputError(f"sample {sample!r} is also in {by_sample[sample][0]}", folder)
            by_sample[sample] = folder, tumour
    # Names that differ only in case may meet here for the first time.
    stems = file_stems(sorted(by_sample))
    tumours = [by_sample[sample][1] | {"file": stem} for sample, stem in stems.items()]
    predictions = pd.DataFrame([tumour["prediction"] for tumour in tumours])
    with Outputs() as outputs:
        pages = outputs.folder(outdir / "report", earlier_reports)
        for sample, (folder, tumour) in by_sample.items():
            old, new = (tumour_files(s, tumour["pdf"]) for s in (tumour["file"], stems[sample]))
            for old_name, new_name in zip(old, new, strict=True):
                shutil.copyfile(folder / old_name, pages / new_name)
        by_patient: dict[str, list[dict[str, Any]]] = {}
        for tumour in tumours:
            by_patient.setdefault(tumour["patient"], []).append(tumour)
        for patient, samples in by_patient.items():
            folders = {by_sample[tumour["prediction"]["sample"]][0] for tumour in samples}
            if patient and len(folders) > 1:
                _compare_again(samples, pages, min(folders))
        write_overview(indexes[0] | {"tumours": tumours}, pages)
        write_tsv(predictions, outputs.file(outdir / "predictions.tsv"))
    return predictions


def _compare_again(samples: list[dict[str, Any]], pages: Path, source: Path) -> None:
    """Rewrite the reports of a patient whose samples were in different batches."""
    try:
        reports = []
        for path in (pages / f"{tumour['file']}.json" for tumour in samples):
            MODEL.check(path, path.stat().st_size)
            reports.append(json.loads(path.read_bytes()))
        genotypes = {r["sample"]: msgspec.convert(r["genotype"], Genotype) for r in reports}
        for tumour, report in zip(samples, reports, strict=True):
            report["same_patient"] = relatives(report["sample"], genotypes)
            tumour["same_patient"] = verdicts(report)
            write_pages(report, tumour["file"], pages, tumour["pdf"])
    except (ValueError, LookupError, TypeError, AttributeError, msgspec.ValidationError) as error:
        raise InputError(
            f"a report of patient {samples[0]['patient']!r} is damaged ({error})", source
        ) from error


def _read_index(folder: Path) -> dict[str, Any]:
    path = folder / INDEX
    if not path.is_file():
        hint = f"; give {folder / 'report'}" if (folder / "report" / INDEX).is_file() else ""
        raise InputError(f"is not a report folder, since it has no {INDEX}{hint}", folder)
    protect(path)
    MODEL.check(path, path.stat().st_size)
    try:
        index: dict[str, Any] = json.loads(path.read_bytes())
        if index["format"] != FORMAT_VERSION:
            raise InputError("was written by another version of tumortracer", path)
        _check(index)
    except (ValueError, KeyError, TypeError, msgspec.ValidationError) as error:
        raise InputError(f"is damaged, or is of another version ({error})", path) from error
    return index


def _check(index: dict[str, Any]) -> None:
    tumours = msgspec.convert(index["tumours"], list[_Tumour])
    rows = [tumour.prediction for tumour in tumours]
    lacks_value = any(row.called == "yes" and row.site_probability is None for row in rows)
    is_named = None not in (index["model"]["name"], index["model"]["fingerprint"])
    if lacks_value or not (rows and is_named and index["measure"]):
        raise ValueError("its predictions are incomplete")
    if list(file_stems(row.sample for row in rows).values()) != [t.file for t in tumours]:
        raise ValueError("its file names do not match its samples")
