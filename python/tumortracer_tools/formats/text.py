"""Opening a text file by its content, since pipelines and Galaxy rename files freely."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from tumortracer_tools.errors import InputError
from tumortracer_tools.genome.compression import CORRUPT, open_gzip

NOT_UTF8 = "is not UTF-8 text; save it as UTF-8"
ZERO_BYTES = "holds zero bytes; save it as UTF-8 text"
# Files that are not text, by their first bytes.
_OTHER_FILES = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): (
        'is an Excel workbook or a zip archive; save its table as "CSV UTF-8", or unzip it'
    ),
    (b"BZh9", b"\xfd7zX", b"\x28\xb5\x2f\xfd"): "is compressed, but not by gzip; unpack it",
}


def is_gzipped(path: Path) -> bool:
    if path.exists() and not path.is_file():  # looking into a pipe would use up its start
        raise InputError("is a folder or a pipe, not a file", path)
    with path.open("rb") as file:
        start = file.read(4)
    for starts, cause in _OTHER_FILES.items():
        if start in starts:
            raise InputError(cause, path)
    return start.startswith(b"\x1f\x8b")


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """Open a plain or gzipped file. A cut or corrupt stream becomes an error naming the file."""
    try:
        with open_gzip(path) if is_gzipped(path) else path.open("rb") as file:
            yield file
    except CORRUPT as error:
        raise InputError(f"is truncated or corrupt ({error})", path) from error


@contextmanager
def open_text(path: Path, errors: str = "strict") -> Iterator[TextIO]:
    try:
        with open_bytes(path) as file, io.TextIOWrapper(file, "utf-8-sig", errors) as text:
            yield text
    except UnicodeDecodeError as error:
        raise InputError(NOT_UTF8, path) from error
