"""The quick way to the sites' probabilities, which reports use, agrees with the full one."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tumortracer_tools as tt
from tumortracer_tools.features.cohort import as_cohort
from tumortracer_tools.model.predict import score, site_scores

TABLES = sorted(Path(__file__).parents[1].glob("golden/1103bbe/tables/*.tsv.gz"))


@pytest.mark.parametrize(
    "details",
    [
        {},
        {"sex": "male", "biopsy_site": "liver", "age": 61, "excluded_sites": "lung"},
        {"stains": "CK7+, TTF-1+"},
        {"histology": "adenocarcinoma"},
    ],
)
def test_both_ways_give_the_same(details):
    model, samples = tt.load_model(), as_cohort(TABLES).samples
    cohort = as_cohort(TABLES, pd.DataFrame({"sample": samples, **details}))
    np.testing.assert_allclose(site_scores(model, cohort), score(model, cohort).sites, atol=1e-12)
