"""Whether a sample's expression contradicts the patient's stated sex, as after a sample swap."""

import logging
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from tumortracer_tools.features.names import GENE
from tumortracer_tools.features.table import FeatureTable

from .units import is_tpm

log = logging.getLogger(__name__)

SEX_CHECK = "sex check"
# Expressed in every male tissue. XIST would add little: it is not protein-coding, so tables lack
# it, and many women's tumours silence it.
Y_GENES = GENE.of(["RPS4Y1", "DDX3Y", "KDM5D", "EIF1AY", "UTY", "USP9Y", "ZFY"])
# Set on 764 TCGA RNA-seq tumours, of which they flag 4 as recorded and 706 with the sex swapped.
SILENT_TPM = 0.2
EXPRESSED_TPM = 2
OVER_BACKGROUND = 5  # an array gives a silent gene about the level of its lowest tenth
_FINDINGS = {
    "female": "stated female, but genes of chromosome Y are expressed; check for a sample swap",
    "male": "stated male, but genes of chromosome Y are silent; unless the tumour has lost Y, "
    "check for a sample swap",
}
_MOST_SHOWN = 5


def with_sex_check(expression: FeatureTable, sex: Mapping[str, str]) -> FeatureTable:
    """The table with each contradiction in its sample's accounting. New ones are logged."""
    warnings = {name: _FINDINGS[sex[name]] for name in _contradicted(expression, sex)}
    samples, new = dict(expression.samples), []
    for name, info in expression.samples.items():
        if info.accounting.get(SEX_CHECK) != warnings.get(name):
            others = {key: text for key, text in info.accounting.items() if key != SEX_CHECK}
            check = {SEX_CHECK: warnings[name]} if name in warnings else {}
            samples[name] = replace(info, accounting=check | others)
            new += [name] if check else []
    for name in new[:_MOST_SHOWN]:
        log.warning("Warning: %r is %s.", name, warnings[name])
    if len(new) > _MOST_SHOWN:
        log.warning("Warning: expression contradicts the sex of %d more.", len(new) - _MOST_SHOWN)
    return replace(expression, samples=samples)


def _contradicted(expression: FeatureTable, sex: Mapping[str, str]) -> list[str]:
    names = [name for name, info in expression.samples.items() if name in sex and is_tpm(info)]
    if not names:
        return []
    levels = pd.DataFrame(expression.matrix(names, Y_GENES), names).median(axis=1).to_dict()
    men = [name for name in names if sex[name] == "male" and levels[name] < SILENT_TPM]
    women = [name for name in names if sex[name] == "female" and levels[name] > EXPRESSED_TPM]
    if women:
        backgrounds = np.nanquantile(expression.matrix(women, expression.features), 0.1, axis=1)
        women = [
            name
            for name, background in zip(women, backgrounds, strict=True)
            if levels[name] > OVER_BACKGROUND * background
        ]
    return sorted(men + women)
