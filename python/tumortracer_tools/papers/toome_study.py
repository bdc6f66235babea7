"""The analyses of the TOOme paper, on any cohort."""

from collections import Counter
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from tqdm import tqdm

from tumortracer_tools.arrays import Indices, Mask
from tumortracer_tools.errors import InputError
from tumortracer_tools.evaluation import figures, metrics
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

SWEEP = (5, *range(10, 121, 10))  # the values of H, the number of genes kept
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
        matrix = candidates(*usable(cohort, labels, plan.folds), plan.folds, plan.threads)
        answers, rankings = _cross_validate(matrix, plan)
        accuracy = _write_accuracy(matrix, answers, folder)
        sweep = _sweep(matrix, rankings[: plan.sweep_folds or plan.folds], plan)
        write_tsv(sweep, folder / "by_top_features.tsv", DIGITS)
        figures.by_top_features(sweep, folder / "by_top_features.png")
        chosen = _chosen_genes(matrix, rankings, plan)
        ranked = chosen.assign(rank=range(1, len(chosen) + 1))[["rank", *chosen.columns]]
        write_tsv(ranked, folder / "chosen_genes.tsv", DIGITS)
        _write_heat_maps(matrix, chosen, folder)
        if sets is not None:
            _write_enrichment(matrix, chosen, sets, folder)
    return accuracy


def _answer(
    matrix: Candidates, columns: Indices, held: Mask, seed: list[int], trees: int
) -> Indices:
    forest = matrix.forest(columns, np.flatnonzero(~held), seed, trees)
    return np.asarray(forest.votes(matrix.values[np.ix_(held, columns)]).argmax(axis=1))


def _cross_validate(matrix: Candidates, plan: Plan) -> tuple[Indices, list[np.ndarray]]:
    """Each repeat's held-out answers, and the genes' importances in each fold."""
    answers, rankings = np.empty((plan.repeats, len(matrix.codes)), dtype=np.intp), []
    rounds = list(product(range(plan.repeats), range(plan.folds)))
    for repeat, at in tqdm(rounds, desc="cross-validation", disable=None):
        options = TrainOptions(folds=plan.folds, seed=plan.seed + repeat)
        held = folds_of(matrix.labels, options) == at
        seed = [plan.seed, repeat, at]
        rankings.append(matrix.importance(np.flatnonzero(~held), seed))
        columns = top(rankings[-1], plan.top_features)
        answers[repeat, held] = _answer(matrix, columns, held, seed, TREES)
    return answers, rankings


def _write_accuracy(matrix: Candidates, answers: Indices, folder: Path) -> pd.DataFrame:
    scored = (matrix.labels["role"] == "tumour").to_numpy()
    truth, site_of = matrix.labels[scored], matrix.labels.groupby("label")["site"].first()
    repeats, classes = [], []
    for repeat, codes in enumerate(answers[:, scored], start=1):
        compared = compare_names(truth["label"].tolist(), site_of.index[codes].tolist())
        classes.append(metrics.per_class(compared).query("n > 0"))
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
    means = means.drop(columns=["called", "called_precision", "wrong_calls"])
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
        matrix, held, seed = choices[name], fold == at, [plan.seed, 0, at]
        ranking = rankings[at]
        if len(matrix.genes) < len(every.genes):
            ranking = matrix.importance(np.flatnonzero(~held), seed)
        for kept in sorted({min(count, len(ranking)) for count in SWEEP}):
            answers = _answer(matrix, top(ranking, kept), held, seed, plan.sweep_trees)
            hits[name, kept] += int(((answers == matrix.codes[held]) & scored[held]).sum())
    n = int((scored & (fold < len(rankings))).sum())
    accuracy, low, high = share(list(hits.values()), n)
    table = pd.DataFrame(list(hits), columns=["features", "top_features"])
    return table.assign(n=n, accuracy=accuracy, low=low, high=high)


def _chosen_genes(matrix: Candidates, rankings: list[np.ndarray], plan: Plan) -> pd.DataFrame:
    """The choice made on all tumours, best first, indexed by column. No accuracy rests on it."""
    importance = matrix.importance(matrix.rows, [plan.seed])
    in_folds = np.concatenate([top(ranking, plan.top_features) for ranking in rankings])
    genes = pd.DataFrame(
        {
            "features": matrix.genes["kind"].map(_NAMES),
            "gene": matrix.genes["gene"],
            "importance": importance,
            "share_of_folds": np.bincount(in_folds, minlength=len(importance)) / len(rankings),
        }
    )
    chosen = genes.iloc[top(importance, plan.top_features)]
    return chosen.sort_values("importance", ascending=False, kind="stable")


def _write_heat_maps(matrix: Candidates, chosen: pd.DataFrame, folder: Path) -> None:
    for name, genes in chosen.groupby("features"):
        values = pd.DataFrame(matrix.values[:, genes.index].astype(float), columns=genes["gene"])
        means = values.groupby(matrix.labels["label"].to_numpy()).mean().T
        write_tsv(means.reset_index(), folder / f"{name}_by_type.tsv", DIGITS)
        title, path = f"Chosen genes: {name} by type", folder / f"{name}_by_type.png"
        figures.heat_map(means, title, _UNITS[str(name)], path)


def _write_enrichment(
    matrix: Candidates, chosen: pd.DataFrame, sets: GeneSets, folder: Path
) -> None:
    """Each kind is tested against its own candidates, since they may be different genes."""
    offered = matrix.genes.groupby(matrix.genes["kind"].map(_NAMES))["gene"]
    tables = {
        name: enrichment(set(genes["gene"]), set(offered.get_group(name)), sets)
        for name, genes in chosen.groupby("features")
    }
    table = pd.concat(tables, names=["features"]).reset_index(level=0)
    write_tsv(table, folder / "enrichment.tsv", DIGITS)
    if len(table):
        figures.enrichment(table, folder / "enrichment.png")
