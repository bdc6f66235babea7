from pathlib import Path

import click

from tumortracer_tools.cli import options


@click.command("evaluate")
@click.argument("predictions", type=options.INPUT_FILE)
@click.option(
    "--labels",
    type=options.INPUT_FILE,
    required=True,
    help="Sheet with the column sample, and site, cancer_type or both.",
)
@click.option(
    "--label-column", metavar="NAME", help="Column of true labels.  [default: site and cancer_type]"
)
@click.option(
    "--subgroup",
    "subgroups",
    metavar="COLUMN",
    multiple=True,
    help="Column of the labels or the predictions by which to split accuracy. May be repeated.",
)
@options.outdir
def command(
    predictions: Path,
    labels: Path,
    label_column: str | None,
    subgroups: tuple[str, ...],
    outdir: Path,
) -> None:
    """Score predictions against labels, in tables and figures."""
    from tumortracer_tools.evaluation.evaluate import describe, evaluate

    click.echo(describe(evaluate(predictions, labels, outdir, label_column, subgroups)))
