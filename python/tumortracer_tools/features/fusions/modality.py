"""Gene fusions and other rearrangements as a kind of evidence."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from tumortracer_tools.arrays import Array, commonest
from tumortracer_tools.features.assay import ASSAY_KINDS
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.encoding.definitions import Definitions, Input, Measurement
from tumortracer_tools.features.encoding.modality import Check, Modality
from tumortracer_tools.features.encoding.noise import chance, uniform
from tumortracer_tools.features.encoding.sampling import Batch, Pool, TrainingSet
from tumortracer_tools.features.findings.counting import PatientsByClass, by_assay
from tumortracer_tools.features.findings.profiles import FEWEST_PATIENTS
from tumortracer_tools.features.names import FUSION, INTRAGENIC
from tumortracer_tools.features.table import FeatureTable

_FEWEST_PATIENTS, _MOST_EVENTS = 5, 200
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
        events = self._seen[self._pool.same_or_donor(batch, rng, _BORROWED)]
        # Another assay may miss an event or all those within a gene, and a genome adds passengers.
        events &= ~chance(rng, 0.1, (count, 1)) & ~chance(rng, 0.05, events.shape)
        events &= ~(self._is_intragenic & chance(rng, 0.3, (count, 1)))
        events |= ~self._is_pair & chance(rng, uniform(rng, -0.04, 0.01, count), events.shape)
        return {"rearrangements": events, "fusions_assay": np.ones((count, 1))}


def profiles(cohort: Cohort, labels: pd.DataFrame, _: list[str]) -> dict[str, Any]:
    return by_assay(_fusions, cohort.tables["fusions"], labels)


def _fusions(table: FeatureTable, patients: PatientsByClass, exome: bool) -> dict[str, Any]:
    """A fusion was measured wherever one of its genes was."""
    rows = np.bincount(table.positions("feature", table.features), minlength=len(table.features))
    names = [name for name, n in zip(table.features, rows, strict=True) if n >= FEWEST_PATIENTS]
    genes = [name.partition(":")[2].split("::") for name in names]
    assays = [table.samples[name].assay for name in patients.samples]
    reach = {
        assay: [any(map(assay.measures, partners)) for partners in genes] for assay in set(assays)
    }
    measured = np.array([reach[assay] for assay in assays], bool)
    found = table.matrix(patients.samples, names, 0) > 0
    return patients.events(names, patients.count(found & measured), patients.count(measured))


MODALITY = Modality(
    kind="fusions",
    words="the fusions",
    encoder="dna",
    shown=0.35,
    augmenter=FusionsAugmenter,
    profiles=profiles,
    parts={"fusions": "fusions"},
    terms=["fusions"],
    weak=Check("~sum(rearrangements)", "no fusion that the model knows was found"),
)
