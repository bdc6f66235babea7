from pathlib import Path
from typing import Any

import click

from . import call_options, options
from .feature_command import write_features


@click.command("fusions-to-features")
@click.argument("paths", metavar="[FILE]...", nargs=-1, type=options.INPUT_FILE)
@options.build
@options.assay
@options.sample
@options.samples
@call_options.tumor_column
@options.files
@options.keep_going
@options.output
def command(paths: tuple[Path, ...], output: Path, **settings: Any) -> None:
    """Turn gene fusions and other rearrangements into a feature table.

    A sample that --samples lists, but that has no row in a cohort's table, counts as having none.
    """
    write_features("fusions", paths, output, **settings)
