"""What would settle the origin: another input, or stains."""

from collections.abc import Collection
from typing import Any

from tumortracer_tools.features.findings.reporter import Summary
from tumortracer_tools.model.model import StoredModel
from tumortracer_tools.model.scores import added_input

from .stains import suggested_stains
from .trust import FEWEST_ALIKE

_MOST_LEADING, _LEAST_LEADING = 4, 0.05
_FAINT = 0.1  # the allele fraction of a clonal mutation, if a fifth of the cells are tumour


def next_steps(
    model: StoredModel,
    setting: str,
    prediction: dict[str, Any],
    ranking: list[dict[str, Any]],
    stains_done: Collection[str],
    findings: Summary,
) -> dict[str, Any]:
    shortlist = prediction["shortlist"].split(";")
    leading = [
        site for site in ranking if site["site"] in shortlist or site["value"] >= _LEAST_LEADING
    ]
    is_called = prediction["called"] == "yes"
    inputs = [] if is_called else further_inputs(model, setting)
    has = {*prediction["inputs"].split("+"), *(step["input"] for step in inputs)}
    return {
        "inputs": inputs,
        "other_assays": [] if is_called else _other_assays(model, has),
        "signs_of_little_tumour": [] if is_called else _little_tumour(prediction, findings),
        "stains": suggested_stains(
            {site["site"]: site["cancer_type"] for site in leading[:_MOST_LEADING]}, stains_done
        ),
    }


def _other_assays(model: StoredModel, has: Collection[str]) -> list[dict[str, Any]]:
    """Those that few held-out tumours had beside the present inputs, with their figures alone."""
    return [
        {
            "input": kind,
            "called": alone["called"],
            "right": alone["called_accuracy"],
            "n": alone["n"],
        }
        for kind in ("expression", "genome_spectrum")
        if kind not in has
        and (alone := model.accuracy.get(kind))
        and alone["called"]
        and alone["n"] >= FEWEST_ALIKE
    ]


def _little_tumour(prediction: dict[str, Any], findings: Summary) -> list[str]:
    fractions = [change["allele_fraction"] for change in findings.get("mutations", ())]
    codes = prediction["reason_code"].split(";")
    signs = {
        "the inputs show almost no change": "weak_evidence" in codes,
        "no cancer gene is mutated": findings.get("mutations") == [],
        f"every mutation is in under {_FAINT:.0%} of the reads": bool(fractions)
        and all(f is not None and f < _FAINT for f in fractions),
        "the expression may be that of normal tissue": "normal_tissue" in codes
        or findings.get("surrounding_tissue", {}).get("share", 0) > 0.5,
    }
    return [sign for sign, holds in signs.items() if holds]


def further_inputs(model: StoredModel, setting: str) -> list[dict[str, Any]]:
    """For each missing input, the share of uncalled tumours that it gave a call; the best first."""
    held_out = model.accuracy.get(setting)
    if not held_out or held_out["called"] == 1:
        return []
    gains = {}
    for richer, other in model.accuracy.items():
        if (added := added_input(setting, richer)) and other["n"] >= FEWEST_ALIKE:
            # Without tumours measured both ways, the gain in calls stands in for it.
            gained = (other["called"] - held_out["called"]) / (1 - held_out["called"])
            gains[added] = {"called": gained, "right": None, "n": other["n"], "paired": False}
    for added, gain in held_out.get("further_inputs", {}).items():
        if gain["n"] >= FEWEST_ALIKE:
            right = round(gain["right"] / gain["called"], 4) if gain["called"] else None
            share = gain["called"] / gain["n"]
            gains[added] = {"called": share, "right": right, "n": gain["n"], "paired": True}
    rows = [
        {"input": name, **gain, "called": round(gain["called"], 4)} for name, gain in gains.items()
    ]
    return sorted((row for row in rows if row["called"] > 0), key=lambda row: -row["called"])
