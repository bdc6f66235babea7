"""From files of somatic calls to their feature table."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from pathlib import Path

import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.features.assay import EXOME, Assay
from tumortracer_tools.features.assay_file import load_assay
from tumortracer_tools.features.batch import (
    LEFT_OUT,
    SampleFiles,
    check_inputs,
    remembering_last,
    run_batch,
    sample_assays,
)
from tumortracer_tools.features.options import DEFAULT_OPTIONS, FeatureOptions, Paths, as_paths
from tumortracer_tools.features.table import COLUMNS, FeatureTable, combine
from tumortracer_tools.genome.builds import Build, build_named, is_toy
from tumortracer_tools.genome.sequence import Reference, open_reference
from tumortracer_tools.progress import counted

from .cohort import CohortCalls, gather, joined
from .convert import convert
from .filters.build_check import Genome, settle_genome
from .filters.read_filters import ReadFilter
from .naming import name_samples
from .readers import read_calls
from .readers.records import CallFile
from .spectrum import with_matrix


def call_to_features(paths: Paths = (), options: FeatureOptions = DEFAULT_OPTIONS) -> FeatureTable:
    """What `tumortracer call-to-features` does."""
    paths = as_paths(paths)
    sample, samples, files = options.sample, options.samples, options.files
    assay, build, spectrum = options.assay, options.build, options.spectrum
    if paths or files or not spectrum:
        check_inputs(paths, options)
    if options.pool and not (sample or files):
        raise InputError("--pool needs --sample NAME, a name for the pooled tumour")
    limits = {
        "min-tumor-af": options.min_tumor_af,
        "min-tumor-reads": options.min_tumor_reads,
        "max-normal-af": options.max_normal_af,
        "max-normal-reads": options.max_normal_reads,
    }
    filters = [ReadFilter(option, limit) for option, limit in limits.items() if limit is not None]

    with open_reference(options.reference) if options.reference else nullcontext() as fasta:
        job = _Job(fasta, options, filters)
        if files:
            many, go_on = job.convert_entries, options.keep_going
            table = run_batch("calls", files, lambda e: many([e]), go_on, many, merges_files=True)
        elif paths:
            table = job.convert(paths)
        else:
            table = FeatureTable.of("calls", {}, pd.DataFrame(columns=COLUMNS, dtype="str"))
    if spectrum is None:
        return table
    listed: dict[str, Assay] | None = None
    if table.samples and (sample or samples or files):
        listed = {name: info.assay for name, info in table.samples.items()}
    elif sample or samples:
        listed = {
            name: stated or EXOME for name, stated in job.assays([], sample, assay, build).items()
        }
    used = next((build_named(info.build) for info in table.samples.values() if info.build), build)
    return with_matrix(table, spectrum, listed, load_assay(assay, used) if assay else EXOME)


class _Job:
    """The settings that every sample of a run shares, and what need be read only once."""

    def __init__(
        self,
        reference: Reference | None,
        options: FeatureOptions,
        filters: Sequence[ReadFilter],
    ) -> None:
        self.reference, self.options, self.filters = reference, options, filters
        self._load_assay, self._sample_assays = cache(load_assay), cache(sample_assays)
        self._read = remembering_last(self._read_files)

    def _read_files(self, paths: tuple[Path, ...], tumor_column: str | None) -> list[CallFile]:
        coding_only = not (self.reference and is_toy(self.reference.lengths))
        each = counted(paths, "Reading calls")
        return [read_calls(path, tumor_column, coding_only) for path in each]

    def convert_entries(self, entries: Sequence[SampleFiles]) -> FeatureTable:
        by_genome: dict[Genome, list[CohortCalls]] = {}
        for entry in entries:
            column = entry.tumor_column or self.options.tumor_column
            assay = entry.assay or self.options.assay
            cohort, genome, _ = self._gather(entry.paths, entry.sample, column, assay)
            by_genome.setdefault(genome, []).append(cohort)
        return combine(
            [self._features(joined(parts), genome) for genome, parts in by_genome.items()]
        )

    def convert(self, paths: Sequence[Path]) -> FeatureTable:
        given = self.options
        cohort, genome, left_out = self._gather(
            paths, given.sample, given.tumor_column, given.assay
        )
        table = self._features(cohort, genome)
        if left_out:
            infos = {n: info.noting({LEFT_OUT: str(left_out)}) for n, info in table.samples.items()}
            return replace(table, samples=infos)
        return table

    def _features(self, cohort: CohortCalls, genome: Genome) -> FeatureTable:
        return convert(cohort, genome, self.reference, self.filters, self.options.germline_resource)

    def _gather(
        self, paths: Sequence[Path], sample: str | None, tumor_column: str | None, assay: str | None
    ) -> tuple[CohortCalls, Genome, int]:
        """The wanted samples' records, their genome, and how many other samples there were."""
        files = self._read(tuple(paths), tumor_column)
        for file in files:
            for limit in self.filters:
                limit.check(file)
        genome = settle_genome(files, self.options.build, self.reference)
        names = name_samples(files, sample, self.options.pool)
        found = list(dict.fromkeys(name for renaming in names for name in renaming.values()))
        assays = self.assays(found, sample, assay, genome.build)
        if not assays:
            raise InputError("has no calls and names no sample; give --sample NAME", paths[0])
        return gather(files, names, assays), genome, len(set(found) - assays.keys())

    def assays(
        self, found: Sequence[str], sample: str | None, assay: str | None, build: Build | None
    ) -> Mapping[str, Assay | None]:
        """Who is to be in the table, each with the assay that the user named for it."""
        sheet = self.options.samples
        default = self._load_assay(assay, build) if assay else None
        listed = self._sample_assays(sheet, build) if sheet else dict.fromkeys(found)
        if sample:
            return {sample: listed.get(sample) or default}
        if found and listed.keys().isdisjoint(found):
            raise InputError(
                f"lists no sample of the calls: it has {next(iter(listed))!r}, they have "
                f"{found[0]!r}",
                sheet,
            )
        return {name: stated or default for name, stated in listed.items()}
