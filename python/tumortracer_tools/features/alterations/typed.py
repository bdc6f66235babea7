"""A report's findings as someone typed them: phrases in lists, under headings."""

import re
from collections.abc import Iterable, Iterator

from tumortracer_tools.errors import InputError
from tumortracer_tools.genome.genes import listed_genes

from .phrases import Alteration, leading_gene, patterns, read_phrase, tidy

# Not within brackets, nor a decimal comma.
_COMMA = re.compile(r"(,(?!\d)|,? (?:and|or|nor|&|\+) )(?![^()]*\))", re.IGNORECASE)
_BULLET = r"^(?:[-*]|\d+[.)]|#\d+[.):]?) "
_LONGEST_LINE = 20_000  # characters
_DENIED, _ADVICE = "not detected", "put each on a line of its own, with what was found"


def read_lines(lines: Iterable[str]) -> Iterator[Alteration]:
    """A heading with a colon holds for the rest of its line, and for bare genes on later lines.
    One on a line of its own holds up to the next."""
    heading, is_alone = "", False
    for number, line in enumerate(lines, start=1):
        if len(line) > _LONGEST_LINE:
            raise InputError(f"line {number} is over the limit of {_LONGEST_LINE:,} characters")
        line, is_open = re.sub(_BULLET, "", tidy(line.replace('"', " "))), is_alone
        for clause in [] if line.startswith("#") else re.split(r";|(?<!\b[pc])\. ", line):
            try:
                said, has_colon, rest = _heading(clause.strip(" ,"))
                if said is not None and (has_colon or not rest):
                    heading, is_alone, is_open = said, not rest, True
                elif said is not None:
                    yield from _after_words(said, rest)
                    continue
                yield from read_list(rest, heading, only_bare=not is_open)
            except InputError as error:
                raise InputError(f"line {number}: {error}") from error


def _heading(clause: str) -> tuple[str | None, bool, str]:
    """What a leading heading says, if there is one; whether it has a colon; and the rest."""
    for said, known in patterns("headings").items():
        if (match := known.match(clause)) and (rest := clause[match.end() :])[:1] in " :":
            if not rest and patterns("terms")["negative"].fullmatch(clause):
                raise InputError(f"{clause!r} stands alone; put it on the line of its gene")
            return said, rest.lstrip().startswith(":"), rest.strip(" :,")
    return None, False, clause


def _after_words(said: str, text: str) -> list[Alteration]:
    """As in "no mutation in KRAS or NRAS", where a later phrase may begin a new thought."""
    for phrase in _COMMA.split(text)[2::2] if said == _DENIED else ():
        if re.search(r"\d", leading_gene(phrase.strip().upper())[1]):
            raise InputError(f"it is not clear whether {phrase.strip()!r} was found; {_ADVICE}")
    return read_list(text, said)


def read_list(text: str, heading: str = "", only_bare: bool = False) -> list[Alteration]:
    """A phrase that names no gene is of the one before, as in `APC R1450*, T1556fs`."""
    parts = _COMMA.split(text)
    found: list[Alteration] = []
    waiting: list[str] = []  # genes of which nothing is said yet
    gene = previous = ""
    for joint, phrase in zip(["", *parts[1::2]], map(tidy, parts[::2]), strict=True):
        if not phrase:
            continue
        named, rest = leading_gene(phrase.upper())
        if gene and named not in listed_genes() and _reads(f"{gene} {phrase}"):
            if previous and not re.search(r"\d", phrase) and _reads(f"{previous} {phrase}"):
                # As in "Mutated, Pathogenic", and "KRAS G12D, not detected".
                phrase, found, waiting = f"{previous} {phrase}", found[:-1], waiting[:-1]
            else:
                phrase = f"{gene} {phrase}"
        said = "" if only_bare and (rest or not named) else heading
        read = _under(said, phrase)
        last, is_linked = read[-1], joint.strip() not in ("", ",")
        is_mutation = any(name.startswith(("gene:", "hotspot:")) for name, _ in last.features)
        if last.gene and not is_mutation and not said:
            if waiting and is_linked:  # as in "CCND1, FGF3 and FGF19 amplification"
                shared = leading_gene(phrase.upper())[1]
                found[-len(waiting) :] = [read_phrase(name + shared)[0] for name in waiting]
            elif waiting or (found and not last.features and (is_linked or named != last.gene)):
                raise InputError(
                    f"it is not clear whether {phrase!r} holds for {previous!r} too; {_ADVICE}"
                )
        waiting = [*waiting, named] if named and not rest and is_mutation else []
        found += read
        gene, previous = last.gene, phrase
    return found


def _reads(phrase: str) -> bool:
    try:
        return bool(read_phrase(phrase))
    except InputError:
        return False


def _under(heading: str, phrase: str) -> tuple[Alteration, ...]:
    """A heading such as "Amplifications" adds nothing to a phrase that says what was found."""
    read = read_phrase(phrase)
    is_bare = not leading_gene(phrase.upper())[1]
    if read[0].gene and (is_bare or heading in (_DENIED, "vus")):
        return read_phrase(f"{phrase} {heading}")
    if heading == _DENIED and read[0].features:
        raise InputError(f"{phrase!r} stands under a heading of what was not found")
    return read
