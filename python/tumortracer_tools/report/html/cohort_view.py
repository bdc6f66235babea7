"""What the cohort page shows: a row a tumour, and the values by which to count and filter them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from tumortracer_tools.features.registry import EVIDENCE
from tumortracer_tools.report.content.clonality import MOST_SAMPLES
from tumortracer_tools.taxonomy import site_name
from tumortracer_tools.wording import capitalised, tally

_MOST_CHOICES = 100  # a sheet's column with more values gets no filter; it can be searched
_MOST_COLUMNS = 20
Facet = tuple[str, str]  # its source and its title, since a sheet's column may have any name
_ANSWER = ("prediction", "Answer")
_SITE = ("prediction", "Calls by site")
_REASON = ("prediction", "Reasons for no call")
_GROUP = ("prediction", "Groups without a call")
_AGREEMENT = ("prediction", "Samples of one patient")
_CLONALITY = ("prediction", "One cancer with another sample?")
_INPUTS = ("prediction", "Inputs")
_WARNING = ("prediction", "Warnings")
_CHARTS = (_SITE, _REASON, _GROUP, _AGREEMENT, _CLONALITY)


class Choice(NamedTuple):
    tag: int  # on the rows that have this value
    text: str
    tumours: int


def cohort_view(index: dict[str, Any]) -> dict[str, Any]:
    """What cohort.html needs besides the index. A row is a tumour, its last cells and its tags."""
    tumours = sorted(index["tumours"], key=lambda t: t["patient"] or t["prediction"]["sample"])
    agreements = _agreements(tumours)
    columns = list(dict.fromkeys(name for tumour in tumours for name in tumour["sheet"]))
    columns = columns[:_MOST_COLUMNS]
    has_patients = any(tumour["patient"] for tumour in tumours)
    values = [_values(tumour, agreements.get(tumour["patient"], ""), columns) for tumour in tumours]
    choices = _choices(values)
    tags = {(facet, choice.text): choice.tag for facet in choices for choice in choices[facet]}
    rows = []
    for tumour, facets in zip(tumours, values, strict=True):
        cells = [tumour["patient"] or ""] * has_patients
        cells += [agreements.get(tumour["patient"], ""), _relatives(tumour)] * bool(agreements)
        cells += [*(tumour["sheet"].get(name, "") for name in columns), _inputs(tumour)]
        rows.append((tumour, cells, [tags[value] for value in facets if value in tags]))
    called = sum(tumour["prediction"]["called"] == "yes" for tumour in tumours)
    headings = ["Sample", "Answer", capitalised(index["measure"]), "Type, or what can be said"]
    headings += ["Patient"] * has_patients + ["Their sites", "One cancer?"] * bool(agreements)
    outcomes = "; ".join(f"{text}: {n:,}" for text, n in Counter(agreements.values()).most_common())
    pairs = Counter(text for tumour in tumours for text in tumour["same_patient"].values())
    return {
        "headline": tally(len(tumours), called),
        "has_calls": called > 0,
        "patients": f"{len(agreements):,} ({outcomes})" if agreements else "",
        "pairs": "; ".join(f"{text}: {n // 2:,}" for text, n in pairs.most_common())
        or f"not compared, since there are over {MOST_SAMPLES} of a patient",
        "headings": [*headings, *map(_title, columns), "Inputs"],
        "rows": rows,
        "charts": [(facet[1], choices[facet]) for facet in _CHARTS if facet in choices],
        "filters": [
            (facet[1], options)
            for facet, options in choices.items()
            if facet not in _CHARTS and options[0].tumours < len(rows)
        ],
    }


def agreement(predictions: Sequence[dict[str, Any]]) -> str:
    """Whether a patient's samples agree: by their calls, or without two, by their best sites."""
    calls = [row["site"] for row in predictions if row["called"] == "yes"]
    ranked = [row["site"] for row in predictions if row["site"]]
    if len(calls) > 1:
        return "calls agree" if len(set(calls)) == 1 else "calls disagree"
    if len(ranked) > 1:
        return "same best site" if len(set(ranked)) == 1 else "different best sites"
    return "too few usable"


def _agreements(tumours: Sequence[dict[str, Any]]) -> dict[str, str]:
    samples: dict[str, list[dict[str, Any]]] = {}
    for tumour in tumours:
        if patient := tumour["patient"]:
            samples.setdefault(patient, []).append(tumour["prediction"])
    return {patient: agreement(rows) for patient, rows in samples.items() if len(rows) > 1}


def _relatives(tumour: dict[str, Any]) -> str:
    return "; ".join(f"{name}: {verdict}" for name, verdict in tumour["same_patient"].items())


def _title(column: str) -> str:
    return capitalised(column.replace("_", " "))


def _inputs(tumour: dict[str, Any]) -> str:
    used = tumour["prediction"]["inputs"].split("+")
    return ", ".join(evidence.title for kind, evidence in EVIDENCE.items() if kind in used)


def _values(tumour: dict[str, Any], agreed: str, columns: list[str]) -> list[tuple[Facet, str]]:
    row = tumour["prediction"]
    if row["called"] == "yes":
        values = [(_ANSWER, "called"), (_SITE, site_name(row["site"]))]
    else:
        codes = row["reason_code"].replace("_", " ").split(";")
        values = [(_ANSWER, "no call"), *((_REASON, code) for code in codes)]
        values.append((_GROUP, row["group"]))
    values += [(_AGREEMENT, agreed), (_INPUTS, _inputs(tumour))]
    values += [(_CLONALITY, text) for text in sorted(set(tumour["same_patient"].values()))]
    values.append((_WARNING, "with a warning" * bool(tumour["warnings"])))
    values += [(("sheet", _title(c)), tumour["sheet"].get(c, "")) for c in columns]
    return [(facet, text) for facet, text in values if text]


def _choices(values: Sequence[Sequence[tuple[Facet, str]]]) -> dict[Facet, list[Choice]]:
    """Each facet's values, the commonest first."""
    counts = Counter(value for facets in values for value in facets)
    choices: dict[Facet, list[Choice]] = {facet: [] for facet, _ in counts}
    for tag, ((facet, text), n) in enumerate(sorted(counts.items(), key=lambda c: (-c[1], c[0]))):
        choices[facet].append(Choice(tag, text, n))
    return {
        f: options
        for f, options in choices.items()
        if f in _CHARTS or len(options) <= _MOST_CHOICES
    }
