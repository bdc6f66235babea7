"""What a method says about a cohort, and the predictions table that users get from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from tumortracer_tools.features.table import Kind
from tumortracer_tools.model.file import Model
from tumortracer_tools.model.graph import Probabilities

NO_EVIDENCE = "there is no input that this model can use"


@dataclass(frozen=True)
class Scores:
    samples: Sequence[str]
    types: Probabilities  # samples by model.classes; NaN where there is no evidence
    sites: Probabilities  # samples by model.sites; NaN likewise
    inputs: Sequence[tuple[Kind, ...]]  # the inputs that were used
    settings: Sequence[str]  # for each sample, its key in model.accuracy; "" without evidence
    reasons: Sequence[Sequence[str]]  # why there is no call; empty for a call
    # Site probabilities from each kind of input alone; NaN where a sample lacks it.
    by_input: dict[Kind, Probabilities] = field(default_factory=dict)


def prediction_table(model: Model, scores: Scores) -> pd.DataFrame:
    """One row a sample; docs/outputs.md describes the columns."""
    sites, types = np.array(model.sites), np.array(list(model.classes))
    # Rounding first makes ties, and so the answer, independent of the batch and the thread count.
    site_scores, type_scores = scores.sites.round(4), scores.types.round(4)
    has_evidence = np.isfinite(site_scores[:, 0])
    best_site = np.nan_to_num(site_scores).argmax(axis=1)
    at_best_site = np.array(list(model.classes.values())) == sites[best_site, None]
    best_type = np.where(at_best_site, np.nan_to_num(type_scores), -1).argmax(axis=1)
    ranked = np.sort(np.pad(site_scores, ((0, 0), (1, 0))), axis=1)
    reasons = [
        "; ".join(own) or ("" if known else NO_EVIDENCE)
        for own, known in zip(scores.reasons, has_evidence, strict=True)
    ]
    summary = pd.DataFrame(
        {
            "sample": scores.samples,
            "site": np.where(has_evidence, sites[best_site], ""),
            "site_probability": ranked[:, -1],
            "cancer_type": np.where(has_evidence, types[best_type], ""),
            "type_probability": type_scores[np.arange(len(best_type)), best_type],
            "called": ["no" if reason else "yes" for reason in reasons],
            "reason": reasons,
            "confidence": (ranked[:, -1] - ranked[:, -2]).round(4),
            "inputs": ["+".join(own) for own in scores.inputs],
            "model": model.name,
        }
    )
    return summary.join(pd.DataFrame(site_scores, columns=[f"p_{site}" for site in sites]))
