"""The records of the wanted samples, from all files, as one table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tumortracer_tools.arrays import Ints
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.assay import Assay

from .readers.records import CallFile, Calls, stack

MAX_SAMPLES = 200_000


@dataclass(frozen=True)
class SampleSource:
    file: CallFile
    source_name: str


@dataclass(frozen=True)
class CohortCalls:
    """Samples are numbered by their index in `names`."""

    names: list[str]
    assays: list[Assay | None]  # None where the user named no assay
    sources: list[list[SampleSource]]
    members: list[tuple[CallFile, list[int]]]  # each file, with its samples' numbers
    calls: Calls
    sample: Ints  # of each row of `calls`


def gather(
    files: Sequence[CallFile],
    names: Sequence[Mapping[str, str]],
    assays: Mapping[str, Assay | None],
) -> CohortCalls:
    """`names` has each file's output name for its samples; `assays` has the wanted samples."""
    if len(assays) > MAX_SAMPLES:
        raise InputError(f"there are more than the limit of {MAX_SAMPLES:,} samples; split them")
    numbers = {name: number for number, name in enumerate(assays)}
    sources: list[list[SampleSource]] = [[] for _ in numbers]
    members, row_samples = [], []
    for file, renaming in zip(files, names, strict=True):
        wanted = {in_file: numbers[name] for in_file, name in renaming.items() if name in numbers}
        for in_file, number in wanted.items():
            sources[number].append(SampleSource(file, in_file))
        members.append((file, sorted(set(wanted.values()))))
        row_samples.append(_row_samples(file, wanted))
    calls, sample = stack([file.calls for file in files]), np.concatenate(row_samples)
    if (sample < 0).any():
        calls, sample = calls[sample >= 0], sample[sample >= 0]
    return CohortCalls(list(numbers), list(assays.values()), sources, members, calls, sample)


def joined(cohorts: Sequence[CohortCalls]) -> CohortCalls:
    """Cohorts of different samples, one after another."""
    firsts = np.cumsum([0, *(len(part.names) for part in cohorts[:-1])]).tolist()
    with_firsts = list(zip(cohorts, firsts, strict=True))
    return CohortCalls(
        [name for part in cohorts for name in part.names],
        [assay for part in cohorts for assay in part.assays],
        [sources for part in cohorts for sources in part.sources],
        [
            (file, [first + number for number in numbers])
            for part, first in with_firsts
            for file, numbers in part.members
        ],
        stack([part.calls for part in cohorts]),
        np.concatenate([part.sample + first for part, first in with_firsts]),
    )


def _row_samples(file: CallFile, wanted: Mapping[str, int]) -> Ints:
    return file.calls.sample.map(lambda name: wanted.get(name, -1), np.int64)
