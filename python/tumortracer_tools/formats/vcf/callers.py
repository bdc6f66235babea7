"""Each caller's own rule for what is a somatic call. A new caller is one entry in CALLERS."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

from . import verdicts
from .allele import Allele
from .verdicts import FAILED, NO, NOT_IN_TUMOR, NOT_SOMATIC, YES

MIN_FREEBAYES_QUALITY = 20
_MARKS: dict[str, Callable[[str], str]] = {
    **dict.fromkeys(("SS", "VLS"), verdicts.by_code),
    **dict.fromkeys(("GermlineStatus", "STATUS"), verdicts.by_status),
    **dict.fromkeys(
        ("GERMLINE", "Germline"), lambda text: NOT_SOMATIC * (text.lower() in ("", "1", *YES))
    ),
    **dict.fromkeys(
        ("SOMATIC", "Somatic"), lambda text: NOT_SOMATIC * (text.lower() in ("0", *NO))
    ),
}


def by_marks(allele: Allele) -> str:
    """The fields beside FILTER in which any caller, or a later step, may reject a call."""
    info, tumor = allele.info, allele.tumor
    if "AS_FilterStatus" in info:
        alts = len(allele.alleles) - 1
        if reason := verdicts.by_allele_filter(info["AS_FilterStatus"], allele.number, alts):
            return reason
    if "FT" in tumor and (reason := verdicts.by_filter(tumor["FT"])):
        return reason
    if not (_MARKS.keys().isdisjoint(info) and _MARKS.keys().isdisjoint(tumor)):
        for fields, (key, rule) in product((info, tumor), _MARKS.items()):
            if key in fields and (reason := rule(_of_allele(fields[key], allele))):
                return reason
    return ""


def _of_allele(text: str, allele: Allele) -> str:
    texts = text.split(",")
    return texts[allele.number - 1] if len(texts) == len(allele.alleles) - 1 else text


def _passing_is_enough(allele: Allele) -> str:
    return NOT_IN_TUMOR if len(allele.alleles) > 2 and allele.is_in(allele.tumor) is False else ""


def _by_genotype(allele: Allele) -> str:
    if allele.is_in(allele.normal):
        return NOT_SOMATIC
    return NOT_IN_TUMOR if allele.is_in(allele.tumor) is False else ""


def _varscan(allele: Allele) -> str:
    if "SS" not in allele.info:  # `mpileup2snp` and its kin only give genotypes
        return _by_genotype(allele)
    return _passing_is_enough(allele) if allele.info["SS"] == "2" else NOT_SOMATIC


def _vardict(allele: Allele) -> str:
    if "InDelLikely" in allele.info:  # its header says that these are "not considered somatic"
        return NOT_SOMATIC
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


def _octopus(allele: Allele) -> str:
    return _by_genotype(allele) if "SOMATIC" in allele.info else NOT_SOMATIC


@dataclass(frozen=True)
class Caller:
    name: str
    sign: str  # a pattern that only its header matches
    rejects: Callable[[Allele], str] = _passing_is_enough  # why a call that passed FILTER is out
    tumor_index: int | None = None  # of the sample column in which it always puts the tumour
    is_paired: bool = True  # of two columns, the one that is not the tumour is its normal
    writes_two_files: bool = False
    has_normal: bool | None = False  # whether a normal was used, if the file shows none
    appends_rna: bool = False  # later steps add columns of RNA counts


MUTECT2 = Caller(
    "Mutect2",
    r"^##(source=(FilterMutectCalls|Mutect2)|Mutect ?Version|SentieonCommandLine.TNhaplotyper2)"
    r"|ID=Mu[Tt]ect2",
)
CALLERS = (
    MUTECT2,
    Caller("MuTect", r"ID=MuTect,|^##FILTER=<ID=REJECT,[\s\S]*^##FORMAT=<ID=FA,"),
    Caller(
        "Strelka",
        r"^##content=strelka somatic",
        tumor_index=-1,
        writes_two_files=True,
        has_normal=True,
    ),
    Caller("VarScan", r"^##source=VarScan", _varscan, tumor_index=-1, writes_two_files=True),
    Caller("MuSE", r"^##MuSE_", tumor_index=0, has_normal=True),
    Caller(
        "SomaticSniper", r"^##FORMAT=<ID=BCOUNT,", _somatic_sniper, tumor_index=-1, has_normal=True
    ),
    Caller("VarDict", r"^##source=VarDict|^##INFO=<ID=MSILEN,", _vardict, tumor_index=0),
    Caller("LoFreq", r"^##source=(\S*/)?lofreq", writes_two_files=True, has_normal=None),
    Caller("FreeBayes", r"^##source=free[Bb]ayes", _freebayes),
    Caller("SAGE", r"^##([sS]age|purple)Version", tumor_index=-1, appends_rna=True),
    Caller("DRAGEN", r"\A(?=[\s\S]*^##FORMAT=<ID=SQ,)[\s\S]*^##(source=DRAGEN|DRAGENCommandLine)"),
    Caller(
        "DeepSomatic",
        r"^##source=DeepSomatic|\A(?=[\s\S]*^##DeepVariant_version)[\s\S]*^##FILTER=<ID=GERMLINE,",
        has_normal=True,
    ),
    Caller("Octopus", r"\A(?=[\s\S]*^##octopus=)[\s\S]*^##INFO=<ID=SOMATIC,", _octopus),
    Caller("CaVEMan", r"^##cavemanVersion|^##FORMAT=<ID=FAZ,", tumor_index=-1, has_normal=True),
    Caller("Pisces", r"^##source=Pisces", _by_genotype),
    Caller("Ion Torrent", r'^##source="*(tvc|Torrent)', _by_genotype),
)
GERMLINE = Caller(
    "germline caller",
    r"^##(DeepVariant_version|octopus=|content=strelka germline|source=DRAGEN|DRAGENCommandLine)"
    r"|^##GATKCommandLine.*ID=(HaplotypeCaller|GenotypeGVCFs|UnifiedGenotyper)",
    _by_genotype,
)
MERGED = Caller("merged callers", "", _by_genotype, is_paired=False, has_normal=None)
OTHER = Caller("VCF", "", _by_genotype, is_paired=False, has_normal=None)


def caller_of(header: str) -> Caller:
    matching = [caller for caller in CALLERS if re.search(caller.sign, header, re.MULTILINE)]
    if matching:
        return matching[0] if len(matching) == 1 else MERGED
    return GERMLINE if re.search(GERMLINE.sign, header, re.MULTILINE) else OTHER
