"""Reading `hotspot:GENE:c.35G>A` rows, and pooling those that hit the same place."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from tumortracer_tools.features.assay import TERT_PROMOTER
from tumortracer_tools.features.table import FeatureTable, Matrix

_CHANGE = re.compile(r"hotspot:(.+):c\.(-?\d+)([+-]\d+)?(?:([ACGT]>[ACGT])|(del|ins)(\d+))")
# Callers place an indel anywhere within a repeat, so indels are pooled over a window of bases.
_INDEL_WINDOW = 60


class Change(NamedTuple):
    gene: str
    kind: str  # a coding-strand substitution such as "G>A", or "del" or "ins"
    disruptive: bool  # a frameshift or at a splice site: both are known without any sequence
    places: tuple[str, ...]  # the hotspots that it would count towards


@cache
def parse_change(feature: str) -> Change | None:
    match = _CHANGE.fullmatch(feature)
    if not match:
        return None
    gene, position, splice, substitution, indel, length = match.groups()
    kind, base = substitution or indel, int(position) - 1
    if gene == TERT_PROMOTER:
        return Change(gene, kind, False, (f"{gene} any", f"{gene} c.{position}"))
    if splice:
        return Change(gene, kind, True, (f"{gene} splice {position}",))
    if substitution:
        places = (f"{gene} codon {base // 3 + 1}", f"{gene} c.{position}{substitution}")
        return Change(gene, kind, False, places)
    window = base // _INDEL_WINDOW
    if int(length) % 3:
        return Change(gene, kind, True, (f"{gene} frameshift {window}",))
    return Change(gene, kind, False, (f"{gene} in-frame any", f"{gene} in-frame {kind} {window}"))


def count_changes(
    table: FeatureTable,
    samples: Sequence[str],
    columns: Sequence[str],
    keys: Callable[[Change], Iterable[str]],
) -> Matrix:
    """Samples by `columns`: each change adds one to every column that `keys` names for it."""
    place = {name: at for at, name in enumerate(columns)}
    changes = {name: change for name in table.features if (change := parse_change(name))}
    targets = [[place[key] for key in keys(change) if key in place] for change in changes.values()]
    row, feature = table.positions("sample", samples), table.positions("feature", list(changes))
    listed = (row >= 0) & (feature >= 0)
    row, feature = row[listed], feature[listed]
    counts = np.zeros((len(samples), len(columns)), np.float32)
    for nth in range(max(map(len, targets), default=0)):
        column = np.array([own[nth] if nth < len(own) else -1 for own in targets])[feature]
        np.add.at(counts, (row[column >= 0], column[column >= 0]), 1)
    return counts


def gene_of(hotspot: str) -> str:
    return hotspot.partition(" ")[0]
