"""Many samples in one process: the `--files` and `--samples` sheets of the feature tools."""

import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar, TypeVarTuple

import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.refusals import refuse_lines
from tumortracer_tools.formats.sheets import read_sheet
from tumortracer_tools.genome.builds import Build
from tumortracer_tools.kinds import Kind
from tumortracer_tools.progress import progress

from .assay import EXOME, TRANSCRIPTOME, Assay
from .assay_file import load_assay, named_assay
from .options import FeatureOptions
from .table import COLUMNS, FeatureTable, SampleInfo, combine

LEFT_OUT = "other samples left out, not in the sheet"
_AT_ONCE = 250  # samples
Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


@dataclass(frozen=True)
class SampleFiles:
    sample: str
    paths: tuple[Path, ...]
    tumor_column: str | None = None
    assay: str | None = None  # ready for `load_assay`


def check_inputs(paths: Sequence[Path], options: FeatureOptions) -> None:
    """Refuse the combinations of arguments that have no meaning."""
    if bool(paths) == (options.files is not None):
        raise InputError("give either input files or --files SHEET")
    if options.files and options.sample is not None:
        raise InputError("--sample cannot be used with --files, whose sheet names the samples")
    if options.keep_going and not options.files:
        raise InputError("--keep-going needs --files")


def with_name(table: FeatureTable, name: str | None) -> FeatureTable:
    """The table's one sample under this name, or the sample of this name out of several."""
    if name is None:
        return table
    if len(table.samples) == 1:
        return table.renamed(dict.fromkeys(table.samples, name))
    if name not in table.samples:
        listed = ", ".join(list(table.samples)[:5])
        raise InputError(
            f"the input has {len(table.samples)} samples, and none is {name!r} (it has {listed})"
        )
    return table.select([name])


def run_batch(
    kind: Kind,
    files: Path,
    convert: Callable[[SampleFiles], FeatureTable],
    keep_going: bool,
    together: Callable[[Sequence[SampleFiles]], FeatureTable] | None = None,
    merges_files: bool = False,
) -> FeatureTable:
    """Convert each sample of a `--files` sheet, and give it the sheet's name.

    Samples that share their files are converted one after another, with equal `paths`, so that a
    `convert` that uses `remembering_last` reads a cohort's file once. `together` converts many
    samples in one faster pass. If it fails, they are converted singly to find the faulty file.
    """
    entries = read_files_sheet(files, kind)
    if not merges_files:
        entries = [replace(entry, paths=(path,)) for entry in entries for path in entry.paths]
    sharing: dict[tuple[str, ...], list[SampleFiles]] = {}
    for entry in entries:
        sharing.setdefault(tuple(map(os.path.realpath, entry.paths)), []).append(entry)
    queue = [(entry, group[0].paths) for group in sharing.values() for entry in group]
    parts: dict[tuple[str, ...], list[FeatureTable]] = {}
    with progress(len(queue), f"Reading {kind}", "samples") as advance:
        for batch in (queue[at : at + _AT_ONCE] for at in range(0, len(queue), _AT_ONCE)):
            if together and (table := _in_one_pass(together, batch)):
                parts[tuple(table.samples)] = [table]
                advance(len(batch))
                continue
            for entry, paths in batch:
                make = partial(_converted, convert, entry, paths)
                table = _or_unusable(kind, entry, make, keep_going)
                parts.setdefault((entry.sample,), []).append(table)
                advance(1)
    tables = [
        _or_unusable(kind, SampleFiles(names[0], ()), partial(combine, pieces), keep_going)
        for names, pieces in parts.items()
    ]
    return combine(tables).select(entry.sample for entry in entries)


def _in_one_pass(
    together: Callable[[Sequence[SampleFiles]], FeatureTable],
    batch: Sequence[tuple[SampleFiles, tuple[Path, ...]]],
) -> FeatureTable | None:
    try:
        table = together([replace(entry, paths=paths) for entry, paths in batch])
    except (InputError, OSError):
        return None
    infos = {
        entry.sample: replace(table.samples[entry.sample], paths=entry.paths) for entry, _ in batch
    }
    return replace(table, samples=infos)


def _converted(
    convert: Callable[[SampleFiles], FeatureTable], entry: SampleFiles, paths: tuple[Path, ...]
) -> FeatureTable:
    table = with_name(convert(replace(entry, paths=paths)), entry.sample)
    info = replace(table.samples[entry.sample], paths=entry.paths)
    return replace(table, samples={entry.sample: info})


