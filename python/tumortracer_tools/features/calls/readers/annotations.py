"""What a file's own annotation says of a substitution, for use where its codon is unknown."""

import re

from tumortracer_tools.genome.codons import Effect

# Classes such as Splice_Site are left out: position settles those, on the shipped transcript.
_WORDS = (
    (re.compile("nonsense(?!_mediated)|stop_?gain"), Effect.NONSENSE),
    (re.compile("missense|nonstop|stop_?los[st]|non_?(synonymous|silent)"), Effect.ALTERED),
    (re.compile("silent|synonymous|stop_retained"), Effect.SILENT),
)
_THREE_LETTERS = "AlaArgAsnAspCysGlnGluGlyHisIleLeuLysMetPheProSerThrTrpTyrValTer"
_LETTER = dict(zip(re.findall("...", _THREE_LETTERS), "ARNDCQEGHILKMFPSTWYV*", strict=True))
_PROTEIN = re.compile(r"(?:.*:)?(?:p\.)?\(?([A-Z](?:[a-z]{2})?)(\d{1,6})([A-Z](?:[a-z]{2})?|\*)\)?")


def annotated_effect(text: str) -> Effect:
    words = text.lower().replace(" ", "_").replace("-", "_")
    return next((effect for word, effect in _WORDS if word.search(words)), Effect.UNKNOWN)


def has_protein_change(text: str) -> bool:
    return re.search(r"\bp\.\(?[A-Z][a-z]{0,2}\d", text) is not None


def annotated_amino_acids(text: str, codon: int) -> str:
    """`GD` from p.G12D or p.Gly12Asp; empty if it is numbered on another transcript."""
    match = _PROTEIN.fullmatch(text)
    if match is None or int(match[2]) != codon:
        return ""
    pair = _LETTER.get(match[1], match[1]) + _LETTER.get(match[3], match[3])
    return pair if len(pair) == 2 else ""
