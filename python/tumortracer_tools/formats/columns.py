"""The names under which tools and people write the same column, from data/formats/columns.toml.

Names are compared by `key`. A layout with a name of its own adds it: `("id", *SAMPLE)`.
"""

import re
from functools import cache, lru_cache
from itertools import product

from tumortracer_tools.data import shipped_toml

Names = tuple[str, ...]


def combined(*parts: Names) -> Names:
    """Every name that has one word of each part, in order."""
    return tuple("_".join(filter(None, words)) for words in product(*parts))


@cache
def spellings(patterns: str) -> Names:
    """The names that patterns such as `tumor|tumour+@sample` stand for."""

    def words(part: str) -> Names:
        if "@" in part:
            return spellings(shipped_toml("formats/columns")["shared"][part[1:]])
        return (*part.split("|"),)

    return sum((combined(*map(words, pattern.split("+"))) for pattern in patterns.split()), ())


def vocabulary(section: str, folder: str = "formats") -> dict[str, Names]:
    entries = shipped_toml(f"{folder}/columns")[section]
    return {field: spellings(patterns) for field, patterns in entries.items()}


SAMPLE, GENE, CHROM = map(spellings, ("@sample", "@gene", "@chrom"))
START, END, POSITION = map(spellings, ("@start", "@end", "@position"))


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A column's name without case or punctuation, so that `loc.start` is `locstart`."""
    return re.sub(r"[\W_]", "", name.lower())
