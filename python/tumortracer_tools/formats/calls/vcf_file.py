"""A VCF or BCF as its header and a stream of lines, of which only those near genes are held."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.calls.vcf_block import Block
from tumortracer_tools.formats.text import (
    NOT_UTF8,
    STREAM,
    check_size,
    open_bytes,
    open_text,
    text_blocks,
)
from tumortracer_tools.genome.compression import is_bgzipped
from tumortracer_tools.genome.sequence import quiet_htslib

# Up to this many records, all are examined, which gives a fuller account of what was dropped.
SMALL_FILE = 10_000
_COLUMNS = "#?CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO"
_START = re.compile(f"(\ufeff)?(##fileformat=VCF|BCF\x02|{_COLUMNS})".encode(), re.IGNORECASE)
_CONTIG = re.compile(r"^##contig=<ID=([^,>\n]+).*?,length=([0-9]{1,12})[,>]", re.MULTILINE)
_BGZIP_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")
_MOST_TITLE_LINES = 20


def is_vcf(path: Path) -> bool:
    """A VCF whose meta lines were cut off is still known by its eight columns."""
    return _start(path) is not None


def _start(path: Path) -> bytes | None:
    with open_bytes(path) as file:
        titles = 0
        for line in islice(file, 100_000):
            if start := _START.match(line):
                return start[2]
            if (titles := titles + (line[:2] not in (b"##", b'"#'))) > _MOST_TITLE_LINES:
                break
    return None


def check_bgzip_end(path: Path) -> None:
    """Cut between two blocks, a bgzipped file would still be valid gzip."""
    if is_bgzipped(path):
        with path.open("rb") as file:
            file.seek(max(path.stat().st_size - len(_BGZIP_END), 0))
            if file.read() != _BGZIP_END:
                raise InputError("is truncated: its bgzip end marker is missing", path)


def read_header(path: Path) -> list[str]:
    """The lines down to that of the columns. A BCF has them as text too."""
    lines = []
    with open_text(path, "replace") as file:
        for line in file:
            lines.append(line)
            if re.match(_COLUMNS, line, re.IGNORECASE) and line.endswith("\n"):
                return lines
    if lines and lines[-1].startswith("#"):
        raise InputError("is truncated: it ends within its VCF header", path)
    lacking = "it has no line of eight columns, #CHROM to INFO, with tabs between them"
    raise InputError(f"is not a readable VCF: {lacking}", path)


@contextmanager
def open_vcf(path: Path) -> Iterator["Vcf"]:
    check_bgzip_end(path)
    header = read_header(path)
    if _start(path) != b"BCF\x02":
        with open_text(path, "replace", STREAM) as file:
            yield Vcf.of(path, list(islice(file, len(header))), text_blocks(file))
    else:
        check_size(path, STREAM)
        with quiet_htslib():
            lines = _bcf_lines(path)
            header = next(lines).splitlines(keepends=True)
            yield Vcf.of(path, header, iter(lambda: "".join(islice(lines, 10_000)), ""))


def _bcf_lines(path: Path) -> Iterator[str]:
    import pysam

    try:
        with pysam.VariantFile(str(path.resolve())) as bcf:
            yield str(bcf.header)
            yield from map(str, bcf)
    except (OSError, ValueError, NotImplementedError) as error:
        raise InputError("is truncated or corrupt", path) from error


@dataclass
class Vcf:
    path: Path
    header: str  # the meta lines
    names: list[str]  # of the sample columns
    header_lines: int
    body: Iterator[str]  # many whole lines at a time
    skipped: int = 0

    @classmethod
    def of(cls, path: Path, header: list[str], body: Iterator[str]) -> "Vcf":
        *meta, columns = header
        if "\ufffd" in columns:
            raise InputError(f"its line of columns {NOT_UTF8}", path)
        names = [name.strip('" ') for name in columns.rstrip().split("\t")[9:]]
        if len(set(names)) < len(names):
            raise InputError("has two sample columns of one name", path)
        # A spreadsheet quotes some lines.
        text = "\n".join(line.strip().removeprefix('"') for line in meta)
        return cls(path, text, names, len(header), body)

    @property
    def contig_lengths(self) -> dict[str, int]:
        return {name: int(size) for name, size in _CONTIG.findall(self.header) if int(size)}

    def variant_lines(self, coding_only: bool) -> Iterator[str]:
        """With `coding_only`, a large file gives only the lines that may be coding."""
        blocks, first, count = self._blocks(), [], 0
        while count <= SMALL_FILE and (block := next(blocks, None)):
            first.append(block)
            count += len(block.variants)
        for block in chain(first, blocks):
            kept = block.near_genes() if coding_only and count > SMALL_FILE else block.variants
            self.skipped += len(block.variants) - len(kept)
            yield from map(block.line, kept.tolist())

    def _blocks(self) -> Iterator[Block]:
        done = self.header_lines
        for text in self.body:
            block = Block(text, self.path, done, 9 + len(self.names) if self.names else 8)
            yield block
            done += block.line_count
