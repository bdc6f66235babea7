"""Opening a text file by its content, since pipelines and Galaxy rename files freely."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from tumortracer_tools.errors import InputError


def is_gzipped(path: Path) -> bool:
    if path.exists() and not path.is_file():  # looking into a pipe would use up its start
        raise InputError("is a folder or a pipe, not a file", path)
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Open plain or gzipped UTF-8. A cut or corrupt stream becomes an error naming the file."""
    try:
        if is_gzipped(path):
            with gzip.open(path, "rt", encoding="utf-8-sig") as unzipped:
                yield unzipped
        else:
            with path.open(encoding="utf-8-sig") as file:
                yield file
    except UnicodeDecodeError as error:
        raise InputError("is not UTF-8 text; save it as UTF-8", path) from error
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"is truncated or corrupt ({error})", path) from error
