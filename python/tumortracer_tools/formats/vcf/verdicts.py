"""The words by which a source rejects a call, in a VCF's fields and a table's columns alike.

Each function gives the reason for dropping the call, or nothing.
"""

import re
from functools import lru_cache

NEVER_FILTERED = (
    "holds Mutect2 calls that were never filtered; give the output of FilterMutectCalls"
)
# Funcotator copies the line into a MAF, with a space.
UNFILTERED_HEADER = re.compile("^## ?filtering_status=.*unfiltered", re.MULTILINE)
# Tiers are MuSE's grades of calls. MC3 marks every call of an amplified sample with wga.
# SITE is Mutect2's word for an allele that fails no filter of its own.
_PASSING = re.compile(
    r"pass(ed)?|site|keep|tier[1-5]|wga(_pair)?|native_wga_mix|[.-]*|#?n/?a|nan|none|null|__unknown__"
)
_COMMON = {"common_variant", "common_in_exac", "common_in_gnomad"}
_NOT_SOMATIC = re.compile(
    r"(likely|putative|probable)?germline.*|(strong|likely)?loh|afdiff"
    r"|wildtype|reference|none|uncalled|posttranscriptionalmodification"
)
_REJECTED = re.compile("fail(ed)?|reject(ed)?|art[ie]fact|falsepositive")
_DISPROVED = re.compile("invalid|redacted|wildtype|testedandnot(verified|valid)|falsepositive")
_ACCEPTED = re.compile("pass(ed)?|keep|accept(ed)?|(strong|likely|putative|probable)?somatic")
_VERDICT = re.compile(
    rf"{_REJECTED.pattern}|{_ACCEPTED.pattern}|((likely|putative|probable)\W?_?)?(germline|somatic)"
)
# In the TCGA's scheme, which several callers share, these are wild type, germline and LOH.
NOT_SOMATIC_CODES = ("0", "1", "3")
YES, NO = ("true", "yes", "y"), ("false", "no", "n")
FAILED = "failed the caller's filters"
NOT_SOMATIC = "not somatic"
NOT_IN_TUMOR = "not seen in this tumour"
COMMON = "common in the population"
CLONAL_BLOOD = "marked as clonal haematopoiesis"


def filter_names(text: str) -> set[str]:
    """The filters that a call failed, in lower case."""
    names = re.split(r"[;,|\[\]]|_%7c_", text.lower())
    return {name for name in map(str.strip, names) if not _PASSING.fullmatch(name)}


@lru_cache(4096)
def by_filter(text: str) -> str:
    if not (failed := filter_names(text)):
        return ""
    return COMMON if failed <= _COMMON else FAILED


@lru_cache(4096)
def by_allele_filter(text: str, allele: int = 1, alleles: int = 1) -> str:
    """GATK's AS_FilterStatus. If it does not list this line's alleles, all must have failed."""
    parts = re.split(r"\||_%7C_", text)
    if len(parts) == 1 and alleles > 1:
        parts = text.split(",")
    relevant = [parts[allele - 1]] if len(parts) == alleles else parts
    return FAILED if all(map(by_filter, relevant)) else ""


@lru_cache(4096)
def by_status(text: str) -> str:
    """A MAF's Mutation_Status, DRAGEN's GermlineStatus, or VarDict's or VarScan's status."""
    word = _letters(text)
    if word == "somaticputativech":
        return CLONAL_BLOOD
    if _REJECTED.fullmatch(word):
        return FAILED
    return NOT_SOMATIC if _NOT_SOMATIC.fullmatch(word) else ""


def by_code(text: str) -> str:
    return NOT_SOMATIC if text in NOT_SOMATIC_CODES else by_status(text)


def accepts(text: str) -> bool:
    return _ACCEPTED.fullmatch(_letters(text)) is not None


def is_verdict(text: str) -> bool:
    return _VERDICT.fullmatch(text.lower()) is not None


def plainly_rejects(text: str) -> str:
    """As `by_status`, without the words that mean other things in other columns."""
    return by_status(text) if is_verdict(text) else ""


def by_validation(text: str) -> str:
    return FAILED if _DISPROVED.fullmatch(_letters(text)) else ""


def _letters(text: str) -> str:
    return re.sub("[^a-z]", "", text.lower())
