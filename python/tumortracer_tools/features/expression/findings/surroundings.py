"""Which normal tissue a biopsy holds besides the tumour, and how much."""

from typing import NamedTuple

import numpy as np

from tumortracer_tools.features.clinical.context import Context
from tumortracer_tools.features.clinical.terms import biopsy_site
from tumortracer_tools.features.expression.factors import quantile_normalised
from tumortracer_tools.features.findings.profiles import ClassProfiles
from tumortracer_tools.features.findings.tumour import Measured
from tumortracer_tools.features.names import GENE

_SHARES = np.array([0, 0.03, *np.arange(0.1, 0.95, 0.1)], np.float32)
_FEWEST_GENES, _LEAST_SHARE = 100, 0.05
_LEAST_GAIN = 0.25  # the share of the tumour's misfit that a tissue must explain


class Surroundings(NamedTuple):
    tissue: str  # a biopsy site, such as "liver"
    share: float  # of the sample's RNA, beyond what primaries of the type hold


def surrounding_tissue(
    expression: Measured, context: Context, profiles: ClassProfiles, label: str
) -> Surroundings | None:
    """The mixture of cancer type `label` and one tissue that ranks genes most as the sample does.

    Only the stated biopsy site is tried, if its tissue is known. None where no tissue shows.
    """
    if not profiles.tissues:
        return None
    stated = biopsy_site(context.biopsy_site or "")
    tissues = [entry for entry in profiles.tissues if entry[0] == stated] or profiles.tissues
    usual = np.array([profiles.level(gene, label) for gene in profiles.marker_genes], np.float32)
    values = expression.array(GENE.of(profiles.marker_genes))
    known = np.isfinite(values + usual)
    if known.sum() < _FEWEST_GENES:
        return None
    normal = np.array([levels for _, levels in tissues], np.float32)[:, None, known]
    normal, shares = np.where(np.isnan(normal), usual[known], normal), _SHARES[:, None]
    mixtures = np.log2(2 ** usual[known] * (1 - shares) + 2**normal * shares)
    # The sample's genes, lowest first, are set against each mixture's own levels, lowest first.
    ranks = quantile_normalised(values[None, known], np.arange(known.sum(), dtype=np.float32))[0]
    observed = np.sort(mixtures, axis=2)[..., ranks.astype(np.intp)]
    misfit = ((observed - mixtures) ** 2).mean(axis=2) / mixtures.var(axis=2)
    tissue, share = np.unravel_index(misfit.argmin(), misfit.shape)
    explains_enough = misfit[tissue, share] < (1 - _LEAST_GAIN) * misfit[0, 0]
    if _SHARES[share] < _LEAST_SHARE or not explains_enough:
        return None
    return Surroundings(tissues[tissue][0], round(float(_SHARES[share]), 2))
