"""Which of an annotator's fields give an allele's frequency in people."""

import re
from collections.abc import Iterable
from functools import lru_cache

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


@lru_cache(4096)
def is_frequency(name: str) -> bool:
    return _FREQUENCY.fullmatch(_squeezed(name)) is not None


def has_population_af(names: Iterable[str]) -> bool:
    """Whether a bare `AF` among these is VEP's 1000 Genomes or ANNOVAR's gnomAD frequency."""
    return not _BESIDE_AF.isdisjoint(map(_squeezed, names))


def _squeezed(name: str) -> str:
    return re.sub("[^a-z0-9]", "", name.lower())
