from pathlib import Path
from typing import Any

import click

from tumortracer_tools.cli import call_options, options, predict_options


@click.command("run")
@click.argument("more_calls", metavar="", nargs=-1, type=options.INPUT_FILE)
@click.option(
    "--calls",
    multiple=True,
    type=options.INPUT_FILE,
    metavar="FILE...",
    help="Somatic calls: one or more VCF, MAF, MuTect or VarScan files.",
)
@call_options.reference
@click.option("--segments", type=options.INPUT_FILE, help="Copy-number segments or gene calls.")
@click.option("--expression", type=options.INPUT_FILE, help="Gene expression.")
@predict_options.sex
@options.sample
@predict_options.samples
@options.build
@options.assay
@call_options.spectrum
@call_options.tumor_column
@call_options.pool
@call_options.read_filters
@options.model
@predict_options.pdf
@options.threads
@click.option("--example", is_flag=True, help="Run on a built-in, simulated tumour.")
@options.outdir
def command(
    more_calls: tuple[Path, ...],
    calls: tuple[Path, ...],
    example: bool,
    model: str,
    pdf: bool,
    threads: int,
    outdir: Path,
    **settings: Any,
) -> None:
    """Go from a pipeline's files to predictions and reports, in one step."""
    if more_calls and not calls:
        raise click.UsageError(f"say what {more_calls[0]} is: --calls, --segments or --expression")
    if example and (calls or any(value not in (None, False) for value in settings.values())):
        raise click.UsageError("--example brings its own inputs, and takes no others")
    from tumortracer_tools.model.file import load_model
    from tumortracer_tools.report.terminal import summary
    from tumortracer_tools.workflow import Inputs, run, run_example

    loaded = load_model(model, threads)
    if example:
        click.echo("The example is a simulated tumour, not a patient's.", err=True)
        predictions = run_example(loaded, outdir, pdf)
    else:
        predictions = run(Inputs(calls=calls + more_calls, **settings), loaded, outdir, pdf)
    click.echo(summary(predictions, outdir))
