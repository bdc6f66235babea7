"""An alteration as a sign that two tumours descend from one cell."""

from typing import Annotated

from msgspec import Meta, Struct

from tumortracer_tools.features.calls.filters.somatic import BLOOD_GENES
from tumortracer_tools.features.copy_number.regions import SUPPRESSORS

RAREST = 0.002  # no alteration is taken to be rarer, since the training tumours cannot show that
_COMMON_DRIVER = 0.02
_ALSO_IN_NORMAL_CELLS = {*SUPPRESSORS, *BLOOD_GENES, "CHEK2", "RET"}


class Marker(Struct, frozen=True):
    key: str  # the same in both tumours
    name: str
    # Of unrelated tumours that have it, in the cancer type where it is commonest.
    share: Annotated[float, Meta(gt=0, le=1)]
    gene: str = ""  # only where sequencing that gene and not finding it shows that it is absent
    is_somatic: bool = True  # whether or not a normal sample was sequenced
    allele_fraction: float | None = None


def is_common_driver(gene: str, share: float) -> bool:
    """Whether a change is one that many tumours acquire, and that people do not inherit."""
    return share >= _COMMON_DRIVER and gene not in _ALSO_IN_NORMAL_CELLS
