"""Fitted encoders as one ensemble, with its reasons for no call but no calibration yet."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import combinations
from operator import or_

from msgspec.structs import replace

from tumortracer_tools import taxonomy
from tumortracer_tools.features.assay import ASSAY_KINDS
from tumortracer_tools.features.table import Kind
from tumortracer_tools.modalities.encoding import Definitions, Measurement
from tumortracer_tools.modalities.modality import Modality
from tumortracer_tools.modalities.registry import MODALITIES
from tumortracer_tools.model.ensemble import only
from tumortracer_tools.model.manifest import (
    Condition,
    Disagreement,
    Encoder,
    Ensemble,
    Score,
    Unnamed,
    Veto,
)
from tumortracer_tools.model.stacking import ANY_INPUT
from tumortracer_tools.training.encoders import FittedEncoder

_SURE = 0.85  # one input contradicts the answer when it is this sure of another site


def assemble(fitted: Mapping[str, FittedEncoder]) -> Ensemble:
    inputs = {kind: own for one in fitted.values() for kind, own in one.encoder.inputs.items()}
    modalities = [own for own in MODALITIES.values() if own.kind in inputs]
    given = {f"{kind}_given": Measurement(kind, ASSAY_KINDS, "assay") for kind in inputs}
    assays: dict[str, list[str]] = {}
    for own in modalities:
        for name, formula in own.assays.items():
            assays.setdefault(name, []).append(f"({formula})")
    return Ensemble(
        definitions=reduce(or_, (one.definitions for one in fitted.values()), Definitions(given)),
        encoders={name: one.encoder for name, one in fitted.items()},
        scores={
            f"{name} {learner}": Score(name, learner)
            for name, one in fitted.items()
            for learner in one.encoder.learners
        },
        inputs={kind: own.present for kind, own in inputs.items()},
        assays={name: " | ".join(own) for name, own in assays.items()},
        parts={name: f for own in modalities for name, f in own.parts.items()} | {"sex": "sex"},
        vetoes=[*_no_evidence(modalities), *_unlike_training(modalities)],
    )


def with_stand_ins(encoder: Encoder, classes: Mapping[str, str]) -> Encoder:
    """A type that an encoder lacks looks like those of its histology: at its site, or in its group.

    Site alone would let a melanoma's evidence count for a squamous cancer of the skin.
    """
    known = [(name, kind) for name in encoder.classes if (kind := taxonomy.lookup(name))]
    stand_ins = {}
    for name in classes:
        if name not in encoder.classes and (own := taxonomy.lookup(name)):
            alike = [(n, k) for n, k in known if set(k.histologies) & set(own.histologies)]
            at_site = [n for n, kind in alike if kind.site == own.site != taxonomy.OTHER]
            stand_ins[name] = at_site or [n for n, kind in alike if kind.group == own.group != ""]
    return replace(encoder, stand_ins=stand_ins)


def _no_evidence(modalities: Sequence[Modality]) -> Iterator[Veto]:
    for own in modalities:
        if own.unusable:
            applies = f"~({ANY_INPUT}) & ~marked & sum({own.kind}_given)"
            yield Condition(code="no_usable_input", message=own.unusable, applies=applies)
    all_weak = [f"(~{m.kind} | ({m.weak.formula if m.weak else 0}))" for m in modalities]
    for own in modalities:
        if own.weak:
            applies = " & ".join([own.kind, *all_weak])
            yield Condition(code="weak_evidence", message=own.weak.message, applies=applies)


def _unlike_training(modalities: Sequence[Modality]) -> Iterator[Veto]:
    for kind, pattern in ((modality.kind, modality.pattern) for modality in modalities):
        if pattern:
            is_far = f"residual({pattern.formula}, {kind}_axes) > {kind}_limit"
            yield Condition(
                code="unfamiliar_profile", message=pattern.message, applies=kind, when=is_far
            )
    if any(own.kind == "expression" for own in modalities):
        yield Unnamed(
            code="normal_tissue",
            message="the expression looks like normal tissue, or like a cancer of no listed site",
            applies="expression",
            assume=only("expression"),
        )
    message = "the tumour is unlike the cancers that the model can name"
    yield Unnamed(code="unlisted_cancer", message=message, unless="normal_tissue")
    several = " + ".join(own.kind for own in modalities) + " > 1"
    for own in modalities:
        yield Disagreement(
            code="inputs_conflict",
            message=f"the inputs contradict each other: {own.words} alone would give {{site}}",
            applies=f"{own.kind} & ({several})",
            assume=only(own.kind),
            least=_SURE,
        )


def subsets(items: Sequence[Kind]) -> list[tuple[Kind, ...]]:
    """All but the empty one, the largest first."""
    return [own for size in range(len(items), 0, -1) for own in combinations(items, size)]
