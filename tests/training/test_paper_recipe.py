"""The shipped paper models' test figures hold only while the recipe deals patients as it did."""

from pathlib import Path

import pandas as pd


def test_the_deal_is_that_of_the_shipped_models(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    from recipes.papers.workspace import fifths

    tumours = pd.DataFrame({"sample": list("LKJIHGFEDCBA"), "site": ["lung", "skin", "lung"] * 4})
    assert fifths(tumours).tolist() == [1, 4, 4, 3, 1, 0, 2, 3, 0, 2, 0, 1]
