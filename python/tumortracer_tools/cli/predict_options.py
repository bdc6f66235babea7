"""The options that `predict` and `run` share."""

import click

from tumortracer_tools.cli.options import INPUT_FILE

sex = click.option("--sex", metavar="female|male", help="The patient's sex, for a single sample.")
samples = click.option(
    "--samples",
    type=INPUT_FILE,
    metavar="SHEET",
    help="Sheet with a column sample, and optionally sex.",
)
pdf = click.option("--pdf", is_flag=True, help="Also write each tumour's report as a PDF.")
