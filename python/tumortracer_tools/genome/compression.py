"""Unpacking gzip, and how far an input may expand: a few megabytes can hold gigabytes.

zlib-ng inflates at least twice as fast as Python's own zlib.
"""

import math
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from zlib_ng import gzip_ng, zlib_ng

from tumortracer_tools.errors import InputError

CORRUPT = (EOFError, cast("type[Exception]", zlib_ng.error), gzip_ng.BadGzipFile)
LARGEST_BLOCK = 65536  # of bgzip, zipped or not


class Limit(NamedTuple):
    size: float  # in bytes, once unpacked
    rows: float = math.inf

    def check(self, path: Path | str, size: int, rows: int = 0) -> None:
        if size > self.size:
            unit, name = (10**9, "GB") if self.size >= 10**9 else (10**6, "MB")
            raise InputError(f"is over the limit of {self.size / unit:g} {name}, unpacked", path)
        if rows > self.rows:
            raise InputError(f"has more than the limit of {self.rows:,} rows", path)


SMALL = Limit(100_000_000, 2_000_000)  # for what is held whole, as a list or a header is
TABLE = Limit(10_000_000_000, 20_000_000)
STREAM = Limit(50_000_000_000)  # for what is sifted or packed as it is read
FASTA = Limit(10_000_000_000)
MODEL = Limit(1_000_000_000)
MAX_LINE_BYTES = 10_000_000


def open_gzip(path: Path) -> BinaryIO:
    return cast("BinaryIO", gzip_ng.open(path))  # type: ignore[no-untyped-call]


def is_bgzipped(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(14)
    return start[:4] == b"\x1f\x8b\x08\x04" and start[12:] == b"BC"
