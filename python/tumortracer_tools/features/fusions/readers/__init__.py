"""Fusions and other rearrangements in any supported format, told apart by content."""

from pathlib import Path

from tumortracer_tools.formats.vcf.file import is_vcf
from tumortracer_tools.genome.builds import Build

from . import sv_vcf, tables, tso500_combined
from .records import FusionFile


def read_fusions(path: Path, build: Build | None, tumor_column: str | None) -> FusionFile:
    """Only a VCF needs the `build` and the `tumor_column`, and only if it does not say them."""
    if is_vcf(path):
        return sv_vcf.read(path, build, tumor_column)
    if tso500_combined.is_combined_output(path):
        return tso500_combined.read(path)
    return tables.read(path)
