"""Bases from the user's FASTA, which may be plain, bgzipped or gzipped, indexed or not."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tumortracer_tools.arrays import Ints
from tumortracer_tools.errors import InputError
from tumortracer_tools.output import protect

from .builds import Build, build_with_lengths, chromosome
from .compression import CORRUPT, FASTA, LARGEST_BLOCK, is_bgzipped, open_gzip
from .fasta_bytes import ByteReader, bgzip_reader, plain_reader
from .transcripts import POSITION_BITS

Bases = NDArray[np.uint8]
LETTERS = "ACGTN"
UNKNOWN = LETTERS.index("N")
COMPLEMENT: Bases = np.array([3, 2, 1, 0, UNKNOWN], np.uint8)

_CODES = np.array([LETTERS.find(chr(byte).upper()[0]) % 5 for byte in range(256)], np.uint8)
_IS_LETTER = np.array([bytes([byte]).isalpha() for byte in range(256)])
_AT_ONCE = 10_000  # loci, so that the work on them stays in the cache
_MISFIT = "is truncated, or does not match its .fai index"


def encode(text: str) -> Bases:
    """Letters as indices into LETTERS; anything but ACGT is unknown."""
    return np.frombuffer(text.encode("ascii", "replace").translate(_CODES.tobytes()), np.uint8)


@contextmanager
def quiet_htslib() -> Iterator[None]:
    """htslib prints its own complaints; ours name the file and the cause."""
    import pysam

    before = pysam.set_verbosity(0)
    try:
        yield
    finally:
        pysam.set_verbosity(before)


@dataclass(frozen=True)
class Reference:
    path: Path
    lengths: Mapping[str, int]
    index: Ints  # the numbers of the .fai: length, offset, bases in a line, bytes in a line
    read: ByteReader

    @cached_property
    def build(self) -> Build | None:
        return build_with_lengths(self.lengths)

    def bases(self, loci: Ints, contigs: Sequence[str]) -> Bases:
        """The base at each locus, of any shape; `contigs` names the loci's contig indices."""
        return self.around(loci.ravel(), 0, contigs).reshape(loci.shape)

    def around(self, loci: Ints, flank: int, contigs: Sequence[str]) -> Bases:
        """A row for each locus: its base, and `flank` bases on either side."""
        rows = {chromosome(name) or name: row for row, name in enumerate(self.lengths)}
        row_of = np.array([*(rows.get(name, -1) for name in contigs), -1], np.int32)
        used = row_of[pd.unique((loci >> POSITION_BITS).clip(-1))]
        self.check_index(used[used >= 0])
        windows = np.empty((len(loci), 2 * flank + 1), np.uint8)
        for part in np.split(np.argsort(loci), range(_AT_ONCE, len(loci), _AT_ONCE)):
            row = row_of[(loci[part, None] >> POSITION_BITS).clip(-1)]
            position = loci[part, None] % (1 << POSITION_BITS) + np.arange(-flank, flank + 1)
            known = (row >= 0) & (position >= 0) & (position < self.index[row, 0])
            letters = np.full(known.shape, ord("N"), np.uint8)
            letters[known] = self.read(self._offsets(row, position)[known])
            if not _IS_LETTER[letters].all():
                raise InputError(_MISFIT, self.path)
            windows[part] = _CODES[letters]
        return windows

    def check_index(self, rows: Ints) -> None:
        """These contigs must start a line and end one where the index says."""
        first, last = self.index[rows, 1], self._offsets(rows, self.index[rows, 0] - 1)
        before, end, after = self.read(np.concatenate([first - 1, last, last + 1])).reshape(3, -1)
        if (before != ord("\n")).any() or not _IS_LETTER[end].all() or _IS_LETTER[after].any():
            raise InputError(_MISFIT, self.path)

    def _offsets(self, row: NDArray[np.signedinteger], position: Ints) -> Ints:
        _, start, bases, width = self.index.T
        line, column = np.divmod(position, bases[row])
        return np.asarray(start[row] + line * width[row] + column)


@contextmanager
def open_reference(path: Path) -> Iterator[Reference]:
    """A missing index is built in a temporary folder, never beside the FASTA."""
    protect(path)
    with tempfile.TemporaryDirectory(prefix="tumortracer-") as scratch, ExitStack() as stack:
        try:
            reference = _open(path, Path(scratch), stack)
        except (OSError, ValueError, OverflowError, *CORRUPT) as error:
            raise InputError("is not a readable FASTA file, or is truncated", path) from error
        # A cut file with a whole file's index shows only at its end.
        reference.check_index(reference.index[:, 1].argmax(0, keepdims=True))
        yield reference


def _open(path: Path, scratch: Path, stack: ExitStack) -> Reference:
    with path.open("rb") as file:
        is_zipped = file.read(2) == b"\x1f\x8b"
    with open_gzip(path) if is_zipped else path.open("rb") as file:
        if file.read(1) != b">":
            raise InputError("is not a FASTA file: it does not start with '>'", path)
    fasta, in_blocks = path.absolute(), is_bgzipped(path)
    if is_zipped and not in_blocks:  # ordinary gzip allows no random access
        fasta = scratch / "reference.fa"
        with open_gzip(path) as zipped, fasta.open("wb") as plain:
            while plain.write(zipped.read(LARGEST_BLOCK)):
                FASTA.check(path, plain.tell())
    fai, gzi = Path(f"{fasta}.fai"), Path(f"{fasta}.gzi")
    if not fai.is_file() or (in_blocks and not gzi.is_file()):
        fai, gzi = scratch / "index.fai", scratch / "index.gzi"
        _make_index(fasta, fai, gzi)
    lines = (line.split("\t") for line in fai.read_text().splitlines() if line)
    rows = {name: list(map(int, numbers)) for name, *numbers in lines if numbers[:1] != ["0"]}
    if not rows:
        raise InputError("has an empty .fai index; delete the index or make it again", path)
    index = np.array(list(rows.values()), np.int64).reshape(len(rows), 4)
    if (index <= 0).any():
        raise InputError(_MISFIT, path)
    raw = stack.enter_context(fasta.open("rb", buffering=0))
    read = bgzip_reader(raw, gzi) if in_blocks else plain_reader(raw)
    return Reference(path, {name: row[0] for name, row in rows.items()}, index, read)


def _make_index(fasta: Path, fai: Path, gzi: Path) -> None:
    import pysam

    try:
        with quiet_htslib():
            pysam.faidx(str(fasta), "--fai-idx", str(fai), "--gzi-idx", str(gzi))
    except pysam.utils.SamtoolsError as error:
        raise ValueError(error) from error
