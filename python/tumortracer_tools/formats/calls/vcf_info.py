"""What a VCF's INFO field adds to a call: its context, its effect and its frequency in people."""

import re

from tumortracer_tools.formats.calls.vcf_allele import Allele, number

COMMON_FREQUENCY = 0.01
_FREQUENCIES = ("POPAF", "POP_AF", "GND_FREQ", "gnomAD_AF", "gnomADe_AF", "gnomADg_AF")
_EFFECT = re.compile(
    r"(?<![a-z_])(stop_gained|stop_lost|stop_retained|missense|synonymous|silent|nonsense|nonstop)"
    r"(?:_variant)?(?=[|&])",
    re.IGNORECASE,
)
_PROTEIN = re.compile(r"p\.[A-Za-z]{1,3}\d+[A-Za-z*]{1,3}(?=\|)")


def context(allele: Allele) -> str:
    """SAGE writes TNC; VarDict writes both flanks."""
    info, ref = allele.info, allele.alleles[0]
    if len(info.get("LSEQ", "")) > 1 and len(info.get("RSEQ", "")) > 1:
        return info["LSEQ"][-2:] + ref + info["RSEQ"][:2]
    return info.get("CONTEXT") or (info.get("TNC", "") if len(ref) == 1 else "")


def annotation(allele: Allele) -> tuple[str, str]:
    """The effect and protein change from VEP, SnpEff or Funcotator."""
    info = allele.info
    if text := info.get("CSQ") or info.get("ANN"):
        alt = allele.alleles[allele.number]
        entries = [entry for entry in text.split(",") if entry.startswith(f"{alt}|")]
        entries.sort(key=lambda entry: "|YES|" not in entry)  # VEP's canonical transcript
    else:
        entries = info.get("FUNCOTATION", "").split(",")[allele.number - 1 : allele.number]
    for entry in entries:
        if effect := _EFFECT.search(entry):
            protein = _PROTEIN.search(entry)
            return effect[1], protein[0] if protein else ""
    return "", ""


def has_logged_frequency(header: str) -> bool:
    """Mutect2's POPAF is a frequency in early versions, and its negative log later."""
    return re.search(r"^##INFO=<ID=POPAF,.*log", header, re.MULTILINE) is not None


def is_common(allele: Allele, logged: bool) -> bool:
    for key in _FREQUENCIES:
        if key in allele.info:
            values = allele.info[key].split(",")
            value = number(values[min(allele.number, len(values)) - 1])
            if (10 ** -abs(value) if logged and key == "POPAF" else value) >= COMMON_FREQUENCY:
                return True
    return False
