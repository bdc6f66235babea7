"""The records of the wanted samples, from all files, as one table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tumortracer_tools.errors import InputError
from tumortracer_tools.features.assay import Assay
from tumortracer_tools.formats.calls.records import CallFile, Calls, stack
from tumortracer_tools.genome.transcripts import Ints

MAX_SAMPLES = 200_000


@dataclass(frozen=True)
class Source:
    file: CallFile
    own_name: str


@dataclass(frozen=True)
class Cohort:
    """Samples are numbered by their place in `names`."""

    names: list[str]
    assays: list[Assay | None]  # None where the user named no assay
    sources: list[list[Source]]
    members: list[tuple[CallFile, list[int]]]
    calls: Calls
    sample: Ints  # of each row of `calls`


def gather(
    files: Sequence[CallFile],
    names: Sequence[Mapping[str, str]],
    assays: Mapping[str, Assay | None],
) -> Cohort:
    """`names` maps each file's own names to output names; `assays` lists who is wanted."""
    if len(assays) > MAX_SAMPLES:
        raise InputError(f"there are more than the limit of {MAX_SAMPLES:,} samples; split them")
    numbers = {name: number for number, name in enumerate(assays)}
    sources: list[list[Source]] = [[] for _ in numbers]
    members, owners = [], []
    for file, renaming in zip(files, names, strict=True):
        wanted = {own: numbers[name] for own, name in renaming.items() if name in numbers}
        for own, number in wanted.items():
            sources[number].append(Source(file, own))
        members.append((file, sorted(set(wanted.values()))))
        owners.append(_owners(file, wanted))
    calls, sample = stack([file.calls for file in files]), np.concatenate(owners)
    if (sample < 0).any():
        calls, sample = calls[sample >= 0], sample[sample >= 0]
    return Cohort(list(numbers), list(assays.values()), sources, members, calls, sample)


def joined(cohorts: Sequence[Cohort]) -> Cohort:
    """Cohorts of different samples, one after another."""
    firsts = np.cumsum([0, *(len(own.names) for own in cohorts[:-1])]).tolist()
    placed = list(zip(cohorts, firsts, strict=True))
    return Cohort(
        [name for own in cohorts for name in own.names],
        [assay for own in cohorts for assay in own.assays],
        [sources for own in cohorts for sources in own.sources],
        [
            (file, [first + number for number in numbers])
            for own, first in placed
            for file, numbers in own.members
        ],
        stack([own.calls for own in cohorts]),
        np.concatenate([own.sample + first for own, first in placed]),
    )


def _owners(file: CallFile, wanted: Mapping[str, int]) -> Ints:
    return file.calls.sample.map(lambda own: wanted.get(own, -1), np.int64)
