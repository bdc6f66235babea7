from pathlib import Path
from typing import Any

import click

from . import options
from .feature_command import write_features


@click.command("expr-to-features")
@click.argument("paths", metavar="[FILE]...", nargs=-1, type=options.INPUT_FILE)
@options.unit
@options.sample
@options.samples
@options.files
@options.keep_going
@options.output
def command(paths: tuple[Path, ...], output: Path, **settings: Any) -> None:
    """Turn gene expression into TPM for each protein-coding gene.

    Reads salmon, RSEM, STAR and HTSeq files, nf-core/rnaseq's merged tables and any
    gene-by-sample matrix, keyed by Ensembl id, Entrez id or symbol.
    """
    write_features("expression", paths, output, **settings)
