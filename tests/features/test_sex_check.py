import numpy as np
import pytest

from tumortracer_tools.features.assay import TRANSCRIPTOME
from tumortracer_tools.features.cohort import as_cohort
from tumortracer_tools.features.expression.sex_check import SEX_CHECK, Y_GENES
from tumortracer_tools.features.table import FeatureTable, SampleInfo


def expression(y_level, background=0):
    others = np.linspace(background, 500, 1000) * (np.arange(1000) > 200 if not background else 1)
    features = [*Y_GENES, *(f"gene:G{n}" for n in range(len(others)))]
    matrix = np.array([[*[y_level] * len(Y_GENES), *others]], np.float32)
    return FeatureTable.of_matrix("expression", {"S": SampleInfo(TRANSCRIPTOME)}, features, matrix)


def finding(cohort):
    return cohort.info("S")["expression"].accounting.get(SEX_CHECK, "")


@pytest.mark.parametrize(
    ("sex", "y_level", "background", "words"),
    [
        ("female", 20, 0, "are expressed"),
        ("male", 0, 0, "unless the tumour has lost Y"),
        ("female", 0, 0, None),
        ("male", 20, 0, None),
        ("male", 0.8, 0, None),  # what stroma gives a tumour that has lost Y
        ("female", 40, 30, None),  # an array's background
        ("male", np.nan, 0, None),
        (None, 20, 0, None),
    ],
)
def test_a_contradiction_is_logged_and_recorded(sex, y_level, background, words, caplog):
    found = finding(as_cohort(expression(y_level, background), sex=sex))
    if words:
        assert words in found and words in caplog.text
    else:
        assert not found and not caplog.text


def test_a_corrected_sex_clears_the_finding_and_one_is_logged_once(caplog):
    wrong = as_cohort(as_cohort(expression(20), sex="F"))
    assert len(caplog.records) == 1
    assert finding(wrong) and not finding(as_cohort(wrong, sex="M"))
