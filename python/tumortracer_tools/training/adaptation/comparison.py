"""The parent and the adapted model on the same held-out tumours."""

from typing import Any

import numpy as np
import pandas as pd

from tumortracer_tools.evaluation import metrics
from tumortracer_tools.evaluation.answers import compare
from tumortracer_tools.taxonomy import OTHER


class Comparison:
    """One view of two predictions tables of the same tumours. Each pair is before and after."""

    def __init__(
        self, view: str, before: pd.DataFrame, after: pd.DataFrame, labels: pd.DataFrame
    ) -> None:
        tables = [table.loc[[view]].set_index("sample") for table in (before, after)]
        truth = labels.loc[tables[0].index]
        self.patients = truth["patient"].nunique()
        self.answers = [compare(t, "site", truth["site"], truth["site"] != OTHER) for t in tables]
        # The gain in accuracy, and its standard error with each patient's tumours as one cluster.
        old, new = (answers.rows[answers.rows["nameable"]]["right"] for answers in self.answers)
        gains = new.astype(int) - old
        self.gain = gains.mean()
        by_patient = (gains - self.gain).groupby(truth["patient"]).sum()
        self.error = np.sqrt((by_patient**2).sum()) / max(len(gains), 1)

    def summaries(self) -> list[Any]:
        tables = map(metrics.summary, self.answers)
        return [table.set_index("measure").to_dict("index") for table in tables]
