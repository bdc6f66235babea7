"""The tables of an evaluation; docs/training.md describes them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import fisher_exact

from .answers import Answers
from .intervals import mean_share, share

NO_ANSWER = "(no answer)"
TARGET_ACCURACY = 0.95
_BINS = 10


def summary(answers: Answers) -> pd.DataFrame:
    rows = answers.rows
    nameable, called = rows[rows["nameable"]], rows[rows["called"]]
    by_class = nameable.groupby("truth")["right"]
    measures: dict[str, tuple[Any, ...]] = {
        "accuracy": _of(nameable["right"]),
        "balanced_accuracy": (len(nameable), *mean_share(by_class.sum(), by_class.size())),
        "accuracy_with_others": _of(rows["right"]),
        "answered": _of(rows["answer"] != ""),
        "called": _of(rows["called"]),
        "called_accuracy": _of(called["right"]),
        "uncalled_accuracy": _of(rows.loc[~rows["called"], "right"]),
        "others_uncalled": _of(~rows.loc[~rows["nameable"], "called"]),
        "unlabelled_called": _of(answers.unlabelled_called),
    }
    measures |= _wider_answers(rows) if answers.level == "site" else {}
    if len(curve := by_share_called(answers)):
        reached = curve.loc[curve["accuracy"] >= TARGET_ACCURACY, "n"]
        measures["share_at_95_accuracy"] = (len(rows), *share(max(reached, default=0), len(rows)))
    if len(bins := calibration(answers)):
        error = ((bins["accuracy"] - bins["mean"]).abs() * bins["n"]).sum() / bins["n"].sum()
        measures["calibration_error"] = (bins["n"].sum(), error, np.nan, np.nan)
    studies = {"study": rows["study"]} if (rows["study"] != "").any() else {}
    for name, values in (studies | dict(answers.subgroups)).items():
        counts = _counts(rows, values)
        hits, n = counts["right"], counts["nameable"]
        measures[f"mean_accuracy_by_{name}"] = (n.sum(), *mean_share(hits, n))
    return pd.DataFrame(
        [(name, int(n), *map(float, rest)) for name, (n, *rest) in measures.items()],
        columns=["measure", "n", "value", "low", "high"],
    )


def _wider_answers(rows: pd.DataFrame) -> dict[str, tuple[Any, ...]]:
    """Over all tumours, and over those without a call, who have no other answer."""
    measures = {}
    for prefix, part in (("", rows), ("uncalled_", rows[~rows["called"]])):
        if rows["shortlist"].any():
            listed = part[part["nameable"] & (part["shortlist"] > 0)]
            size = listed["shortlist"].mean()
            measures[f"{prefix}shortlist_coverage"] = _of(listed["shortlisted"])
            measures[f"{prefix}shortlist_size"] = (len(listed), size, np.nan, np.nan)
        if rows["grouped"].any():
            measures[f"{prefix}grouped"] = _of(part["grouped"])
            measures[f"{prefix}group_accuracy"] = _of(part.loc[part["grouped"], "in_group"])
    return measures


def _of(flags: "pd.Series[bool] | Sequence[bool]") -> tuple[Any, ...]:
    return len(flags), *share(np.count_nonzero(flags), len(flags))


def _accuracy(hits: Any, n: Any) -> dict[str, Any]:
    return dict(zip(("n", "accuracy", "low", "high"), (n, *share(hits, n)), strict=True))


def _ordered(rows: pd.DataFrame, names: Iterable[str]) -> list[str]:
    """The labels that the model can give, and then the rest of `names`."""
    nameable = set(rows.loc[rows["nameable"], "truth"].unique())
    return sorted(nameable) + sorted(set(names) - nameable)


def confusion(answers: Answers) -> pd.DataFrame:
    """Counts, with a row for each label and a column for each answer."""
    rows = answers.rows
    counts = pd.crosstab(rows["truth"], rows["answer"].replace("", NO_ANSWER))
    counts = counts.reindex(
        index=_ordered(rows, rows["truth"]), columns=_ordered(rows, counts.columns), fill_value=0
    )
    return counts.rename_axis(index="true label", columns=None)


def per_class(answers: Answers) -> pd.DataFrame:
    """Each label, and each answer that was called although no tumour has it as its label."""
    rows = answers.rows
    names = _ordered(rows, [*rows["truth"].unique(), *rows["answer"][rows["called"]].unique()])

    def count(labels: "pd.Series[str]") -> Any:
        return labels.value_counts().reindex(names, fill_value=0).to_numpy()

    right, called = rows["right"], rows["called"]
    n, named, hits = count(rows["truth"]), count(rows["answer"]), count(rows["truth"][right])
    calls, right_calls = count(rows["answer"][called]), count(rows["answer"][called & right])
    recall, low, high = share(hits, n)
    return pd.DataFrame(
        {
            "class": names,
            "n": n,
            "recall": recall,
            "low": low,
            "high": high,
            "precision": share(hits, named)[0],
            "f1": 2 * hits / (n + named),
            "specificity": 1 - share(named - hits, len(rows) - n)[0],
            "called": share(count(rows["truth"][called]), n)[0],
            "called_precision": share(right_calls, calls)[0],
            "wrong_calls": calls - right_calls,
        }
    )


def discordant(answers: Answers) -> pd.DataFrame:
    """The tumours whose answer is not their label: first the calls, and the surest first."""
    rows = answers.rows.rename_axis("sample").reset_index(drop="sample" in answers.rows)
    rows = rows[~rows["right"] & (rows["answer"] != "")].rename(columns={"truth": "label"})
    rows = rows.sort_values(["called", "probability"], ascending=False, kind="stable")
    rows["called"] = np.where(rows["called"], "yes", "no")
    return rows[["sample", "label", "answer", "called", "probability"]].reset_index(drop=True)


def top_n(answers: Answers) -> pd.DataFrame:
    """How often the label is among the n best-scored sites, the n commonest, or n at random."""
    rows = answers.rows[answers.rows["nameable"]]
    scores = answers.scores.reindex(rows.index)
    if scores.empty:
        return pd.DataFrame()
    values = scores.to_numpy(dtype=float)
    of_truth = values[np.arange(len(rows)), scores.columns.get_indexer(pd.Index(rows["truth"]))]
    # A tie counts against the model, unless the model itself broke it rightly.
    rank = np.where(rows["right"], 1, np.maximum((values >= of_truth[:, None]).sum(axis=1), 2))
    top = np.arange(1, scores.shape[1] + 1)
    hits = (rank[~np.isnan(of_truth), None] <= top).sum(axis=0)
    sizes = rows["truth"].value_counts().reset_index(drop=True).reindex(top - 1, fill_value=0)
    baselines = {"by_frequency": sizes.cumsum().to_numpy() / len(rows), "by_chance": top / len(top)}
    return pd.DataFrame({"top": top} | _accuracy(hits, len(rows)) | baselines)


def _binned(answers: Answers, column: str) -> pd.DataFrame:
    rows = answers.rows[answers.rows[column].notna()]
    if rows.empty:
        return pd.DataFrame()
    tenth = (rows[column] * _BINS).round(6).astype(int).clip(upper=_BINS - 1)
    mean = rows[column].groupby(tenth).mean()
    edges = {"from": mean.index / _BINS, "to": (mean.index + 1) / _BINS, "mean": mean}
    return pd.DataFrame(edges).join(accuracy_by(rows, tenth)).reset_index(drop=True)


def accuracy_by(rows: pd.DataFrame, bins: "pd.Series[Any]") -> pd.DataFrame:
    """The share right in each bin. A tumour that the model cannot name is wrong."""
    groups = rows["right"].groupby(bins, observed=False)
    return pd.DataFrame(_accuracy(groups.sum(), groups.size()))


def by_confidence(answers: Answers) -> pd.DataFrame:
    return _binned(answers, "confidence")


def calibration(answers: Answers) -> pd.DataFrame:
    return _binned(answers, "probability")


def by_share_called(answers: Answers) -> pd.DataFrame:
    """What calling every tumour from each confidence up would give."""
    groups = answers.rows.groupby("confidence")["right"]
    n, hits = groups.size()[::-1].cumsum(), groups.sum()[::-1].cumsum()
    table = pd.DataFrame({"share_called": n / len(answers.rows)} | _accuracy(hits, n))
    return table.reset_index()


def _counts(rows: pd.DataFrame, groups: "pd.Series[str]") -> pd.DataFrame:
    """One row a group. A tumour whose group is blank is in none."""
    flags = rows[["nameable", "right", "called"]]
    flags = flags.assign(tumours=True, called_right=rows["called"] & rows["right"])
    return flags[groups != ""].groupby(groups[groups != ""]).sum()


def _by_group(counts: pd.DataFrame) -> pd.DataFrame:
    calls: dict[str, Any] = {
        "called": counts["called"] / counts["tumours"],
        "called_accuracy": share(counts["called_right"], counts["called"])[0],
    }
    return counts[["tumours"]].assign(**_accuracy(counts["right"], counts["nameable"]), **calls)


def by_study(answers: Answers) -> pd.DataFrame:
    return _by_group(_counts(answers.rows, answers.rows["study"])).reset_index()


def by_subgroup(answers: Answers) -> pd.DataFrame:
    """Fisher's test sets each subgroup against the other tumours with a value in its column."""
    tables = {}
    for column, values in answers.subgroups.items():
        counts = _counts(answers.rows, values)
        outcomes = np.column_stack([counts["right"], counts["nameable"] - counts["right"]])
        tests = [
            fisher_exact([inside, rest]).pvalue if inside.any() and rest.any() else np.nan
            for inside, rest in zip(outcomes, outcomes.sum(axis=0) - outcomes, strict=True)
        ]
        tables[column] = table = _by_group(counts)
        table.insert(list(table).index("called"), "fisher_p", tests)
    if not tables:
        return pd.DataFrame()
    return pd.concat(tables, names=["column", "subgroup"]).reset_index()
