from pathlib import Path
from typing import Any

import click

from . import call_options, options
from .feature_command import write_features


@click.command("call-to-features")
@click.argument("calls", nargs=-1, type=options.INPUT_FILE)
@call_options.reference
@call_options.spectrum
@call_options.germline_resource
@options.build
@options.assay
@options.sample
@options.samples
@call_options.tumor_column
@call_options.pool
@call_options.read_filters
@options.files
@options.keep_going
@options.output
def command(calls: tuple[Path, ...], output: Path, **settings: Any) -> None:
    """Turn somatic calls into a feature table.

    CALLS are VCF, BCF, MAF, ICGC, MuTect or VarScan files, of one tumour or a cohort. A sample that
    --samples lists, but that has no record, counts as having no calls.
    """
    write_features("calls", calls, output, **settings)
