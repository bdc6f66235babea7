"""Turning `--assay` into what was measured: a known name, a BED file or a gene list."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.features.assay import EXOME, GENOME, TERT_PROMOTER, Assay
from tumortracer_tools.formats.text import open_text
from tumortracer_tools.genome.builds import BUILDS, CHROMOSOMES, Build, chromosome
from tumortracer_tools.genome.genes import current_symbols, gene_list
from tumortracer_tools.genome.transcripts import (
    Ints,
    locus,
    merged,
    tert_promoter_sites,
    transcripts,
)

PANELS = ("IMPACT341", "IMPACT410", "IMPACT468")
# With less of its CDS covered, a gene without a call is not known to be wild type.
MIN_CDS_SHARE = 0.8
MIN_EXOME_GENES = 12_000
MAX_CHARACTERS = 500_000_000

_WHOLE = {"EXOME": EXOME, "WES": EXOME, "WXS": EXOME, "GENOME": GENOME, "WGS": GENOME}
_BED_LINE = re.compile(r"(\S+)\s+(\d{1,9})\s+(\d{1,9})(\s|$)")
_GENE_HEADERS = {"GENE", "GENES", "SYMBOL", "HUGO_SYMBOL", "GENE_SYMBOL", "GENE SYMBOL"}


def named_assay(text: str) -> Assay | None:
    name = re.sub(r"^MSK|[-_ ]", "", text.upper())
    if name in PANELS:
        return Assay(name, "panel", gene_list(name) | {TERT_PROMOTER})
    return _WHOLE.get(name)


def load_assay(text: str, build: Build | None) -> Assay:
    if known := named_assay(text):
        return known
    path = Path(text)
    if not path.is_file():
        raise InputError(
            f"the assay {text!r} is not a file, nor one of exome, genome, {', '.join(PANELS)}"
        )
    with open_text(path) as file:
        content = file.read(MAX_CHARACTERS + 1)
    if len(content) > MAX_CHARACTERS:
        raise InputError(f"is over the limit of {MAX_CHARACTERS // 10**6} MB for an assay", path)
    lines = [line.strip() for line in content.splitlines()]
    lines = [line for line in lines if line and not line.startswith(("#", "track", "browser"))]
    is_bed = any(_is_interval(line) for line in lines[:100])
    genes = _bed_genes(lines, build, path) if is_bed else _listed_genes(lines, path)
    if len(genes) >= MIN_EXOME_GENES:
        return Assay(path.name, "exome")
    return Assay(path.name, "panel", genes)


def _is_interval(line: str) -> bool:
    match = _BED_LINE.match(line)
    return match is not None and chromosome(match[1]) is not None


def _listed_genes(lines: list[str], path: Path) -> frozenset[str]:
    """The genes in the column that is headed as such, or else in every cell."""
    rows = [[cell.strip(' "').upper() for cell in re.split(r"[\t,;]", line)] for line in lines]
    for number, row in enumerate(rows):
        if headed := [place for place, cell in enumerate(row) if cell in _GENE_HEADERS]:
            rows = [below[headed[0] : headed[0] + 1] for below in rows[number + 1 :]]
            break
    # A bare number is more often a count or a position than an Entrez id.
    names = {cell for row in rows for cell in row if cell and not cell.isdigit()}
    promoter = {name for name in names if name.replace(" ", "_") == TERT_PROMOTER.upper()}
    listed = pd.Index(sorted(names - promoter))
    symbols = current_symbols(listed)
    if len(symbols.dropna()) <= len(listed) / 2:
        example = f", such as {listed[symbols.isna()][0][:40]!r}" if len(listed) else ""
        raise InputError(f"is not a BED file, and most lines are not human genes{example}", path)
    return frozenset(symbols.dropna()) | ({TERT_PROMOTER} if promoter else set())


def _bed_genes(lines: list[str], build: Build | None, path: Path) -> frozenset[str]:
    if build is None:
        raise InputError("a BED file does not say its genome build; give --build", path)
    start, end = _merged_intervals(lines, path)
    genes = {other: _covered_genes(start, end, other) for other in BUILDS}
    best = max(BUILDS, key=lambda other: len(genes[other]))
    if len(genes[best]) > 2 * len(genes[build]):
        raise InputError(f"its intervals fit the genes of {best}, but the input is {build}", path)
    if not genes[build] - {TERT_PROMOTER}:
        raise InputError(
            f"covers {MIN_CDS_SHARE:.0%} of the coding sequence of no gene; a panel of hotspots "
            "alone cannot show that a gene is unmutated",
            path,
        )
    return genes[build]


def _merged_intervals(lines: list[str], path: Path) -> tuple[Ints, Ints]:
    intervals = []
    for number, line in enumerate(lines):
        match = _BED_LINE.match(line)
        if match is None and number == 0:  # column names
            continue
        if match is None or int(match[2]) > int(match[3]):
            raise InputError(f"{line[:60]!r} is not a chromosome, a start and an end", path)
        if name := chromosome(match[1]):
            intervals.append((CHROMOSOMES.index(name), int(match[2]), int(match[3])))
    contig, first, last = np.array(intervals, np.int64).T
    return merged(locus(contig, first), locus(contig, last))


def _covered_genes(start: Ints, end: Ints, build: Build) -> frozenset[str]:
    genes = transcripts(build)
    interval, piece = genes.overlaps(start, end)
    shared = np.minimum(end[interval], genes.end[piece]) - np.maximum(
        start[interval], genes.start[piece]
    )
    covered = np.bincount(genes.gene[piece], shared.clip(0), len(genes.symbol))
    measured = set(genes.symbol[covered >= MIN_CDS_SHARE * genes.length].tolist())
    if all(((start <= site) & (site < end)).any() for site in tert_promoter_sites(build)):
        measured.add(TERT_PROMOTER)
    return frozenset(measured)
