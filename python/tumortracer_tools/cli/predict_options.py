"""The options that `predict` and `run` share."""

from collections.abc import Callable

import click

from .options import INPUT_FILE

_CLINICAL = (
    click.option("--sex", metavar="female|male", help="The patient's sex, for a single sample."),
    click.option(
        "--biopsy-site",
        metavar="TEXT",
        help="Where a single sample was taken, such as liver, lymph node or primary.",
    ),
    click.option("--age", metavar="YEARS", help="The patient's age, for a single sample."),
    click.option(
        "--histology",
        metavar="TEXT",
        help="A single sample's histology, such as adenocarcinoma or squamous.",
    ),
    click.option(
        "--excluded-sites",
        metavar="SITE,...",
        multiple=True,
        help="Sites that the work-up ruled out, for a single sample.",
    ),
)


def clinical(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_CLINICAL):
        command = option(command)
    return command


samples = click.option(
    "--samples",
    type=INPUT_FILE,
    metavar="SHEET",
    help="Sheet with a column sample, and any of sex, biopsy_site, age, histology, excluded_sites.",
)
pdf = click.option("--pdf", is_flag=True, help="Also write each tumour's report as a PDF.")
