from pathlib import Path
from typing import Any

import click

from . import call_options, options
from .feature_command import write_features


@click.command("cn-to-genes")
@click.argument("paths", metavar="[FILE]...", nargs=-1, type=options.INPUT_FILE)
@options.build
@options.assay
@options.sample
@options.samples
@call_options.tumor_column
@options.files
@options.keep_going
@click.option("--all-genes", is_flag=True, help="List every gene, not only the cancer genes.")
@options.output
def command(paths: tuple[Path, ...], output: Path, **settings: Any) -> None:
    """Turn copy-number segments into values for genes, arms and bins.

    Reads .seg, CNVkit, ASCAT, FACETS, Sequenza, PURPLE, GATK, Control-FREEC, VarScan copyCaller
    and tables of total copy number, all of which need --build. Also reads gene-by-sample tables
    of discrete calls.
    """
    write_features("segments", paths, output, **settings)
