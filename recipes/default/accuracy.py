"""A model's figures on patients whom its fit never saw."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import compress
from operator import contains
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import binom, ttest_1samp

from recipes.default.reports import has_drivers_only
from tumortracer_tools import Cohort, Model
from tumortracer_tools.features.names import CALL, NONSYNONYMOUS
from tumortracer_tools.features.table import rows_where
from tumortracer_tools.kinds import Kind
from tumortracer_tools.library.train import TrainedModel
from tumortracer_tools.taxonomy import OTHER
from tumortracer_tools.training.thresholds import call_threshold

ALL_DNA: tuple[Kind, ...] = ("calls", "segments", "fusions")
_FEWEST_A_GROUP = 10  # tumours of a site or study, for it to count in a mean
_FEWEST_A_COMBINATION = 30
_HYPERMUTATED = 400, 20  # protein-changing calls in an exome, and on a panel
_LOSSES = "log loss", "loss given the mix"
_SCALING_ROUNDS = 200

Answers = dict[tuple[str, str], pd.DataFrame]  # predictions, by their tumours and inputs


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
    on_panel = ~outside["assay"].isin(["exome", ""])
    yield Case("other panels", "calls", _having(cohort, outside[on_panel], "calls"))
    outside = outside[~on_panel]
    combinations: list[tuple[Kind, ...]] = [("calls",), ("segments",), ("calls", "segments")]
    for name, group in (("other hospitals", outside), ("TCGA", tcga)):
        for kinds in [*combinations, ("expression",), ("calls", "segments", "expression")]:
            yield Case(name, " + ".join(kinds), _having(cohort, group, *kinds))
    both = outside.loc[list(_having(cohort, outside, "calls", "expression").samples)]
    for kinds in (("calls",), ("expression",), ("calls", "expression")):
        yield Case("other hospitals, DNA and RNA", " + ".join(kinds), _having(cohort, both, *kinds))

    has_spectrum = rows[rows.index.isin(list(cohort.tables["genome_spectrum"].samples))]
    for study, group in has_spectrum.groupby("study"):
        if group["site"].nunique() >= _FEWEST_A_GROUP:
            yield Case(str(study), "genome's spectrum", _having(cohort, group, "genome_spectrum"))

    for name, group in (("other hospitals", outside), ("TCGA", tcga), ("MSK-IMPACT", panel)):
        is_catalogue = group["study"] == "degasperi_2022_hartwig"  # see benchmarks/reports.py
        is_short = group["patient"].map(has_drivers_only) & ~is_catalogue
        for sort, chosen in (("drivers", is_short), ("VUS too", ~is_short & ~is_catalogue)):
            reported = _having(cohort, group[chosen], "alterations")
            yield Case(name, f"report of {sort} + biopsy site", reported, ("biopsy_site",))

    copied = _having(cohort, panel, "calls", "segments")
    for kind in ALL_DNA:
        yield Case("MSK-IMPACT", kind, _having(cohort, panel, kind))
    yield Case("MSK-IMPACT", "calls + gene copy number", _copy_number(copied, gene_calls=True))
    yield Case("MSK-IMPACT", "calls + segments", _copy_number(copied, gene_calls=False))
    metastases = panel[panel["sample_type"] == "metastasis"]
    for name, group in (("MSK-IMPACT", panel), ("MSK-IMPACT metastases", metastases)):
        everything = _having(cohort, group, *ALL_DNA)
        yield Case(name, "all DNA", everything)
        yield Case(name, "all DNA + biopsy site", everything, ("biopsy_site",))


def _scored(labels: pd.DataFrame) -> pd.DataFrame:
    rows = labels[(labels["role"] == "tumour") & (labels["site"] != "")]
    # Users know where a biopsy was taken, but not whether it is of the primary.
    return rows.assign(biopsy_site=rows["biopsy_site"].replace("primary", ""))


def answers(model: Model, cohort: Cohort, labels: pd.DataFrame) -> Answers:
    """`labels` are rows of the label sheet, by sample. Sex is given wherever a study states it."""
    rows = _scored(labels)
    found = {
        (case.tumours, case.inputs): model.predict(case.cohort, sheet.reset_index())
        for case in _cases(cohort, rows)
        if len(sheet := rows.loc[list(case.cohort.samples), ["sex", *case.context]])
    }
    # A model that cannot read some kind of input has no figure for it.
    return {case: table for case, table in found.items() if (table["site"] != "").any()}


def baseline_answers(folder: Path, beside: Answers) -> Answers:
    """Another tool's site probabilities, for the tumours and inputs of `beside`."""
    found = {}
    for (tumours, inputs), table in beside.items():
        if (path := folder / f"{inputs.replace(' ', '')}.tsv").exists():
            sites = pd.read_csv(path, sep="\t", dtype={"sample": str}).set_index("sample")
            sites = sites[sites.index.isin(table["sample"])]
            best = {"site": sites.idxmax(axis=1), "site_probability": sites.max(axis=1)}
            found[tumours, inputs] = sites.add_prefix("p_").assign(**best).reset_index()
    return found


