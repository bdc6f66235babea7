"""A model's figures on the locked patients, whom its fit never saw."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tumortracer_tools import Cohort, Model
from tumortracer_tools.features.names import CALL, NONSYNONYMOUS
from tumortracer_tools.features.table import rows_where
from tumortracer_tools.kinds import Kind
from tumortracer_tools.library.train import TrainedModel
from tumortracer_tools.taxonomy import OTHER
from tumortracer_tools.training.accuracy import measure

ALL_DNA: tuple[Kind, ...] = ("calls", "segments", "fusions")
_FEWEST_A_GROUP = 10  # tumours of a site or study, for it to count in a mean


class Case(NamedTuple):
    tumours: str
    inputs: str
    cohort: Cohort
    context: tuple[str, ...] = ()  # the sheet's columns that are given beside sex


def _having(cohort: Cohort, rows: pd.DataFrame, *kinds: Kind) -> Cohort:
    names = [n for n in rows.index if all(n in cohort.tables[kind].samples for kind in kinds)]
    if "calls" in kinds:  # some of TCGA's tumours have a spectrum, but no calls
        burden = cohort.tables["calls"].matrix(names, [NONSYNONYMOUS])[:, 0]
        names = list(compress(names, np.isfinite(burden)))
    return cohort.only(*kinds).select(names)


def _copy_number(cohort: Cohort, gene_calls: bool) -> Cohort:
    """With only the gene calls, or only the segments, of samples that have both."""
    table = cohort.tables["segments"]
    kept = replace(table, rows=rows_where(table.rows, table.in_family(CALL) == gene_calls))
    return replace(cohort, tables={**cohort.tables, "segments": kept})


def _cases(cohort: Cohort, rows: pd.DataFrame) -> Iterator[Case]:
    tcga, panel = rows[rows["study"] == "tcga"], rows[rows["study"] == "msk_impact_2017"]
    outside = rows.drop([*tcga.index, *panel.index])
    combinations: list[tuple[Kind, ...]] = [("calls",), ("segments",), ("calls", "segments")]
    for name, group in (("other hospitals", outside), ("TCGA", tcga)):
        for kinds in [*combinations, ("expression",), ("calls", "segments", "expression")]:
            yield Case(name, " + ".join(kinds), _having(cohort, group, *kinds))
    both = outside.loc[list(_having(cohort, outside, "calls", "expression").samples)]
    for kinds in (("calls",), ("expression",), ("calls", "expression")):
        yield Case("other hospitals, DNA and RNA", " + ".join(kinds), _having(cohort, both, *kinds))

    copied = _having(cohort, panel, "calls", "segments")
    yield Case("MSK-IMPACT", "calls", _having(cohort, panel, "calls"))
    yield Case("MSK-IMPACT", "calls + gene copy number", _copy_number(copied, gene_calls=True))
    yield Case("MSK-IMPACT", "calls + segments", _copy_number(copied, gene_calls=False))
    metastases = panel[panel["sample_type"] == "metastasis"]
    for name, group in (("MSK-IMPACT", panel), ("MSK-IMPACT metastases", metastases)):
        everything = _having(cohort, group, *ALL_DNA)
        yield Case(name, "all DNA", everything)
        yield Case(name, "all DNA + biopsy site", everything, ("biopsy_site",))


def figures(model: Model, predictions: pd.DataFrame, labels: pd.DataFrame) -> dict[str, Any]:
    """A tumour of a site that the model does not list counts only against its calls."""
    known = labels["site"].where(labels["site"].isin(model.sites), OTHER)
    found = measure(predictions, labels.assign(label=labels["cancer_type"], site=known))
    found["sites"].pop(OTHER, None)

    def mean(groups: dict[str, dict[str, Any]], key: str) -> float:
        shares = [counts[key] for counts in groups.values() if counts["n"] >= _FEWEST_A_GROUP]
        return float(pd.Series(shares, dtype=float).mean())

    return {
        "n": found["n"],
        "studies": len(found["studies"]),
        "site": found["site_accuracy"],
        "mean over sites": mean(found["sites"], "recall"),
        "mean over studies": mean(found["studies"], "site_accuracy"),
        "type": found["type_accuracy"],
        "called": found["called"],
        "calls right": found["called_accuracy"],
        **{
            name: found.get(name, {}).get("value")
            for name in ("shortlist_coverage", "shortlist_size")
        },
    }


def locked_accuracy(model: Model, cohort: Cohort, labels: pd.DataFrame) -> pd.DataFrame:
    """`labels` is the label sheet, by sample. Sex is given wherever a study states it."""
    rows = labels[labels["locked"] & (labels["role"] == "tumour") & (labels["site"] != "")]
    # Users know where a biopsy was taken, but not whether it is of the primary.
    rows = rows.assign(biopsy_site=rows["biopsy_site"].replace("primary", ""))
    table = []
    for case in _cases(cohort, rows):
        if case.cohort.samples:
            sheet = rows.loc[list(case.cohort.samples), ["sex", *case.context]].reset_index()
            found = figures(model, model.predict(case.cohort, sheet), rows)
            table.append({"tumours": case.tumours, "inputs": case.inputs} | found)
    return pd.DataFrame(table)


def dna_and_rna(model: TrainedModel, labels: pd.DataFrame) -> pd.DataFrame:
    """Other hospitals' tumours that have both, each from the fold that held its study out."""
    held_out = model.held_out_by_setting
    both = labels.loc[list(held_out["exome: calls + expression"]["sample"])]
    both = both[both["study"] != "tcga"]
    return pd.DataFrame(
        {"inputs": name} | figures(model, table[table["sample"].isin(both.index)], both)
        for name in ("exome: calls", "expression", "exome: calls + expression")
        for table in [held_out[name]]
    )


def unknown_primaries(model: Model, cohort: Cohort, labels: pd.DataFrame) -> pd.DataFrame:
    """The predictions, from all inputs, for the real cancers of unknown primary."""
    rows = labels[(labels["site"] == "") & (labels["study"] == "msk_impact_2017")]
    sheet = rows[["sex", "biopsy_site"]].replace("primary", "").reset_index()
    return model.predict(cohort.select(rows.index), sheet)
