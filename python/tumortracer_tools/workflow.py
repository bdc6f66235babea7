"""What `predict` and `run` write, given a model and a cohort."""

import ctypes
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pandas as pd

from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.table_file import is_from_run, write_table
from tumortracer_tools.model.model import Model
from tumortracer_tools.model.predict import score
from tumortracer_tools.model.scores import prediction_table
from tumortracer_tools.output import whole_file, whole_folder, working, write_tsv


def write_predictions(
    model: Model, cohort: Cohort, output: Path, report: Path | None = None, pdf: bool = False
) -> pd.DataFrame:
    with working("Predicting"):
        scores = score(model, cohort)
    predictions = prediction_table(model, scores)
    with ExitStack() as outputs:
        write_tsv(predictions, outputs.enter_context(whole_file(output)))
        if report:
            from tumortracer_tools.report.earlier import earlier_reports
            from tumortracer_tools.report.write import write_reports

            folder = outputs.enter_context(whole_folder(report, earlier_reports(report)))
            write_reports(model, cohort, scores, folder, pdf)
    return predictions


def write_results(model: Model, cohort: Cohort, outdir: Path, pdf: bool = False) -> pd.DataFrame:
    """Write the feature tables, `predictions.tsv` and `report/` into `outdir`."""
    from tumortracer_tools.report.earlier import earlier_reports

    _return_freed_memory()
    names = {kind: f"{kind}.features.tsv" for kind in cohort.tables}
    earlier = [outdir / name for name in names.values() if is_from_run(outdir / name)]
    with whole_folder(outdir, earlier + earlier_reports(outdir / "report")) as draft:
        for kind, table in cohort.tables.items():
            if table.samples:
                with working(f"Writing the table of {kind}"):
                    write_table(table, draft / names[kind], by_run=True)
        return write_predictions(model, cohort, draft / "predictions.tsv", draft / "report", pdf)


def _return_freed_memory() -> None:
    """glibc keeps what the conversion of thousands of files has freed: gigabytes of it."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def example_cohort() -> Cohort:
    from tumortracer_tools.example import write_example
    from tumortracer_tools.features.featurize import featurize

    with tempfile.TemporaryDirectory() as folder:
        example = write_example(Path(folder))
        return featurize(calls=example.calls, segments=example.segments, build=example.build)
