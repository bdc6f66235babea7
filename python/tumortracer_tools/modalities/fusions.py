"""Gene fusions and other rearrangements as a kind of evidence."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from tumortracer_tools.features.assay import ASSAY_KINDS
from tumortracer_tools.features.names import FUSION, INTRAGENIC, REARRANGED
from tumortracer_tools.genome.genes import cancer_genes
from tumortracer_tools.modalities.encoding import Definitions, Input, Measurement
from tumortracer_tools.modalities.formula import Array
from tumortracer_tools.modalities.modality import Check, Modality
from tumortracer_tools.modalities.profiles import ClassProfiles
from tumortracer_tools.modalities.sampling import (
    Batch,
    Pool,
    TrainingSet,
    chance,
    commonest,
    uniform,
)
from tumortracer_tools.modalities.tumour import Finding, Measured

_FEWEST_PATIENTS, _MOST_EVENTS, _MOST_FINDINGS = 5, 200, 6
_BORROWED = 0.3


class FusionsAugmenter:
    def __init__(self, training: TrainingSet) -> None:
        table = training.cohort.tables["fusions"]
        patients = training.labels["patient"][training.has("fusions")].drop_duplicates()
        in_table = table.positions("sample", list(patients.index)) >= 0
        carriers = np.bincount(
            table.positions("feature", table.features)[in_table], minlength=len(table.features)
        )
        events = commonest(table.features, carriers, _MOST_EVENTS, _FEWEST_PATIENTS)
        self.definitions = Definitions(
            {
                "rearrangements": Measurement("fusions", events),
                "fusions_assay": Measurement("fusions", ASSAY_KINDS, "assay"),
            }
        )
        # Callers differ a hundredfold in how many events they list, so their number is not read.
        self.input = Input("sum(fusions_assay)", ["1", "1.5 * (rearrangements > 0)"])
        self._seen = training.read(self.definitions.measurements)["rearrangements"] > 0
        self._pool = Pool(training, training.has("fusions"))
        self._is_pair = np.array([name.startswith(FUSION) for name in events], bool)
        self._is_intragenic = np.array([name.startswith(INTRAGENIC) for name in events], bool)

    def draw(self, batch: Batch, rng: Generator) -> dict[str, Array]:
        count = len(batch.samples)
        events = self._seen[self._pool.own_or_donor(batch, rng, _BORROWED)]
        # Another assay may miss an event or all those within a gene, and a genome adds passengers.
        events &= ~chance(rng, 0.1, (count, 1)) & ~chance(rng, 0.05, events.shape)
        events &= ~(self._is_intragenic & chance(rng, 0.3, (count, 1)))
        events |= ~self._is_pair & chance(rng, uniform(rng, -0.04, 0.01, count), events.shape)
        return {"rearrangements": events, "fusions_assay": np.ones((count, 1))}


def event_genes(fusions: Measured) -> dict[str, list[str]]:
    """The genes of each fusion and of each rearrangement within a gene, by feature."""
    named = (name for name in fusions.values if name.startswith((FUSION, INTRAGENIC)))
    return {name: name.partition(":")[2].split("::") for name in named}


def findings(fusions: Measured, profiles: ClassProfiles, types: list[str]) -> Iterator[Finding]:
    known = [event for event in event_genes(fusions).items() if cancer_genes() & {*event[1]}]
    for name, genes in known[:_MOST_FINDINGS]:
        rows = dict.fromkeys([name, *REARRANGED.of(genes)], np.nan)
        yield Finding("fusions", "fusion", tuple(genes), rows)


FUSIONS = Modality(
    kind="fusions",
    words="the fusions",
    encoder="dna",
    shown=0.35,
    augmenter=FusionsAugmenter,
    findings=findings,
    parts={"fusions": "fusions"},
    terms=["fusions"],
    weak=Check("~sum(rearrangements)", "no fusion that the model knows was found"),
)
