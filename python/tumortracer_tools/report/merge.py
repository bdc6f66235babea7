"""Joining the report folders of several batches."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.genome.compression import MODEL
from tumortracer_tools.output import Outputs, protect, write_tsv

from .content import FORMAT_VERSION
from .earlier import INDEX, earlier_reports
from .file_names import file_stems
from .overview import write_overview


def merge(reports: Sequence[Path], outdir: Path) -> pd.DataFrame:
    """Write `predictions.tsv` and `report/` into `outdir`, as one run of all the samples would."""
    indexes = [_read_index(folder) for folder in reports]
    found: dict[str, tuple[Path, dict[str, Any]]] = {}
    for folder, index in zip(reports, indexes, strict=True):
        if index["model"] != indexes[0]["model"]:
            raise InputError(f"was made with another model than {reports[0]}", folder)
        for tumour in index["tumours"]:
            sample = tumour["prediction"]["sample"]
            if sample in found:
                raise InputError(f"sample {sample!r} is also in {found[sample][0]}", folder)
            found[sample] = folder, tumour
    # Names that differ only in case may meet here for the first time.
    stems = file_stems(sorted(found))
    tumours = [found[sample][1] | {"file": stem} for sample, stem in stems.items()]
    predictions = pd.DataFrame([tumour["prediction"] for tumour in tumours])
    with Outputs() as outputs:
        pages = outputs.folder(outdir / "report", earlier_reports)
        for sample, (folder, tumour) in found.items():
            for suffix in ["html", "json", "pdf"] if tumour.get("pdf") else ["html", "json"]:
                target = pages / f"{stems[sample]}.{suffix}"
                shutil.copyfile(folder / f"{tumour['file']}.{suffix}", target)
        write_overview(indexes[0] | {"tumours": tumours}, pages)
        write_tsv(predictions, outputs.file(outdir / "predictions.tsv"))
    return predictions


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
        raise InputError(f"is damaged ({error})", path) from error
    return index


_TEXT_COLUMNS = ("sample", "site", "cancer_type", "called", "reason", "inputs")


class _Details(msgspec.Struct):
    patient: str | None = None
    sheet: dict[str, str] = {}
    warnings: list[str] = []


class _WiderAnswers(msgspec.Struct):
    reason_code: str = ""
    shortlist: str = ""
    group: str = ""
    group_probability: float | None = None


def _check(index: dict[str, Any]) -> None:
    rows = [tumour["prediction"] for tumour in index["tumours"]]
    whole = all(
        all(isinstance(row[column], str) for column in _TEXT_COLUMNS)
        and (row["called"] == "no" or 0 <= row["site_probability"] <= 1)
        for row in rows
    )
    if not (rows and whole and index["model"]["name"] is not None and index["measure"]):
        raise ValueError("its predictions are incomplete")
    for tumour in index["tumours"]:
        msgspec.convert(tumour, _Details)
        msgspec.convert(tumour["prediction"], _WiderAnswers)
    files = file_stems(row["sample"] for row in rows).values()
    if list(files) != [tumour["file"] for tumour in index["tumours"]]:
        raise ValueError("its file names do not match its samples")
