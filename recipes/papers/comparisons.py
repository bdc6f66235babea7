"""Marquard 2015's feature sets and learners. A `paper` column holds the published figure."""

from pathlib import Path

import numpy as np
import pandas as pd
from tqdm import tqdm

import tumortracer_tools as tt
from recipes.papers.learners import LEARNERS, Learner, random_forest
from recipes.papers.workspace import CN, FOLDS, PM, TABLES, Workspace, fifths
from tumortracer_tools.arrays import Matrix
from tumortracer_tools.evaluation import metrics
from tumortracer_tools.evaluation.answers import compare_names
from tumortracer_tools.evaluation.evaluate import DIGITS
from tumortracer_tools.evaluation.figures import BLUE, GREY, ORANGE, chart, percent_axis
from tumortracer_tools.model.manifest import TumorTracer
from tumortracer_tools.model.published.tumortracer import inputs
from tumortracer_tools.output import write_tsv

PAPER_FEATURE_SETS = {
    PM: {
        "genes": 0.55,
        "6 classes": 0.48,
        "96 classes": 0.58,
        "genes + 6 classes": 0.65,
        "genes + 96 classes": 0.666,
    },
    CN: {
        "genes": 0.69,
        "copy number": 0.80,
        "genes + copy number": 0.85,
        "genes + copy number + 6 classes": np.nan,  # given only as 87 to 88%
        "genes + copy number + 96 classes": 0.876,
    },
}


def feature_sets(work: Workspace) -> None:
    for name, published in PAPER_FEATURE_SETS.items():
        (samples, blocks), rows = _training_set(name, work), []
        for parts, paper in tqdm(published.items(), desc=name, disable=None):
            values = np.hstack([blocks[part] for part in parts.split(" + ")])
            scored = _cross_validated(random_forest, values, samples)
            rows.append({"features": parts, "paper": paper} | scored)
        title = f"Feature sets, {samples['site'].nunique()} sites"
        _write_comparison(pd.DataFrame(rows), title, work.results / f"{name}.feature_sets")


def learners(work: Workspace) -> None:
    samples, blocks = _training_set(PM, work)
    values = np.hstack([blocks["genes"], blocks["6 classes"]])
    paper = {"random forest": PAPER_FEATURE_SETS[PM]["genes + 6 classes"]}
    rows = [
        {"learner": name, "paper": paper.get(name, np.nan)}
        | _cross_validated(learner, values, samples)
        for name, learner in tqdm(LEARNERS.items(), desc="learners", disable=None)
    ]
    title = "Learners, on genes + 6 classes"
    _write_comparison(pd.DataFrame(rows), title, work.results / f"{PM}.learners")


def _training_set(name: str, work: Workspace) -> tuple[pd.DataFrame, dict[str, Matrix]]:
    """The tumours that the model is fitted to, and each block of their features."""
    samples, model = work.tumours(name), tt.load_model(name)
    samples = samples[samples["sample"].isin(work.held_out(name)["sample"])]
    method, cohort = model.manifest.method, work.cohort(TABLES[name]).select(samples["sample"])
    assert isinstance(method, TumorTracer)
    values, count = inputs(cohort, method, next(iter(model.graphs))).values, len(method.genes)
    genes, spectrum, states = np.split(values, [count, count + 96], axis=1)
    six = spectrum.reshape(-1, 6, 16).sum(axis=2)
    blocks = {"genes": genes, "6 classes": six, "96 classes": spectrum, "copy number": states}
    return samples, blocks


def _cross_validated(learner: Learner, values: Matrix, samples: pd.DataFrame) -> dict[str, float]:
    codes, sites = pd.factorize(samples["site"], sort=True)
    fold, answers = fifths(samples), np.empty_like(codes)
    for held in (fold == at for at in range(FOLDS)):
        answers[held] = learner(values[~held], codes[~held], values[held]).argmax(axis=1)
    compared = compare_names(samples["site"].tolist(), sites[answers].tolist())
    overall = metrics.summary(compared).set_index("measure").to_dict("index")["accuracy"]
    overall["accuracy"] = overall.pop("value")
    by_site = metrics.per_class(compared).set_index("class")["recall"].add_prefix("at_")
    return {str(name): value for name, value in [*overall.items(), *by_site.items()]}


def _write_comparison(table: pd.DataFrame, title: str, path: Path) -> None:
    write_tsv(table, Path(f"{path}.tsv"), DIGITS)
    with chart(Path(f"{path}.png"), title, 7, 1.7 + 0.35 * len(table)) as axes:
        places = np.arange(len(table))
        for at, (_, site) in enumerate(table.filter(regex="^at_").items()):
            axes.plot(site, places, "|", color=GREY, label="" if at else "single sites")
        margins = [table["accuracy"] - table["low"], table["high"] - table["accuracy"]]
        axes.errorbar(table["accuracy"], places, xerr=margins, fmt="o", color=BLUE, label="TCGA")
        axes.plot(table["paper"], places, "D", ms=4, color=ORANGE, label="paper")
        axes.set_yticks(places, table.iloc[:, 0])
        axes.set_ylim(len(table) - 0.5, -0.5)
        percent_axis(axes, "x", f"Cross-validated accuracy ({table['n'].iloc[0]:,} tumours)")
        axes.figure.legend(loc="outside lower center", ncols=3)
