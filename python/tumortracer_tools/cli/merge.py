from pathlib import Path

import click

from . import options


@click.command("merge")
@click.argument(
    "reports",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
@options.outdir
def command(reports: tuple[Path, ...], outdir: Path) -> None:
    """Join the report folders of several batches into one table and one report."""
    from tumortracer_tools.report.merge import merge

    predictions = merge(reports, outdir)
    click.echo(f"Merged into {outdir}; samples: {len(predictions)}", err=True)
