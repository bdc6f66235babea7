import numpy as np
import pytest

from tumortracer_tools.errors import InputError
from tumortracer_tools.features.encoding.formula import Scope

COUNTS = np.array([[0, 3, np.nan], [2, 2, 4]], np.float32)


def value(formula, counts=COUNTS):
    return Scope(len(counts), {"filled": "fill(counts, 0)"}, {"counts": counts}).matrix([formula])


@pytest.mark.parametrize(
    ("formula", "rows"),
    [
        ("sum(filled) / 2", [[1.5], [4]]),
        ("known(counts) + (filled > 2)", [[1, 2, 0], [1, 1, 2]]),
        ("~sum(counts == 0) & (highest(filled) >= 4)", [[0], [1]]),
        ("join(1, where(filled, -1, 5))", [[1, 5, -1, 5], [1, -1, -1, -1]]),
    ],
)
def test_formulas_work_by_sample(formula, rows):
    assert value(formula).tolist() == rows


@pytest.mark.parametrize(
    "formula", ["counts.T", "counts[0]", "open('x')", "'text'", "[1]", "1 < 2 < 3", "lambda: 1"]
)
def test_nothing_but_arithmetic_is_allowed(formula):
    with pytest.raises(InputError, match="may not hold"):
        value(formula)
