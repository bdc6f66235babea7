"""Numbers and phrases that every kind of report words alike."""

from typing import Any

from tumortracer_tools.taxonomy import site_name

RESEARCH_USE = (
    "For research use only. This is not a diagnostic device, and its answer does not replace a "
    "pathologist's."
)


def percent(share: float | None) -> str:
    """Never 0% or 100%, which no model or sample of patients can vouch for."""
    if share is None:
        return "not known"
    if share > 0.99:
        return "over 99%"
    return "under 1%" if share < 0.01 else f"{share:.0%}"


def measure_of(method: str) -> str:
    """Only the ensemble is calibrated; the published methods give shares of their trees' votes."""
    return "probability" if method == "ensemble" else "score"


def amount(value: float, measure: str) -> str:
    """A score is no percentage, so that nobody reads it as a chance."""
    if measure == "probability":
        return percent(value)
    return "over 0.99" if value > 0.99 else f"{value:.2f}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def tally(tumours: int, called: int) -> str:
    return f"{counted(tumours, 'tumour')}: {called:,} called, {tumours - called:,} with no call"


def wider_answers(prediction: dict[str, Any]) -> dict[str, str]:
    """What can be said without a call. Empty for a tumour that was called."""
    answers = {}
    if group := prediction["group"]:
        answers["Group"] = f"{group} ({percent(prediction['group_probability'])})"
    if shortlist := prediction["shortlist"]:
        answers["Shortlist"] = "; ".join(map(site_name, shortlist.split(";")))
    return answers if prediction["called"] != "yes" else {}
