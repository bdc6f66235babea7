"""The validation report: the parent and the adapted model on the same held-out tumours."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from tumortracer_tools import __version__
from tumortracer_tools.evaluation import metrics
from tumortracer_tools.evaluation.answers import compare
from tumortracer_tools.model.model import Model
from tumortracer_tools.report.wording import RESEARCH_USE
from tumortracer_tools.taxonomy import OTHER, site_name
from tumortracer_tools.training.adaptation.amendment import Change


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
        return [metrics.summary(one).set_index("measure").to_dict("index") for one in self.answers]


def validation_page(
    model: Model,
    changes: Sequence[Change],
    before: pd.DataFrame,
    after: pd.DataFrame,
    labels: pd.DataFrame,
) -> str:
    loaders = [PackageLoader(__name__, "."), PackageLoader("tumortracer_tools.report")]
    environment = Environment(
        loader=ChoiceLoader(loaders), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters |= {"site_name": site_name, "percent": _percent}
    local, whole = model.provenance["local"], Comparison("", before, after, labels)
    by_site = [metrics.per_class(one).to_dict("records") for one in whole.answers]
    return environment.get_template("validation.html").render(
        model=model,
        parent=model.provenance["parent"],
        local=local,
        untested=[site for site in model.sites if site not in local["sites"]],
        whole=whole,
        by_site=zip(*by_site, strict=True),
        calibrations=[metrics.calibration(one).to_dict("records") for one in whole.answers],
        changes=[(one, Comparison(one.combination.name, before, after, labels)) for one in changes],
        target=metrics.TARGET_ACCURACY,
        version=__version__,
        notice=RESEARCH_USE,
    )


def _percent(share: float, digits: int = 0) -> str:
    return "n/a" if np.isnan(share) else f"{share:.{digits}%}"