def _or_unusable(
    kind: Kind, entry: SampleFiles, make: Callable[[], FeatureTable], keep_going: bool
) -> FeatureTable:
    """What `make` returns. If it fails, `keep_going` gives a table that holds only the cause."""
    try:
        return make()
    except (InputError, OSError) as error:
        cause = str(error)
        if isinstance(error, OSError) and error.filename:
            cause = f"{error.filename}: {error.strerror}"
        if not keep_going:
            raise InputError(f"sample {entry.sample!r}: {cause}") from error
    for path in entry.paths:  # so that the result does not depend on the working folder
        cause = cause.replace(str(path), path.name)
    assay = TRANSCRIPTOME if kind == "expression" else EXOME
    info = SampleInfo(assay, problems=(cause,), paths=entry.paths)
    return FeatureTable.of(kind, {entry.sample: info}, pd.DataFrame(columns=COLUMNS, dtype="str"))


def remembering_last(function: Callable[[*Arguments], Result]) -> Callable[[*Arguments], Result]:
    """As `lru_cache(maxsize=1)`, but it remembers a refusal too."""
    last: dict[object, Result | InputError] = {}

    def call(*arguments: *Arguments) -> Result:
        if arguments not in last:
            last.clear()
            try:
                last[arguments] = function(*arguments)
            except InputError as error:
                last[arguments] = error
        result = last[arguments]
        if isinstance(result, InputError):
            raise result
        return result

    return call


def is_left_out(sample: str, named: Collection[str], cohort: Collection[str]) -> bool:
    """Whether a table whose samples are `named` is the cohort's, and has no row of this one."""
    return sample in cohort and sample not in named and any(name in cohort for name in named)


def has_files(sheet: pd.DataFrame, kind: Kind) -> bool:
    return "path" in sheet or (kind in sheet and bool((sheet[kind] != "").any()))


def read_files_sheet(path: Path, kind: Kind) -> list[SampleFiles]:
    """The files stand in the column `path`, or else in one named after the kind."""
    sheet = read_sheet(path)
    if "path" not in sheet and kind not in sheet:
        raise InputError(f"has no column 'path' or {kind!r}", path)
    if "path" in sheet:
        refuse_lines(sheet["path"] == "", "has no path", path)
    files = sheet["path" if "path" in sheet else kind]
    if (files == "").all():
        raise InputError(f"lists no file of {kind}", path)
    columns, assays = _by_sample(sheet, "tumor_column", path), _assay_texts(sheet, path)
    paths: dict[str, dict[Path, None]] = {}
    for sample, file in zip(sheet["sample"], files, strict=True):
        if file:
            paths.setdefault(sample, {})[path.parent / file] = None
    return [
        SampleFiles(sample, tuple(listed), columns.get(sample), assays.get(sample))
        for sample, listed in paths.items()
    ]


def sample_assays(path: Path, build: Build | None) -> dict[str, Assay | None]:
    """Each sample of a `--samples` sheet, with the assay in its `assay` or `panel` column."""
    sheet = read_sheet(path)
    texts = _assay_texts(sheet, path)
    try:
        assays = {text: load_assay(text, build) for text in dict.fromkeys(texts.values())}
    except InputError as error:
        raise InputError(str(error), path) from error
    return {sample: assays.get(texts.get(sample, "")) for sample in sheet["sample"]}


def _assay_texts(sheet: pd.DataFrame, path: Path) -> dict[str, str]:
    """An assay that is a file lies relative to the sheet."""
    texts = _by_sample(sheet, "assay" if "assay" in sheet else "panel", path)
    beside = {
        text: str(path.parent / text)
        for text in set(texts.values())
        if not named_assay(text) and (path.parent / text).is_file()
    }
    return {sample: beside.get(text, text) for sample, text in texts.items()}


def _by_sample(sheet: pd.DataFrame, column: str, path: Path) -> dict[str, str]:
    values: dict[str, str] = {}
    if column in sheet:
        for line, sample, text in zip(sheet.index, sheet["sample"], sheet[column], strict=True):
            if text and values.setdefault(sample, text) != text:
                raise InputError(f"line {line} gives sample {sample!r} a second {column}", path)
    return values
