"""The analyses of the TOOme paper, on any cohort."""

from collections import Counter
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from tqdm import tqdm

from tumortracer_tools.arrays import Indices
from tumortracer_tools.errors import InputError
from tumortracer_tools.evaluation import figures, gene_figures, metrics
from tumortracer_tools.evaluation.answers import compare_names
from tumortracer_tools.evaluation.enrichment import GeneSets, enrichment
from tumortracer_tools.evaluation.evaluate import DIGITS, results_folder
from tumortracer_tools.evaluation.intervals import share
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.output import write_tsv
from tumortracer_tools.training.labels import usable
from tumortracer_tools.training.settings import TrainOptions

from .toome_genes import TREES, Candidates, candidates, top
from .validation import folds_of

SWEEP = (5, *range(10, 121, 10))
_NAMES = {"calls": "mutation", "expression": "expression"}
_UNITS = {"mutation": "mutations", "expression": "TPM"}
_OPTIONAL_VIEWS = ("expression_by_type", "mutation_by_type", "enrichment")


@dataclass(frozen=True)
class Plan:
    top_features: int = 80
    folds: int = 10
    repeats: int = 10
    sweep_folds: int | None = None  # how many folds score the sweep over H; None is all
    sweep_trees: int = TREES
    seed: int = 0
    threads: int = 1


def toome_study(
    cohort: Cohort, labels: pd.DataFrame, plan: Plan, outdir: Path, sets: GeneSets | None = None
) -> pd.DataFrame:
    """Write every table and figure, and return the accuracy of each repeat."""
    if (plan.sweep_folds or 0) > plan.folds:
        raise InputError(f"--sweep-folds cannot be more than the {plan.folds} folds")
    with results_folder(outdir, _OPTIONAL_VIEWS) as folder:
        given = candidates(*usable(cohort, labels, plan.folds), plan.folds)
        answers, rankings = _cross_validate(given, plan)
        accuracy = _write_accuracy(given, answers, folder)
        sweep = _sweep(given, rankings[: plan.sweep_folds or plan.folds], plan)
        write_tsv(sweep, folder / "by_top_features.tsv", DIGITS)
        gene_figures.by_top_features(sweep, folder / "by_top_features.png")
        chosen = _chosen_genes(given, rankings, plan)
        ranked = chosen.assign(rank=range(1, len(chosen) + 1))[["rank", *chosen.columns]]
        write_tsv(ranked, folder / "chosen_genes.tsv", DIGITS)
        _write_heat_maps(given, chosen, folder)
        if sets is not None:
            _write_enrichment(given, chosen, sets, folder)
    return accuracy


def _answer(
    given: Candidates, columns: Indices, held: np.ndarray, seed: list[int], plan: Plan, trees: int
) -> Indices:
    forest = given.forest(columns, np.flatnonzero(~held), seed, plan.threads, trees)
    return np.asarray(forest.votes(given.values[np.ix_(held, columns)]).argmax(axis=1))


def _cross_validate(given: Candidates, plan: Plan) -> tuple[Indices, list[np.ndarray]]:
    """Each repeat's held-out answers, and each fold's own importances."""
    answers, rankings = np.empty((plan.repeats, len(given.codes)), dtype=np.intp), []
    rounds = list(product(range(plan.repeats), range(plan.folds)))
    for repeat, at in tqdm(rounds, desc="cross-validation", disable=None):
        held = folds_of(given.labels, TrainOptions(folds=plan.folds, seed=plan.seed + repeat)) == at
        seed = [plan.seed, repeat, at]
        rankings.append(given.importance(np.flatnonzero(~held), seed, plan.threads))
        columns = top(rankings[-1], plan.top_features)
        answers[repeat, held] = _answer(given, columns, held, seed, plan, TREES)
    return answers, rankings