def comparison(by_model: Mapping[str, Answers], labels: pd.DataFrame) -> pd.DataFrame:
    """On the tumours that every model answered, less those of a site that only some list.

    Each `p` is that of a paired test of a difference from the first model.
    """
    rows = []
    for case in next(iter(by_model.values())):
        tables = {name: found[case] for name, found in by_model.items() if case in found}
        sites = [set(_sites(table)) for table in tables.values()]
        shared = labels.index[~labels["site"].isin(set.union(*sites) - set.intersection(*sites))]
        for table in tables.values():
            shared = shared.intersection(pd.Index(table["sample"]))
        tables = {name: table[table["sample"].isin(shared)] for name, table in tables.items()}
        first = next(iter(tables.values()))
        rows += [
            {"tumours": case[0], "inputs": case[1], "model": name}
            | figures(table, labels)
            | ({} if table is first else _paired_tests(first, table, labels))
            for name, table in tables.items()
        ]
    return pd.DataFrame(rows)


def _paired_tests(
    first: pd.DataFrame, second: pd.DataFrame, labels: pd.DataFrame
) -> dict[str, Any]:
    """They take the tumours as independent, which those of one study are not quite."""
    change = (_outcomes(first, labels) - _outcomes(second, labels)).dropna()
    gained, lost = (change["right"] > 0).sum(), (change["right"] < 0).sum()
    return {
        "p of site": min(2 * binom.cdf(min(gained, lost), gained + lost, 0.5), 1),
        **{f"p of {name}": ttest_1samp(change[name], 0).pvalue for name in _LOSSES},
    }


