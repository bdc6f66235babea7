import re
from pathlib import Path
from typing import Any

import click

from tumortracer_tools.cli import options


@click.command("train")
@click.argument("features", nargs=-1, required=True, type=options.INPUT_FILE)
@click.option(
    "--labels",
    type=options.INPUT_FILE,
    required=True,
    help="Sheet with the columns sample and a label, and optionally site, patient, sex and role.",
)
@click.option(
    "--label-column", metavar="NAME", help="Column to learn.  [default: cancer_type, else site]"
)
@click.option(
    "--method",
    type=click.Choice(["ensemble", "tumortracer", "toome"]),
    default="ensemble",
    show_default=True,
    help="The default model's recipe, or a published one.",
)
@click.option(
    "--folds",
    type=click.IntRange(2, 20),
    default=5,
    show_default=True,
    help="Cross-validation folds, by patient.",
)
@click.option(
    "--seed",
    type=click.IntRange(0, 2**31 - 1),
    default=0,
    show_default=True,
    help="Seed for the folds and the learners.",
)
@click.option(
    "--top-features",
    type=click.IntRange(min=1),
    default=80,
    show_default=True,
    help="With --method toome: how many features to keep.",
)
@click.option("--name", default="custom", show_default=True, help="Name shown in predictions.")
@click.option("--source", default="", help="Where the data came from; stored in the model.")
@click.option(
    "--held-out",
    type=options.OUTPUT_FILE,
    help="Also write each tumour's cross-validated prediction, for `evaluate`.",
)
@click.option(
    "--held-out-dir",
    type=options.OUTPUT_FOLDER,
    help="With the ensemble: write such a table for every combination of inputs.",
)
@options.threads
@options.output
def command(
    features: tuple[Path, ...],
    labels: Path,
    label_column: str | None,
    held_out: Path | None,
    held_out_dir: Path | None,
    output: Path,
    **settings: Any,
) -> None:
    """Fit a model to labelled feature tables, and validate it by patient."""
    from contextlib import ExitStack

    from tumortracer_tools.features.cohort import Cohort
    from tumortracer_tools.features.table_file import read_table
    from tumortracer_tools.model.file import save_model
    from tumortracer_tools.output import whole_file, whole_folder, write_tsv
    from tumortracer_tools.training.accuracy import accuracy_table
    from tumortracer_tools.training.labels import read_labels
    from tumortracer_tools.training.train import Options, train

    # Claiming the outputs first finds an unwritable one before the long work, not after.
    with ExitStack() as outputs:
        model_draft = outputs.enter_context(whole_file(output))
        held_out_draft = outputs.enter_context(whole_file(held_out)) if held_out else None
        folder = outputs.enter_context(whole_folder(held_out_dir)) if held_out_dir else None
        sheet = read_labels(labels, label_column)
        cohort = Cohort.of([read_table(path) for path in features])
        trained = train(cohort, sheet, Options(**settings))
        save_model(trained.model, model_draft)
        if held_out_draft:
            write_tsv(trained.held_out, held_out_draft)
        if folder:
            for setting, table in trained.held_out_by_setting.items():
                write_tsv(table, folder / f"{'_'.join(re.findall(r'[a-z]+', setting))}.tsv")
    used = trained.model.provenance["samples_used"]
    click.echo(
        f"Trained on {used} of {len(cohort.samples)} samples; any others have no label or were "
        "marked as unusable. On held-out patients:",
        err=True,
    )
    click.echo(accuracy_table(trained.model).to_string(index=False), err=True)
