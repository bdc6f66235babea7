"""Reports as a library returns them."""

from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.options import PathLike
from tumortracer_tools.model.model import StoredModel
from tumortracer_tools.model.predict import quiet_score, score
from tumortracer_tools.model.scores import prediction_table
from tumortracer_tools.output import Outputs
from tumortracer_tools.report.file_names import earlier_reports
from tumortracer_tools.report.html import tumour_page
from tumortracer_tools.report.write import reports, write_reports

_SHOWN = 3


class Explanation:
    """Each tumour's report. `explanation[sample]` is its content, as in its JSON file."""

    def __init__(self, model: StoredModel, cohort: Cohort) -> None:
        self._model, self._cohort, self._scores = model, cohort, score(model, cohort)
        self.predictions: pd.DataFrame = prediction_table(model, self._scores)

    def __repr__(self) -> str:
        return f"Explanation({len(self.predictions)} tumours, model {self._model.name!r})"

    def __getitem__(self, sample: str) -> dict[str, Any]:
        if sample not in self._cohort.samples:
            raise KeyError(sample)
        context, patient = self._cohort.context, self._cohort.context[sample].patient
        others = [n for n in self._cohort.samples if patient and context[n].patient == patient]
        tumours = self._cohort.select(others or [sample])
        found = reports(self._model, tumours, quiet_score(self._model, tumours))
        return next(report for report in found if report["sample"] == sample)

    def html(self, sample: str) -> str:
        return tumour_page(self[sample])

    def write(self, folder: PathLike, pdf: bool = False) -> None:
        """The report folder, as `tumortracer predict --report` writes it."""
        with Outputs() as outputs:
            draft = outputs.folder(Path(folder), earlier_reports)
            write_reports(self._model, self._cohort, self._scores, draft, pdf)

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles apart from the notebook's.
        frames = [
            f'<iframe sandbox srcdoc="{escape(self.html(name))}" '
            'style="width:100%;height:900px;border:0"></iframe>'
            for name in self._cohort.samples[:_SHOWN]
        ]
        more = len(self.predictions) - len(frames)
        return "".join(frames) + (f"<p>{more:,} more tumours are not shown.</p>" if more else "")
