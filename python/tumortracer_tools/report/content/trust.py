"""How far to trust an answer, from the held-out figures that the model carries."""

from collections.abc import Iterator
from typing import Any

from tumortracer_tools.model.model import StoredModel
from tumortracer_tools.taxonomy import OTHER, site_name, type_name
from tumortracer_tools.wording import counted, measure_of, percent

FEWEST_ALIKE, _FEWEST_FOR_PERCENT = 20, 100


def trust(model: StoredModel, setting: str, prediction: dict[str, Any]) -> dict[str, Any]:
    held_out = model.accuracy.get(setting)
    if not held_out:
        none = "The model carries no accuracy figures for this combination of inputs."
        return {"setting": setting, "statements": [none], "classes": [], "wrongly_given_to": {}}
    if prediction["called"] == "yes":
        statements = [_calls_like_this(held_out, prediction, measure_of(model.method))]
        mistakes = _mistakes(held_out, prediction["site"])
        classes = _classes(model, held_out, prediction)
    else:
        statements = [_no_calls(held_out), *_wider_answers(held_out, prediction)]
        classes, mistakes = [], {}
    return {
        "setting": setting,
        "statements": [*statements, *_source(model, held_out, prediction["site"])],
        "classes": classes,
        "wrongly_given_to": mistakes,
    }


def _source(model: StoredModel, held_out: dict[str, Any], site: str) -> Iterator[str]:
    """A model that does not say how it was tested was cross-validated by patient."""
    how = held_out.get("held_out")
    if how == "studies":
        studies = len(held_out.get("studies", ()))
        yield (
            f"These figures come from whole studies{f' ({studies})' * bool(studies)}, each left "
            "out of the training that it tested."
        )
    elif how == "local":
        yield (
            f"These figures come from cross-validation on {counted(held_out['n'], 'tumour')} of "
            "the laboratory that adapted the model."
        )
        if site not in model.provenance["local"]["sites"]:
            yield f"It had no case of {site_name(site)}."
    else:
        yield (
            "These figures come from cross-validation within the training cohorts. Expect lower "
            "accuracy on other hospitals' data."
        )
    if held_out.get("simulated_assay"):
        yield "The assay was simulated, by cutting down fuller ones."


def _calls_like_this(held_out: dict[str, Any], prediction: dict[str, Any], measure: str) -> str:
    value = prediction["site_probability"]
    band = next(band for band in held_out["by_probability"] if value <= band["to"])
    if band["n"] < FEWEST_ALIKE:
        text = f"Too few held-out tumours had a {measure} like this one to measure its accuracy."
        if calls := _calls(held_out):
            right = _share_of(held_out["called_accuracy"], calls)
            text += f" With these inputs, {right} held-out calls named the right site."
        return text
    low, high = (
        f"{band[end]:.0%}" if measure == "probability" else band[end] for end in ("from", "to")
    )
    span = f"over {low}" if band["to"] == 1 else f"from {low} to {high}"
    return (
        f"Answers like this one (the same inputs, and a {measure} {span}) named the right site "
        f"for {_share_of(band['right'], band['n'])} held-out tumours."
    )


def _share_of(share: float, total: int) -> str:
    """A few patients cannot vouch for a percentage."""
    part = percent(share) if total >= _FEWEST_FOR_PERCENT else round(share * total)
    return f"{part} of {total:,}"


def _calls(held_out: dict[str, Any]) -> int:
    return round(float(held_out["n"] * held_out["called"]))


def _mistakes(held_out: dict[str, Any], site: str) -> dict[str, int]:
    """The true sites of tumours that were wrongly given this one."""
    counts = {
        true: figures["mistaken_for"].get(site, 0) for true, figures in held_out["sites"].items()
    }
    commonest = sorted(filter(counts.get, counts), key=lambda true: -counts[true])[:3]
    return {"other sites" if true == OTHER else site_name(true): counts[true] for true in commonest}


def _no_calls(held_out: dict[str, Any]) -> str:
    withheld = held_out["n"] - _calls(held_out)
    text = f"With these inputs, {withheld:,} of {held_out['n']:,} held-out tumours got no call."
    if withheld < FEWEST_ALIKE:
        return text
    # The bands count a cancer of no listed site as wrong, where `site_accuracy` leaves it out.
    right = sum(band["n"] * (band["right"] or 0) for band in held_out["by_probability"])
    right -= _calls(held_out) * (held_out["called_accuracy"] or 0)
    return f"{text} The best-ranked site was wrong for {percent(1 - right / withheld)} of those."


def _wider_answers(held_out: dict[str, Any], prediction: dict[str, Any]) -> Iterator[str]:
    listed = held_out.get("uncalled_shortlist_coverage", {"n": 0})
    grouped = held_out.get("uncalled_group_accuracy", {"n": 0})
    if prediction["shortlist"] and listed["n"] >= FEWEST_ALIKE:
        yield (
            f"The shortlist held the true site for {_share_of(listed['value'], listed['n'])} "
            "whose site the model knows."
        )
    if prediction["group"] and grouped["n"] >= FEWEST_ALIKE:
        yield f"The group was right for {_share_of(grouped['value'], grouped['n'])} that had one."


def _classes(
    model: StoredModel, held_out: dict[str, Any], prediction: dict[str, Any]
) -> list[dict[str, Any]]:
    site, label = prediction["site"], prediction["cancer_type"]
    trained = model.provenance.get("patients_by_type", {})
    at_site = [name for name in model.classes if model.classes[name] == site]
    levels = [("site", site_name(site), at_site, held_out["sites"].get(site, {}))]
    if len(at_site) > 1:
        levels.append(("type", type_name(label), [label], held_out["types"].get(label, {})))
    return [
        {
            "level": level,
            "name": name,
            "training_patients": sum(trained.get(code, 0) for code in labels),
            "held_out": figures.get("n", 0),
            "recall": figures.get("recall"),
            "precision": figures.get("precision"),
        }
        for level, name, labels, figures in levels
    ]
