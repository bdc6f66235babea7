"""Biopsy sites, histologies and primary sites, from the words that people use for them.

A text is used only if the vocabulary has every word of it. Words that negate are not in it.
"""

import re
from collections.abc import Collection, Iterable
from functools import cache
from itertools import groupby
from typing import NamedTuple

from tumortracer_tools import taxonomy
from tumortracer_tools.data import shipped_rows

PRIMARY = "primary"  # as a biopsy site: the primary tumour itself, wherever that is
LYMPH_NODE = "lymph node"
# These lie in many regions of the body, so "skin of back" is skin.
_TISSUES = {LYMPH_NODE, "skin", "bone", "soft tissue", "peritoneum", "pleura"}
_NOT_STATED = {"", "na", "n a", "none", "unknown", "unspecified", "not applicable", "not available"}
_ANY_TUMOUR = "tumour"
# Other marks are words, since they can hedge or negate: "melanoma?", "neuroendocrine -".
_WORD = re.compile(
    r"[^\W_]+\??|(?<=\w)[-\u2013](?=\s)|[-\u2013](?!\s*\w)|[^\w\s,.;:()'\"\u2019\u2013-]"
)
_MOST_WORDS = 60

Vocabulary = dict[tuple[str, ...], tuple[str, str]]  # a phrase's role, and what it names


class Phrase(NamedTuple):
    role: str
    meaning: str
    start: int
    end: int


class Histology(NamedTuple):
    name: str
    allowed: frozenset[str]  # the taxonomy's histologies
    unused: tuple[str, ...] = ()  # such as the grade, stains and organs


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text.lower().replace("&", " and ")))


def is_stated(text: str | None) -> bool:
    return " ".join(re.findall(r"[^\W_]+", (text or "").lower())) not in _NOT_STATED


@cache
def _stem(word: str) -> str:
    """The same for British and American spellings, for plurals, and for any number."""
    word = re.sub(r"[ao](?=e)|(?<=o)u(?=r)|(?<=...)s$", "", word.lower().replace("z", "s"))
    return "and" if word == "&" else re.sub(r"\d+", "0", word)


def _entries(spellings: Iterable[str], role: str, meaning: str = "") -> Vocabulary:
    return {tuple(map(_stem, _WORD.findall(text))): (role, meaning) for text in spellings if text}


def _phrases(text: str, vocabulary: Vocabulary) -> list[Phrase]:
    """The whole text as phrases, each as long as can be; none if any word is not known."""
    words = list(_WORD.finditer(text))
    stems, phrases, at = tuple(_stem(word[0]) for word in words), [], 0
    while at < len(words) <= _MOST_WORDS:
        ends = range(len(words), at, -1)
        if not (end := next((end for end in ends if stems[at:end] in vocabulary), 0)):
            return []
        phrases.append(Phrase(*vocabulary[stems[at:end]], words[at].start(), words[end - 1].end()))
        at = end
    return phrases


@cache
def _spellings() -> dict[str, list[str]]:
    return {role: texts.split(";") for role, texts in shipped_rows("clinical_words")}


def _roles(*roles: str) -> Vocabulary:
    return {key: (role, "") for role in roles for key in _entries(_spellings()[role], role)}


@cache
def _site_vocabulary() -> Vocabulary:
    vocabulary = _roles("plain", "place", "and")
    for name, _, spellings, regions in shipped_rows("biopsy_sites"):
        vocabulary |= _entries(spellings.split(";"), "site", name)
        vocabulary |= _entries(regions.split(";"), "region", name)
    return vocabulary


def organs(biopsy_site: str) -> list[str]:
    """The sites whose primary tumour a biopsy from there may be."""
    rows = shipped_rows("biopsy_sites")
    return next(sites.split() for name, sites, *_ in rows if name == biopsy_site)


