from pathlib import Path
from typing import Any

import click

from . import options


@click.command("evaluate")
@click.argument("predictions", type=options.INPUT_FILE)
@options.labels(
    help="Sheet with the columns sample, site or cancer_type or both, and optionally study."
)
@options.label_column(help="Column of true labels.  [default: site and cancer_type]")
@click.option(
    "--subgroup",
    "subgroups",
    metavar="COLUMN",
    multiple=True,
    help="Column of the labels or the predictions by which to split accuracy. May be repeated.",
)
@options.outdir
def command(predictions: Path, labels: Path, outdir: Path, **settings: Any) -> None:
    """Score predictions against labels, in tables and figures."""
    from tumortracer_tools.evaluation.evaluate import evaluate

    evaluation = evaluate(predictions, labels, **settings)
    evaluation.write(outdir)
    click.echo(evaluation)
