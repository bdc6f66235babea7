"""Every table and figure of an evaluation, in one folder."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from tumortracer_tools.evaluation import figures, metrics
from tumortracer_tools.evaluation.answers import Answers, read_answers
from tumortracer_tools.output import whole_folder, write_tsv

DIGITS = "%.4g"
_VIEWS = (
    "confusion",
    "per_class",
    "type_confusion",
    "type_per_class",
    "top_n",
    "by_confidence",
    "by_share_called",
    "calibration",
    "by_subgroup",
)


def evaluate(
    predictions: Path,
    labels: Path,
    outdir: Path,
    label_column: str | None = None,
    subgroups: Sequence[str] = (),
) -> list[Answers]:
    levels = read_answers(predictions, labels, label_column, subgroups)
    write_evaluation(levels, outdir)
    return levels


def summary(levels: Sequence[Answers]) -> pd.DataFrame:
    tables = {answers.level: metrics.summary(answers) for answers in levels}
    return pd.concat(tables, names=["level"]).reset_index(level=0).reset_index(drop=True)


def write_evaluation(levels: Sequence[Answers], outdir: Path) -> None:
    """The first level gets every view; cancer types beside sites get the two by class."""
    main = levels[0]
    called = main.rows["called"]
    own_calls = (float(called.mean()), float(main.rows["right"][called].mean()))
    with results_folder(outdir, _VIEWS) as folder:
        write_tsv(summary(levels), folder / "summary.tsv", DIGITS)
        for answers, prefix in zip(levels, ("", "type_"), strict=False):
            counts, classes = metrics.confusion(answers), metrics.per_class(answers)
            write_tsv(counts.reset_index(), folder / f"{prefix}confusion.tsv")
            write_tsv(classes, folder / f"{prefix}per_class.tsv", DIGITS)
            figures.confusion(counts, folder / f"{prefix}confusion.png")
            figures.per_class(classes, folder / f"{prefix}per_class.png")
        for name, table, draw in (
            ("top_n", metrics.top_n(main), figures.top_n),
            ("by_confidence", metrics.by_confidence(main), figures.by_confidence),
            ("calibration", metrics.calibration(main), figures.calibration),
            ("by_subgroup", metrics.by_subgroup(main), figures.by_subgroup),
            (
                "by_share_called",
                metrics.by_share_called(main),
                lambda table, path: figures.by_share_called(table, own_calls, path),
            ),
        ):
            if len(table):
                write_tsv(table, folder / f"{name}.tsv", DIGITS)
                draw(table, folder / f"{name}.png")


@contextmanager
def results_folder(outdir: Path, views: Sequence[str]) -> Iterator[Path]:
    """Like `whole_folder`, but an earlier run's view cannot stay and pass for one of this run."""
    with whole_folder(outdir) as folder:
        yield folder
        written = {path.name for path in folder.iterdir()}
    for name in {f"{view}.{kind}" for view in views for kind in ("tsv", "png")} - written:
        (outdir / name).unlink(missing_ok=True)


def describe(levels: Sequence[Answers]) -> str:
    """The summary for a terminal, with whatever was left out of it."""
    table = summary(levels)
    lines = [table[table["n"] > 0].to_string(index=False, float_format="%.3f", na_rep="")]
    main = levels[0]
    others = main.rows.loc[~main.rows["nameable"], "truth"].value_counts().sort_index()
    if len(others):
        listed = ", ".join(f"{name} ({n})" for name, n in others.items())
        lines.append(f"Labels that the model cannot give, left out of `accuracy`: {listed}.")
    if len(main.unlabelled_called):
        lines.append(f"Predictions without a label, not scored: {len(main.unlabelled_called)}.")
    if main.unpredicted:
        lines.append(f"Labelled samples not in the predictions, not scored: {main.unpredicted}.")
    return "\n".join(lines)
