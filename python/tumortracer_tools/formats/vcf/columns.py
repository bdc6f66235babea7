"""Which columns of a VCF are the tumour and its normal: found or asked for, never guessed."""

import re
from dataclasses import dataclass
from pathlib import Path

from tumortracer_tools.errors import InputError

from .callers import Caller

_TUMOR_IN_HEADER = (
    r"^##tumor_sample=(.+)$|^##PEDIGREE=<Derived=([^,>]+)|tumor_sample_name=(\S+)"
    r"|--RGSM-tumor[ =]([^\s\"]+)|--tumor-fastq-list-sample-id[ =]([^\s\"]+)"
    r"|--tumor_sample[ =]([^\s\"]+)"
)
_NORMAL_IN_HEADER = (
    r"^##normal_sample=(.+)$|^##PEDIGREE=<Derived=[^,>]+,Original=([^,>]+)"
    r"|^##octopus=.* (?:-N|--normal-samples?)[ =]([^\s\"]+)"
    r"|--normal_sample[ =]([^\s\"]+)"
)
# Fields that only the paired modes of VarScan, VarDict and LoFreq declare.
_PAIRED_HEADER = re.compile(r"^##normal_sample=|^##INFO=<ID=(SPV|SSF|UQ),", re.MULTILINE)
_RNA_WORD = re.compile(r"RNA|(?<![a-z])rna")
_TUMOR_WORD = re.compile(r"(?<![a-z])tumou?r(?![a-z])", re.IGNORECASE)
_NORMAL_WORD = re.compile(r"(?<![a-z])(normal|germline)(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class SampleColumns:
    tumors: list[str]  # empty for a VCF of sites only
    normal: str | None = None
    # Whether the file has other tumours too, so that a line need not be a call in this one.
    is_shared: bool = False
    is_by_order: bool = False  # chosen by the caller's usual order, so the reads must confirm it


def is_placeholder(column: str) -> bool:
    """Whether this is the name that a caller gives to every tumour."""
    return column.lower() in ("tumor", "tumour", "sample", "sample1", "unknown", "none")


def find_columns(
    names: list[str], header: str, caller: Caller, asked: str | None, path: Path
) -> SampleColumns:
    if not names:
        return SampleColumns([])
    normals = _declared(_NORMAL_IN_HEADER, header, names) or _worded(names, _NORMAL_WORD)
    tumors = _declared(_TUMOR_IN_HEADER, header, names)
    if asked is not None:
        if asked not in names:
            listing = ", ".join(names[:20])
            raise InputError(f"has no column {asked!r}; its columns are {listing}", path)
        if asked in normals and len(names) > 1:
            raise InputError(f"says that its column {asked!r} is the normal", path)
        tumors, normals = [asked], [name for name in normals if name != asked]
    with_rna = names
    if caller.appends_rna:
        names = names[:1] + [n for n in names[1:] if n in tumors or not _RNA_WORD.search(n)]
    is_by_order = not tumors and (names != with_rna or not _by_name(names, normals))
    tumors = tumors or _by_name(names, normals)
    if not tumors and caller.tumor_index is not None and len(names) == 2 and not normals:
        tumors = [names[caller.tumor_index]]
    if not tumors:
        raise unknown_tumor(with_rna, path)
    others = [name for name in names if name not in tumors]
    declared = _declared(_TUMOR_IN_HEADER, header, names)
    if not normals and caller.is_paired and len(names) == 2 and len(declared) < 2:
        normals = others
    normals = [name for name in normals if name in others]
    is_shared = len(names) - len(normals) > 1
    return SampleColumns(tumors, next(iter(normals), None), is_shared, is_by_order)


def unknown_tumor(names: list[str], path: Path) -> InputError:
    listing = ", ".join(names[:20])
    return InputError(
        f"does not say which column is the tumour ({listing}); name it with --tumor-column", path
    )


def has_normal(columns: SampleColumns, header: str, caller: Caller) -> bool | None:
    if columns.normal:
        return columns.normal != "none"  # MuTect's empty column, when it is given no normal
    if _PAIRED_HEADER.search(header):
        return True
    if caller.has_normal and "##FILTER=<ID=PON," in header:  # DeepSomatic, for a tumour alone
        return False
    # Other columns, unless the header calls them tumours, may hold a normal.
    is_unclear = columns.is_shared and not re.search(_TUMOR_IN_HEADER, header, re.MULTILINE)
    return None if is_unclear else caller.has_normal


def _declared(pattern: str, header: str, names: list[str]) -> list[str]:
    declared = {
        text.strip() for match in re.findall(pattern, header, re.MULTILINE) for text in match
    }
    return [name for name in names if name in declared]


def _worded(names: list[str], word: re.Pattern[str]) -> list[str]:
    """The columns with this word, unless one has both, as `tumor_vs_normal` does."""
    worded = filter(word.search, names)
    return [name for name in worded if not (_TUMOR_WORD.search(name) and _NORMAL_WORD.search(name))]


def _by_name(names: list[str], normals: list[str]) -> list[str]:
    candidates = [name for name in names if name not in normals]
    for possible in (candidates, _worded(candidates, _TUMOR_WORD)):
        if len(possible) == 1:
            return possible
    return []
