"""Structural variants in a VCF or BCF, as VCF 4.4 defines them. Genes are found by position."""

import re
from dataclasses import replace
from itertools import chain, islice
from math import isnan, nan
from pathlib import Path
from typing import NamedTuple

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.vcf import allele as vcf_allele
from tumortracer_tools.formats.vcf import columns as vcf_columns
from tumortracer_tools.formats.vcf.allele import Allele, VcfFields, info_fields, sample_fields
from tumortracer_tools.formats.vcf.callers import Caller, by_marks, caller_of
from tumortracer_tools.formats.vcf.file import open_vcf
from tumortracer_tools.formats.vcf.verdicts import NOT_SOMATIC, by_filter
from tumortracer_tools.genome.breakpoints import gene_at, spans_coding_sequence
from tumortracer_tools.genome.builds import Build, chromosome, declared_build
from tumortracer_tools.genome.compression import SMALL

from .records import GERMLINE, REJECTED, UNNAMED, FusionFile, Rearrangement

NOT_STRUCTURAL = "not a rearrangement"
NO_JUNCTION = "from depth alone"
CONTROL = "control or expression assay"
NOT_IN_TUMOR = "not in the tumour"
NO_EXON = "within an intron or an untranslated end"
# GRIDSS lets the normal have this share of the tumour's reads, since tumour cells stray into it.
MAX_NORMAL_SHARE = 0.03
_MANTA = Caller("Manta", r"^##source=(GenerateSVCandidates|DRAGEN)", tumor_index=-1)
_MAY_HOLD_SV = re.compile(r"^##(fileformat=VCFv4\.[4-9]|INFO=<ID=(SV|MATEID)|ALT=<)", re.M)
_MATE = re.compile(r"([^\[\]]*)([\[\]])(.+):(\d{1,10})[\[\]]")
_SINGLE_BREAKEND = re.compile(r"\.[A-Za-z]+|[A-Za-z]+\.")
# Whether the joined sequence is the one left of the first breakpoint, and of the second.
_KEEPS_LEFT = {"DEL": (True, False), "DUP": (False, True)}
_SPANS, _JOINS = ("DEL", "DUP", "INV", "INS", "ITX"), ("BND", "TRA", "CTX", "SGL", "CPX")
# Ion Torrent lists every amplicon of its RNA panels, found or not, and marks the found ones PASS.
_AMPLICONS = ("FUSION", "RNAEXONVARIANT")
# A variant's reads, after the reference's if those are given: GRIDSS, Manta, Delly, LUMPY, others.
_READS = ("VF", "PR", "SR", "DV", "RV", "SU", "AD")


class _End(NamedTuple):
    chrom: str | None
    position: int
    keeps_left: bool | None = None


def read(path: Path, build: Build | None, tumor_column: str | None) -> FusionFile:
    with open_vcf(path) as vcf:
        caller = _caller(vcf.header, path)
        build = _build(vcf.contig_lengths, build, path)
        lines = list(islice(vcf.variant_lines(coding_only=False), int(SMALL.rows) + 1))
    SMALL.check(path, 0, len(lines))
    rows = [[cell.strip('"') for cell in line.rstrip("\n").split("\t")] for line in lines]
    # Some callers declare the flag and never set it.
    marks_somatic = any("SOMATIC" in info_fields(cells[7]) for cells in rows)
    try:
        columns = vcf_columns.find_columns(vcf.names, vcf.header, caller, tumor_column, path)
    except InputError:
        # The somatic calls of one pair are the tumour's, whichever column it is.
        if tumor_column or len(vcf.names) != 2 or (rows and not marks_somatic):
            raise
        columns = vcf_columns.SampleColumns([])
    tumors = columns.tumors or [UNNAMED]
    samples = {UNNAMED if vcf_columns.is_placeholder(name) else name: name for name in tumors}
    by_sample: dict[str, list[Rearrangement]] = {sample: [] for sample in samples}
    are_somatic = []
    for cells in rows:
        alleles, info = [cells[3], *cells[4].split(",")], info_fields(cells[7])
        by_name = {name: sample_fields(cells[8], cells[at]) for at, name in enumerate(vcf.names, 9)}
        for index in range(1, len(alleles)):
            allele = Allele(index, alleles, nan, info, {}, by_name.get(columns.normal or "", {}))
            record = _rearrangement(cells, allele, build)
            for sample, column in samples.items():
                allele = allele._replace(tumor=by_name.get(column, {}))
                dropped = record.dropped
                if dropped not in (NOT_STRUCTURAL, CONTROL):
                    dropped = _rejection(allele, cells[6], marks_somatic) or dropped
                if not by_filter(cells[6]):
                    are_somatic.append(not (_is_absent(allele) or _is_in_normal(allele, 0.5)))
                by_sample[sample].append(record._replace(dropped=dropped))
    if {record.dropped for record in chain(*by_sample.values())} == {NOT_STRUCTURAL}:
        raise InputError("holds small variants or copy number, and no structural variant", path)
    if columns.is_by_order and 2 * sum(are_somatic) < len(are_somatic):
        raise vcf_columns.unknown_tumor(vcf.names, path)
    return FusionFile(path, caller.name, by_sample, build=build)


