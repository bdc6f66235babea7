"""Everything that a tumour's report says, as the JSON from which its pages are made."""

import os
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import numpy as np

from tumortracer_tools.errors import InputError
from tumortracer_tools.features.expression.sex_check import SEX_CHECK
from tumortracer_tools.features.findings.profiles import ClassProfiles
from tumortracer_tools.features.findings.reporter import Leading, Summary
from tumortracer_tools.features.findings.tumour import Tumour
from tumortracer_tools.features.registry import EVIDENCE
from tumortracer_tools.kinds import Kind
from tumortracer_tools.model.model import StoredModel
from tumortracer_tools.model.scores import Scores
from tumortracer_tools.taxonomy import OTHER, site_name, type_name
from tumortracer_tools.version import __version__
from tumortracer_tools.wording import RESEARCH_USE, amount, measure_of

from .evidence import evidence
from .explanation import Explained
from .next_steps import next_steps
from .patient import clinical_context
from .stains import stain_effects
from .trust import trust

FORMAT_VERSION = 1
_DRAWN_SITES = 2


def content(
    model: StoredModel,
    profiles: ClassProfiles,
    scores: Scores,
    at: int,
    explained: Explained,
    prediction: dict[str, Any],
) -> dict[str, Any]:
    """`at` is the sample's row in `scores`, and `prediction` its row of the predictions table."""
    tumour, measure, ranked = explained.tumour, measure_of(model.method), bool(explained.sites)
    ranking, setting = _ranking(model, scores, at, explained), scores.settings[at]
    label, used = (explained.types[0], scores.inputs[at]) if ranked else ("", ())
    sex_checks = (measured.info.accounting.get(SEX_CHECK) for measured in tumour.inputs.values())
    stains = tumour.context.read_stains()
    # The held-out tumours had no stains, so these must not move an answer among surer ones.
    unstained = (scores.unstained or scores).sites[at].max().round(4)
    tested = prediction | {"site_probability": min(unstained, prediction["site_probability"] or 0)}
    found = findings(tumour, used, profiles, label)
    return {
        "format": FORMAT_VERSION,
        "sample": tumour.sample,
        "date": today(),
        "headline": _headline(prediction, measure),
        "warnings": [f"The patient is {text}." for text in sex_checks if text],
        "measure": measure,
        "prediction": prediction,
        "ranking": ranking,
        "unnamed": _unnamed(model, scores, at) if ranked and measure == "probability" else None,
        "trust": trust(model, setting, tested) if ranked else None,
        "context": clinical_context(model, tumour.context),
        "findings": found,
        "next_steps": next_steps(model, setting, prediction, ranking, stains.done, found),
        "stains": stain_effects(model, scores, at, stains.results, ranking),
        "evidence": evidence(explained, profiles, ranking[0]["value"]) if ranking[1:] else None,
        "figures": figures_of(
            tumour, used, profiles, Leading(label, explained.sites[:_DRAWN_SITES])
        ),
        "sex": tumour.context.sex,
        "inputs": {
            kind: {
                "used": kind in scores.inputs[at],
                "assay": measured.info.assay.name,
                "build": measured.info.build,
                "problems": list(measured.info.problems),
                "accounting": dict(measured.info.accounting),
            }
            for kind, measured in tumour.inputs.items()
        },
        "model": about_model(model),
        "tumortracer": __version__,
        "notice": RESEARCH_USE,
    }


def today() -> str:
    """The local date, or that of SOURCE_DATE_EPOCH, with which two runs give the same files."""
    if not (seconds := os.environ.get("SOURCE_DATE_EPOCH")):
        return datetime.now().astimezone().date().isoformat()
    try:
        return datetime.fromtimestamp(int(seconds), UTC).date().isoformat()
    except (ValueError, OverflowError, OSError):
        raise InputError("SOURCE_DATE_EPOCH must be a number of seconds since 1970") from None


def about_model(model: StoredModel) -> dict[str, Any]:
    return {
        "name": model.name,
        "method": model.method,
        "fingerprint": model.fingerprint,
        "adapted_from": model.provenance.get("parent"),
        "trained_with": model.manifest.trained_with,
        "patients": model.provenance.get("patients"),
        "source": model.provenance.get("source", ""),
    }


def findings(tumour: Tumour, used: Sequence[Kind], profiles: ClassProfiles, label: str) -> Summary:
    """What was found, whatever the model makes of it. An unusable input shows nothing."""
    summary: Summary = {}
    for kind, measured in tumour.inputs.items():
        if not measured.info.problems:
            reporter, beside = EVIDENCE[kind].reporter, label if kind in used else None
            summary |= reporter.summary(measured, profiles, beside, tumour.context)
    return summary


def figures_of(
    tumour: Tumour, used: Sequence[Kind], profiles: ClassProfiles, leading: Leading
) -> Summary:
    """The numbers behind the figures: the tumour beside the usual pictures."""
    return {
        name: picture
        for kind in used
        for name, figure in EVIDENCE[kind].reporter.figures.items()
        if (picture := figure.numbers(tumour.inputs[kind], profiles, leading))
    }


def _headline(prediction: dict[str, Any], measure: str) -> str:
    if prediction["called"] != "yes":
        return f"No call, because {prediction['reason']}."
    site, label = prediction["site"], prediction["cancer_type"]
    text = (
        f"The likely origin is {site_name(site)} "
        f"({measure} {amount(prediction['site_probability'], measure)})"
    )
    if label != site:
        text += f", as {type_name(label)} ({amount(prediction['type_probability'], measure)})"
    return f"{text}."


def _ranking(
    model: StoredModel, scores: Scores, at: int, explained: Explained
) -> list[dict[str, Any]]:
    index = {site: column for column, site in enumerate(model.sites)}
    values = scores.sites[at].round(4).tolist()
    alone = {
        kind: sites[at].round(4).tolist()
        for kind, sites in scores.by_input.items()
        if not np.isnan(sites[at, 0])
    }
    bare = None if scores.without_context is None else scores.without_context[at].round(4).tolist()
    return [
        {
            "site": site,
            "site_name": site_name(site),
            "cancer_type": label,
            "type_name": type_name(label),
            "value": values[index[site]],
            "by_input": {kind: sites[index[site]] for kind, sites in alone.items()},
            "without_context": bare and bare[index[site]],
        }
        for site, label in zip(explained.sites, explained.types, strict=True)
    ]


def _unnamed(model: StoredModel, scores: Scores, at: int) -> float:
    """The probability of the cancers that have no listed site."""
    is_other = [site == OTHER for site in model.classes.values()]
    return float(scores.types[at, is_other].sum().round(4))
