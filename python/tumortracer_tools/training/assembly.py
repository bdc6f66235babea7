"""Fitted encoders as one ensemble, with its priors and vetoes but no calibration yet."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import or_

import pandas as pd
from msgspec.structs import replace

from tumortracer_tools import taxonomy
from tumortracer_tools.features.assay import ASSAY_KINDS
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.encoding.definitions import Definitions, Measurement
from tumortracer_tools.features.encoding.modality import Modality
from tumortracer_tools.features.registry import EVIDENCE
from tumortracer_tools.model.ensemble import only
from tumortracer_tools.model.manifest import (
    Condition,
    Disagreement,
    Doubt,
    Encoder,
    Ensemble,
    Score,
    Unnamed,
    Veto,
)
from tumortracer_tools.model.scores import LOOKALIKE
from tumortracer_tools.model.stacking import ANY_INPUT

from .encoders import FittedEncoder
from .priors import class_shares, context_tables, priors
from .settings import CALIBRATION


def assemble(
    fitted: Mapping[str, FittedEncoder],
    classes: Mapping[str, str],
    cohort: Cohort,
    labels: pd.DataFrame,
) -> Ensemble:
    encoders = {name: with_stand_ins(fit.encoder, classes) for name, fit in fitted.items()}
    # An input's first encoder says when it is used, and knows the same classes as any further one.
    names = {evidence.modality.encoder for evidence in EVIDENCE.values()}
    first = [encoder for name, encoder in encoders.items() if name in names]
    inputs = {kind: part for encoder in first for kind, part in encoder.inputs.items()}
    modalities = [evidence.modality for kind, evidence in EVIDENCE.items() if kind in inputs]
    given = {f"{kind}_given": Measurement(kind, ASSAY_KINDS, "assay") for kind in inputs}
    assays: dict[str, str] = {}
    for modality in modalities:
        for name, formula in modality.assays.items():
            assays[name] = f"{assays[name]} | ({formula})" if name in assays else f"({formula})"
    shares = class_shares(labels).reindex(list(classes), fill_value=0)
    named = [name for name, site in classes.items() if site != taxonomy.OTHER]
    return Ensemble(
        definitions=reduce(or_, (fit.definitions for fit in fitted.values()), Definitions(given)),
        encoders=encoders,
        scores={
            f"{name} {learner}": Score(name, learner)
            for name, encoder in encoders.items()
            for learner in encoder.learners
        },
        inputs={kind: part.present for kind, part in inputs.items()},
        assays=assays,
        parts={name: f for modality in modalities for name, f in modality.parts.items()}
        | {"sex": "sex"},
        priors=list(priors(first, assays, shares, named)),
        context=context_tables(cohort, labels, classes),
        vetoes=[*_no_evidence(modalities), *_unlike_training(modalities), *_lookalikes(classes)],
    )


def with_stand_ins(encoder: Encoder, classes: Mapping[str, str]) -> Encoder:
    """A type that the encoder lacks borrows from types of its histology, at its site or group.

    Site alone would let a melanoma's evidence count for a squamous cancer of the skin. But a
    partial encoder's series name little more than the site, so site is what it goes by.
    """
    if encoder.is_partial:
        return encoder
    known = [(name, kind) for name in encoder.classes if (kind := taxonomy.lookup(name))]
    stand_ins = {}
    for name in classes:
        if name not in encoder.classes and (lacking := taxonomy.lookup(name)):
            alike = [(n, k) for n, k in known if set(k.histologies) & set(lacking.histologies)]
            at_site = [n for n, kind in alike if kind.site == lacking.site != taxonomy.OTHER]
            stand_ins[name] = at_site or [
                n for n, kind in alike if kind.group == lacking.group != ""
            ]
    return replace(encoder, stand_ins=stand_ins)


def _no_evidence(modalities: Sequence[Modality]) -> Iterator[Veto]:
    for modality in modalities:
        if modality.unusable:
            applies = f"~({ANY_INPUT}) & ~marked & sum({modality.kind}_given)"
            yield Condition(code="no_usable_input", message=modality.unusable, applies=applies)
    all_weak = [f"(~{m.kind} | ({m.weak.formula if m.weak else 0}))" for m in modalities]
    for modality in modalities:
        if modality.weak:
            applies = " & ".join([modality.kind, *all_weak])
            yield Condition(code="weak_evidence", message=modality.weak.message, applies=applies)


def _unlike_training(modalities: Sequence[Modality]) -> Iterator[Veto]:
    for kind, pattern in ((modality.kind, modality.pattern) for modality in modalities):
        if pattern:
            is_far = f"residual({pattern.formula}, {kind}_axes) > {kind}_limit"
            yield Condition(
                code="unfamiliar_profile", message=pattern.message, applies=kind, when=is_far
            )
    if any(modality.kind == "expression" for modality in modalities):
        yield Unnamed(
            code="normal_tissue",
            message="the expression looks like normal tissue, or like a cancer of no listed site",
            applies="expression",
        )
    message = "the tumour is unlike the cancers that the model can name"
    yield Unnamed(code="unlisted_cancer", message=message, unless="normal_tissue")
    several = " + ".join(modality.kind for modality in modalities) + " > 1"
    for modality in modalities:
        yield Disagreement(
            code="inputs_conflict",
            message=f"the inputs contradict each other: {modality.words} alone would give {{site}}",
            applies=f"{modality.kind} & ({several})",
            assume=only(modality.kind),
            least=CALIBRATION.conflict_probability,
        )


def _lookalikes(classes: Mapping[str, str]) -> Iterator[Veto]:
    yield Doubt(
        code=LOOKALIKE,
        message="this expression does not tell the squamous cancers of different organs apart",
        applies=" & ".join(kind if kind == "expression" else f"~{kind}" for kind in EVIDENCE),
        types=[
            name for name, site in classes.items() if taxonomy.group_of(name, site) == "squamous"
        ],
        least=CALIBRATION.squamous_probability,
    )
    yield Disagreement(
        code=LOOKALIKE,
        message="this DNA does not tell a cancer of the endometrium from one of the ovary",
        applies="~expression",
        assume={},
        answers=["endometrium"],
        favoured={"ovary": CALIBRATION.ovary_odds},
    )
