"""Rebuild the default model, try a change to it, or measure its accuracy."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any

import click
import pandas as pd

import tumortracer_tools as tt
from recipes.default import accuracy as dna_accuracy
from recipes.default import expression_accuracy
from recipes.default.cache import UNUSED_BY_MODEL, cached, code, key
from recipes.default.inputs import SOURCES, cohort_of, features_key, label_sheet
from recipes.default.manifest import SETTINGS, Data
from recipes.default.trial import change_settings, trial_model
from tumortracer_tools.features.table_file import write_table
from tumortracer_tools.library.train import TrainedModel
from tumortracer_tools.output import write_tsv
from tumortracer_tools.training.accuracy import accuracy_table

SHIPPED = Path(tt.__file__).parent / "data" / "models" / "default.model"
_EXISTING = click.Path(exists=True, path_type=Path)
_RELEASE = click.option(
    "--release", type=_EXISTING, help="An earlier design's model, fitted without the same patients."
)
_BASELINE = click.option(
    "--baseline",
    type=_EXISTING,
    help="A folder with calls.tsv and calls+segments.tsv: another tool's probability of each site.",
)


@dataclass(frozen=True)
class Recipe:
    data: Data
    labels: pd.DataFrame
    work: Path
    threads: int

    def fit(self, cohort: tt.Cohort, rows: pd.DataFrame, path: Path) -> TrainedModel:
        model = tt.train(cohort, rows, threads=self.threads, **SETTINGS["train"])
        model.save(path)
        return model

    def show(self, name: str, table: pd.DataFrame) -> None:
        write_tsv(table, self.work / f"{name}.tsv", "%.3f")
        click.echo(f"\n{name}\n" + table.to_string(index=False, float_format="%.3f", na_rep=""))

    def compare(
        self,
        name: str,
        model: tt.Model,
        cohort: tt.Cohort,
        rows: pd.DataFrame,
        release: Path | None,
        baseline: Path | None,
    ) -> None:
        answers = {name: dna_accuracy.answers(model, cohort, rows)}
        if release:
            given = key(release, features_key(), rows.to_csv(), *code(UNUSED_BY_MODEL))
            answers["release"] = cached(
                self.work / f"release.{key(given, Path(dna_accuracy.__file__))}.pickle",
                lambda: dna_accuracy.answers(tt.load_model(release), cohort, rows),
            )
        if baseline:
            answers["baseline"] = dna_accuracy.baseline_answers(baseline, answers[name])
        self.show(name, dna_accuracy.comparison(answers, rows))


@click.group(help=__doc__)
def main() -> None:
    pass


def step(function: Callable[..., None]) -> click.Command:
    """A command that is given the recipe, once its files have been checked."""

    @main.command()
    @click.option("--data", "folder", type=_EXISTING, required=True)
    @click.option("--work", type=Path, default="build/default", show_default=True)
    @click.option("--threads", type=click.IntRange(min=1), default=1, show_default=True)
    @wraps(function)
    def command(folder: Path, work: Path, threads: int, **options: Any) -> None:
        data = Data(folder)
        data.check()
        labels = label_sheet(data)
        write_tsv(labels, work / "labels.tsv")
        for split, rows in labels.groupby("split"):
            write_tsv(rows, work / f"{split}_split.tsv")
        function(Recipe(data, labels, work, threads), **options)

    return command


@step
def features(recipe: Recipe) -> None:
    """Write the feature table of each kind of input."""
    for kind, table in cohort_of(recipe.data, recipe.work).tables.items():
        write_table(table, recipe.work / f"{kind}.features.tsv")


@step
@click.option("--encoder", "encoders", type=click.Choice(SOURCES), multiple=True, default=["dna"])
@click.option("--set", "settings", multiple=True, help="Such as copy_number.rounds=10.")
@click.option("--hold-out", multiple=True, help="A further study to score, and not to fit.")
@click.option("--seed", default=0)
@click.option("--name", default="trial", show_default=True, help="Of its model and its tables.")
@_RELEASE
@_BASELINE
def trial(
    recipe: Recipe,
    encoders: tuple[str, ...],
    settings: tuple[str, ...],
    hold_out: tuple[str, ...],
    seed: int,
    name: str,
    release: Path | None,
    baseline: Path | None,
) -> None:
    """Fit some encoders on the training split, and score it on the development split."""
    change_settings(settings)
    labels = recipe.labels
    if unknown := set(hold_out) - set(labels["study"][labels["split"] == "training"]):
        raise click.BadParameter(f"{min(unknown)} is no study of the training split")
    if hold_out and (release or baseline):
        raise click.UsageError("the other models were fitted on the studies of --hold-out")
    is_moved = labels["study"].isin(hold_out) & (labels["split"] == "training")
    labels = labels.assign(split=labels["split"].mask(is_moved, "development"))
    cohort = cohort_of(recipe.data, recipe.work, encoders)
    model = trial_model(cohort, labels, seed, recipe.work)
    model.save(recipe.work / f"{name}.model")
    rows = labels[labels["split"] == "development"].set_index("sample")
    recipe.compare(name, model, cohort, rows, release, baseline)
    if len(combined := dna_accuracy.more_evidence(model.held_out_by_setting, rows)):
        recipe.show(f"{name}_more_evidence", combined)
    if "expression" in encoders:
        recipe.show(f"{name}_expression", expression_accuracy.subgroups(model, cohort, rows))


@step
@_RELEASE
@_BASELINE
def accuracy(recipe: Recipe, release: Path | None, baseline: Path | None) -> None:
    """Fit a model without the test split, and score it there."""
    cohort, is_test = cohort_of(recipe.data, recipe.work), recipe.labels["split"] == "test"
    fitted, rows = recipe.labels[~is_test], recipe.labels[is_test].set_index("sample")
    given = key(features_key(), fitted.to_csv(), SETTINGS, *code(UNUSED_BY_MODEL))
    if not (path := recipe.work / f"without_test.{given}.model").exists():
        held_out = recipe.fit(cohort, fitted, path).held_out_by_setting
        development = fitted[fitted["split"] == "development"].set_index("sample")
        recipe.show("more_evidence", dna_accuracy.more_evidence(held_out, development))
    click.echo(f"The model is {path}")
    model = tt.load_model(path)
    recipe.compare("test", model, cohort, rows, release, baseline)
    recipe.show("test_calibration", dna_accuracy.calibration(model, cohort, rows))
    recipe.show("test_expression", expression_accuracy.subgroups(model, cohort, rows))


@step
def model(recipe: Recipe) -> None:
    """Fit the shipped model on everything."""
    cohort, by_sample = cohort_of(recipe.data, recipe.work), recipe.labels.set_index("sample")
    fitted = recipe.fit(cohort, recipe.labels, SHIPPED)
    write_tsv(fitted.held_out, recipe.work / "held_out.tsv")
    recipe.show("cross_validation", accuracy_table(fitted))
    recipe.show("dna_and_rna", dna_accuracy.dna_and_rna(fitted, by_sample))
    outside = by_sample[by_sample["study"] != "tcga"]
    recipe.show("beyond_tcga", dna_accuracy.more_evidence(fitted.held_out_by_setting, outside))
    answers = dna_accuracy.unknown_primaries(fitted, cohort, by_sample)
    calls = answers["site"][answers["called"] == "yes"]
    click.echo(f"\n{len(calls)} of {len(answers)} unknown primaries get a call:")
    click.echo(calls.value_counts().to_string())


@step
def expression(recipe: Recipe) -> None:
    """Train on expression without some cancer types, studies or platforms, and score those."""
    cohort = cohort_of(recipe.data, recipe.work, ["expression"])
    tables = expression_accuracy.trials(cohort, recipe.labels.set_index("sample"), recipe.threads)
    for at, table in enumerate(tables, 1):
        recipe.show(f"expression_{at}", table)


if __name__ == "__main__":
    main()
