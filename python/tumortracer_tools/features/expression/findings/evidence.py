"""What might matter in a tumour's expression, each with the edit that would undo it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from tumortracer_tools.features.expression.units import is_tpm
from tumortracer_tools.features.findings.profiles import ALL, ClassProfiles
from tumortracer_tools.features.findings.tumour import Finding, Measured
from tumortracer_tools.features.names import GENE

_MARKERS_A_CLASS, _MARKERS_TOGETHER = 4, 12
_CLEAR_EXPRESSION = 1.0  # log2


@dataclass(frozen=True)
class Levels:
    """A tumour's marker genes as log2(TPM + 1), and the way back to its own unit."""

    of: Mapping[str, float]
    slope: float = 1
    offset: float = 0

    @property
    def is_rescaled(self) -> bool:
        return (self.slope, self.offset) != (1, 0)

    def as_given(self, level: float) -> float:
        return max(float(2 ** ((level - self.offset) / self.slope)) - 1, 0)


def marker_levels(expression: Measured, profiles: ClassProfiles) -> Levels:
    levels = np.log2(1 + np.maximum(expression.array(GENE.of(profiles.marker_genes)), 0))
    known, slope, offset = np.isfinite(levels), 1.0, 0.0
    is_array = "array" in expression.info.accounting.get("unit", "")
    if (is_array or not is_tpm(expression.info)) and known.any() and levels[known].std():
        # Values that are not TPM are given the mean and spread that TPM has.
        classes = profiles.all_levels()[:, known]
        slope = float(np.nanstd(classes) / levels[known].std())
        offset = float(np.nanmean(classes) - slope * levels[known].mean())
    scaled = np.maximum(levels * slope + offset, 0).tolist()
    by_gene = zip(profiles.marker_genes, scaled, strict=True)
    return Levels(dict(compress(by_gene, known)), slope, offset)


def findings(expression: Measured, profiles: ClassProfiles, types: list[str]) -> Iterator[Finding]:
    """The answer's markers that are high, and the markers that it or the runner-up lacks."""
    levels = marker_levels(expression, profiles)

    def reset(genes: Sequence[str], label: str) -> Finding:
        """A finding that is undone by setting the genes to their usual levels in `label`."""
        targets = ((gene, profiles.level(gene, label)) for gene in genes)
        rows = {GENE + gene: levels.as_given(to) for gene, to in targets if to is not None}
        return Finding("expression", "high" if label == ALL else "low", tuple(genes), rows)

    def above(gene: str, label: str) -> float:
        level = profiles.level(gene, label)
        return 0 if level is None else levels.of[gene] - level

    seen: set[str] = set()
    for label in types[:2]:
        measured = [gene for gene in profiles.markers.get(label, ()) if gene in levels.of]
        # A marker is on when it is nearer to its class's level than to the usual one.
        high = [g for g in measured if above(g, ALL) >= max(_CLEAR_EXPRESSION, -above(g, label))]
        low = [g for g in measured if -above(g, label) > max(_CLEAR_EXPRESSION, above(g, ALL))]
        for genes, undone_to in ((high, ALL), (low, label)):
            genes = [gene for gene in genes if gene not in seen][:_MARKERS_TOGETHER]
            seen.update(genes)
            yield from (reset([gene], undone_to) for gene in genes[:_MARKERS_A_CLASS])
            if len(genes) > _MARKERS_A_CLASS:
                yield reset(genes, undone_to)
