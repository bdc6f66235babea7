"""The reports of an earlier run in a folder that is used again, so that they can be removed."""

import json
from pathlib import Path

from tumortracer_tools.errors import InputError
from tumortracer_tools.genome.compression import MODEL

from .file_names import INDEX, tumour_files


def earlier_reports(folder: Path) -> list[Path]:
    """The tumours' files that the folder's own index lists, and so never a user's files."""
    try:
        MODEL.check(folder / INDEX, (folder / INDEX).stat().st_size)
        tumours = json.loads((folder / INDEX).read_bytes())["tumours"]
        names = {name for entry in tumours for name in tumour_files(entry["file"], entry["pdf"])}
    except (OSError, ValueError, LookupError, TypeError, InputError):
        return []  # no index, or not one of ours
    return [path for path in folder.iterdir() if path.name in names]
