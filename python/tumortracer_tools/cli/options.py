"""Options that several commands share, so that each is worded once."""

from collections import Counter
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from tumortracer_tools.features.options import UNITS

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)
OUTPUT_FOLDER = click.Path(file_okay=False, path_type=Path)
_NAME_OR_FILE = ("model", "assay")


def output(command: Callable[..., None]) -> Callable[..., None]:
    """The -o option. No output of the command may be one of its inputs, or another output."""

    @wraps(command)
    def checked(**given: Any) -> None:
        parameters = click.get_current_context().command.params
        files = [(own, path) for own in parameters for path in _files(own, given[own.name or ""])]
        uses = Counter(path.resolve() for _, path in files)
        for parameter, path in files:
            if parameter.type in (OUTPUT_FILE, OUTPUT_FOLDER) and uses[path.resolve()] > 1:
                raise click.UsageError(f"the output {path} is also an input or another output")
        command(**given)

    # Eager, so that another output's default can follow from it.
    return click.option(
        "-o", "--output", type=OUTPUT_FILE, required=True, is_eager=True, help="File to write."
    )(checked)


def _files(parameter: click.Parameter, value: Any) -> list[Path]:
    if parameter.name in _NAME_OR_FILE:
        return [Path(value)] if value and Path(value).is_file() else []
    values = value if isinstance(value, tuple) else [value]
    return [own for own in values if isinstance(own, Path)]


outdir = click.option("--outdir", type=OUTPUT_FOLDER, required=True, help="Folder to write to.")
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
