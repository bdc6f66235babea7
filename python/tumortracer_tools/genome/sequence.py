"""Bases from the user's FASTA, which may be plain, bgzipped or gzipped, indexed or not."""

import gzip
import shutil
import tempfile
import warnings
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pysam
from numpy.typing import NDArray
from pysam.utils import SamtoolsError

from tumortracer_tools.errors import InputError
from tumortracer_tools.genome.builds import chromosome
from tumortracer_tools.genome.transcripts import POSITION_BITS, Ints

Bases = NDArray[np.uint8]
LETTERS = "ACGTN"
UNKNOWN = LETTERS.index("N")
COMPLEMENT: Bases = np.array([3, 2, 1, 0, UNKNOWN], np.uint8)

_CODES = np.array([LETTERS.find(chr(byte).upper()[0]) % 5 for byte in range(256)], np.uint8)
_TILE = 64


def encode(text: str) -> Bases:
    """Letters as indices into LETTERS; anything but ACGT is unknown."""
    return _CODES[np.frombuffer(text.encode("ascii", "replace"), np.uint8)]


def is_bgzipped(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(14)
    return start[:4] == b"\x1f\x8b\x08\x04" and start[12:] == b"BC"


@contextmanager
def quiet_htslib() -> Iterator[None]:
    """htslib prints its own complaints; ours name the file and the cause."""
    before = pysam.set_verbosity(0)
    try:
        yield
    finally:
        pysam.set_verbosity(before)


@dataclass(frozen=True)
class Reference:
    path: Path
    lengths: Mapping[str, int]
    fetch: Callable[[str, int, int], str]

    def bases(self, loci: Ints, contigs: Sequence[str]) -> Bases:
        """The base at each locus, of any shape; `contigs` names the loci's contig indices."""
        tile_of, tiles = pd.factorize(loci.ravel() // _TILE, sort=True)
        opens_contig = tiles * _TILE % (1 << POSITION_BITS) == 0
        runs = np.flatnonzero((np.diff(tiles, prepend=-3) > 1) | opens_contig)
        own_names = {chromosome(name) or name: name for name in self.lengths}
        found = np.empty(len(tiles) * _TILE, np.uint8)
        with quiet_htslib():
            for run, end in pairwise([*runs.tolist(), len(tiles)]):
                contig, start = divmod(int(tiles[run]) * _TILE, 1 << POSITION_BITS)
                name = own_names.get(contigs[contig]) if contig >= 0 else None
                text = self.stretch(name, start, (end - run) * _TILE)
                found.data[run * _TILE : end * _TILE] = text.encode("ascii", "replace")
        places = tile_of.reshape(loci.shape) * _TILE + loci % _TILE
        codes: Bases = _CODES[found[places]]
        return codes

    def stretch(self, name: str | None, start: int, length: int) -> str:
        if name is None or start >= self.lengths[name]:
            return "N" * length
        end = min(start + length, self.lengths[name])
        try:
            text = self.fetch(name, start, end)
        except (OSError, ValueError):
            text = ""
        if len(text) != end - start or not text.isalpha():
            raise InputError("is truncated, or does not match its .fai index", self.path)
        return text.ljust(length, "N")


@contextmanager
def open_reference(path: Path) -> Iterator[Reference]:
    """A missing index is built in a temporary folder, never beside the FASTA."""
    with tempfile.TemporaryDirectory(prefix="tumortracer-") as scratch, ExitStack() as stack:
        try:
            with quiet_htslib():
                reference = _open(path, Path(scratch), stack)
        except (SamtoolsError, OSError, ValueError, EOFError, zlib.error) as error:
            raise InputError("is not a readable FASTA file, or is truncated", path) from error
        # A cut file with a whole file's index shows only at its end.
        last, length = list(reference.lengths.items())[-1]
        with quiet_htslib():
            reference.stretch(last, max(length - 1, 0), 1)
        yield reference


def _open(path: Path, scratch: Path, stack: ExitStack) -> Reference:
    with path.open("rb") as file:
        is_zipped = file.read(2) == b"\x1f\x8b"
    with gzip.open(path) if is_zipped else path.open("rb") as file:
        if file.read(1) != b">":
            raise InputError("is not a FASTA file: it does not start with '>'", path)
    fasta, in_blocks = path.absolute(), is_bgzipped(path)
    if is_zipped and not in_blocks:  # ordinary gzip allows no random access
        fasta = scratch / "reference.fa"
        with gzip.open(path) as zipped, fasta.open("wb") as plain:
            shutil.copyfileobj(zipped, plain)
    fai, gzi = f"{fasta}.fai", f"{fasta}.gzi"
    if not Path(fai).is_file() or (in_blocks and not Path(gzi).is_file()):
        fai, gzi = str(scratch / "index.fai"), str(scratch / "index.gzi")
        pysam.faidx(str(fasta), "--fai-idx", fai, "--gzi-idx", gzi)
    if in_blocks:  # pyfaidx reads bgzip only through Biopython
        blocks = stack.enter_context(pysam.FastaFile(str(fasta), fai, gzi))
        lengths = dict(zip(blocks.references, blocks.lengths, strict=True))
        return Reference(path, lengths, blocks.fetch)
    link = scratch / "link.fa"  # pyfaidx would judge the compression by the file's name
    link.symlink_to(fasta)
    return _open_plain(path, link, fai, stack)


def _open_plain(path: Path, fasta: Path, fai: str, stack: ExitStack) -> Reference:
    import pyfaidx

    try:
        with warnings.catch_warnings(action="ignore"):  # about an index that was copied first
            index = stack.enter_context(
                pyfaidx.Faidx(str(fasta), fai, as_raw=True, build_index=False, rebuild=False)
            )
    except (pyfaidx.FastaIndexingError, pyfaidx.IndexNotFoundError) as error:
        raise ValueError(error) from error
    lengths = {name: record.rlen for name, record in index.index.items()}
    if not lengths:
        raise InputError("has an empty .fai index; delete the index or make it again", path)
    return Reference(path, lengths, lambda name, start, end: str(index.fetch(name, start + 1, end)))
