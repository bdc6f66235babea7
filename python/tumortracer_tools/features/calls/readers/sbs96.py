"""SigProfiler's SBS96 matrix: a row for each class, a column for each sample."""

from pathlib import Path

import numpy as np
import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.delimited import open_table
from tumortracer_tools.genome.compression import SMALL
from tumortracer_tools.genome.substitutions import CONTEXTS

_MOST_ROWS = 1000


def read_sbs96(path: Path) -> pd.DataFrame:
    """Counts, with samples as rows and SBS96 as columns."""
    table = open_table(path, max_bytes=SMALL.size)
    samples = pd.Index(table.header[1:], dtype="str")
    if table.header[0].upper() in CONTEXTS:
        raise InputError("has no header line that names its samples", path)
    if samples.empty:
        raise InputError("has no column of counts", path)
    if samples.has_duplicates:
        raise InputError(f"sample {samples[samples.duplicated()][0]!r} has two columns", path)
    cells = next(table.chunks(range(len(table.header)), [], _MOST_ROWS)).to_numpy()
    classes = pd.Index([name.replace(" ", "").upper() for name in cells[:, 0]])
    if stray := [name for name in classes if name not in CONTEXTS]:
        raise InputError(
            f"has a row {stray[0][:40]!r}, which is not an SBS96 class such as A[C>A]A", path
        )
    if len(classes) != len(CONTEXTS) or classes.has_duplicates:
        raise InputError(f"has {classes.nunique()} of the 96 classes in {len(classes)} rows", path)
    texts = cells[classes.get_indexer(pd.Index(CONTEXTS)), 1:]
    counts = table.numbers(pd.Series(texts.ravel()), is_loose=True).reshape(texts.shape)
    is_count = (counts >= 0) & (counts < 2**31) & (np.floor(counts) == counts)
    for row, column in np.argwhere(~is_count)[:1]:
        cell = texts[row, column][:40]
        raise InputError(f"row {CONTEXTS[row]} has {cell!r}, not a whole count of mutations", path)
    return pd.DataFrame(counts.T, samples, list(CONTEXTS))
