"""Small models of every method, trained on simulated tumours."""

import json
import shutil
from dataclasses import replace
from functools import cache

import pytest

from tumortracer_tools.example import write_cohort
from tumortracer_tools.features.calls import call_to_features
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.copy_number import cn_to_genes
from tumortracer_tools.features.expression import expr_to_features
from tumortracer_tools.features.options import FeatureOptions
from tumortracer_tools.library.train import train
from tumortracer_tools.library.workflow import write_predictions


@pytest.fixture(scope="session")
def simulated(tmp_path_factory):
    """A cohort and its labels. Colorectal, lung and skin tumours take turns."""
    files = write_cohort(tmp_path_factory.mktemp("simulated"), per_class=20, calls=60)
    tables = [
        call_to_features([files.calls]),
        cn_to_genes([files.segments], FeatureOptions(build=files.build)),
        expr_to_features([files.expression]),
    ]
    return Cohort.of(tables), files.labels


@pytest.fixture(scope="session")
def trained(simulated):
    model = cache(lambda method: train(*simulated, method=method, folds=2))
    return lambda method="ensemble": model(method)


@pytest.fixture(scope="session")
def named(simulated):
    """The first tumours under other names. Those in `marked` have unusable calls."""

    def cohort(*names, marked=()):
        renaming = dict(zip(simulated[0].samples, names, strict=False))
        tables = [t.renamed(renaming) for t in simulated[0].select(renaming).tables.values()]
        for name in marked:
            info = tables[0].samples[name]
            tables[0].samples[name] = replace(info, problems=("<i>x</i>.vcf is cut short",))
        return Cohort.of(tables)

    return cohort


@pytest.fixture(scope="session")
def reported(trained, tmp_path_factory):
    """Predict a cohort, and give the report folder; predictions.tsv lies beside it."""

    def report(cohort, model=None, pdf=False):
        folder = tmp_path_factory.mktemp("run")
        table, pages = folder / "predictions.tsv", folder / "report"
        pages.mkdir()
        write_predictions(model or trained(), cohort, table, pages, pdf)
        return pages

    return report


@pytest.fixture(scope="session")
def read_json():
    return lambda path: json.loads(path.read_text())


@pytest.fixture(scope="session")
def program():
    def find(name):
        return shutil.which(name) or pytest.skip(f"{name} is not on PATH; see .ci/report-tools")

    return find
