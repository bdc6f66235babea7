"""What a method says about a cohort, and the predictions table that users get from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Probabilities
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.kinds import Kind
from tumortracer_tools.taxonomy import group_of

from .model import StoredModel

LOW_PROBABILITY, LOOKALIKE, UNUSABLE = "low_probability", "lookalike_site", "unusable_input"


class Reason(NamedTuple):
    """Why there is no call. docs/models.md lists the codes, which programs may rely on."""

    code: str
    message: str


NO_EVIDENCE = Reason("no_usable_input", "there is no input that this model can use")


@dataclass(frozen=True)
class Scores:
    samples: Sequence[str]
    types: Probabilities  # samples by model.classes; NaN where there is no evidence
    sites: Probabilities  # samples by model.sites; NaN likewise
    inputs: Sequence[tuple[Kind, ...]]  # the inputs that were used
    settings: Sequence[str]  # each sample's input combination: its key in model.accuracy
    reasons: Sequence[Sequence[Reason]]  # empty for a call
    # Only a calibrated method gives the rest.
    by_input: dict[Kind, Probabilities] = field(default_factory=dict)  # `sites` from it alone
    without_context: Probabilities | None = None  # `sites` without sex and the clinical context
    call_threshold: Probabilities | None = None  # by sample
    shortlist_threshold: Probabilities | None = None  # by sample; NaN where there is none
    unstained: "Scores | None" = None  # as they were before the stains, if any sample has some

    @property
    def confidence(self) -> Probabilities:
        """The best site's score minus the next one's, or minus 0 if there is no other site."""
        ranked = np.sort(np.pad(self.sites.round(4), ((0, 0), (1, 0))), axis=1)
        return np.asarray(ranked[:, -1] - ranked[:, -2]).round(4)


def marked_inputs(cohort: Cohort, sample: str) -> list[Reason]:
    """A problem with any input, even an unused one, may be a problem with the tumour."""
    problems = (text for info in cohort.info(sample).values() for text in info.problems)
    return [Reason(UNUSABLE, text) for text in dict.fromkeys(problems)]


def prediction_table(model: StoredModel, scores: Scores) -> pd.DataFrame:
    """One row a sample; docs/outputs.md describes the columns."""
    sites, types = np.array(model.sites), np.array(list(model.classes))
    # Rounding first makes ties, and so the answer, independent of the batch and the thread count.
    site_scores, type_scores = scores.sites.round(4), scores.types.round(4)
    has_evidence = np.isfinite(site_scores[:, 0])
    best_site = np.nan_to_num(site_scores).argmax(axis=1)
    at_best_site = np.array(list(model.classes.values())) == sites[best_site, None]
    best_type = np.where(at_best_site, np.nan_to_num(type_scores), -1).argmax(axis=1)
    reasons = [
        why or ([] if known else [NO_EVIDENCE])
        for why, known in zip(scores.reasons, has_evidence, strict=True)
    ]
    group, group_probability = _groups(model.classes, scores)
    summary = pd.DataFrame(
        {
            "sample": scores.samples,
            "site": np.where(has_evidence, sites[best_site], ""),
            "site_probability": site_scores.max(axis=1),
            "cancer_type": np.where(has_evidence, types[best_type], ""),
            "type_probability": type_scores[np.arange(len(best_type)), best_type],
            "called": ["no" if why else "yes" for why in reasons],
            "reason": ["; ".join(dict.fromkeys(r.message for r in why)) for why in reasons],
            "confidence": scores.confidence,
            "inputs": ["+".join(kinds) for kinds in scores.inputs],
            "model": model.name,
            "reason_code": [";".join(dict.fromkeys(r.code for r in why)) for why in reasons],
            "shortlist": _shortlists(model.sites, site_scores, scores.shortlist_threshold),
            "group": group,
            "group_probability": group_probability,
        }
    )
    return summary.join(pd.DataFrame(site_scores, columns=[f"p_{site}" for site in sites]))


def _shortlists(
    names: Sequence[str], sites: Probabilities, least: Probabilities | None
) -> list[str]:
    if least is None:
        return [""] * len(sites)
    order = np.argsort(-sites, axis=1, kind="stable")
    sizes = np.maximum((sites >= least[:, None]).sum(axis=1), 1) * np.isfinite(sites[:, 0] + least)
    return [
        ";".join(names[at] for at in ranking[:size])
        for ranking, size in zip(order, sizes, strict=True)
    ]


def _groups(classes: Mapping[str, str], scores: Scores) -> tuple[np.ndarray, Probabilities]:
    """The likeliest wider group, where it is as sure as a call must be and nothing vetoes it."""
    group_of_class = np.array([group_of(label, site) for label, site in classes.items()])
    names = np.unique(["", *group_of_class])
    needed = np.array([np.inf]) if scores.call_threshold is None else scores.call_threshold
    shares, unstained = (
        (np.nan_to_num(given.types) @ (group_of_class[:, None] == names)).round(4)
        for given in (scores, scores.unstained or scores)
    )
    shares[unstained < needed[:, None]] = 0  # stains make no group, as they make no call
    shares[:, 0] = 0  # the classes of no group
    unvetoed = [all(r.code in (LOW_PROBABILITY, LOOKALIKE) for r in why) for why in scores.reasons]
    best, share = names[shares.argmax(axis=1)], shares.max(axis=1)
    sure = (share >= needed) & np.array(unvetoed, bool)
    return np.where(sure, best, ""), np.where(sure, share, np.nan)


@cache
def added_input(setting: str, richer: str) -> str | None:
    """The one input that `richer` has beyond `setting`, if they differ in nothing else."""
    assay, _, parts = setting.rpartition(": ")
    richer_assay, _, richer_parts = richer.rpartition(": ")
    fewer, more = set(parts.split(" + ")), set(richer_parts.split(" + "))
    if fewer < more and len(more) == len(fewer) + 1 and assay in ("", richer_assay):
        return (more - fewer).pop()
    return None
