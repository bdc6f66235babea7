"""What the cohort page shows: a row a tumour, and the values by which to count and filter them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tumortracer_tools.features.registry import EVIDENCE
from tumortracer_tools.taxonomy import site_name, type_name
from tumortracer_tools.wording import amount, capitalised, counted, wider_answers

_MOST_CHOICES = 100  # a sheet's column with more values is searched, and not chosen from
_MOST_COLUMNS = 20
Facet = tuple[str, str]  # its source and its title, since a sheet's column may have any name
_ANSWER, _SITE, _REASON, _GROUP, _AGREEMENT, _INPUTS, _WARNING = (
    ("prediction", title)
    for title in (
        "Answer",
        "Calls by site",
        "Reasons for no call",
        "Groups without a call",
        "Samples of one patient",
        "Inputs",
        "Warnings",
    )
)
_CHARTS = (_SITE, _REASON, _GROUP, _AGREEMENT)


class Choice(NamedTuple):
    tag: int  # on the rows that have this value
    text: str
    tumours: int


class TumourRow(NamedTuple):
    file: str
    sample: str
    called: bool
    answer: str
    value: float
    shown_value: str
    detail: str
    note: str
    warning: str
    cells: Sequence[str]  # under the headings after these
    tags: str


@dataclass(frozen=True)
class CohortView:
    headline: str
    patients: str  # a sentence, or empty
    headings: Sequence[str]
    rows: Sequence[TumourRow]
    charts: Sequence[tuple[str, Sequence[Choice]]]
    filters: Sequence[tuple[str, Sequence[Choice]]]


def cohort_view(index: dict[str, Any]) -> CohortView:
    tumours = sorted(index["tumours"], key=lambda t: t.get("patient") or t["prediction"]["sample"])
    agreements = _agreements(tumours)
    columns = list(dict.fromkeys(name for tumour in tumours for name in tumour.get("sheet", {})))
    columns = columns[:_MOST_COLUMNS]
    has_patients = any(tumour.get("patient") for tumour in tumours)
    values = [
        _values(tumour, agreements.get(tumour.get("patient"), ""), columns) for tumour in tumours
    ]
    choices = _choices(values)
    tags = {(facet, one.text): one.tag for facet, options in choices.items() for one in options}
    rows = []
    for tumour, facets in zip(tumours, values, strict=True):
        cells = [tumour.get("patient") or ""] * has_patients
        cells += [agreements.get(tumour.get("patient"), "")] * bool(agreements)
        cells += [*(tumour.get("sheet", {}).get(name, "") for name in columns), _inputs(tumour)]
        row_tags = " ".join(str(tags[value]) for value in facets if value in tags)
        rows.append(_row(tumour, index["measure"], cells, row_tags))
    called = sum(row.called for row in rows)
    headings = ["Sample", "Answer", capitalised(index["measure"]), "Type, or what can be said"]
    headings += ["Patient"] * has_patients + ["Its samples"] * bool(agreements)
    outcomes = Counter(agreements.values()).most_common()
    return CohortView(
        headline=(
            f"{counted(len(rows), 'tumour')}: {called:,} called, "
            f"{len(rows) - called:,} with no call."
        ),
        patients=(
            f"Patients with several samples: {len(agreements):,} "
            f"({'; '.join(f'{outcome}: {n:,}' for outcome, n in outcomes)})."
        )
        * bool(agreements),
        headings=[*headings, *map(_title, columns), "Inputs"],
        rows=rows,
        charts=[(facet[1], choices[facet]) for facet in _CHARTS if facet in choices],
        filters=[
            (facet[1], options)
            for facet, options in choices.items()
            if facet not in _CHARTS and options[0].tumours < len(rows)
        ],
    )


def agreement(predictions: Sequence[dict[str, Any]]) -> str:
    """Of one patient's samples. Calls decide; without two of them, the best-ranked sites do."""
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
        if patient := tumour.get("patient"):
            samples.setdefault(patient, []).append(tumour["prediction"])
    return {patient: agreement(rows) for patient, rows in samples.items() if len(rows) > 1}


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
        codes = row.get("reason_code", "").replace("_", " ").split(";")
        values = [(_ANSWER, "no call"), *((_REASON, code) for code in codes)]
        values.append((_GROUP, row.get("group", "")))
    values += [(_AGREEMENT, agreed), (_INPUTS, _inputs(tumour))]
    values.append((_WARNING, "with a warning" * bool(tumour.get("warnings"))))
    values += [(("sheet", _title(c)), tumour.get("sheet", {}).get(c, "")) for c in columns]
    return [(facet, text) for facet, text in values if text]


def _choices(values: Sequence[Sequence[tuple[Facet, str]]]) -> dict[Facet, list[Choice]]:
    """The commonest first."""
    counts = Counter(value for facets in values for value in facets)
    choices: dict[Facet, list[Choice]] = {facet: [] for facet, _ in counts}
    for tag, ((facet, text), n) in enumerate(sorted(counts.items(), key=lambda c: (-c[1], c[0]))):
        choices[facet].append(Choice(tag, text, n))
    return {
        f: options
        for f, options in choices.items()
        if f in _CHARTS or len(options) <= _MOST_CHOICES
    }


def _row(tumour: dict[str, Any], measure: str, cells: Sequence[str], tags: str) -> TumourRow:
    row = tumour["prediction"]
    called = row["called"] == "yes"
    wider = ". ".join(f"{name}: {text}" for name, text in wider_answers(row).items())
    return TumourRow(
        file=tumour["file"],
        sample=row["sample"],
        called=called,
        answer=site_name(row["site"]) if called else "no call",
        value=row["site_probability"] if called else -1,
        shown_value=amount(row["site_probability"], measure) if called else "",
        detail=type_name(row["cancer_type"]) if called else wider,
        note=row["reason"],
        warning=" ".join(tumour.get("warnings", ())),
        cells=cells,
        tags=tags,
    )
