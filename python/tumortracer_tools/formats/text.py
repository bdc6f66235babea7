"""Opening an input by its content, since pipelines and Galaxy rename files freely."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from tumortracer_tools.errors import InputError
from tumortracer_tools.genome.compression import CORRUPT, MAX_LINE_BYTES, SMALL, Limit, open_gzip
from tumortracer_tools.output import protect

BLOCK_SIZE = 400_000  # larger blocks outgrow the cache, and the memory that malloc reuses

NOT_UTF8 = "is not UTF-8 text; save it as UTF-8"
ZERO_BYTES = "holds zero bytes; save it as UTF-8 text"
# Files that are not text, by their first bytes.
_OTHER_FILES = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): (
        'is an Excel workbook or a zip archive; save its table as "CSV UTF-8", or unzip it'
    ),
    (b"BZh9", b"\xfd7zX", b"\x28\xb5\x2f\xfd"): "is compressed, but not by gzip; unpack it",
}


class _Limited(io.RawIOBase):
    """A stream that ends in an error as soon as it passes a limit."""

    def __init__(self, file: BinaryIO, path: Path, limit: Limit) -> None:
        self._file, self._path, self._limit = file, path, limit
        self._size = self._rows = self._line_size = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._file.read(min(len(buffer), MAX_LINE_BYTES // 10))
        self._size += len(data)
        if self._limit.rows < math.inf:
            self._rows += max(data.count(end) if end in data else 0 for end in b"\n\r")
        self._limit.check(self._path, self._size, self._rows)
        last_end = max(data.rfind(b"\n"), data.rfind(b"\r"))
        self._line_size = len(data) - last_end - 1 + (self._line_size if last_end < 0 else 0)
        if self._line_size > MAX_LINE_BYTES:
            cause = f"has a line over the limit of {MAX_LINE_BYTES:,} characters"
            raise InputError(cause, self._path)
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def open_bytes(path: Path, limit: Limit = SMALL) -> Iterator[BinaryIO]:
    """Open a plain or gzipped file. A cut or corrupt stream becomes an error naming the file."""
    if path.exists() and not path.is_file():  # looking into a pipe would use up its start
        raise InputError("is a folder or a pipe, not a file", path)
    protect(path)
    with path.open("rb") as file:
        is_gzipped = file.read(2) == b"\x1f\x8b"
    try:
        with open_gzip(path) if is_gzipped else path.open("rb") as file:
            stream = io.BufferedReader(_Limited(file, path, limit), 65536)
            for starts, cause in _OTHER_FILES.items():
                if stream.peek().startswith(starts):
                    raise InputError(cause, path)
            yield stream
    except CORRUPT as error:
        raise InputError(f"is truncated or corrupt ({error})", path) from error
    except MemoryError as error:
        raise InputError("is too large for the memory that is free", path) from error


@contextmanager
def open_text(path: Path, errors: str = "strict", limit: Limit = SMALL) -> Iterator[TextIO]:
    try:
        with open_bytes(path, limit) as file, io.TextIOWrapper(file, "utf-8-sig", errors) as text:
            yield text
    except UnicodeDecodeError as error:
        raise InputError(NOT_UTF8, path) from error


def check_size(path: Path, limit: Limit) -> None:
    """Unpacking takes far less time and memory than parsing, so it can go first."""
    with open_bytes(path, limit) as file:
        while file.read(BLOCK_SIZE):
            pass


def text_blocks(file: TextIO) -> Iterator[str]:
    """The rest of the file, many whole lines at a time."""
    return iter(lambda: file.read(BLOCK_SIZE) + file.readline(), "")
