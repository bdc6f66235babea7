"""What a VCF's INFO field adds to a call: its context, its effect and its frequency in people."""

import re
from math import nan

from tumortracer_tools.formats.vcf.allele import Allele, number

from .annotations import is_frequency

_EFFECT = re.compile(
    r"(?<![a-z_])(stop_gained|stop_lost|stop_retained|missense|synonymous|silent|nonsense|nonstop)"
    r"(?:_variant)?(?=[|&])",
    re.IGNORECASE,
)
_PROTEIN = re.compile(r"p\.[A-Za-z]{1,3}\d+[A-Za-z*]{1,3}(?=\|)")
_ANNOTATORS = ("CSQ", "ANN", "vep", "FUNCOTATION")
_FIELD_LIST = re.compile(
    rf'^##INFO=<ID=({"|".join(_ANNOTATORS)}),.*(?:Format|fields are): *([^"\n]*)', re.MULTILINE
)
# What GATK 4.0 writes for an allele that is not in the germline resource.
_UNLISTED = ("POP_AF", "1.000e-03")


def context(allele: Allele) -> str:
    """SAGE writes TNC; VarDict writes both flanks."""
    info, ref = allele.info, allele.alleles[0]
    if len(info.get("LSEQ", "")) > 1 and len(info.get("RSEQ", "")) > 1:
        return info["LSEQ"][-2:] + ref + info["RSEQ"][:2]
    return info.get("CONTEXT") or (info.get("TNC", "") if len(ref) == 1 else "")


class Annotations:
    """How to read what VEP, SnpEff, SnpSift, Funcotator or ANNOVAR added to one file."""

    def __init__(self, header: str) -> None:
        self.frequency_indices: dict[str, list[int]] = {}  # among each annotator's fields
        for key, names in _FIELD_LIST.findall(header):
            self.frequency_indices[key] = [
                n for n, name in enumerate(names.split("|")) if name == "AF" or is_frequency(name)
            ]
        # POPAF is linear in early versions of Mutect2; later it is a negative log.
        described = re.search(r"^##INFO=<ID=POPAF,.*", header, re.MULTILINE)
        self.is_popaf_linear = described is not None and "log" not in described[0].lower()

    def read(self, allele: Allele) -> tuple[str, str, float]:
        """The effect, the protein change and the highest population frequency."""
        effect = protein = ""
        afs = [self._allele_frequency(allele, key) for key in filter(is_frequency, allele.info)]
        for key in _ANNOTATORS:
            if key in allele.info and (entries := _entries(allele, key)):
                fields = entries[0].strip("[]").split("|")
                for index in self.frequency_indices.get(key, ()):
                    if index < len(fields):
                        afs += map(number, fields[index].split("&"))
                if not effect:
                    effect, protein = _effect(entries)
        return effect, protein, max([af for af in afs if af <= 1], default=nan)

    def _allele_frequency(self, allele: Allele, key: str) -> float:
        texts = allele.info[key].split(",")
        if len(texts) != len(allele.alleles) - 1 or (key, texts[allele.number - 1]) == _UNLISTED:
            return nan
        value = number(texts[allele.number - 1].removeprefix("-"))
        return 10**-value if key == "POPAF" and not self.is_popaf_linear else value


def _entries(allele: Allele, key: str) -> list[str]:
    """An annotator's entries for this allele, the canonical transcript first."""
    entries, alleles = allele.info[key].split(","), allele.alleles
    if key == "FUNCOTATION":
        return entries[allele.number - 1 : allele.number]
    alt = alleles[allele.number]
    # Where a line has an indel, VEP leaves out the first base if all alleles share it.
    is_trimmed = len(set(map(len, alleles))) > 1 and len({bases[:1] for bases in alleles}) == 1
    for spelling in (alt[1:] or "-", alt) if is_trimmed and key != "ANN" else (alt,):
        if matching := [entry for entry in entries if entry.startswith(f"{spelling}|")]:
            return sorted(matching, key=lambda entry: "|YES|" not in entry)
    return []


def _effect(entries: list[str]) -> tuple[str, str]:
    for entry in entries:
        if effect := _EFFECT.search(entry):
            protein = _PROTEIN.search(entry)
            return effect[1], protein[0] if protein else ""
    return "", ""
