"""A small variant as HGVS or a vendor writes it, and the hotspots that it counts towards."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import pandas as pd

from tumortracer_tools.arrays import Matrix, tally
from tumortracer_tools.features.assay import TERT_PROMOTER
from tumortracer_tools.features.names import HOTSPOT
from tumortracer_tools.features.table import FeatureTable

_NAMES = "ALA CYS ASP GLU PHE GLY HIS ILE LYS LEU MET ASN PRO GLN ARG SER THR VAL TRP TYR TER"
_LETTERS = dict(zip(_NAMES.split(), "ACDEFGHIKLMNPQRSTVWY*", strict=True))
_THREE = "|".join(_LETTERS)
_ACID = rf"(?:{_THREE}|[ACDEFGHIKLMNPQRSTVWYX*])"
# Both match upper-case text.
PROTEIN = re.compile(
    rf"(?:(?:P\.\(?|CODON ?)(?P<old>{_ACID})?(?P<several>[A-Z]+?)??|(?P<bare>{_ACID}))"
    rf"(?P<codon>\d{{1,5}})(?:[_-]{_ACID}?(?P<last>\d{{1,5}}))?"
    rf"(?:(?P<frameshift>{_ACID}?FS(?:(?:TER|[*X])?[\d?]*\+?))|(?P<splice>_?SPLICE)"
    rf"|(?P<edit>(?:DEL[A-Z]*?)?INS|DEL|DUP|>)(?P<added>[A-Z*?\d]*)"
    rf"|{_ACID}?EXT\S*|(?P<new>{_ACID}|[=?])(?(several)[A-Z]*))?(?![A-Z\d*])"
)
CODING = re.compile(
    r"(?:C\.)?(?P<base>[-*]?\d{1,6})(?P<intron>[+-]\d+)?(?:_(?P<last>[-*]?\d{1,6})(?P<end>[+-]\d+)?)?"
    r" ?(?:(?P<substitution>[ACGT]>[ACGT])(?![ACGT])"
    r"|(?P<edit>(?:DEL[ACGT\d]*)?INS|DEL|DUP|[ACGT]*>)(?P<added>[ACGT]+|\d*))(?![A-Z\d])"
)
_NAMED = re.compile(r"p\.([A-Z*]?)(\d+)(.*)|c\.(\d+)([ACGT]>[ACGT]|(del|ins)(\d+))")
_WINDOW, _STRETCH = 20, 67  # codons: how far callers shift an indel, and about one domain


class Change(NamedTuple):
    name: str  # the end of its `hotspot:` feature; empty if the words give no place
    is_truncating: bool = False
    is_silent: bool = False


def protein_change(match: re.Match[str], x_is_any: bool) -> Change:
    old, new = (_LETTERS.get(t, t) or "" for t in (match["old"] or match["bare"], match["new"]))
    place, edit = f"p.{old.strip('X')}{match['codon']}", match["edit"]
    if match["splice"]:
        return Change("splice", True)
    if match["frameshift"]:
        return Change(f"{place}fs", True)
    if edit:
        added, removed = match["added"], int(match["last"] or match["codon"]) - int(match["codon"])
        if re.fullmatch(f"(?:{_THREE})+", added):
            added = "".join(_LETTERS[name] for name in re.findall("...", added))
        if "*" in added:
            return Change(f"{place}*", True)
        net = {"DEL": -1, "INS": 1, "DUP": 1}.get(edit, len(added) - removed - 1)
        return Change(place + ("ins" if net > 0 else "del" if net else ""))
    new = {"X": "" if x_is_any else "*", "?": ""}.get(new, new)
    new *= not match["several"]
    return Change(place + new, new == "*", is_silent=bool(new) and new in (old, "="))


def coding_change(match: re.Match[str]) -> Change:
    """Named as a call is, where the words allow."""
    base, edit, added = match["base"], match["edit"], match["added"]
    introns = [abs(int(offset)) for offset in (match["intron"], match["end"]) if offset]
    if match["substitution"]:
        name = f"c.{base}{match['intron'] or ''}{match['substitution']}"
        return Change(name, 0 < min(introns, default=0) <= 2)
    if introns:
        return Change("splice", True)
    if not (base.isdigit() and (match["last"] or base).isdigit()):
        return Change("")
    span = int(match["last"] or base) - int(base) + 1
    length = int(added) if added.isdigit() else len(added)
    net = {"DEL": -span, "DUP": span, "INS": length}.get(edit, length - span)
    if not net or (edit not in ("DEL", "DUP") and not length):
        return Change("")
    return Change(f"c.{base}{'ins' if net > 0 else 'del'}{abs(net)}", bool(net % 3))


@cache
def hotspots(feature: str) -> tuple[str, ...]:
    """The groups that a `hotspot:` feature belongs to. Each name begins with its gene."""
    _, gene, name = feature.split(":", 2)
    if gene == TERT_PROMOTER:
        return tuple({f"{gene} any": 0, f"{gene} {name}": 0})
    if not (match := _NAMED.fullmatch(name)):
        return (f"{gene} {'splice' if name.startswith('c.') else name}",)
    _, number, effect, base, _, indel, length = match.groups()
    codon = int(number) if number else (int(base) + 2) // 3
    effect = effect or ("fs" if indel and int(length) % 3 else indel or "")
    window, stretch = codon // _WINDOW, codon // _STRETCH
    if effect == "fs":
        groups = ["frameshift", f"frameshift {window}", f"truncated in {stretch}"]
    elif effect == "*":
        groups = [f"stop {codon}", f"truncated in {stretch}"]
    elif effect in ("del", "ins"):
        groups = ["in-frame", f"{effect} {window}", f"altered in {stretch}"]
    else:
        groups = [f"codon {codon}", f"altered in {stretch}", *[f"{codon}{effect}"] * bool(effect)]
    return tuple(f"{gene} {group}" for group in groups)


def hotspot_hits(table: FeatureTable, samples: Sequence[str]) -> pd.DataFrame:
    """A `row` of `samples` and a `hotspot`, for each change and each of its groups."""
    features = [name for name in table.features if name.startswith(HOTSPOT)]
    row, at = table.positions("sample", samples), table.positions("feature", features)
    groups = pd.Series(list(map(hotspots, features)), dtype=object).to_numpy()
    kept = (row >= 0) & (at >= 0)
    return pd.DataFrame({"row": row[kept], "hotspot": groups[at[kept]]}).explode("hotspot")


def count_hotspots(table: FeatureTable, samples: Sequence[str], names: Sequence[str]) -> Matrix:
    hits = hotspot_hits(table, samples)
    column = pd.Index(names).get_indexer(pd.Index(hits["hotspot"]))
    return tally(hits["row"].to_numpy(), column, (len(samples), len(names)))
