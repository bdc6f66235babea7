"""The page that sets an adapted model beside its parent, on the same held-out tumours."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tumortracer_tools.evaluation import metrics
from tumortracer_tools.model.model import StoredModel
from tumortracer_tools.training.adaptation.amendment import Amendment
from tumortracer_tools.training.adaptation.comparison import Comparison

from . import templates


def validation_page(
    model: StoredModel,
    changes: Sequence[Amendment],
    before: pd.DataFrame,
    after: pd.DataFrame,
    labels: pd.DataFrame,
) -> str:
    templates().filters["percent"] = _percent
    local, whole = model.provenance["local"], Comparison("", before, after, labels)
    tables = [metrics.per_class(answers).set_index("class") for answers in whole.answers]
    sites = tables[1].index.union(tables[0].index, sort=False)
    by_site = [
        table.reindex(sites).fillna({"n": 0, "wrong_calls": 0}).reset_index().to_dict("records")
        for table in tables
    ]
    comparisons = [Comparison(change.combination.name, before, after, labels) for change in changes]
    wrong = metrics.discordant(whole.answers[1]).query("called == 'yes'")
    page = templates().get_template("validation.html")
    return page.render(
        model=model,
        parent=model.provenance["parent"],
        local=local,
        untested=[site for site in model.sites if site not in local["sites"]],
        whole=whole,
        by_site=zip(*by_site, strict=True),
        wrong_calls=list(wrong[["label", "answer"]].value_counts().items()),
        calibrations=[metrics.calibration(answers).to_dict("records") for answers in whole.answers],
        changes=zip(changes, comparisons, strict=True),
        target=metrics.TARGET_ACCURACY,
    )


def _percent(share: float, digits: int = 0) -> str:
    return "n/a" if np.isnan(share) else f"{share:.{digits}%}"
