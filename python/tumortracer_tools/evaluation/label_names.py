"""Labels as people write them, turned into the names that a model gives."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping

import pandas as pd

from tumortracer_tools.taxonomy import OTHER, lookup

_BLANK = {"", "-", ".", "?", "na", "n/a", "#n/a", "nan", "null", "unknown"}


def blanked(texts: "pd.Series[str]") -> "pd.Series[str]":
    texts = texts.astype("str").fillna("")
    return texts.mask(texts.str.lower().isin(_BLANK), "")


def _key(name: str) -> str:
    return re.sub(r"[\s_]+", "_", unicodedata.normalize("NFKC", name).casefold().rstrip("."))


def spelled_as(texts: "pd.Series[str]", names: Iterable[str]) -> "pd.Series[str]":
    """`Soft tissue` is the model's `soft_tissue`."""
    exact = dict.fromkeys(names)
    spelling = {_key(name): name for name in exact}
    return texts.map(lambda text: text if text in exact else spelling.setdefault(_key(text), text))


def as_types(labels: "pd.Series[str]", known: Collection[str]) -> "pd.Series[str]":
    """COAD is COADREAD, unless the model itself answers COAD, and so may tell it from READ."""
    divided = {kind.code for name in known if (kind := lookup(name)) and kind.code not in known}

    def name(label: str) -> str:
        kind = lookup(label)
        return label if label in known or not kind or kind.code in divided else kind.code

    return spelled_as(spelled_as(blanked(labels), sorted(known)).map(name), [OTHER, *sorted(known)])


def as_sites(
    labels: "pd.Series[str]", known: Collection[str], site_of: Mapping[str, str]
) -> "pd.Series[str]":
    """A type stands for its site: the one in the model's `site_of`, or else the taxonomy's."""
    labels = spelled_as(blanked(labels), sorted(known))

    def site(label: str) -> str:
        kind = lookup(label)
        return site_of.get(label) or (kind.site if kind else label)

    sites = labels.where(labels.isin(known), as_types(labels, site_of).map(site))
    return spelled_as(sites, [OTHER, *sorted(known)])
