"""The one list of cancer types, with their sites, histologies and wider groups."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from tumortracer_tools.data import shipped_rows

# The site of a class that a model learns only so as not to mistake it for one that it can name.
OTHER = "other"
SEXES = ("female", "male")


_SITE_NAMES = {site: name for site, name, _ in shipped_rows("site_names")}
SITE_SYNONYMS = {site: names.split(";") for site, _, names in shipped_rows("site_names") if names}


@dataclass(frozen=True)
class CancerType:
    code: str  # TCGA's where it has one, else OncoTree's
    name: str
    site: str
    histologies: tuple[str, ...]  # its usual forms
    rare_histologies: tuple[str, ...]
    group: str  # a wider answer than the site; empty where there is none
    sex: str  # the only sex that can have it, or empty
    oncotree: tuple[str, ...]  # the OncoTree codes that it takes in, with their descendants


class OncoTreeEntry(NamedTuple):
    parent: str
    name: str
    histology: str  # a name in histologies.tsv; empty where none describes it


@cache
def cancer_types() -> dict[str, CancerType]:
    return {
        code: CancerType(code, name, site, _split(usual), _split(rare), group, sex, _split(codes))
        for code, name, site, usual, rare, group, sex, codes in shipped_rows("taxonomy")
    }


def _split(cell: str) -> tuple[str, ...]:
    return tuple(cell.split())


@cache
def oncotree() -> dict[str, OncoTreeEntry]:
    return {code: OncoTreeEntry(*cells) for code, *cells in shipped_rows("oncotree")}


@cache
def _oncotree_type(code: str) -> CancerType | None:
    listing = next((kind for kind in cancer_types().values() if code in kind.oncotree), None)
    return listing or (_oncotree_type(oncotree()[code].parent) if code in oncotree() else None)


@cache
def lookup(label: str) -> CancerType | None:
    """The type that a TCGA or OncoTree code belongs to, in any letter case."""
    code = label.strip().upper().removeprefix("TCGA-")
    named = next((kind for kind in cancer_types().values() if kind.code.upper() == code), None)
    return named or _oncotree_type(code)


def homonyms(heading: str, labels: Collection[str]) -> dict[str, str]:
    """TGCT is TCGA's testicular tumour, but in a column of OncoTree codes one of soft tissue."""
    codes = {label.upper() for label in labels if lookup(label)}
    not_tcga = codes - {*cancer_types(), "COAD", "READ"}
    is_oncotree = "oncotree" in heading or (not_tcga and codes <= oncotree().keys())
    return {label: "SARC" for label in labels if label.upper() == "TGCT" and is_oncotree}


def named_sites(classes: Mapping[str, str]) -> list[str]:
    """The sites of a model's classes, in the order of its columns of sites."""
    return sorted(set(classes.values()) - {OTHER})


def sites() -> list[str]:
    return sorted({kind.site for kind in cancer_types().values()} - {OTHER})


@cache
def impossible_sites(sex: str) -> frozenset[str]:
    """Only anatomy rules a site out: men get breast cancer."""
    return frozenset(kind.site for kind in cancer_types().values() if kind.sex not in ("", sex))


def site_name(site: str) -> str:
    return _SITE_NAMES.get(site, site.replace("_", " "))


def type_name(label: str) -> str:
    """A label that is not a type of the taxonomy stands for itself."""
    return cancer_types()[label].name if label in cancer_types() else label


def types_of(label: str, site: str) -> list[CancerType]:
    """The types that a model's class may be: the one that its label names, or all of its site."""
    if named := lookup(label):
        return [named]
    return [kind for kind in cancer_types().values() if kind.site == site != OTHER]


def group_of(label: str, site: str) -> str:
    groups = {kind.group for kind in types_of(label, site)}
    return groups.pop() if len(groups) == 1 else ""
