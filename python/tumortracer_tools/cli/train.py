import re
from pathlib import Path
from typing import Any

import click

from . import options


def _held_out(unit: str, split_studies: tuple[str, ...]) -> str:
    if unit == "patient":
        return "patients"
    return f"studies, and patients of {', '.join(split_studies)}" if split_studies else "studies"


@click.command("train")
@click.argument("features", nargs=-1, required=True, type=options.INPUT_FILE)
@click.option(
    "--labels",
    type=options.INPUT_FILE,
    required=True,
    help="Sheet with the columns sample and a label, and optionally site, patient, study and sex.",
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
    help="Cross-validation folds.",
)
@click.option(
    "--hold-out",
    type=click.Choice(["patient", "study"]),
    default="patient",
    show_default=True,
    help="What a fold holds out whole. Studies show how the model does at another hospital.",
)
@click.option(
    "--split-study",
    metavar="NAME",
    multiple=True,
    help="With --hold-out study: a study to split by patient, such as one that has every site.",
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
    held_out: Path | None,
    held_out_dir: Path | None,
    output: Path,
    **settings: Any,
) -> None:
    """Fit a model to labelled feature tables, and validate it by patient or by study."""
    from tumortracer_tools.evaluation.evaluate import evaluate
    from tumortracer_tools.library.train import train
    from tumortracer_tools.output import Outputs, write_tsv
    from tumortracer_tools.training.accuracy import accuracy_table
    from tumortracer_tools.training.settings import TrainOptions

    # Claiming the outputs first finds an unwritable one before the long work, not after.
    with Outputs() as outputs:
        model_draft = outputs.file(output)
        held_out_draft = outputs.file(held_out) if held_out else None
        folder = outputs.folder(held_out_dir) if held_out_dir else None
        model = train(features, labels, TrainOptions(**settings))
        model.save(model_draft)
        if held_out_draft:
            write_tsv(model.held_out, held_out_draft)
        if folder:
            for setting, table in model.held_out_by_setting.items():
                write_tsv(table, folder / f"{'_'.join(re.findall(r'[a-z]+', setting))}.tsv")
    used, given = (model.provenance[key] for key in ("samples_used", "samples_given"))
    click.echo(
        f"Trained on {used} of {given} samples; any others have no label or were marked as "
        f"unusable. On held-out {_held_out(settings['hold_out'], settings['split_study'])}:",
        err=True,
    )
    click.echo(accuracy_table(model).to_string(index=False), err=True)
    if model.provenance["studies"]:
        studies = evaluate(model.held_out, labels, label_column=settings["label_column"]).by_study
        text = studies.to_string(index=False, float_format="%.3f")
        click.echo(f"By study, with all of each tumour's inputs:\n{text}", err=True)
