"""Each caller's own rule for what is a somatic call. A new caller is one entry in CALLERS."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from tumortracer_tools.formats.calls.records import FAILED, NOT_IN_TUMOR, NOT_SOMATIC
from tumortracer_tools.formats.calls.vcf_allele import Allele

MIN_FREEBAYES_QUALITY = 20


def _passing_is_enough(allele: Allele) -> str:
    return NOT_IN_TUMOR if len(allele.alleles) > 2 and allele.is_in(allele.tumor) is False else ""


def _by_genotype(allele: Allele) -> str:
    if allele.is_in(allele.normal):
        return NOT_SOMATIC
    return NOT_IN_TUMOR if allele.is_in(allele.tumor) is False else ""


def _varscan(allele: Allele) -> str:
    return _passing_is_enough(allele) if allele.info.get("SS", "2") == "2" else NOT_SOMATIC


def _vardict(allele: Allele) -> str:
    status = allele.info.get("STATUS", "StrongSomatic")  # a tumour alone has no status
    return "" if status in ("StrongSomatic", "LikelySomatic") else NOT_SOMATIC


def _somatic_sniper(allele: Allele) -> str:
    return _by_genotype(allele) if allele.tumor.get("SS") == "2" else NOT_SOMATIC


def _freebayes(allele: Allele) -> str:
    if allele.quality < MIN_FREEBAYES_QUALITY:
        return FAILED
    # Where the normal has no genotype, nothing shows that the call is somatic.
    unproven = allele.normal and allele.is_in(allele.normal) is None
    return NOT_SOMATIC if unproven else _by_genotype(allele)


def _any_caller(allele: Allele) -> str:
    # In the TCGA's scheme, which several callers share, these are wild type, germline and LOH.
    inherited = {allele.info.get("SS"), allele.tumor.get("SS")} & {"0", "1", "3"}
    by_vardict = re.fullmatch("Germline|.*LOH|AFDiff", allele.info.get("STATUS", ""))
    return NOT_SOMATIC if inherited or by_vardict else _by_genotype(allele)


@dataclass(frozen=True)
class Caller:
    name: str
    sign: str  # a pattern that only its header matches
    rejects: Callable[[Allele], str] = _passing_is_enough  # why a call that passed FILTER is out
    tumor_place: int | None = None  # where it always puts the tumour
    is_paired: bool = True  # of two columns, the one that is not the tumour is its normal
    writes_two_files: bool = False


MUTECT2 = Caller(
    "Mutect2", r"^##(source=(FilterMutectCalls|Mutect2)|Mutect ?Version)|ID=Mu[Tt]ect2"
)
CALLERS = (
    MUTECT2,
    Caller("MuTect", r"ID=MuTect,|^##FILTER=<ID=REJECT,[\s\S]*^##FORMAT=<ID=FA,"),
    Caller("Strelka", r"^##content=strelka somatic", tumor_place=-1, writes_two_files=True),
    Caller("VarScan", r"^##source=VarScan", _varscan, tumor_place=-1, writes_two_files=True),
    Caller("MuSE", r"^##MuSE_", tumor_place=0),
    Caller("SomaticSniper", r"^##FORMAT=<ID=BCOUNT,", _somatic_sniper, tumor_place=-1),
    Caller("VarDict", r"^##source=VarDict|^##INFO=<ID=MSILEN,", _vardict, tumor_place=0),
    Caller("LoFreq", r"^##source=lofreq"),
    Caller("FreeBayes", r"^##source=free[Bb]ayes", _freebayes),
    Caller("SAGE", r"^##([sS]age|purple)Version", tumor_place=-1),
    Caller("DRAGEN", r"\A(?=[\s\S]*^##FORMAT=<ID=SQ,)[\s\S]*^##(source=DRAGEN|DRAGENCommandLine)"),
)
GERMLINE = Caller(
    "germline caller",
    r"^##(DeepVariant_version|content=strelka germline|source=DRAGEN|DRAGENCommandLine)"
    r"|^##GATKCommandLine.*ID=(HaplotypeCaller|GenotypeGVCFs|UnifiedGenotyper)",
    _any_caller,
)
MERGED = Caller("merged callers", "", _any_caller, is_paired=False)
OTHER = Caller("VCF", "", _any_caller, is_paired=False)


def caller_of(header: str) -> Caller:
    found = [caller for caller in CALLERS if re.search(caller.sign, header, re.MULTILINE)]
    if found:
        return found[0] if len(found) == 1 else MERGED
    return GERMLINE if re.search(GERMLINE.sign, header, re.MULTILINE) else OTHER
