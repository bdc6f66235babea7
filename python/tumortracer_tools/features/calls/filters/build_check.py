"""Which genome the calls lie on, by what the inputs declare and by how the calls fit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Mask
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.calls.changes import mismatches
from tumortracer_tools.features.calls.readers.records import CallFile
from tumortracer_tools.genome import builds
from tumortracer_tools.genome.builds import BUILDS, CHROMOSOMES, Build, chromosome
from tumortracer_tools.genome.sequence import UNKNOWN, Reference
from tumortracer_tools.genome.transcripts import transcripts

TOY_PROBLEM = "the calls lie on a small test genome, not on GRCh37 or GRCh38, so no gene is known"


@dataclass(frozen=True)
class Genome:
    """`build` is None for a toy genome, and when there is no call to place."""

    build: Build | None
    contigs: tuple[str, ...] = CHROMOSOMES
    is_toy: bool = False


def settle_genome(
    files: Sequence[CallFile], build: Build | None, reference: Reference | None
) -> Genome:
    declared = [(file.contig_lengths, file.path) for file in files if file.contig_lengths]
    declared += [(reference.lengths, reference.path)] if reference else []
    if declared and all(builds.is_toy(lengths) for lengths, _ in declared):
        names = (chromosome(name) or name for lengths, _ in declared for name in lengths)
        return Genome(None, tuple(dict.fromkeys(names)), is_toy=True)

    stated: list[tuple[Build, str]] = [(build, "--build says")] if build else []
    if reference:
        actual = reference.build or builds.declared_build(reference.lengths, reference.path)
        if actual is None:
            raise InputError("has no whole human chromosome, as the calls need", reference.path)
        if build and actual != build:
            cause = f"has the lengths of {actual}, but --build says {build}"
            raise InputError(cause, reference.path)
        stated.append((actual, f"the reference {reference.path} is"))
    for file in files:
        claims = list(_claims(file))
        if not (claims or build or reference) and (len(file.calls) or file.skipped):
            raise InputError(
                "does not say its genome build; give --build or --reference", file.path
            )
        for claimed, how in claims:
            if stated and claimed != stated[0][0]:
                raise InputError(f"{how} {claimed}, but {stated[0][1]} {stated[0][0]}", file.path)
            stated.append((claimed, f"{file.path} also has calls on"))
    return Genome(stated[0][0] if stated else None)


def _claims(file: CallFile) -> Iterator[tuple[Build, str]]:
    if build := builds.declared_build(file.contig_lengths, file.path):
        yield build, "its contig lengths are those of"
    for name in file.build_names:
        if (build := builds.build_named(name)) is None:
            raise InputError(f"is on the build {name[:40]!r}, not GRCh37 or GRCh38", file.path)
        yield build, "its build column says"


def _other(build: Build | None) -> Build:
    return next(other for other in BUILDS if other != build)


def coding_on(changes: pd.DataFrame, build: Build) -> Mask:
    start, coding = changes["start"].to_numpy(), np.zeros(len(changes), bool)
    coding[transcripts(build).overlaps(start, start + 1)[0]] = True
    return coding


class Fit:
    """Counts of changes by sample, which show a wrong build even where no header does."""

    def __init__(
        self,
        changes: pd.DataFrame,
        here: Mask,
        samples: int,
        build: Build | None,
        reference: Reference | None,
    ) -> None:
        """`here` marks the changes that are coding on `build`."""
        sample = changes["sample"].to_numpy()
        there = coding_on(changes, _other(build)) if build else here
        annotated = changes["annotated"].to_numpy() > 0
        groups = {
            "all": np.ones(len(changes), bool),
            "checked": changes["in_fasta"].to_numpy() != UNKNOWN,
            "wrong": mismatches(changes),
            "here": here & ~there,
            "there": there & ~here,
            "annotated": annotated,
            "astray": annotated & ~here,
        }
        self.counts = {key: np.bincount(sample[g], minlength=samples) for key, g in groups.items()}
        self.build, self.reference = build, reference

    def fault(self, samples: Sequence[int], skipped: int = 0) -> str | None:
        """Why these samples' calls cannot be on this build, if they cannot."""
        total, checked, wrong, here, there, annotated, astray = (
            sum(int(counts[sample]) for sample in samples) for counts in self.counts.values()
        )
        # On a wrong build three bases in four mismatch; on the right one, up to one in a hundred.
        if self.reference and wrong >= 3 and wrong > 0.3 * checked:
            return (
                f"{wrong} of {checked} reference bases differ from {self.reference.path.name}, "
                "so the calls are on another genome build, or their positions do not count from 1"
            )
        # A whole genome's calls are seldom coding, and by chance about as often on either build.
        beyond_chance = there - here > 4 * (there + here) ** 0.5
        if there >= max(3, 4 * here) and (beyond_chance or 2 * there >= total + skipped):
            return (
                f"the calls fit the genes of {_other(self.build)} ({there} are coding only there, "
                f"{here} only on {self.build}), so the genome build is wrong"
            )
        if astray >= 10 and astray > 0.7 * annotated:
            return (
                f"{astray} of {annotated} calls that are annotated as coding are not coding on "
                f"{self.build}, so the genome build is wrong"
            )
        return None

    def check(self, file: CallFile, samples: Sequence[int]) -> None:
        """Stop if the file as a whole is on another build; a few stray samples are only marked."""
        total, checked, wrong, here, there, annotated, astray = (
            counts[list(samples)] for counts in self.counts.values()
        )
        leaning = (there > here) | (wrong > 0.3 * checked) | (astray > 0.7 * annotated)
        fault = self.fault(samples, file.skipped)
        if fault and 2 * leaning.sum() > (total > 0).sum():
            if self.reference and self.reference.path.name not in fault:
                fault += f" (the reference {self.reference.path.name} is {self.build})"
            raise InputError(fault, file.path)
