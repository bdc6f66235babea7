"""Options that several commands share, so that each is worded once."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from tumortracer_tools.features.options import UNITS
from tumortracer_tools.output import forget_inputs, protect

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)
OUTPUT_FOLDER = click.Path(file_okay=False, path_type=Path)
_NAME_OR_FILE = ("model", "assay")


def _protecting_inputs(command: Callable[..., None]) -> Callable[..., None]:
    """Readers protect what they open, but a long job should learn of a clash before it starts."""

    @wraps(command)
    def protected(**given: Any) -> None:
        forget_inputs()
        for parameter in click.get_current_context().command.params:
            value = given[parameter.name or ""]
            if value and (parameter.type is INPUT_FILE or parameter.name in _NAME_OR_FILE):
                for name in value if isinstance(value, tuple) else [value]:
                    protect(Path(name))
        command(**given)

    return protected


def output(command: Callable[..., None]) -> Callable[..., None]:
    # Eager, so that another output's default can follow from it.
    return click.option(
        "-o", "--output", type=OUTPUT_FILE, required=True, is_eager=True, help="File to write."
    )(_protecting_inputs(command))


def outdir(command: Callable[..., None]) -> Callable[..., None]:
    option = click.option("--outdir", type=OUTPUT_FOLDER, required=True, help="Folder to write to.")
    return option(_protecting_inputs(command))


sample = click.option("--sample", metavar="NAME", help="Name for the one sample in the input.")
samples = click.option(
    "--samples",
    type=INPUT_FILE,
    metavar="SHEET",
    help="Sheet of the samples to use, in a column sample, optionally with assay and, "
    "for run, the clinical context.",
)
unit = click.option(
    "--unit",
    type=click.Choice(UNITS, case_sensitive=False),
    default="auto",
    show_default=True,
    help="Unit of an expression matrix; auto tells it from each sample's values.",
)
build = click.option(
    "--build",
    type=click.Choice(["GRCh37", "GRCh38"], case_sensitive=False),
    metavar="GRCh37|GRCh38",
    help="Genome build of the input.",
)
assay = click.option(
    "--assay",
    metavar="ASSAY",
    help="What was sequenced: exome, genome, IMPACT341, IMPACT410, IMPACT468, IMPACT505, "
    "TSO500, FoundationOne, a BED file or a gene list. Required for panels.",
)
files = click.option(
    "--files",
    type=INPUT_FILE,
    help="Sheet of input files, with the columns sample and path, for many samples at once.",
)
keep_going = click.option(
    "--keep-going",
    is_flag=True,
    help="With --files: mark a sample whose file cannot be used, and finish the rest.",
)
model = click.option(
    "--model",
    metavar="NAME|FILE",
    default="default",
    show_default=True,
    help="default, tumortracer-pm, tumortracer-pm-cn, toome, or a file from `train`.",
)
threads = click.option(
    "--threads", type=click.IntRange(min=1), default=1, show_default=True, help="Threads to use."
)