def _outcomes(predictions: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """By sample, for the tumours of the sites that the model lists.

    Models expect different mixes of cancers, and a set of studies suits one of them by chance. So
    the second loss is taken after each site's odds are scaled to this set's own mix.
    """
    table, sites = predictions.set_index("sample"), _sites(predictions)
    table = table[labels["site"][table.index].isin(sites)]
    truth = labels["site"][table.index]
    is_true = truth.to_numpy(str)[:, None] == np.array(sites)
    stated = table.filter(regex="^p_").fillna(0).to_numpy(float)
    scaled = stated + 1e-4  # the precision of the tables
    for _ in range(_SCALING_ROUNDS):
        scaled *= is_true.sum(axis=0) / scaled.sum(axis=0).clip(1e-30)
        scaled /= scaled.sum(axis=1, keepdims=True)
    losses = (-np.log(shares[is_true].clip(1e-3)) for shares in (stated, scaled))
    right = (table["site"] == truth).astype(float)
    return pd.DataFrame({"right": right, **dict(zip(_LOSSES, losses, strict=True))})


def _sites(predictions: pd.DataFrame) -> list[str]:
    return [name.removeprefix("p_") for name in predictions.filter(regex="^p_").columns]


def figures(predictions: pd.DataFrame, labels: pd.DataFrame) -> dict[str, Any]:
    """A tumour of a site that the model does not list counts only against its calls.

    `callable` is the share that the best threshold would call, 95% of them right.
    """
    table, sites = predictions.set_index("sample"), _sites(predictions)
    truth = labels.loc[table.index]
    right, listed = table["site"] == truth["site"], truth["site"].isin(sites)
    best, outcomes = table["site_probability"].fillna(0).to_numpy(), _outcomes(predictions, labels)

    def mean_over(column: str) -> float:
        groups = right[listed].groupby(truth[column]).agg(["mean", "size"])
        return float(groups["mean"][groups["size"] >= _FEWEST_A_GROUP].mean())

    found = {
        "n": len(table),
        "studies": truth["study"].nunique(),
        "site": right[listed].mean(),
        "mean over sites": mean_over("site"),
        "mean over studies": mean_over("study"),
        **{name: outcomes[name].mean() for name in _LOSSES},
        "callable": np.mean(best >= call_threshold(best, right.to_numpy())),
    }
    if "called" not in table:
        return found
    called, shortlists = table["called"] == "yes", table["shortlist"][listed].str.split(";")
    return found | {
        "type": (table["cancer_type"] == truth["cancer_type"])[listed].mean(),
        "called": called.mean(),
        "calls right": right[called].mean(),
        "shortlisted": pd.Series(map(contains, shortlists, truth["site"][listed])).mean(),
        "shortlist size": shortlists.map(len).mean(),
    }


def calibration(model: Model, cohort: Cohort, labels: pd.DataFrame) -> pd.DataFrame:
    """The calls from all DNA, by the site that was called, and among hypermutated tumours."""
    rows = labels[labels["role"].isin(["tumour", "extra"]) & (labels["site"] != "")]
    rows = rows[rows.index.isin(list(cohort.tables["calls"].samples))].drop_duplicates("patient")
    dna = cohort.only(*ALL_DNA).select(rows.index)
    table = model.predict(dna, rows["sex"].reset_index()).set_index("sample").loc[rows.index]
    burden = dna.tables["calls"].matrix(list(rows.index), [NONSYNONYMOUS])[:, 0]
    many = np.where(rows["assay"] == "exome", *_HYPERMUTATED)
    groups = [
        ("all", table),
        ("hypermutated", table[burden >= many]),
        ("MSI-high", table[rows["msi"] == "high"]),
        *((f"called {site}", group) for site, group in table.groupby("site")),
    ]
    return pd.DataFrame(
        {
            "tumours": name,
            "n": len(group),
            "calls": len(calls),
            "mean probability": calls["site_probability"].mean(),
            "calls right": (calls["site"] == rows["site"][calls.index]).mean(),
        }
        for name, group in groups
        if len(calls := group[group["called"] == "yes"])
    )


def dna_and_rna(model: TrainedModel, labels: pd.DataFrame) -> pd.DataFrame:
    """Other hospitals' tumours that have both, each from the fold that held its study out."""
    held_out = model.held_out_by_setting
    both = labels.loc[list(held_out["exome: calls + expression"]["sample"])]
    both = both[both["study"] != "tcga"]
    return pd.DataFrame(
        {"inputs": name} | figures(table[table["sample"].isin(both.index)], both)
        for name in ("exome: calls", "expression", "exome: calls + expression")
        for table in [held_out[name]]
    )


def more_evidence(held_out: Mapping[str, pd.DataFrame], labels: pd.DataFrame) -> pd.DataFrame:
    """Each combination of inputs beside the best of them alone, on the same held-out tumours.

    `held_out` are predictions by combination. `p` is a sign test's, that together they are worse.
    """
    labels = _scored(labels[labels["site"] != OTHER])
    tables = {name: table.set_index("sample") for name, table in held_out.items()}
    rows = []
    for name, together in tables.items():
        assay, _, inputs = name.rpartition(": ")
        parts = inputs.split(" + ")
        alone = {part: tables.get(f"{assay}: {part}", tables.get(part)) for part in parts}
        if len(parts) < 2 or "sex" in parts or any(table is None for table in alone.values()):
            continue
        answers = pd.concat(alone | {name: together}, axis=1, join="inner")
        answers = answers[answers.index.isin(labels.index)]
        for level in ("site", "cancer_type") if len(answers) >= _FEWEST_A_COMBINATION else ():
            named = pd.DataFrame(answers.xs(level, axis=1, level=1))
            right = named.eq(labels[level][answers.index], axis=0)
            best = right[parts].mean().idxmax()
            gained, lost = (right[name] > right[best]).sum(), (right[name] < right[best]).sum()
            figures = (len(right), right[name].mean(), best, right[best].mean())
            rows.append((name, level, *figures, binom.cdf(gained, gained + lost, 0.5)))
    return pd.DataFrame(rows, columns=["inputs", "of", "n", "right", "best", "its right", "p"])


def unknown_primaries(model: Model, cohort: Cohort, labels: pd.DataFrame) -> pd.DataFrame:
    """The predictions, from all inputs, for the real cancers of unknown primary."""
    rows = labels[(labels["site"] == "") & (labels["study"] == "msk_impact_2017")]
    sheet = rows[["sex", "biopsy_site"]].replace("primary", "").reset_index()
    return model.predict(cohort.only(*ALL_DNA).select(rows.index), sheet)
