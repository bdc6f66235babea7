"""Reading `hotspot:GENE:c.35G>A` rows, and pooling those that hit the same hotspot."""

import re
from collections.abc import Collection, Sequence
from functools import cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tumortracer_tools.arrays import Matrix, tally
from tumortracer_tools.features.assay import TERT_PROMOTER
from tumortracer_tools.features.names import HOTSPOT
from tumortracer_tools.features.table import FeatureTable

_CHANGE = re.compile(rf"{HOTSPOT}(.+):c\.(-?\d+)([+-]\d+)?(?:([ACGT]>[ACGT])|(del|ins)(\d+))")
# Callers place an indel anywhere within a repeat, so indels are pooled over a window of bases.
_INDEL_WINDOW = 60
_STRETCH = 200  # bases, about one protein domain
DOUBLETS = ("both C>T", "both C>A", "other")
_LENGTHS = (20, 5, 2, 1)
_OTHER_STRAND = str.maketrans("ACGT", "TGCA")


class Change(NamedTuple):
    gene: str
    kind: str  # a coding-strand substitution such as "G>A", or "del" or "ins"
    disruptive: bool  # a frameshift or at a splice site: both are known without any sequence
    hotspots: tuple[str, ...]  # those that it would count towards
    position: int  # in the CDS; negative in the promoter
    length: int  # of an indel

    @property
    def trait(self) -> str:
        """What hints at its cause: its class on either strand, or an indel's rough length."""
        if self.length:
            return f"{self.kind} of {next(n for n in _LENGTHS if self.length >= n)} or more"
        pyrimidine = self.kind if self.kind[0] in "CT" else self.kind.translate(_OTHER_STRAND)
        return f"{pyrimidine} on either strand"

    @property
    def wider_hotspots(self) -> tuple[str, ...]:
        """`hotspots`, and wider groups that pool the changes which are too rare alone."""
        if self.gene == TERT_PROMOTER:
            return self.hotspots
        effect = "disrupted" if self.disruptive else "altered"
        stretch = f"{self.gene} {effect} in stretch {(self.position - 1) // _STRETCH}"
        return (*self.hotspots, stretch, f"{self.gene} by {self.kind}")

    @property
    def keys(self) -> tuple[str, ...]:
        """All that it counts towards: its gene, its kind, its trait and its hotspots."""
        kind = () if self.gene == TERT_PROMOTER else (self.kind, self.trait)
        disrupted = (f"{self.gene} disrupted",) if self.disruptive else ()
        return (self.gene, *kind, *disrupted, *self.wider_hotspots)


@cache
def parse_change(feature: str) -> Change | None:
    match = _CHANGE.fullmatch(feature)
    if not match:
        return None
    gene, position, splice, substitution, indel, length = match.groups()
    kind, base = substitution or indel, int(position) - 1
    length, window = int(length or 0), base // _INDEL_WINDOW
    if gene == TERT_PROMOTER:
        hotspots = ["any", f"c.{position}"]
    elif splice:
        hotspots = [f"splice {position}"]
    elif substitution:
        hotspots = [f"codon {base // 3 + 1}", f"c.{position}{substitution}"]
    elif length % 3:
        hotspots = [f"frameshift {window}"]
    else:
        hotspots = ["in-frame any", f"in-frame {kind} {window}"]
    named = tuple(f"{gene} {name}" for name in hotspots)
    return Change(gene, kind, bool(splice or length % 3), named, int(position), length)


def listed_changes(
    table: FeatureTable, samples: Sequence[str], genes: Collection[str] | None = None
) -> tuple[list[Change], NDArray[np.int32], NDArray[np.int32]]:
    """The distinct changes; then, for each row that holds one, its sample and its change."""
    wanted = None if genes is None else set(genes)
    changes = {
        name: change
        for name in table.features
        if (change := parse_change(name)) and (wanted is None or change.gene in wanted)
    }
    row, feature = table.positions("sample", samples), table.positions("feature", list(changes))
    listed = (row >= 0) & (feature >= 0)
    return list(changes.values()), row[listed], feature[listed]


def count_changes(
    table: FeatureTable, samples: Sequence[str], keys: Sequence[str], genes: Collection[str] | None
) -> Matrix:
    """Samples by `keys`: each change adds one to every key that it has."""
    column_of = {name: at for at, name in enumerate(keys)}
    changes, row, feature = listed_changes(table, samples, genes)
    targets = [[column_of[key] for key in change.keys if key in column_of] for change in changes]
    nth_targets = list(zip_longest(*targets, fillvalue=-1))
    columns = np.array(nth_targets, np.int32).reshape(len(nth_targets), len(changes))
    return tally(np.tile(row, len(columns)), columns[:, feature].ravel(), (len(samples), len(keys)))


def count_doublets(
    table: FeatureTable, samples: Sequence[str], names: Sequence[str], genes: Collection[str] | None
) -> Matrix:
    """Samples by `names`, of DOUBLETS. Unlike the table's counts, these cover only `genes`."""
    changes, row, feature = listed_changes(table, samples, genes)
    is_coding_substitution = np.array(
        [not (c.length or c.disruptive or c.gene == TERT_PROMOTER) for c in changes], bool
    )[feature]
    row, feature = row[is_coding_substitution], feature[is_coding_substitution]
    gene = np.unique([change.gene for change in changes], return_inverse=True)[1]
    locus = gene * 2**20 + np.array([change.position for change in changes], int)
    traits = {"C>T on either strand": 0, "C>A on either strand": 1}
    column = np.array([traits.get(change.trait, 2) for change in changes], int)
    order = np.lexsort((locus[feature], row))
    row, feature = row[order], feature[order]
    first = np.flatnonzero((np.diff(row) == 0) & (np.diff(locus[feature]) == 1))
    leading, second = column[feature[first]], column[feature[first + 1]]
    shape = len(samples), len(DOUBLETS)
    counts = tally(row[first], np.where(leading == second, leading, 2), shape)
    return counts[:, [DOUBLETS.index(name) for name in names]]


def gene_of(hotspot: str) -> str:
    return hotspot.partition(" ")[0]
