"""The recipe's caches and its settings, which need none of its data."""

import copy

import click
import numpy as np
import pandas as pd
import pytest

from recipes.default import accuracy, cache, trial


def test_a_result_is_made_again_only_when_something_that_it_used_changes(tmp_path):
    package, made = tmp_path / "package", []
    files = [package / "training/learners.py", package / "training/stacker.py"]
    files[0].parent.mkdir(parents=True)

    def fit(learners, stacker, setting):
        for path, text in zip(files, (learners, stacker), strict=True):
            path.write_text(text)
        key = cache.key(setting, *cache.code(cache.UNUSED_BY_FIT, package))
        return cache.cached(tmp_path / f"{key}.pickle", lambda: made.append(key) or len(made))

    runs = [("a", "a", 1), ("a", "b", 1), ("b", "b", 1), ("b", "b", 2), ("a", "a", 1)]
    assert [fit(*run) for run in runs] == [1, 1, 2, 3, 1]


def test_a_combination_is_set_beside_its_best_input_on_the_same_tumours():
    names = [f"s{at}" for at in range(50)]
    labels = pd.DataFrame(
        {"site": "lung", "cancer_type": "LUAD", "role": "tumour", "biopsy_site": ""}, names
    )

    def answers(right, count=50):
        sites = ["lung"] * right + ["skin"] * (count - right)
        return pd.DataFrame({"sample": names[:count], "site": sites, "cancer_type": "LUAD"})

    held_out = {
        "exome: calls": answers(20),
        "expression": answers(36),
        "exome: calls + expression": answers(30, 40),
        "exome: calls + sex": answers(50),
    }
    site, of_type = accuracy.more_evidence(held_out, labels).to_numpy().tolist()
    assert site[1:] == ["site", 40, 0.75, "expression", 0.9, pytest.approx(0.5**6)]
    assert (of_type[3], of_type[-1]) == (1, 1)


def test_a_comparison_tells_a_worse_prior_from_worse_evidence():
    names = [f"s{at}" for at in range(60)]
    labels = pd.DataFrame({"site": ["lung", "skin"] * 30, "study": "one"}, names)
    odds = np.linspace(1.5, 6, 60) ** np.tile([1, -1], 30)  # of the lung, and always right

    def answers(odds):
        lung = odds / (1 + odds)
        table = {"sample": names, "p_lung": lung, "p_skin": 1 - lung}
        best = {"site": np.where(lung > 0.5, "lung", "skin"), "site_probability": 0.6}
        return {("tumours", "calls"): pd.DataFrame(table | best)}

    models = {"first": answers(odds), "prior": answers(odds * 9), "evidence": answers(odds**0.3)}
    first, prior, evidence = accuracy.comparison(models, labels).to_dict("records")
    assert (first["site"], prior["site"], evidence["site"]) == (1, 0.5, 1)
    assert (prior["p of site"], evidence["p of site"]) == (pytest.approx(2 * 0.5**30), 1)
    assert prior["log loss"] > first["log loss"] + 0.2
    assert prior["loss given the mix"] == pytest.approx(first["loss given the mix"], abs=1e-3)
    assert evidence["loss given the mix"] > first["loss given the mix"] + 0.2
    assert evidence["p of loss given the mix"] < 1e-6


def test_a_trial_changes_settings_by_name(monkeypatch):
    for name in ("ENCODERS", "CALIBRATION"):
        monkeypatch.setattr(trial, name, copy.deepcopy(getattr(trial, name)))
    trial.change_settings(["copy_number.rounds=3", "dna.hidden=[7, 5]", "type_share=0.125"])
    assert (trial.ENCODERS.copy_number.rounds, trial.ENCODERS.dna.hidden) == (3, [7, 5])
    assert trial.CALIBRATION.type_share == 0.125
    for mistake in ("copy_numbers.rounds=3", "dna.round=3", "rounds=many", "rounds"):
        with pytest.raises(click.BadParameter, match="no setting"):
            trial.change_settings([mistake])
