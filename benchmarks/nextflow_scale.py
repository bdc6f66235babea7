"""The pipeline's time against the command line's, on simulated tumours with a VCF and a .seg each.

Both write every report. Needs `nextflow` and `tumortracer` on PATH.
"""

import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import click

from tumortracer_tools.example import BUILD, CANCERS, write_example

ROOT = Path(__file__).resolve().parents[1]
TARGET = 3


def write_inputs(folder: Path, tumours: int) -> None:
    names = [f"t{number:05d}" for number in range(tumours)]
    for number, name in enumerate(names):
        write_example(folder, CANCERS[number % len(CANCERS)], name, seed=number)
    for sheet, header, row in (
        ("calls.csv", "sample,path", "{0},{0}.vcf"),
        ("segments.csv", "sample,path", "{0},{0}.seg"),
        ("samples.csv", "sample,calls,segments", "{0},{0}.vcf,{0}.seg"),
    ):
        (folder / sheet).write_text("\n".join([header, *map(row.format, names)]) + "\n")


def timed(folder: Path, commands: Sequence[str]) -> tuple[float, float]:
    """Wall and CPU seconds."""
    start, before = time.monotonic(), os.times()
    for command in commands:
        subprocess.run(command.split(), cwd=folder, check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    cpu = after.children_user + after.children_system
    return time.monotonic() - start, cpu - before.children_user - before.children_system


@click.command(help=__doc__)
@click.option("--tumours", type=click.IntRange(min=1), default=1000, show_default=True)
def main(tumours: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "pipeline").symlink_to(ROOT)
        write_inputs(folder, tumours)
        direct = timed(
            folder,
            [
                "tumortracer call-to-features --files calls.csv -o calls.tsv",
                f"tumortracer cn-to-genes --files segments.csv --build {BUILD} -o segments.tsv",
                "tumortracer predict calls.tsv segments.tsv --report report -o predictions.tsv",
            ],
        )
        piped = timed(
            folder,
            [f"nextflow run pipeline/main.nf --input samples.csv --build {BUILD} --outdir out"],
        )
        if (folder / "out/predictions.tsv").read_text() != (folder / "predictions.tsv").read_text():
            raise click.ClickException("the pipeline's predictions differ from the command line's")
    for name, one, other in zip(("wall", "CPU"), direct, piped, strict=True):
        click.echo(
            f"{name}: command line {one:.0f} s, pipeline {other:.0f} s, "
            f"ratio {other / one:.2f} (target: at most {TARGET})"
        )


if __name__ == "__main__":
    main()
