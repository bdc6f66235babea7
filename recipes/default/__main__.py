"""Rebuild the default model, or measure its accuracy: `python -m recipes.default --help`."""

from pathlib import Path

import click
import pandas as pd

import tumortracer_tools as tt
from recipes.default.accuracy import dna_and_rna, locked_accuracy, unknown_primaries
from recipes.default.expression_accuracy import subgroups
from recipes.default.inputs import feature_tables, label_sheet
from recipes.default.manifest import SETTINGS, Data
from tumortracer_tools.features.cohort import as_cohort
from tumortracer_tools.output import write_tsv
from tumortracer_tools.training.accuracy import accuracy_table

SHIPPED = Path(tt.__file__).parent / "data" / "models" / "default.model"


@click.command()
@click.argument("step", type=click.Choice(["features", "model", "accuracy"]))
@click.option("--data", "folder", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--work", type=click.Path(path_type=Path), default="build/default", show_default=True)
@click.option("--threads", type=click.IntRange(min=1), default=1, show_default=True)
def main(step: str, folder: Path, work: Path, threads: int) -> None:
    """Make the features; or also fit the shipped model on everything; or fit one without the
    locked patients, and score it on them."""
    data = Data(folder)
    data.check()
    tables, labels = feature_tables(data, work / "features"), label_sheet(data)
    write_tsv(labels, work / "labels.tsv")
    if step == "features":
        return
    cohort, by_sample = as_cohort(tables), labels.set_index("sample")

    def fit(rows: pd.DataFrame, path: Path) -> tt.Model:
        model = tt.train(cohort, rows, threads=threads, **SETTINGS["train"])
        model.save(path)
        write_tsv(model.held_out, work / f"{path.stem}.held_out.tsv")
        click.echo(accuracy_table(model).to_string(index=False))
        click.echo(dna_and_rna(model, by_sample).to_string(index=False, float_format="%.3f"))
        return model

    if step == "model":
        answers = unknown_primaries(fit(labels, SHIPPED), cohort, by_sample)
        write_tsv(answers, work / "unknown_primaries.tsv")
        calls = answers["site"][answers["called"] == "yes"]
        click.echo(f"{len(calls)} of {len(answers)} unknown primaries get a call:")
        click.echo(calls.value_counts().to_string())
        return
    if not (path := work / "unlocked.model").exists():
        fit(labels[~labels["locked"]], path)
    model = tt.load_model(path)
    for name, table in {
        "locked": locked_accuracy(model, cohort, by_sample),
        "locked_expression": subgroups(model, cohort, by_sample[by_sample["locked"]]),
    }.items():
        write_tsv(table, work / f"{name}.tsv", "%.3f")
        click.echo(table.to_string(index=False, float_format="%.3f"))


if __name__ == "__main__":
    main()
