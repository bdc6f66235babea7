"""Reading a model's profiles: what is usual in each class. Each kind's `profiles` makes them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from tumortracer_tools.arrays import Matrix
from tumortracer_tools.features.assay import Assay
from tumortracer_tools.features.names import HOTSPOT, Family
from tumortracer_tools.kinds import KINDS, Kind

FEWEST_PATIENTS = 5  # no stored value comes from fewer
ALL = ""  # in place of a class: all tumours together
COMMON = 0.12  # if a class has a gene mutated this often, its absence is a finding
MUTATED, PATTERN = Family("mutated:"), Family("pattern:")  # events that are not features


class Frequency(NamedTuple):
    carriers: int | None  # None for fewer than FEWEST_PATIENTS
    patients: int  # in whom it was measured

    @property
    def share(self) -> float:
        return (self.carriers or 0) / max(self.patients, 1)


@dataclass(frozen=True)
class Series:
    """The training tumours that had one kind of input from one kind of assay."""

    stored: Mapping[str, Any]

    def has(self, label: str) -> bool:
        return label in self.stored.get("patients", {})

    def typical(self, what: str, label: str) -> Any:
        """A class's `burden` quartiles, or its mean `sbs6`, `sbs96` or `bins`; None if unknown."""
        return self.stored.get(what, {}).get(label)

    @cached_property
    def events(self) -> Mapping[str, Any]:
        events: Mapping[str, Any] = self.stored.get("events", {})
        return events

    def frequency(self, event: str, label: str) -> Frequency:
        if event not in self.events:
            return Frequency(None, 0)
        coverage, total, by_class = self.events[event]
        measured = self.stored["measured"][coverage]
        if label == ALL:
            return Frequency(total, sum(measured))
        at = self._class_index.get(label)
        return Frequency(by_class.get(label), 0 if at is None else measured[at])

    def elsewhere(self, event: str, label: str) -> Frequency:
        """Among the tumours of every other class."""
        everyone, in_class = self.frequency(event, ALL), self.frequency(event, label)
        carriers = (everyone.carriers or 0) - (in_class.carriers or 0)
        patients = everyone.patients - in_class.patients
        return Frequency(carriers if carriers >= FEWEST_PATIENTS else None, patients)

    def highest_share(self, event: str, labels: list[str]) -> float:
        return max(self.frequency(event, label).share for label in [*labels, ALL])

    def commonest_share(self, event: str) -> float:
        """In the class that has it most often. A small class's share is taken as a little less."""
        counts = (self.frequency(event, label) for label in [*self._class_index, ALL])
        return max((carriers or 0) / (patients + FEWEST_PATIENTS) for carriers, patients in counts)

    def common_genes(self, label: str) -> list[str]:
        """The genes that a class often has mutated, the commonest first."""
        return self._common_genes.get(label, [])

    def commonest_change(self, gene: str, label: str) -> tuple[str, int]:
        """Of a gene's recurrent base changes, as a feature, with its carriers in a class."""
        changes = self._changes.get(gene, {})
        counts = ((change, by_class.get(label, 0)) for change, by_class in changes.items())
        return max(counts, key=itemgetter(1), default=("", 0))

    @cached_property
    def _class_index(self) -> dict[str, int]:
        return {label: at for at, label in enumerate(self.stored.get("patients", {}))}

    @cached_property
    def _common_genes(self) -> dict[str, list[str]]:
        shares: dict[str, list[tuple[float, str]]] = {}
        for event, (coverage, _, by_class) in self.events.items():
            if event.startswith(MUTATED):
                measured = self.stored["measured"][coverage]
                for label, carriers in by_class.items():
                    if (share := carriers / measured[self._class_index[label]]) >= COMMON:
                        shares.setdefault(label, []).append((-share, event.partition(":")[2]))
        return {label: [gene for _, gene in sorted(genes)] for label, genes in shares.items()}

    @cached_property
    def _changes(self) -> dict[str, dict[str, Mapping[str, int]]]:
        changes: dict[str, dict[str, Mapping[str, int]]] = {}
        for event, (*_, by_class) in self.events.items():
            if event.startswith(HOTSPOT):
                changes.setdefault(event.split(":")[1], {})[event] = by_class
        return changes


class ClassProfiles:
    def __init__(self, stored: Mapping[str, Any]) -> None:
        self._series = {
            (name, kind): Series(stored.get(name, {}).get(kind, {}))
            for name in ("exome", "panel")
            for kind in KINDS
        }
        self.protein_changes: Mapping[str, str] = stored.get("protein_changes", {})
        self.genome_spectra: Mapping[str, Any] = stored.get("genome_spectrum", {})  # by site
        self.density: Mapping[str, Any] = stored.get("density", {})
        expression = stored.get("expression", {})
        self.marker_genes: list[str] = expression.get("genes", [])
        self._marker_index = {gene: at for at, gene in enumerate(self.marker_genes)}
        self._levels: Mapping[str, list[float | None]] = expression.get("levels", {})
        self.markers: Mapping[str, list[str]] = expression.get("markers", {})
        # Normal tissues: each one's biopsy site, and its levels of `marker_genes`.
        self.tissues: list[tuple[str, list[float | None]]] = expression.get("tissues", [])

    def series(self, kind: Kind, assay: Assay, label: str) -> Series:
        """Tumours measured as this one was, or the others if only they include the class."""
        like, unlike = (self._series[name, kind] for name in ("exome", "panel"))
        if assay.kind == "panel":
            like, unlike = unlike, like
        return unlike if unlike.has(label) and not like.has(label) else like

    def commonest_share(self, kind: Kind, event: str) -> float:
        """On either assay; zero for an event that the training tumours seldom or never had."""
        both = (self._series[name, kind] for name in ("exome", "panel"))
        return max((one.commonest_share(event) for one in both if event in one.events), default=0)

    def level(self, gene: str, label: str) -> float | None:
        """A marker gene's usual log2(TPM + 1)."""
        return self._levels[label][self._marker_index[gene]] if label in self._levels else None

    def all_levels(self) -> Matrix:
        """Classes by `marker_genes`."""
        return np.array(
            [levels for label, levels in self._levels.items() if label != ALL], np.float32
        )

    def exomes(self, kind: Kind) -> Series:
        return self._series["exome", kind]
