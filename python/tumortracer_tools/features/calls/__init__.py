"""From files of somatic calls to their feature table."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from pathlib import Path

import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.features import batch
from tumortracer_tools.features.assay import EXOME, Assay
from tumortracer_tools.features.assay_file import load_assay
from tumortracer_tools.features.batch import LEFT_OUT, SampleFiles, run_batch
from tumortracer_tools.features.options import DEFAULT_OPTIONS, FeatureOptions, Paths, as_paths
from tumortracer_tools.features.table import COLUMNS, FeatureTable, combine
from tumortracer_tools.formats.sheets import read_sheet
from tumortracer_tools.genome.builds import Build, build_named, is_toy
from tumortracer_tools.genome.sequence import Reference, open_reference
from tumortracer_tools.progress import counted

from .cohort import CohortCalls, gather, joined
from .convert import convert
from .filters.build_check import Genome, settle_genome
from .filters.read_filters import read_filters
from .naming import name_samples
from .readers import read_calls
from .readers.records import CallFile
from .spectrum import with_matrix

_RECORDS_AT_ONCE = 500_000  # so that many whole genomes are not all held at once


def call_to_features(paths: Paths = (), options: FeatureOptions = DEFAULT_OPTIONS) -> FeatureTable:
    """What `tumortracer call-to-features` does."""
    paths = as_paths(paths)
    sample, samples, files = options.sample, options.samples, options.files
    assay, build, spectrum = options.assay, options.build, options.spectrum
    if paths or files or not spectrum:
        batch.check_inputs(paths, options)
    if options.pool and not (sample or files):
        raise InputError("--pool needs --sample NAME, a name for the pooled tumour")

    with open_reference(options.reference) if options.reference else nullcontext() as fasta:
        job = _Job(fasta, options)
        if files and (not spectrum or batch.has_files(read_sheet(files), "calls")):
            many, go_on = job.convert_entries, options.keep_going
            table = run_batch("calls", files, lambda e: many([e]), go_on, many, merges_files=True)
        elif paths:
            table = job.convert(paths)
        else:
            table = FeatureTable.of("calls", {}, pd.DataFrame(columns=COLUMNS, dtype="str"))
    if spectrum is None:
        return table
    listed: dict[str, Assay] | None = None
    if files or (table.samples and (sample or samples)):
        listed = job.genomes(files) if files else {}
        listed |= {name: info.assay for name, info in table.samples.items()}
        if not listed:
            raise InputError("--spectrum needs calls, or the assay genome if it is a genome's")
    elif sample or samples:
        assays = job.assays([], sample, assay, build)
        listed = {name: stated or EXOME for name, stated in assays.items()}
    used = next((build_named(info.build) for info in table.samples.values() if info.build), build)
    default = load_assay(assay, used) if assay else EXOME
    return with_matrix(table, spectrum, listed, default, is_batch=bool(files))


class _Job:
    """The settings that every sample of a run shares, and what need be read only once."""

    def __init__(self, reference: Reference | None, options: FeatureOptions) -> None:
        self.reference, self.options = reference, options
        self._load_assay, self._sample_assays = cache(load_assay), cache(batch.sample_assays)
        self._read = batch.remembering_last(self._read_files)

    def _read_files(self, paths: tuple[Path, ...], tumor_column: str | None) -> list[CallFile]:
        coding_only = not (self.reference and is_toy(self.reference.lengths))
        each = counted(paths, "Reading calls")
        by_filter = not read_filters(self.options)
        return [read_calls(path, tumor_column, coding_only, by_filter) for path in each]

    def convert_entries(self, entries: Sequence[SampleFiles]) -> FeatureTable:
        by_genome: dict[Genome, list[CohortCalls]] = {}
        tables, records = [], 0
        for entry in entries:
            column = entry.tumor_column or self.options.tumor_column
            assay = entry.assay or self.options.assay
            cohort, genome, _ = self._gather(entry.paths, entry.sample, column, assay)
            by_genome.setdefault(genome, []).append(cohort)
            records += len(cohort.calls)
            if records > _RECORDS_AT_ONCE or entry is entries[-1]:
                tables += [
                    convert(joined(cohorts), genome, self.reference, self.options)
                    for genome, cohorts in by_genome.items()
                ]
                by_genome, records = {}, 0
        return combine(tables)

    def convert(self, paths: Sequence[Path]) -> FeatureTable:
        sample, column, assay = self.options.sample, self.options.tumor_column, self.options.assay
        cohort, genome, left_out = self._gather(paths, sample, column, assay)
        table = convert(cohort, genome, self.reference, self.options)
        if left_out:
            infos = {n: info.noting({LEFT_OUT: str(left_out)}) for n, info in table.samples.items()}
            return replace(table, samples=infos)
        return table

    def _gather(
        self, paths: Sequence[Path], sample: str | None, tumor_column: str | None, assay: str | None
    ) -> tuple[CohortCalls, Genome, int]:
        """The wanted samples' records, their genome, and how many other samples there were."""
        files = self._read(tuple(paths), tumor_column)
        for file in files:
            for limit in read_filters(self.options):
                limit.check(file)
        genome = settle_genome(files, self.options.build, self.reference)
        names = name_samples(files, sample, self.options.pool)
        named = list(dict.fromkeys(name for renaming in names for name in renaming.values()))
        assays = self.assays(named, sample, assay, genome.build)
        if not assays:
            raise InputError("has no calls and names no sample; give --sample NAME", paths[0])
        return gather(files, names, assays), genome, len(set(named) - assays.keys())

    def genomes(self, sheet: Path) -> dict[str, Assay]:
        """The whole genomes of a sheet of files, whose spectrum needs no calls."""
        stated = self._sample_assays(sheet, self.options.build)
        assays = {
            name: assay or self.assays([], name, self.options.assay, self.options.build)[name]
            for name, assay in stated.items()
        }
        return {name: assay for name, assay in assays.items() if assay and assay.kind == "genome"}

    def assays(
        self, named: Sequence[str], sample: str | None, assay: str | None, build: Build | None
    ) -> Mapping[str, Assay | None]:
        """The table's samples, each with the user's assay. `named` are those in the files."""
        sheet = self.options.samples
        default = self._load_assay(assay, build) if assay else None
        listed = self._sample_assays(sheet, build) if sheet else dict.fromkeys(named)
        if sample:
            return {sample: listed.get(sample) or default}
        if named and listed.keys().isdisjoint(named):
            raise InputError(
                f"lists no sample of the calls: it has {next(iter(listed))!r}, they have "
                f"{named[0]!r}",
                sheet,
            )
        return {name: stated or default for name, stated in listed.items()}
