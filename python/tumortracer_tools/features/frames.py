"""A DataFrame is read as the file that it would make, so that both follow the same rules."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from tumortracer_tools.errors import InputError

from .options import PathLike

PathOrFrame: TypeAlias = PathLike | pd.DataFrame


@contextmanager
def as_file(source: PathOrFrame, what: str) -> Iterator[Path]:
    """`what` names a DataFrame in messages, in place of its temporary file."""
    if isinstance(source, str | os.PathLike):
        if not Path(source).exists():
            raise InputError("no such file", Path(source))
        yield Path(source)
        return
    if not isinstance(source, pd.DataFrame):
        raise InputError(f"{what} must be a path or a DataFrame, not {type(source).__name__}")
    with tempfile.TemporaryDirectory(prefix="tumortracer-") as folder:
        path = Path(folder, "DataFrame")
        # pandas holds positions as floats if one is missing, and would write 1234.0.
        source.to_csv(path, sep="\t", index=_has_labels(source), float_format="%.15g")
        try:
            yield path
        except InputError as error:
            message = str(error).replace(str(path), f"the DataFrame of {what}")
            raise InputError(message) from error


def _has_labels(frame: pd.DataFrame) -> bool:
    """Whether the index holds data, such as genes, rather than row numbers or a column's copy."""
    if any(frame.index.names):
        return not set(frame.index.names) <= set(frame.columns)
    return not pd.api.types.is_integer_dtype(frame.index)
