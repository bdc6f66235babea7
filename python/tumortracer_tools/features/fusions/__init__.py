"""`fusions-to-features`: files of fusions and other rearrangements to a feature table."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.features import batch
from tumortracer_tools.features.assay import Assay
from tumortracer_tools.features.assay_file import load_assay
from tumortracer_tools.features.names import FUSION, INTRAGENIC, REARRANGED
from tumortracer_tools.features.options import DEFAULT_OPTIONS, FeatureOptions, Paths, as_paths
from tumortracer_tools.features.table import COLUMNS, FeatureTable, SampleInfo
from tumortracer_tools.formats.delimited import sample_named_after

from .readers import read_fusions
from .readers.records import FusionFile, Rearrangement

NO_GENE = "no breakpoint in a known gene"
UNSTATED = Assay("not stated", "genome")
# A sixth of panel samples have a rearrangement. If this many have none, the names do not match.
_TOO_MANY_WITHOUT = 50
_TOOL_WORDS = re.compile(
    r"(?i)(^|[_-])((all|star-?)?fusions?|arriba|CombinedVariantOutput|(somatic|tumor)_?SV|final-list.*)$"
)


class _Source(NamedTuple):
    file: FusionFile
    sample: str | None  # its name in the file; None if a cohort's table has no row of it


def fusions_to_features(
    paths: Paths = (), options: FeatureOptions = DEFAULT_OPTIONS
) -> FeatureTable:
    """A sample in the result was measured, so having no row means that none was found."""
    paths = as_paths(paths)
    batch.check_inputs(paths, options)
    read = lru_cache(maxsize=16)(lambda path, column: read_fusions(path, options.build, column))
    assay_named, assays_in = cache(load_assay), cache(batch.sample_assays)
    sheet = options.files
    entries = batch.read_files_sheet(sheet, "fusions") if sheet else []
    in_files = {entry.sample for entry in entries}

    def convert(entry: batch.SampleFiles) -> FeatureTable:
        sample, column = entry.sample, entry.tumor_column or options.tumor_column
        files = [read(path, column) for path in dict.fromkeys(entry.paths)]
        build = options.build or next((file.build for file in files if file.build), None)
        listed = assays_in(options.samples, build) if options.samples else {}
        if sample:
            sources = {sample: [_source_of(sample, file, [in_files, listed]) for file in files]}
        else:
            sources = _sources(files, listed, options.samples)
        default = assay_named(options.assay, build) if options.assay else UNSTATED
        stated = assay_named(entry.assay, build) if entry.assay else None
        return _table(sources, {name: stated or listed.get(name) or default for name in sources})

    if sheet:
        return batch.run_batch("fusions", sheet, convert, options.keep_going, merges_files=True)
    return convert(batch.SampleFiles(options.sample or "", tuple(paths)))


def _source_of(sample: str, file: FusionFile, sheets: Sequence[Collection[str]]) -> _Source:
    """A file's only sample takes the given name, unless a sheet shows it to be someone else."""
    names = list(file.by_sample)
    if sample in names:
        return _Source(file, sample)
    if file.is_cohort and any(batch.is_left_out(sample, names, sheet) for sheet in sheets):
        return _Source(file, None)
    if len(names) > 1:
        raise InputError(
            f"has {len(names)} samples ({', '.join(names[:5])}), and none is "
            f"{sample!r}; if it was measured and has no fusion, list the whole cohort in --samples",
            file.path,
        )
    return _Source(file, names[0])


def _sources(
    files: Sequence[FusionFile], listed: Collection[str], sheet: Path | None
) -> dict[str, list[_Source]]:
    sources: dict[str, list[_Source]] = {}
    for file in files:
        if listed and file.is_cohort and not any(file.by_sample.values()):
            continue
        for in_file in file.by_sample:
            name = in_file or _named_after(file.path)
            if name in sources:
                raise InputError(
                    f"sample {name!r} has fusions in both {sources[name][0].file.path} and "
                    f"{file.path}; give one of them, or merge one tumour's files with --sample NAME"
                )
            sources[name] = [_Source(file, in_file)]
    # A listed sample with no row in a cohort's table has no fusion. Other files do not tell.
    silent = [_Source(file, None) for file in files if file.is_cohort]
    is_unrelated = listed and sources and sources.keys().isdisjoint(listed)
    if is_unrelated and (not silent or len(listed) >= _TOO_MANY_WITHOUT):
        raise InputError(
            f"lists no sample of the fusions: it has {next(iter(listed))!r}, they have "
            f"{next(iter(sources))!r}",
            sheet,
        )
    return dict.fromkeys(listed, silent) | sources if silent else sources


def _named_after(path: Path) -> str:
    """`S1_AllFusions.csv` is S1, and so is `S1/fusions.tsv`."""
    name = sample_named_after(path)
    while (shorter := _TOOL_WORDS.sub("", name)) != name:
        name = shorter
    return name or " ".join(path.absolute().parent.name.split()) or "tumour"


def _table(sources: Mapping[str, list[_Source]], assays: Mapping[str, Assay]) -> FeatureTable:
    infos, rows = {}, []
    for name, origins in sources.items():
        named = [(file, sample) for file, sample in origins if sample is not None]
        records = [record for file, sample in named for record in file.by_sample[sample]]
        reasons = [r.dropped or ("" if r.first or r.second else NO_GENE) for r in records]
        kept = [r for r, reason in zip(records, reasons, strict=True) if not reason]
        notes, one_sided = _notes(kept), sum(not (r.first and r.second) for r in kept)
        rows += [(name, feature, 1, ", ".join(sorted(notes[feature]))) for feature in sorted(notes)]
        counts = Counter(reasons)
        account = {
            "caller": ", ".join(sorted({file.caller for file, _ in origins})),
            "records read": str(len(records)),
            "records kept": str(counts.pop("", 0)),
            **{f"dropped, {reason}": str(count) for reason, count in sorted(counts.items())},
            **({"kept, with one known gene": str(one_sided)} if one_sided else {}),
            **({} if notes else {"rearrangements": "none found"}),
        }
        infos[name] = SampleInfo(
            assays[name],
            next((file.build for file, _ in origins if file.build), None),
            accounting=account,
            paths=tuple(file.path for file, _ in origins),
            source_names=tuple(sample for _, sample in named if sample),
        )
    return FeatureTable.of("fusions", infos, pd.DataFrame(rows, columns=COLUMNS))


def _notes(records: Sequence[Rearrangement]) -> dict[str, set[str]]:
    """Each feature, with the 5'::3' orders in which it was seen."""
    notes: dict[str, set[str]] = {}
    for first, second, is_ordered, _ in records:
        for gene in filter(None, (first, second)):
            notes[REARRANGED + gene] = set()
        if first == second:
            notes[INTRAGENIC + first] = set()
        elif first and second:
            orders = notes.setdefault(FUSION + "::".join(sorted((first, second))), set())
            if is_ordered:
                orders.add(f"{first}::{second}")
    return notes