@cache
def biopsy_site(text: str) -> str | None:
    """The one site that the text names."""
    if _words(text) in (PRIMARY, "primary tumour", "primary tumor"):
        return PRIMARY
    phrases = _phrases(text, _site_vocabulary())
    named = {phrase.meaning for phrase in phrases if phrase.role == "site"}
    if not named & _TISSUES or any(phrase.role == "and" for phrase in phrases):
        named |= {phrase.meaning for phrase in phrases if phrase.role == "region"}
    return named.pop() if len(named) == 1 else None


@cache
def _allowed() -> dict[str, frozenset[str]]:
    return {name: frozenset(forms.split()) for name, forms, _ in shipped_rows("histologies")}


@cache
def _histology_vocabulary(with_oncotree: bool) -> Vocabulary:
    markers, results = _spellings()["marker"], _spellings()["result"]
    vocabulary = {key: ("organ", "") for key, (_, site) in _site_vocabulary().items() if site}
    vocabulary.update(_roles("plain", "detail", "organ", "marker", "and", "or", "partial"))
    vocabulary.update(_entries((f"{m} {result}" for m in markers for result in results), "marker"))
    for entry in taxonomy.oncotree().values() if with_oncotree else ():
        vocabulary.update(_entries([entry.name * bool(entry.histology)], "term", entry.histology))
    for name, _, spellings in shipped_rows("histologies"):
        vocabulary.update(_entries([name, *spellings.split(";")], "term", name))
    return vocabulary


@cache
def histology(text: str) -> Histology | None:
    """What a pathologist's words allow; None if they are not understood or rule nothing out."""
    # OncoTree's names come second, so that "lung" in "lung adenocarcinoma" is reported as unused.
    for with_oncotree in (False, True):
        if understood := _histology(text, _phrases(text, _histology_vocabulary(with_oncotree))):
            return understood
    entry = taxonomy.oncotree().get(text.strip().upper())
    is_clear = text.strip().lower() not in _spellings()["unclear"]
    return histology(entry.histology) if entry and entry.histology and is_clear else None


def _histology(text: str, phrases: list[Phrase]) -> Histology | None:
    """Alternatives and components are all allowed. Within one, the narrower term holds."""
    allowed = _allowed()
    clauses: list[list[str]] = [[]]
    components: list[str] = []
    for at, phrase in enumerate(phrases):
        later = [following.role for following in phrases[at + 1 :]]
        if phrase.role == "or" and not (any(clauses) and {"term", "organ"} & set(later)):
            return None  # a guess, or a doubt with no alternative
        if phrase.role in ("and", "or"):
            clauses.append([])
        elif phrase.role == "term":
            (components if later[:1] == ["partial"] else clauses[-1]).append(phrase.meaning)
    names = [
        term
        for clause in clauses
        for term in clause
        if not any(allowed[other] < allowed[term] for other in clause)
    ]
    if not names or _ANY_TUMOUR in names:
        return None
    names = list(dict.fromkeys(names + components))
    widest = [name for name in names if not any(allowed[name] < allowed[wider] for wider in names)]
    runs = groupby(phrases, lambda phrase: phrase.role == "term")
    unused = [
        re.sub("[()]", "", text[words[0].start : words[-1].end])
        for is_term, run in runs
        if not is_term and (words := [p for p in run if p.role not in ("and", "or", "partial")])
    ]
    forms = frozenset(form for name in widest for form in allowed[name])
    return Histology(" or ".join(widest), forms, tuple(unused))


def primary_site(text: str, known: Collection[str]) -> str | None:
    """A site by its name in the outputs or in reports, or by its one organ, such as "colon"."""
    words = _words(text)
    for site in sorted({*known, *taxonomy.sites()}):
        name = _words(taxonomy.site_name(site))
        synonyms = taxonomy.SITE_SYNONYMS.get(site, ())
        if words in (_words(site), name, *name.split(" or "), *synonyms):
            return site
    return None


def primary_sites(text: str, known: Collection[str]) -> set[str]:
    """Empty unless every part between commas is a site: "lung, not excluded" is no list."""
    sites = [primary_site(part, known) for part in text.split(",") if is_stated(part)]
    return set(filter(None, sites)) if all(sites) else set()
