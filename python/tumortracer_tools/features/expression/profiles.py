"""The marker genes of each class and normal tissue, and the level of all of them in each."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.encoding.measurements import biopsy_sites
from tumortracer_tools.features.findings.counting import one_a_patient, rounded, where_enough
from tumortracer_tools.features.findings.profiles import ALL
from tumortracer_tools.features.names import GENE

from .augmentation.biopsy import is_normal_tissue
from .units import is_tpm

_MOST_TRANSCRIPTOMES_A_CLASS = 200
_MARKERS, _WIDELY_MEASURED_MARKERS = 25, 12
_LEAST_MARKER_LEAD = 1.0  # log2


def profiles(cohort: Cohort, labels: pd.DataFrame, genes: list[str]) -> dict[str, Any]:
    table = cohort.tables["expression"]
    # Counts would blur the levels, which are shown as TPM.
    table = table.select(name for name, info in table.samples.items() if is_tpm(info))
    labels = labels[labels.index.isin(list(table.samples))]
    is_normal = is_normal_tissue(labels)
    tissues = _tissues(cohort.select(labels.index[is_normal]), labels, genes)
    labels = labels[~is_normal]
    tumours = one_a_patient(table, labels[labels["role"] == "tumour"])
    tumours = tumours.groupby(tumours).head(_MOST_TRANSCRIPTOMES_A_CLASS)
    summaries = labels["label"][labels["role"] == "profile"]
    tpm = table.matrix([*tumours.index, *summaries.index], GENE.of(genes))
    logs = pd.DataFrame(np.log2(1 + tpm), index=[*tumours, *summaries], columns=genes)
    of_tumours, of_summaries = logs[: len(tumours)], logs[len(tumours) :]
    medians = {name: where_enough(group, "median") for name, group in of_tumours.groupby(level=0)}
    # A class's summary profile is an aggregate already, and has every gene on one scale.
    levels = of_summaries.groupby(level=0).mean().combine_first(pd.DataFrame(medians).T)
    levels = levels.loc[:, levels.count() >= max(len(levels) / 2, 2)]
    if levels.empty:
        return {"expression": {}}
    widely_measured = of_tumours.columns[of_tumours.notna().mean() >= 0.5]
    markers = {str(name): _markers(levels, str(name), widely_measured) for name in levels.index}
    leads = tissues[levels.columns] - levels.quantile(0.75)
    of_tissues = (row.nlargest(_MARKERS).index for _, row in leads.iterrows())
    kept = sorted(set().union(*markers.values(), *of_tissues))
    by_class: Mapping[Any, Any] = dict(levels[kept].iterrows()) | {ALL: levels[kept].median()}
    stored = {
        "genes": kept,
        "levels": {name: rounded(row, 1) for name, row in by_class.items()},
        "markers": markers,
        "tissues": [[site, rounded(row, 1)] for site, row in tissues[kept].iterrows()],
    }
    return {"expression": stored}


def _tissues(normal: Cohort, labels: pd.DataFrame, genes: list[str]) -> pd.DataFrame:
    """By biopsy site: its summary profiles, or else the median of its samples."""
    tpm = normal.tables["expression"].matrix(normal.samples, GENE.of(genes))
    logs = pd.DataFrame(np.log2(1 + tpm), index=biopsy_sites(normal), columns=genes)
    is_summary = (labels["role"][list(normal.samples)] == "profile").to_numpy()
    singles = logs[~logs.index.isin(logs.index[is_summary])].groupby(level=0)
    medians = pd.DataFrame({site: where_enough(group, "median") for site, group in singles}).T
    return pd.concat([logs[is_summary], medians]).drop("", errors="ignore").dropna(how="all")


def _markers(levels: pd.DataFrame, label: str, widely_measured: "pd.Index[str]") -> list[str]:
    """The genes that are higher than in most other classes, those with the clearest lead first."""
    others = levels.drop(label)
    level = levels.loc[[label]].iloc[0]
    lead = level - (others.median() + others.quantile(0.9)) / 2
    lead = lead[level - others.median() >= _LEAST_MARKER_LEAD]
    ranked = lead.sort_values(ascending=False, kind="stable").index
    # Many users measure few genes, so those that most tumours had are marked as well.
    wide = ranked[ranked.isin(widely_measured)][:_WIDELY_MEASURED_MARKERS]
    return list(dict.fromkeys([*ranked[:_MARKERS], *wide]))