def _write_accuracy(given: Candidates, answers: Indices, folder: Path) -> pd.DataFrame:
    scored = (given.labels["role"] == "tumour").to_numpy()
    truth, site_of = given.labels[scored], given.labels.groupby("label")["site"].first()
    repeats, classes = [], []
    for repeat, codes in enumerate(answers[:, scored], start=1):
        compared = compare_names(truth["label"].tolist(), site_of.index[codes].tolist())
        classes.append(metrics.per_class(compared))
        sites = compare_names(truth["site"].tolist(), site_of.iloc[codes].tolist())
        of_types, of_sites = (
            metrics.summary(level).set_index("measure")["value"] for level in (compared, sites)
        )
        shares = (of_types["accuracy"], of_types["balanced_accuracy"], of_sites["accuracy"])
        repeats.append((str(repeat), *shares))
        if repeat == 1:
            counts = metrics.confusion(compared)
            write_tsv(counts.reset_index(), folder / "confusion.tsv")
            figures.confusion(counts, folder / "confusion.png")
    columns = ["accuracy", "balanced_accuracy", "site_accuracy"]
    accuracy = pd.DataFrame(repeats, columns=["repeat", *columns]).set_index("repeat")
    accuracy.loc["mean"] = accuracy.mean()
    accuracy = accuracy.assign(n=len(truth))[["n", *columns]].reset_index()
    write_tsv(accuracy, folder / "accuracy.tsv", DIGITS)
    means = pd.concat(classes).groupby(["class", "n"], as_index=False).mean()
    means = means.drop(columns=["called", "called_precision"])
    write_tsv(means, folder / "per_type.tsv", DIGITS)
    figures.per_class(means, folder / "per_type.png")
    return accuracy


def _sweep(every: Candidates, rankings: list[np.ndarray], plan: Plan) -> pd.DataFrame:
    """Accuracy against H on the first repeat's folds. A fold's one ranking serves every H."""
    choices = {_NAMES[kind]: every.only(kind) for kind in reversed(every.kinds)}
    if len(choices) > 1:
        choices["both"] = every
    fold = folds_of(every.labels, TrainOptions(folds=plan.folds, seed=plan.seed))
    scored = (every.labels["role"] == "tumour").to_numpy()
    hits: Counter[tuple[str, int]] = Counter()
    rounds = list(product(choices, range(len(rankings))))
    for name, at in tqdm(rounds, desc="accuracy against H", disable=None):
        given, held, seed = choices[name], fold == at, [plan.seed, 0, at]
        ranking = rankings[at]
        if len(given.genes) < len(every.genes):
            ranking = given.importance(np.flatnonzero(~held), seed, plan.threads)
        for kept in sorted({min(count, len(ranking)) for count in SWEEP}):
            answers = _answer(given, top(ranking, kept), held, seed, plan, plan.sweep_trees)
            hits[name, kept] += int(((answers == given.codes[held]) & scored[held]).sum())
    n = int((scored & (fold < len(rankings))).sum())
    accuracy, low, high = share(list(hits.values()), n)
    table = pd.DataFrame(list(hits), columns=["features", "top_features"])
    return table.assign(n=n, accuracy=accuracy, low=low, high=high)


def _chosen_genes(given: Candidates, rankings: list[np.ndarray], plan: Plan) -> pd.DataFrame:
    """The choice made on all tumours, best first, indexed by column. No accuracy rests on it."""
    importance = given.importance(np.arange(len(given.codes)), [plan.seed], plan.threads)
    in_folds = np.concatenate([top(ranking, plan.top_features) for ranking in rankings])
    genes = pd.DataFrame(
        {
            "features": given.genes["kind"].map(_NAMES),
            "gene": given.genes["gene"],
            "importance": importance,
            "share_of_folds": np.bincount(in_folds, minlength=len(importance)) / len(rankings),
        }
    )
    chosen = genes.iloc[top(importance, plan.top_features)]
    return chosen.sort_values("importance", ascending=False, kind="stable")


def _write_heat_maps(given: Candidates, chosen: pd.DataFrame, folder: Path) -> None:
    for name, genes in chosen.groupby("features"):
        values = pd.DataFrame(given.values[:, genes.index].astype(float), columns=genes["gene"])
        means = values.groupby(given.labels["label"].to_numpy()).mean().T
        write_tsv(means.reset_index(), folder / f"{name}_by_type.tsv", DIGITS)
        title, path = f"Chosen genes: {name} by type", folder / f"{name}_by_type.png"
        gene_figures.heat_map(means, title, _UNITS[str(name)], path)


def _write_enrichment(
    given: Candidates, chosen: pd.DataFrame, sets: GeneSets, folder: Path
) -> None:
    """Each kind is tested against its own candidates, since they may be different genes."""
    offered = given.genes.groupby(given.genes["kind"].map(_NAMES))["gene"]
    tables = {
        name: enrichment(set(genes["gene"]), set(offered.get_group(name)), sets)
        for name, genes in chosen.groupby("features")
    }
    table = pd.concat(tables, names=["features"]).reset_index(level=0)
    write_tsv(table, folder / "enrichment.tsv", DIGITS)
    if len(table):
        gene_figures.enrichment(table, folder / "enrichment.png")
