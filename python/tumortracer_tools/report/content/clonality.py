"""Whether two tumours of one patient are one cancer, by the alterations that they share.

In one cancer, each alteration arose before the two samples parted with some chance, which is not
known and is averaged over. In separate cancers, sharing one is as likely as having it at all.
"""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, Literal

import numpy as np
from msgspec import Struct

from tumortracer_tools.features.calls.filters.somatic import (
    BLOOD_GENES,
    MATCHED_NORMAL,
    TUMOUR_ONLY,
)
from tumortracer_tools.features.findings.clonal_markers import Marker
from tumortracer_tools.features.findings.profiles import ClassProfiles
from tumortracer_tools.features.findings.tumour import Tumour
from tumortracer_tools.features.registry import EVIDENCE

SAME, SEPARATE, UNSURE = "the same cancer", "probably separate", "cannot tell"
MOST_SAMPLES = 20  # of one patient, which are compared in pairs
# No one common driver reaches the first, so the few that can be inherited never decide alone.
_SAME_ODDS, _SEPARATE_ODDS = 40, 1 / 10
_FEWEST_PRIVATE = 2  # in each, since a sample with little tumour lacks everything
_UNLIKE_GERMLINE = 0.3  # the mean of the two allele fractions; an inherited variant's is near 0.5
_TRUNK = np.linspace(0.01, 0.99, 50)  # the chance that an alteration arose before the two parted
_TRUNK_PRIOR = _TRUNK / _TRUNK.sum()  # most are on the trunk


class Genotype(Struct, frozen=True):
    """What is compared of one tumour. Its report holds this, so that batches can be merged."""

    markers: list[Marker]
    sequenced: list[str] | None  # the genes that its calls cover whole; None for all
    normal: Literal["matched", "none", "not stated"]


def genotype(tumour: Tumour, profiles: ClassProfiles) -> Genotype:
    inputs = {kind: given for kind, given in tumour.inputs.items() if not given.info.problems}
    found = (m for kind in inputs for m in EVIDENCE[kind].reporter.markers(inputs[kind], profiles))
    markers = list({marker.key: marker for marker in found}.values())
    if "calls" not in inputs:
        return Genotype(markers, [], "none")
    assay, account = inputs["calls"].info.assay, inputs["calls"].info.accounting
    genes = sorted(assay.genes - assay.partial_genes) if assay.kind == "panel" else None
    if MATCHED_NORMAL in account:
        return Genotype(markers, genes, "matched")
    return Genotype(markers, genes, "none" if TUMOUR_ONLY in account else "not stated")


def relatives(sample: str, of_patient: Mapping[str, Genotype]) -> list[dict[str, Any]]:
    """A sample beside each of its patient's others."""
    if len(of_patient) > MOST_SAMPLES:
        return []
    others = sorted(of_patient.keys() - {sample})
    return [{"sample": name} | compared(of_patient[sample], of_patient[name]) for name in others]


def compared(first: Genotype, second: Genotype) -> dict[str, Any]:
    theirs = {marker.key: marker for marker in second.markers}
    shared = [
        {
            "alteration": min(marker.name, twin.name),
            "share": round(max(marker.share, twin.share), 4),
            "counted": _is_acquired(marker, twin, (first.normal, second.normal)),
        }
        for marker in first.markers
        if (twin := theirs.get(marker.key))
    ]
    shares = np.array([one["share"] for one in shared if one["counted"]], float)
    private = [len(list(_private(*pair))) for pair in ((first, second), (second, first))]
    by_trunk = np.log(_TRUNK / shares[:, None] + 1 - _TRUNK).sum(axis=0)
    by_trunk += sum(private) * np.log1p(-_TRUNK)
    log_odds = np.logaddexp.reduce(by_trunk + np.log(_TRUNK_PRIOR))
    # A shared change that could not be counted may well be somatic.
    is_apart = min(private) >= _FEWEST_PRIVATE and len(shares) == len(shared)
    verdict = UNSURE
    if log_odds >= np.log(_SAME_ODDS):
        verdict = SAME
    elif log_odds <= np.log(_SEPARATE_ODDS) and is_apart:
        verdict = SEPARATE
    return {
        "verdict": verdict,
        "log10_odds": round(float(log_odds / np.log(10)), 1) + 0,
        "shared": sorted(
            shared, key=lambda one: (not one["counted"], one["share"], one["alteration"])
        ),
        "only_here": private[0],
        "only_there": private[1],
    }


def _is_acquired(first: Marker, second: Marker, normals: Collection[str]) -> bool:
    """Whether a shared alteration is the tumours', and neither inherited nor from a blood clone."""
    if "matched" in normals or first.is_somatic:
        return True
    fractions = np.array([first.allele_fraction, second.allele_fraction], float)
    is_faint = fractions.mean() < _UNLIKE_GERMLINE
    return bool(is_faint and "none" not in normals and first.gene not in BLOOD_GENES)


def _private(own: Genotype, other: Genotype) -> Iterator[Marker]:
    """The mutations that the other sample was sequenced for, and lacks."""
    theirs = {marker.key for marker in other.markers}
    # An inherited variant would be in both, unless only one had it filtered out.
    is_clean = own.normal == "matched" or own.normal == other.normal == "not stated"
    for marker in own.markers:
        is_covered = marker.gene and (other.sequenced is None or marker.gene in other.sequenced)
        if is_covered and marker.key not in theirs and (is_clean or marker.is_somatic):
            yield marker
