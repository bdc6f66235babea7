"""What annotators add to a call: its effect, its protein change and its population frequency."""

import re
from collections.abc import Iterable
from functools import lru_cache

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
# Overall frequencies and the annotators' own maxima: those of one ancestry rest on few people.
_FREQUENCY = re.compile(
    r"""(dbnsfp|vep|x)?  # R puts X before a name that starts with a digit
        (gnomad[eg]?|exac|1000g(enomes|p)?|1kg|esp6500(siv)?|topmed)
        (\d|v\d|aug|oct|apr|exomes?|genomes?|joint|noncancer|nontcga)*
        (af|all|freq|frequency|(pop|grp)?maxaf|af(pop|grp)max)(adj)?
    | maxaf | af(pop|grp)max | af(exac|tgp|esp|1000g|gnomad[eg]?)
    | popaf | popfreqmax | gndfreq | population(af|freq|frequency)""",
    re.VERBOSE,
)
_BESIDE_AF = {"afraf", "afafr", "afpopmax", "afgrpmax"}


def annotated_effect(text: str) -> Effect:
    """For use where a substitution's codon is unknown."""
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


@lru_cache(4096)
def is_frequency(name: str) -> bool:
    return _FREQUENCY.fullmatch(_squeezed(name)) is not None


def has_population_af(names: Iterable[str]) -> bool:
    """Whether a bare `AF` among these is VEP's 1000 Genomes or ANNOVAR's gnomAD frequency."""
    return not _BESIDE_AF.isdisjoint(map(_squeezed, names))


def _squeezed(name: str) -> str:
    return re.sub("[^a-z0-9]", "", name.lower())
