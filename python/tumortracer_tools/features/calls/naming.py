"""Which sample each file's calls belong to. Files are never merged by accident."""

import re
from collections.abc import Sequence
from pathlib import Path

from tumortracer_tools.errors import InputError

from .readers.records import UNNAMED, CallFile

_ENDING = re.compile(
    r"(^|[._-])(b?gz|vcf|bcf|txt|tsv|dat|hc|filtered|somatic|snvs?|snps?|indels?|strelka2?"
    r"|varscan2?|mutect2?|muse|lofreq|vardict|somatic_final(_minus-dbsnp)?|maf|csv|xlsx"
    r"|hg(19|38)_multianno|deepsomatic)$",
    re.IGNORECASE,
)


def name_from_path(path: Path) -> str:
    """The file's name without the endings that callers add, so that a pair of files agree."""
    name = " ".join(path.name.split())
    while (shorter := _ENDING.sub("", name)) != name:
        name = shorter
    return name or "tumour"


def name_samples(files: Sequence[CallFile], sample: str | None, pool: bool) -> list[dict[str, str]]:
    """For each file, the output name of each of its samples that is wanted."""
    if sample is None:
        return _names_in_files(files)
    if pool:
        return [dict.fromkeys(file.samples, sample) for file in files]
    chosen = [_one_sample(file, sample) for file in files]
    tumours = sorted({name for names in chosen for name in names} - {UNNAMED})
    if len(tumours) > 1:
        raise InputError(
            f"the files hold different tumours ({tumours[0]!r} and {tumours[1]!r}); to treat them "
            "as regions of one, add --pool"
        )
    return chosen


def _one_sample(file: CallFile, sample: str) -> dict[str, str]:
    if len(file.samples) <= 1:
        return dict.fromkeys(file.samples, sample)
    if sample not in file.samples:
        raise InputError(
            f"has {len(file.samples)} samples ({', '.join(file.samples[:5])}), and none is "
            f"{sample!r}; to treat them as regions of one tumour, add --pool",
            file.path,
        )
    return {sample: sample}


def _are_halves(files: Sequence[CallFile]) -> bool:
    """Whether these are one caller's SNV file and its indel file."""
    if len(files) != 2 or files[0].caller != files[1].caller:
        return False
    parts = {file.part for file in files}
    has_empty = not all(len(file.calls) or file.skipped for file in files)
    return parts == {"SNVs", "indels"} or (parts == {"indels"} and has_empty)


def _names_in_files(files: Sequence[CallFile]) -> list[dict[str, str]]:
    if _are_halves(files) and all(list(file.samples) == [UNNAMED] for file in files):
        snvs = min(files, key=lambda file: (file.part != "SNVs", file.path.name))
        return [{UNNAMED: name_from_path(snvs.path)} for _ in files]
    names = [{name: name or name_from_path(file.path) for name in file.samples} for file in files]
    sources: dict[str, list[CallFile]] = {}
    for file, renaming in zip(files, names, strict=True):
        for name in renaming.values():
            sources.setdefault(name, []).append(file)
    for name, holders in sources.items():
        if len(holders) > 1 and not _are_halves(holders):
            raise InputError(
                f"sample {name!r} has calls in both {holders[0].path} and {holders[1].path}; give "
                "one of them, or merge one tumour's files with --sample NAME"
            )
    return names
