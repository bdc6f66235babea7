"""Copy number as a kind of evidence."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from tumortracer_tools.features.encoding.modality import Check, Modality
from tumortracer_tools.features.encoding.noise import chance
from tumortracer_tools.features.names import CALL
from tumortracer_tools.features.table import FeatureTable, rows_where

from .augmenter import SegmentsAugmenter
from .profiles import profiles


def _half_as_gene_calls(table: FeatureTable, rng: Generator) -> FeatureTable:
    """Of the samples that have gene calls, half keep only those, and half only their segments."""
    is_call = table.in_family(CALL)
    row = table.positions("sample", list(table.samples))
    has_calls = np.bincount(row[is_call], minlength=len(table.samples)) > 0
    keeps_calls = has_calls & chance(rng, 0.5, len(table.samples))
    return replace(table, rows=rows_where(table.rows, is_call == keeps_calls[row]))


MODALITY = Modality(
    kind="segments",
    words="copy number",
    encoder="dna",
    shown=0.6,
    augmenter=SegmentsAugmenter,
    profiles=profiles,
    parts={"segments": "segments & has_profile", "gene copy number": "segments & ~has_profile"},
    terms=["segments", "segments & has_profile"],
    assays={
        "exome": "~calls & segments & ~segments_panel",
        "panel": "~calls & segments & segments_panel",
    },
    weak=Check(
        "where(known(altered_share), altered_share < 0.01, 1) & ~sum(amplified | deleted)",
        "the copy number has too few changes that the model can use",
    ),
    unusable="the copy number has none of the genes that the model knows",
    # Only the pattern counts, not its strength. The 4 keeps a flat profile from looking unfamiliar.
    pattern=Check(
        "shape / (norm(shape) + 4)",
        "the copy-number profile is unlike that of any cancer that the model knows",
    ),
    reduced=_half_as_gene_calls,
    further={"copy_number": SegmentsAugmenter},
)
