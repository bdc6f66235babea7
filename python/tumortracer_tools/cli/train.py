import re
from pathlib import Path
from typing import Any

import click

from . import options


def _what_was_held_out(unit: str, split_studies: tuple[str, ...]) -> str:
    if unit == "patient":
        return "patients"
    return f"studies, and patients of {', '.join(split_studies)}" if split_studies else "studies"


@click.command("train")
@options.features
@options.labels(
    help="Sheet with the columns sample and a label, and optionally site, patient, study and sex."
)
@options.label_column(help="Column to learn.  [default: cancer_type, else site]")
@click.option(
    "--method",
    type=click.Choice(["ensemble", "tumortracer", "toome"]),
    default="ensemble",
    help="The default model's recipe, or a published one.",
)
@options.folds(default=5, help="Cross-validation folds.")
@click.option(
    "--hold-out",
    type=click.Choice(["patient", "study"]),
    default="patient",
    help="What a fold holds out whole. Studies show how the model does at another hospital.",
)
@click.option(
    "--split-study",
    metavar="NAME",
    multiple=True,
    help="With --hold-out study: a study to split by patient, such as one that has every site.",
)
@options.seed(help="Seed for the folds and the learners.")
@options.top_features(help="With --method toome: how many features to keep.")
@options.model_name(default="custom")
@click.option(
    "--source",
    default="",
    show_default=False,
    help="Where the data came from; stored in the model.",
)
@options.held_out
@click.option(
    "--held-out-dir",
    type=options.OUTPUT_FOLDER,
    help="With the ensemble: write such a table for every combination of inputs.",
)
@options.threads
@options.output
def command(
    labels: Path, held_out: Path | None, held_out_dir: Path | None, output: Path, **settings: Any
) -> None:
    """Fit a model to labelled feature tables, and validate it by patient or by study."""
    from tumortracer_tools.evaluation.evaluate import evaluate
    from tumortracer_tools.library.train import train
    from tumortracer_tools.output import Outputs, write_tsv
    from tumortracer_tools.training.accuracy import accuracy_table

    # Claiming the outputs first finds an unwritable one before the long work, not after.
    with Outputs() as outputs:
        model_draft = outputs.file(output)
        held_out_draft = outputs.file(held_out) if held_out else None
        folder = outputs.folder(held_out_dir) if held_out_dir else None
        model = train(labels=labels, **settings)
        model.save(model_draft)
        if held_out_draft:
            write_tsv(model.held_out, held_out_draft)
        if folder:
            for setting, table in model.held_out_by_setting.items():
                write_tsv(table, folder / f"{'_'.join(re.findall(r'[a-z]+', setting))}.tsv")
    used, offered = (model.provenance[key] for key in ("samples_used", "samples_given"))
    units = _what_was_held_out(settings["hold_out"], settings["split_study"])
    click.echo(
        f"Trained on {used} of {offered} samples; any others have no label or were marked as "
        f"unusable. On held-out {units}:",
        err=True,
    )
    click.echo(accuracy_table(model).to_string(index=False), err=True)
    if model.provenance["studies"]:
        studies = evaluate(model.held_out, labels, label_column=settings["label_column"]).by_study
        text = studies.to_string(index=False, float_format="%.3f")
        click.echo(f"By study, with all of each tumour's inputs:\n{text}", err=True)