def _caller(header: str, path: Path) -> Caller:
    if "##INFO" in header and not _MAY_HOLD_SV.search(header):
        raise InputError("is not a VCF of structural variants: it declares no SVTYPE", path)
    if not re.search(_MANTA.sign, header, re.M):
        return replace(caller_of(header), name="SV VCF", is_paired=True)
    wanted = "give Manta's somaticSV or tumorSV file"
    if "##INFO=<ID=BND_PAIR_COUNT," in header:
        raise InputError(f"holds candidates that were never scored; {wanted}", path)
    if "##FORMAT=<ID=GQ," in header and "##INFO=<ID=SOMATIC," not in header:
        raise InputError(f"holds germline variants; {wanted}", path)
    return _MANTA


def _build(lengths: dict[str, int], stated: Build | None, path: Path) -> Build:
    declared = declared_build(lengths, path)
    if declared and stated and declared != stated:
        raise InputError(f"its contig lengths are those of {declared}, not {stated}", path)
    if (build := declared or stated) is None:
        raise InputError("does not say its genome build; give --build", path)
    return build


def _rejection(allele: Allele, filters: str, marks_somatic: bool) -> str:
    is_amplicon = allele.info.get("SVTYPE", "").upper() in _AMPLICONS
    is_unseen = is_amplicon and (filters != "PASS" or allele.info.get("READ_COUNT") == "0")
    mark = by_marks(allele)
    if by_filter(filters) or is_unseen or mark not in ("", NOT_SOMATIC):
        return REJECTED
    if mark or ("SOMATIC" not in allele.info if marks_somatic else _is_in_normal(allele)):
        return GERMLINE
    return NOT_IN_TUMOR if _is_absent(allele) else ""


def _value(allele: Allele, fields: VcfFields, key: str) -> str:
    """This allele's entry of a list that ends with one for each ALT."""
    return fields.get(key, "").split(",")[allele.number - len(allele.alleles) :][0]


def _reads(allele: Allele, column: VcfFields) -> float:
    # GRIDSS counts the reads of a single breakend apart, and stray clipped reads there too.
    keys = ("BVF", *_READS) if _SINGLE_BREAKEND.fullmatch(allele.alleles[allele.number]) else _READS
    counts = (vcf_allele.number(_value(allele, column, key)) for key in keys if key in column)
    return max((count for count in counts if not isnan(count)), default=nan)


def _is_absent(allele: Allele) -> bool:
    return allele.is_in(allele.tumor) is False or _reads(allele, allele.tumor) == 0


def _is_in_normal(allele: Allele, share: float = MAX_NORMAL_SHARE) -> bool:
    """By its genotype, or else by more than a stray read."""
    normal, tumor = _reads(allele, allele.normal), _reads(allele, allele.tumor)
    return bool(allele.is_in(allele.normal)) or (normal > 1 and normal > share * tumor)


def _ends(cells: list[str], allele: Allele) -> tuple[_End, _End] | str:
    """The two sides of the junction, or why there is none."""
    here = _End(chromosome(cells[0]), int(cells[1]))
    ref, alt, info = cells[3], allele.alleles[allele.number], allele.info
    stated = _value(allele, info, "SVTYPE").upper()
    if (mate := _MATE.match(alt)) or _SINGLE_BREAKEND.fullmatch(alt):
        if stated and not stated.startswith((*_SPANS, *_JOINS, *_AMPLICONS)):
            return CONTROL
        if not mate:
            return here, _End(None, 0)
        base, bracket, contig, position = mate.groups()
        there = _End(chromosome(contig), int(position))
        if stated in _AMPLICONS:  # their brackets may not mean what the standard says
            return here, there
        return here._replace(keeps_left=bool(base)), there._replace(keeps_left=bracket == "]")
    length = _value(allele, info, "SVLEN").lstrip("-")
    spelled = ("DEL" if len(ref) > len(alt) else "INS") if length.isdecimal() else ""
    kind = (stated or (alt[1:].upper() if alt.startswith("<") else spelled))[:3]
    if kind not in (*_SPANS, *_JOINS) or alt.startswith("<CN"):
        return NOT_STRUCTURAL
    if _value(allele, info, "SVCLAIM") == "D":
        return NO_JUNCTION
    reach = int(length[:12]) if length.isdecimal() and kind != "INS" else len(ref) - 1
    # With several alleles, END is that of the longest.
    end = info.get("POS2", info.get("END", "")) if len(allele.alleles) == 2 or not length else ""
    last = int(end[:12]) if end.isdecimal() else here.position + reach
    other = chromosome(info.get("CHR2", cells[0] if kind in _SPANS else ""))
    first, second = _KEEPS_LEFT.get(kind, (None, None))
    return here._replace(keeps_left=first), _End(other, last, second)


def _rearrangement(cells: list[str], allele: Allele, build: Build) -> Rearrangement:
    if isinstance(ends := _ends(cells, allele), str):
        return Rearrangement(dropped=ends)
    here, there = ends
    genes = [gene_at(build, end.chrom, end.position) for end in ends]
    first, second = (gene.symbol if gene else "" for gene in genes)
    if here.chrom and here.chrom == there.chrom and first and first == second:
        matters = spans_coding_sequence(build, here.chrom, here.position, there.position)
        return Rearrangement(first, second, dropped="" if matters else NO_EXON)
    is_five_prime = [
        end.keeps_left == gene.forward
        for end, gene in zip(ends, genes, strict=True)
        if gene and end.keeps_left is not None
    ]
    if is_five_prime == [False, True]:
        first, second = second, first
    return Rearrangement(first, second, len(set(is_five_prime)) == 2)
