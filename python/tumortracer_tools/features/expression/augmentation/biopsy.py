"""A biopsy as tumour plus the tissue around it. A metastasis has left its own organ's behind."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tumortracer_tools.arrays import Floats, Indices, Mask, Matrix

# Roughly how often metastases are biopsied there. Any other place counts 1.
_ODDS = {
    "liver": 32,
    "lymph node": 12,
    "lung": 9,
    "": 8,  # all the tissues that are no biopsy site by name
    "bone": 5,
    "brain": 5,
    "soft tissue": 4,
    "skin": 4,
    "peritoneum": 3,
}
_MARKERS_A_TISSUE = 40
_LEAST_LEAD = 3  # log2, over most other profiles


def is_normal_tissue(labels: pd.DataFrame) -> Mask:
    """The samples of normal tissue, and the summary profiles that share their label."""
    return labels["label"].isin(labels["label"][labels["role"] == "normal"]).to_numpy()


def tissue_shares(biopsy_sites: NDArray[np.str_], profiles: Indices) -> Floats:
    """By normal sample: a place counts by how often it is biopsied, and its tissues about alike."""
    samples = pd.DataFrame({"place": biopsy_sites, "profile": profiles})
    weight = 1 / np.sqrt(samples.groupby(["place", "profile"])["place"].transform("size"))
    within = (weight / weight.groupby(biopsy_sites).transform("sum")).to_numpy()
    odds = within * np.array([_ODDS.get(place, 1) for place in biopsy_sites])
    return np.asarray(odds / max(odds.sum(), 1))


def from_normal_tissue(tumours: Matrix, tissues: Matrix) -> Matrix:
    """Tumour profiles by genes: the share of each level that admixed normal tissue explains.

    A tissue is in a profile as far as nearly all of its markers are.
    """
    usual = np.quantile(tumours, 0.75, axis=0)
    explained = np.zeros_like(tumours)
    for tissue in tissues:
        lead = tissue - usual
        markers = np.argsort(-lead, kind="stable")[:_MARKERS_A_TISSUE]
        ratios = np.exp2(tumours[:, markers] - tissue[markers])
        share = np.quantile(ratios, 0.5, axis=1, keepdims=True)
        part = np.minimum(2 * share * np.exp2(tissue - tumours), 1) * (lead >= _LEAST_LEAD)
        explained = np.maximum(explained, part * np.clip(2 - 8 * share, 0, 1))
    return np.asarray(explained, np.float32)
