"""Files of any kind to feature tables, with what all kinds share: origins and `--samples`."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.sheets import read_sheet
from tumortracer_tools.kinds import Kind
from tumortracer_tools.progress import counted

from .batch import LEFT_OUT
from .options import FeatureOptions
from .registry import EVIDENCE
from .table import CHECKSUM, FILE, SOURCE_NAME, FeatureTable, combine

log = logging.getLogger(__name__)


def make_table(kind: Kind, paths: Sequence[Path], options: FeatureOptions) -> FeatureTable:
    """What the kind's own command writes."""
    return only_listed(combine(convert(kind, paths, options)), options)


def convert(kind: Kind, paths: Sequence[Path], options: FeatureOptions) -> list[FeatureTable]:
    """One table a file, unless the kind's converter merges files."""
    converter = EVIDENCE[kind].convert
    if EVIDENCE[kind].merges_files or not paths:
        return [with_origins(converter(paths, options), paths)]
    each = counted(paths, f"Reading {kind}")
    return [with_origins(converter([path], options), [path]) for path in each]


def without_records(table: FeatureTable) -> list[str]:
    return [n for n, info in table.samples.items() if info.accounting.get("records read") == "0"]


def only_listed(table: FeatureTable, options: FeatureOptions) -> FeatureTable:
    """The samples of the `--samples` sheet. How many others there were is said and recorded."""
    if not options.samples or options.sample:
        return table
    listed = set(read_sheet(options.samples)["sample"])
    others = [name for name in table.samples if name not in listed]
    if len(others) == len(table.samples):
        raise InputError(
            f"lists none of the samples of the {table.kind}, such as {others[0]!r}", options.samples
        )
    if others:
        table = table.select(name for name in table.samples if name in listed)
        infos = {n: info.noting({LEFT_OUT: str(len(others))}) for n, info in table.samples.items()}
        table = replace(table, samples=infos)
    # A converter that reads the sheet for itself has left them out already.
    if count := next(iter(table.samples.values())).accounting.get(LEFT_OUT):
        such_as = f", such as {others[0]!r}" if others else ""
        log.warning("Samples of %s left out, not in the sheet: %s%s.", table.kind, count, such_as)
    if empty := without_records(table):
        log.warning(
            "Samples of the sheet with no record of %s, who count as having none: %d, such as %r.",
            *(table.kind, len(empty), empty[0]),
        )
    return table


def with_origins(table: FeatureTable, files: Sequence[Path]) -> FeatureTable:
    """Record each sample's file names, checksums and name in those files, but no folders."""
    checksum = cache(_sha256)
    is_unambiguous = len(files) == 1 or len(table.samples) == 1
    # A converter that merges files fills `source_names` itself. For others, empty means unchanged.
    keeps_names = not EVIDENCE[table.kind].merges_files
    samples = {}
    for name, info in table.samples.items():
        paths = dict.fromkeys(info.paths or (files if is_unambiguous else ()))
        source_names = dict.fromkeys(info.source_names or [name] * keeps_names)
        facts = {
            FILE: ", ".join(path.name.encode(errors="replace").decode() for path in paths),
            SOURCE_NAME: ", ".join(filter(None, source_names)),
            **info.accounting,
            CHECKSUM: ", ".join(filter(None, map(checksum, paths))),
        }
        samples[name] = replace(info, accounting={k: text for k, text in facts.items() if text})
    return replace(table, samples=samples)


def _sha256(path: Path) -> str:
    if not path.is_file():
        return ""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:  # under --keep-going, the sample's problem already says why
        return "unreadable"
