"""`featurize`: a pipeline's files or DataFrames of every kind, joined into one cohort."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any, TypeAlias, cast

import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.sheets import read_sheet
from tumortracer_tools.genome.builds import Build
from tumortracer_tools.genome.sequence import open_reference
from tumortracer_tools.kinds import FILE_KINDS, Kind

from .batch import has_files
from .cohort import Cohort, as_cohort
from .frames import PathOrFrame, as_file
from .inputs import convert, only_listed, without_records
from .options import CLINICAL, FeatureOptions, PathLike
from .sample_names import are_related
from .table import FILE, FeatureTable, combine

log = logging.getLogger(__name__)

InputFiles: TypeAlias = PathOrFrame | Iterable[PathOrFrame] | None
_Tables: TypeAlias = dict[Kind, list[FeatureTable]]


def featurize(
    *,
    calls: InputFiles = None,
    segments: InputFiles = None,
    expression: InputFiles = None,
    fusions: InputFiles = None,
    alterations: InputFiles = None,
    files: PathLike | None = None,
    samples: PathOrFrame | None = None,
    **settings: Any,
) -> Cohort:
    """Make the features of one tumour or a cohort.

    Args:
        calls, segments, expression, fusions, alterations: Each a path, a DataFrame laid out like
            such a file, or a list of them.
        files: Or else, a sheet with a column `sample` and a column of files for each kind.
        samples: A sheet of the samples to use, with their assays and their patients' details.
        **settings: The other options of `tumortracer run`, such as `reference`, `assay` and `sex`.

    Returns:
        The feature tables of every kind, joined on sample name.
    """
    inputs = dict(zip(FILE_KINDS, (calls, segments, expression, fusions, alterations), strict=True))
    clinical = {name: settings.pop(name, None) for name in CLINICAL}
    with ExitStack() as frames:
        paths = {
            kind: [frames.enter_context(as_file(item, kind)) for item in _as_list(inputs[kind])]
            for kind in inputs
        }
        sheet = None if samples is None else frames.enter_context(as_file(samples, "samples"))
        options = FeatureOptions(files=files, samples=sheet, **settings)
        return as_cohort(_feature_tables(paths, options), options.files, sheet, **clinical)


def _as_list(inputs: Any) -> list[PathOrFrame]:
    """Whatever is no list of inputs counts as one, which `as_file` then accepts or refuses."""
    if isinstance(inputs, Iterable) and not isinstance(inputs, str | pd.DataFrame | pd.Series):
        return list(inputs)
    return [] if inputs is None else [inputs]


def _feature_tables(
    paths: Mapping[Kind, list[Path]], options: FeatureOptions
) -> list[FeatureTable]:
    kinds = [kind for kind, files in paths.items() if files]
    if kinds and options.files:
        raise InputError("give either input files or --files SHEET")
    kinds = _kinds_in_sheet(options.files, bool(options.spectrum)) if options.files else kinds
    has_calls = "calls" in kinds
    if options.spectrum and not has_calls:
        needs_it = not kinds or "alterations" in kinds
        if str(options.assay).lower() == "genome" or (
            needs_it and (options.samples or options.files)
        ):
            kinds.insert(0, "calls")
        elif needs_it:
            raise InputError("--spectrum needs --calls, or --assay genome if it is a genome's")
    if not kinds:
        raise InputError(f"give at least one of --{', --'.join(FILE_KINDS)} and --files")
    if options.reference and not options.build and not has_calls:
        with open_reference(options.reference) as reference:
            options = replace(options, build=reference.build)
    converted: _Tables = {}
    for kind in kinds:
        converted[kind] = convert(kind, paths[kind], options)
        options = replace(options, build=options.build or _only_build(converted[kind]))
    if not options.files and (name := _one_tumour(converted)):
        for kind, parts in converted.items():
            if any(name not in table.samples for table in parts):
                converted[kind] = (
                    convert(kind, paths[kind], replace(options, sample=name))
                    if options.samples  # the sheet may give an assay for the new name
                    else [table.renamed(dict.fromkeys(table.samples, name)) for table in parts]
                )
    tables = [only_listed(combine(parts), options) for parts in converted.values()]
    if not options.files:
        _check_names_are_shared(tables, has_sheet=options.samples is not None)
    for table in tables:
        log.info("%s", table.summary())
    if options.samples and not options.sample:
        _warn_of_absent(options.samples, tables)
    elif options.files and not options.samples:
        _warn_of_absent(options.files, tables)
    return tables


def _kinds_in_sheet(path: Path, has_spectrum: bool) -> list[Kind]:
    sheet = read_sheet(path)
    kinds = [kind for kind in FILE_KINDS if has_files(sheet, kind)]
    if "path" in sheet or not (kinds or has_spectrum):
        raise InputError(
            f"must give its files in columns named {', '.join(FILE_KINDS)}, and none named path",
            path,
        )
    return kinds


def _only_build(tables: Sequence[FeatureTable]) -> Build | None:
    """Segments do not say their build, so they take that of the calls."""
    builds = {info.build for table in tables for info in table.samples.values() if info.build}
    return cast("Build", builds.pop()) if len(builds) == 1 else None


def _one_tumour(converted: _Tables) -> str | None:
    """The first sample's name, if each input has one sample and no two are of the same sort."""
    tables = [table for parts in converted.values() for table in parts]
    if any(len(table.samples) != 1 for table in tables):
        return None
    named = [(next(iter(table.samples)), table) for table in tables]
    sorts = [sort for name, table in named for sort in table.sorts[name]]
    if len(set(sorts)) < len(sorts):
        return None
    for (first, first_table), (second, second_table) in combinations(named, 2):
        if not are_related(first, second):
            raise InputError(
                f"{_whose(first, first_table)}, but {_whose(second, second_table)}; if they are "
                "one tumour, say so with --sample NAME"
            )
    if len({name for name, _ in named}) > 1:
        log.warning("Joined as one tumour: %s.", "; ".join(_whose(*pair) for pair in named))
    return named[0][0]


def _whose(name: str, table: FeatureTable) -> str:
    return f"{table.samples[name].accounting[FILE]} has {table.kind} of sample {name!r}"


def _check_names_are_shared(tables: Sequence[FeatureTable], has_sheet: bool) -> None:
    """Under two names, a tumour would get two answers, each from part of its inputs."""
    named: dict[str, set[str]] = {}
    for table in tables:
        only_in_sheet = without_records(table) if has_sheet else []
        for name in table.samples.keys() - only_in_sheet:
            for sort in table.sorts[name]:
                named.setdefault(sort, set()).add(name)
    if not named:
        return
    first, *others = sorted(named)
    joined = named[first]
    while linked := [sort for sort in others if not joined.isdisjoint(named[sort])]:
        joined = joined.union(*(named[sort] for sort in linked))
        others = [sort for sort in others if sort not in linked]
    if others:
        raise InputError(
            f"the {first} and the {others[0]} share no sample name (they have "
            f"{min(named[first])!r} and {min(named[others[0]])!r}); name the samples alike, pair "
            "their files with --files, or run different patients' files apart"
        )


def _warn_of_absent(sheet: Path, tables: Sequence[FeatureTable]) -> None:
    listed = dict.fromkeys(read_sheet(sheet)["sample"])
    if absent := [name for name in listed if not any(name in table.samples for table in tables)]:
        log.warning("Samples of the sheet with no input: %d, such as %r.", len(absent), absent[0])
