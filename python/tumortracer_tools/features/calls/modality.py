"""Somatic calls as a kind of evidence."""

from tumortracer_tools.features.encoding.modality import Check, Modality

from .encoding.augmenter import CallsAugmenter
from .encoding.panels import on_random_panels
from .profiles import profiles

# `coverage` is the share of all mutations in cancer genes that an assay's genes hold.
_SMALL = "(coverage < 0.6)"

MODALITY = Modality(
    kind="calls",
    words="the mutations",
    encoder="dna",
    shown=0.9,
    augmenter=CallsAugmenter,
    profiles=profiles,
    parts={"calls": "calls"},
    terms=["calls", "calls & calls_panel", "(calls & calls_panel) * log(coverage)"],
    assays={
        "exome": "calls & ~calls_panel",
        "panel": f"calls & calls_panel & ~{_SMALL}",
        "small panel": f"calls & calls_panel & {_SMALL}",
    },
    weak=Check(
        "where(calls_panel, burden + sum(mutated_hotspots) == 0, burden < 5)",
        "there are too few mutations",
    ),
    unusable="there are too few mutations: none changes a protein",
    pattern=Check(
        # A thin spectrum is ragged by chance, so it cannot look unfamiliar.
        "sqrt(spectrum * sum(sbs96) / (sum(sbs96) + 100))",
        "the mutation spectrum is unlike that of any cancer that the model knows",
    ),
    reduced=on_random_panels,
)
