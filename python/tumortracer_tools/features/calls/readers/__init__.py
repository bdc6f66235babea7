"""Somatic calls in any supported format, told apart by content."""

from pathlib import Path

import numpy as np

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.vcf.file import check_bgzip_end, is_vcf

from . import vcf
from .records import CallFile


def read_calls(
    path: Path, tumor_column: str | None = None, coding_only: bool = False, by_filter: bool = True
) -> CallFile:
    """With `coding_only`, a reader may leave out records that are coding on neither build.

    With `by_filter` too, it keeps those that a VCF's FILTER passes, without their read counts.
    """
    if not path.exists():
        raise InputError("does not exist", path)
    if is_vcf(path):
        file = vcf.read(path, tumor_column, coding_only, by_filter)
    else:
        from . import table  # slow to import

        check_bgzip_end(path)
        file = table.read(path, tumor_column)
    _check_positions(file)
    return file


def _check_positions(file: CallFile) -> None:
    """A spreadsheet may save its 1.54E+08 as 154000000. Only 1 true position in 1,000 is round."""
    positions = file.calls.position
    long = positions[positions >= 10**7]
    rounded = long[long % 1000 == 0]
    if len(rounded) > len(long) / 20 and len(np.unique(rounded)) >= 3:
        raise InputError(
            f"has {len(rounded)} positions as round as {rounded[0]}: a spreadsheet has rounded "
            "them, so give the original file",
            file.path,
        )
