"""Running a shipped model on a set of tumours, through `predict` and `evaluate`."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from build_features import read_tsv, tumortracer
from tumortracer_tools.output import write_tsv


def predicted(model: str, tables: Sequence[Path], path: Path) -> Path:
    """No sex is given, so that a call rests on the paper's features alone."""
    tumortracer("predict", *tables, "--model", model, "-o", path)
    return path


def evaluated(predictions: Path, labels: pd.DataFrame, folder: Path, *more: str) -> pd.DataFrame:
    """The summary's rows for the first level."""
    sheet = folder / "labels.tsv"
    write_tsv(labels, sheet)
    tumortracer("evaluate", predictions, "--labels", sheet, "--outdir", folder, *more)
    summary = read_tsv(folder / "summary.tsv").query("n != '0' and measure != 'unlabelled_called'")
    return summary.drop_duplicates("measure").drop(columns="level")


def as_others(samples: pd.DataFrame) -> pd.DataFrame:
    """Labels for tumours of sites that a model does not know, with the true one as `origin`."""
    return samples[["sample"]].assign(site="other", origin=samples["site"])
