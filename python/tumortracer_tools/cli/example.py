from pathlib import Path

import click

from . import options


@click.command("example")
@options.outdir
def command(outdir: Path) -> None:
    """Write simulated input files, for trying the other commands."""
    from tumortracer_tools.example import write_example_folder

    names = write_example_folder(outdir)
    click.echo(f"Simulated files on GRCh38, in {outdir}: {', '.join(names)}")
