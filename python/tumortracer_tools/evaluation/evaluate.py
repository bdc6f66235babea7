"""`evaluate`, and the tables that it returns, shows and writes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from tumortracer_tools.output import Outputs, write_tsv

from . import metrics
from .answers import Answers
from .inputs import Source, read_answers

DIGITS = "%.4g"
_SHOWN: dict[str, Any] = {"index": False, "float_format": "{:.3f}".format, "na_rep": ""}


@dataclass(frozen=True, repr=False, eq=False)
class Evaluation:
    """The tables that docs/training.md describes. One that the inputs cannot give is empty."""

    summary: pd.DataFrame
    by_study: pd.DataFrame
    confusion: pd.DataFrame
    per_class: pd.DataFrame
    type_confusion: pd.DataFrame
    type_per_class: pd.DataFrame
    top_n: pd.DataFrame
    by_confidence: pd.DataFrame
    by_share_called: pd.DataFrame
    calibration: pd.DataFrame
    by_subgroup: pd.DataFrame
    discordant: pd.DataFrame
    notes: Sequence[str]  # the wrong calls, and what was left out of the figures

    def write(self, outdir: str | Path) -> None:
        """Write each table as TSV, with its figure."""
        from . import figures  # matplotlib is slow to import

        first = self.summary.drop_duplicates("measure").set_index("measure")["value"]
        as_called = (first["called"], first["called_accuracy"])
        names = [field.name for field in fields(self) if field.name != "notes"]
        with results_folder(Path(outdir), names) as folder:
            for name in names:
                table, view = getattr(self, name), name.removeprefix("type_")
                if table.empty and name != "discordant":
                    continue
                flat = table.reset_index() if view == "confusion" else table
                write_tsv(flat, folder / f"{name}.tsv", DIGITS)
                if view == "by_share_called":
                    figures.by_share_called(table, as_called, folder / f"{name}.png")
                elif view not in ("summary", "by_study", "discordant"):
                    getattr(figures, view)(table, folder / f"{name}.png")

    def _headlines(self) -> list[pd.DataFrame]:
        return [t for t in (self.summary[self.summary["n"] > 0], self.by_study) if len(t)]

    def __repr__(self) -> str:
        tables = "\n\n".join(table.to_string(**_SHOWN) for table in self._headlines())
        return "\n".join([tables, *self.notes])

    def _repr_html_(self) -> str:
        tables = [table.to_html(**_SHOWN) for table in (*self._headlines(), self.per_class)]
        return "\n".join([*tables, *(f"<p>{escape(note)}</p>" for note in self.notes)])


def evaluate(predictions: Source, labels: Source, **settings: Any) -> Evaluation:
    """Score predictions against labels.

    Args:
        predictions: What `predict` gave, as a path or a DataFrame.
        labels: A sheet with `sample`, and `site` or `cancer_type`, as a path or a DataFrame.
        **settings: `label_column`, if it is not `site` and `cancer_type`; `subgroups`, the columns
            by which to split accuracy; and `studies`, to score only those.

    Returns:
        The tables of figures, as DataFrames. `write` saves them with their charts.
    """
    levels = read_answers(predictions, labels, **settings)
    # The first level gets every view; cancer types beside sites get the two by class.
    main, *types = levels
    summaries = {answers.level: metrics.summary(answers) for answers in levels}
    return Evaluation(
        summary=pd.concat(summaries, names=["level"]).reset_index(level=0).reset_index(drop=True),
        by_study=metrics.by_study(main),
        confusion=metrics.confusion(main),
        per_class=metrics.per_class(main),
        type_confusion=metrics.confusion(types[0]) if types else pd.DataFrame(),
        type_per_class=metrics.per_class(types[0]) if types else pd.DataFrame(),
        top_n=metrics.top_n(main),
        by_confidence=metrics.by_confidence(main),
        by_share_called=metrics.by_share_called(main),
        calibration=metrics.calibration(main),
        by_subgroup=metrics.by_subgroup(main),
        discordant=metrics.discordant(main),
        notes=list(_notes(main)),
    )


def _tally(counts: "pd.Series[int]") -> str:
    return ", ".join(f"{name} ({n})" for name, n in counts.items())


def _notes(answers: Answers) -> Iterator[str]:
    others = answers.rows.loc[~answers.rows["nameable"], "truth"].value_counts().sort_index()
    if len(others):
        yield f"Labels that the model cannot give, left out of `accuracy`: {_tally(others)}."
    wrong = answers.rows["answer"][answers.rows["called"] & ~answers.rows["right"]].value_counts()
    if len(wrong):
        yield f"Wrong calls, by their answer: {_tally(wrong)}."
    if answers.unlabelled_called:
        yield f"Predictions without a label, not scored: {len(answers.unlabelled_called)}."
    if answers.unpredicted:
        yield f"Labelled samples not in the predictions, not scored: {answers.unpredicted}."


@contextmanager
def results_folder(outdir: Path, views: Sequence[str]) -> Iterator[Path]:
    """A folder of drafts. An earlier run's views are removed, so none passes for this run's."""
    names = [f"{view}.{suffix}" for view in views for suffix in ("tsv", "png")]
    with Outputs() as outputs:
        yield outputs.folder(outdir, lambda folder: [folder / name for name in names])
