"""The reports of an earlier run in a folder that is used again. Nobody else's files are named."""

import json
from pathlib import Path

from tumortracer_tools.errors import InputError
from tumortracer_tools.genome.compression import MODEL

INDEX = "index.json"


def earlier_reports(folder: Path) -> list[Path]:
    """The tumours' files that the folder's own index lists."""
    try:
        MODEL.check(folder / INDEX, (folder / INDEX).stat().st_size)
        names = {
            f"{tumour['file']}.{suffix}"
            for tumour in json.loads((folder / INDEX).read_bytes())["tumours"]
            for suffix in (("html", "json", "pdf") if tumour.get("pdf") else ("html", "json"))
        }
    except (OSError, ValueError, LookupError, TypeError, AttributeError, InputError):
        return []  # no index, or not one of ours
    return [path for path in folder.iterdir() if path.name in names]
