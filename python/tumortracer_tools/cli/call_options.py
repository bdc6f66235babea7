"""The options for somatic calls, which `call-to-features` and `run` share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from .options import INPUT_FILE

Command = TypeVar("Command", bound=Callable[..., Any])

reference = click.option(
    "--reference", type=INPUT_FILE, metavar="FASTA", help="Genome that the calls were made on."
)
spectrum = click.option(
    "--spectrum",
    type=INPUT_FILE,
    metavar="SBS96",
    help="SigProfiler's SBS96 matrix, to use in place of the calls' own spectrum.",
)
germline_resource = click.option(
    "--germline-resource",
    type=INPUT_FILE,
    metavar="VCF",
    help="Population allele frequencies, such as gnomAD's, for calls made without a normal.",
)
tumor_column = click.option(
    "--tumor-column", metavar="NAME", help="The VCF's tumour column, if the file does not say."
)
pool = click.option(
    "--pool", is_flag=True, help="With --sample: treat all the calls as regions of one tumour."
)

_FRACTION, _COUNT = click.FloatRange(0, 1), click.IntRange(min=0)
_FILTERS = (
    ("--min-tumor-af", _FRACTION, "Drop calls with a lower allele fraction in the tumour."),
    ("--min-tumor-reads", _COUNT, "Drop calls with fewer variant reads in the tumour."),
    ("--max-normal-af", _FRACTION, "Drop calls with a higher allele fraction in the normal."),
    ("--max-normal-reads", _COUNT, "Drop calls with more variant reads in the normal."),
)


def read_filters(command: Command) -> Command:
    for name, kind, text in reversed(_FILTERS):
        metavar = "FRACTION" if kind is _FRACTION else "N"
        command = click.option(name, type=kind, metavar=metavar, help=text)(command)
    return command
