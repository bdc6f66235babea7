"""The names of a report folder's files, whatever the samples are called."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from tumortracer_tools.errors import InputError
from tumortracer_tools.genome.compression import MODEL

INDEX = "index.json"
_LONGEST = 120
_UNSAFE = re.compile(r"[^A-Za-z0-9._-]+")
# The cohort's own files, what MultiQC would take for its input, and devices on Windows.
_RESERVED = re.compile(r"index|.*_mqc|(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def tumour_files(stem: str, pdf: bool) -> list[str]:
    return [f"{stem}.{suffix}" for suffix in (("html", "json", "pdf") if pdf else ("html", "json"))]


def file_stems(samples: Iterable[str]) -> dict[str, str]:
    """A name stays as it is where it can. Otherwise it is cleaned, and a hash keeps it distinct."""
    names = list(samples)
    # Some file systems ignore case.
    spellings = Counter(name.lower() for name in names)
    stems = {}
    for name in names:
        plain = _UNSAFE.sub("_", name).lstrip("._-")[:_LONGEST]
        if plain and plain == name and spellings[name.lower()] == 1 and _is_free(name):
            stems[name] = name
        else:
            digest = hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()[:12]
            stems[name] = f"{plain.replace('.', '_') or 'sample'}-{digest}"
    return stems


def _is_free(name: str) -> bool:
    """Whether a name can be neither a reserved one nor the cleaned form of another."""
    return not _RESERVED.fullmatch(name) and not re.search(r"-[0-9a-fA-F]{12}$", name)


def earlier_reports(folder: Path) -> list[Path]:
    """The tumours' files that the folder's own index lists, and so never a user's files."""
    try:
        MODEL.check(folder / INDEX, (folder / INDEX).stat().st_size)
        tumours = json.loads((folder / INDEX).read_bytes())["tumours"]
        names = {name for entry in tumours for name in tumour_files(entry["file"], entry["pdf"])}
    except (OSError, ValueError, LookupError, TypeError, InputError):
        return []  # no index, or not one of ours
    return [path for path in folder.iterdir() if path.name in names]
