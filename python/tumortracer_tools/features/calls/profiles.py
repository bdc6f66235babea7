"""How often each class has each mutation, and its usual spectrum and burden."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Matrix
from tumortracer_tools.features.assay import TERT_PROMOTER
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.findings.counting import PatientsByClass, by_assay, rounded
from tumortracer_tools.features.findings.profiles import MUTATED, PATTERN
from tumortracer_tools.features.names import GENE, HOTSPOT, NONSYNONYMOUS, SBS6, SBS96
from tumortracer_tools.features.table import FeatureTable
from tumortracer_tools.genome.genes import cancer_genes
from tumortracer_tools.genome.substitutions import CONTEXTS, SUBSTITUTIONS

from .findings.signatures import PATTERN_FEATURES, PATTERNS, patterns

_FEWEST_AT_A_HOTSPOT = 10
_MOST_MUTATIONS_A_PATIENT = 50  # so that one hypermutated tumour does not set a class's spectrum


def profiles(cohort: Cohort, labels: pd.DataFrame, _: list[str]) -> dict[str, Any]:
    profile = by_assay(_calls, cohort.tables["calls"], labels)
    hotspots = {event for series in profile.values() for event in series["calls"]["events"]}
    return profile | {"protein_changes": _protein_changes(cohort.tables["calls"], sorted(hotspots))}


def _calls(table: FeatureTable, patients: PatientsByClass, exome: bool) -> dict[str, Any]:
    samples, genes = patients.samples, [*sorted(cancer_genes()), TERT_PROMOTER]
    burden = table.matrix(samples, [NONSYNONYMOUS])[:, 0]
    assays = [table.samples[name].assay for name in samples]
    coverage_of = {assay: np.array(list(map(assay.measures, genes))) for assay in set(assays)}
    # A sample that brought only a spectrum says nothing about any gene.
    measured = np.array([coverage_of[assay] for assay in assays]) & np.isfinite(burden)[:, None]
    mutated = table.matrix(samples, GENE.of(genes), 0) > 0

    column_of = {gene: at for at, gene in enumerate(genes)}
    hotspots = [name for name in table.features if name.startswith(HOTSPOT)]
    changes = [name for name in hotspots if name.split(":")[1] in column_of]
    gene_of = np.array([column_of[name.split(":")[1]] for name in changes], int)
    row, change = table.positions("sample", samples), table.positions("feature", changes)
    row, change = row[(row >= 0) & (change >= 0)], change[(row >= 0) & (change >= 0)]
    mutated[row, gene_of[change]] = True
    counted = measured[row, gene_of[change]]
    carriers = np.zeros((len(patients.classes), len(changes)), np.int32)
    np.add.at(carriers, (patients.class_of[row[counted]], change[counted]), 1)
    recurrent = np.flatnonzero(carriers.sum(axis=0) >= _FEWEST_AT_A_HOTSPOT)

    coverage = patients.count(measured)
    shown = patterns(table.matrix(samples, PATTERN_FEATURES), [table.samples[s] for s in samples])
    profile = patients.events(
        [*MUTATED.of(genes), *(changes[at] for at in recurrent), *PATTERN.of(PATTERNS)],
        np.hstack(
            [patients.count(mutated & measured), carriers[:, recurrent], patients.count(shown > 0)]
        ),
        np.hstack([coverage, coverage[:, gene_of[recurrent]], patients.count(np.isfinite(shown))]),
    )
    profile["sbs6"] = _spectra(table.matrix(samples, SBS6.of(SUBSTITUTIONS), 0), patients)
    if exome:  # a panel's burden depends on its size, and its contexts are too few
        profile["sbs96"] = _spectra(table.matrix(samples, SBS96.of(CONTEXTS), 0), patients)
        profile["burden"] = {
            name: np.quantile(burden[rows], [0.25, 0.5, 0.75]).round().astype(int).tolist()
            for name, rows in patients.groups(np.isfinite(burden)).items()
        }
    return profile


def _spectra(counts: Matrix, patients: PatientsByClass) -> dict[str, Any]:
    totals = counts.sum(axis=1)
    capped = counts / np.maximum(totals / _MOST_MUTATIONS_A_PATIENT, 1)[:, None]
    return {
        name: rounded(capped[rows].sum(axis=0) / capped[rows].sum(), 4)
        for name, rows in patients.groups(totals > 0).items()
    }


def _protein_changes(table: FeatureTable, features: Sequence[str]) -> dict[str, str]:
    """Names such as G12D, for users whose calls come without amino acids."""
    notes = table.rows["note"].cat.categories
    is_named = np.asarray(notes.str.fullmatch(r"[A-Z*]\d+[A-Z*]") if len(notes) else [], bool)
    rows = table.rows[(table.positions("feature", features) >= 0) & is_named[table.codes("note")]]
    seen = rows[["feature", "note"]].astype("str").value_counts().sort_index().reset_index()
    commonest = seen.sort_values("count", kind="stable").drop_duplicates("feature", keep="last")
    return dict(sorted(zip(commonest["feature"], commonest["note"], strict=True)))
