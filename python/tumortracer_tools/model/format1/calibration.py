"""Format 1's weights for each input combination, and its reasons for no call, as data."""

from collections.abc import Collection, Iterator, Mapping
from itertools import combinations, product
from typing import Any

from tumortracer_tools.features import names
from tumortracer_tools.features.assay import TERT_PROMOTER
from tumortracer_tools.features.encoding.definitions import Definitions, Measurement
from tumortracer_tools.kinds import Kind
from tumortracer_tools.model.ensemble import only
from tumortracer_tools.model.manifest import (
    Condition,
    Disagreement,
    Encoder,
    Ensemble,
    Prior,
    Score,
    Threshold,
    Unnamed,
    Veto,
)

from .encoders import ENCODERS, SHARED

_KINDS: tuple[Kind, ...] = ("calls", "segments", "expression")
_ASSAYS = {
    "exome": "dna & ~on_panel",
    "tiny panel": "dna & on_panel & (band == 0)",
    "small panel": "dna & on_panel & (band == 1)",
    "medium panel": "dna & on_panel & (band == 2)",
    "panel": "dna & on_panel & (band == 3)",
}
_LEADS = {"exome": "dna & ~on_panel", "panel": "dna & on_panel", "expression": "~dna"}
_PATTERNS = {
    "calls": "the mutation spectrum",
    "segments": "the copy-number profile",
    "expression": "the expression profile",
}
_WORDS = {"calls": "the mutations", "segments": "copy number", "expression": "expression"}


def ensemble(
    schema: Mapping[str, Any], calibration: Mapping[str, Any], classes: Mapping[str, str]
) -> Ensemble:
    definitions, encoders, scores = _flags(schema) | SHARED, {}, {}
    novelty: list[tuple[Kind, str, str]] = []
    for name, stored in schema.items():
        migrated, fitted = ENCODERS[name](name, stored["expert"]), stored["committee"]
        definitions |= migrated.definitions
        encoders[name] = Encoder(
            migrated.inputs, fitted["classes"], fitted["drawn_share"], {name: stored["graphs"]}
        )
        for shown in (subset for size in (1, 2) for subset in combinations(migrated.inputs, size)):
            hidden = [kind for kind in migrated.inputs if kind not in shown]
            scores[f"{name} {'+'.join(shown)}"] = Score(name, name, hidden)
        for kind, familiar in fitted["familiar"].items():
            axes = f"{name}_{kind}_axes"
            definitions |= Definitions(constants={axes: familiar["axes"]})
            is_far = f"residual({migrated.fingerprints[kind]}, {axes}) > {familiar['limit']:f}"
            novelty.append((kind, migrated.inputs[kind].present, is_far))

    weights, thresholds = {}, []
    for name, when, views in _combinations(scores):
        fitted = calibration["situations"].get(name, {})
        # Uncalibrated, the most complete view of the DNA counts, and expression.
        plain = [float(at == 0 or view == "expression") for at, view in enumerate(views)]
        by_view = dict(zip(views, fitted.get("weights", plain), strict=True))
        if "expression" in by_view:
            shared = dict.fromkeys(_expression_scores(scores), by_view.pop("expression"))
            weights[f"({when}) / max(core_genes_present + marker_genes_present, 1)"] = shared
        weights[when] = by_view
        if "threshold" in fitted:
            thresholds.append(Threshold(when, fitted["threshold"]))
    panel_classes = encoders["panel"].classes if "panel" in encoders else []
    return Ensemble(
        definitions,
        encoders,
        scores,
        inputs={
            "calls": "where(on_panel, panel_calls, exome_calls)",
            "segments": "where(on_panel, panel_segments, exome_segments)",
            "expression": "core_genes_present | marker_genes_present",
        },
        assays=_ASSAYS,
        parts={name: name for name in (*_KINDS, "sex")},
        weights=weights,
        priors=[Prior(_LEADS[lead], shares) for lead, shares in calibration["priors"].items()],
        context={"sex": calibration["sex"]},
        vetoes=[
            *_unused_inputs(schema),
            *_thin_evidence(),
            *_unlike_any_class(novelty),
            *_second_opinion(sorted({classes[name] for name in panel_classes})),
            *_contradictions(),
        ],
        thresholds=thresholds,
        spread="all",
    )


def _flags(schema: Mapping[str, Any]) -> Definitions:
    """The encoders' own definitions replace the zeros here."""
    panel_genes = len(schema["panel"]["expert"]["genes"]) if "panel" in schema else 0
    present = [f"{lead}_{kind}" for lead in ("exome", "panel") for kind in ("calls", "segments")]
    present += ["core_genes_present", "marker_genes_present", "panel_size"]
    return Definitions(
        measurements={
            "promoter_changes": Measurement("calls", [TERT_PROMOTER], "changes"),
            "altered_share": Measurement("segments", [names.ALTERED_SHARE], fill=None),
            "changed_genes": Measurement("segments", [str(names.CALL)], "nonzero"),
        },
        variables=dict.fromkeys(present, "0")
        | {
            "dna": "calls | segments",
            "on_panel": "calls_panel | (~sum(calls_wide) & segments_panel)",
            "band": f"where(panel_size >= {0.75 * panel_genes}, 3, "
            "(panel_size >= 40) + (panel_size >= 100) + (panel_size >= 250))",
            "few_mutations": "where(sum(calls_wide), burden < 5, burden + promoter_changes == 0)",
            "flat": "where(known(altered_share), altered_share < 0.01, ~changed_genes)",
        },
    )


def _expression_scores(scores: Collection[str]) -> list[str]:
    return [name for name in scores if name.endswith(" expression")]


def _combinations(scores: Collection[str]) -> Iterator[tuple[str, str, list[str]]]:
    """Each input combination's name, its formula, and the scores that were weighed in it."""
    subsets = [subset for size in (1, 2, 3) for subset in combinations(_KINDS, size)]
    for assay, kinds, sex in product(["", *_ASSAYS], subsets, ([], ["sex"])):
        dna, lead = [kind for kind in kinds if kind != "expression"], assay.rpartition(" ")[2]
        views = [f"{lead} {'+'.join(dna)}"] if dna else []
        views += [f"{lead} {kind}" for kind in dna] if len(dna) > 1 else []
        views += ["panel calls"] if lead == "exome" and "calls" in dna else []
        if bool(assay) != bool(dna) or (dna and views[0] not in scores):
            continue
        if "expression" in kinds and not _expression_scores(scores):
            continue
        views = [view for view in views if view in scores] + ["expression"] * (
            len(dna) < len(kinds)
        )
        parts = [*kinds, *sex]
        flags = [name if name in parts else f"~{name}" for name in (*_KINDS, "sex")]
        name = f"{assay}: " * bool(assay) + " + ".join(parts)
        yield name, " & ".join([*flags, _ASSAYS.get(assay, "1")]), views


def _unused_inputs(schema: Collection[str]) -> Iterator[Veto]:
    panel = (
        "the panel is too small: it has none of the genes that the model knows"
        if "panel" in schema
        else "this model was not trained on panels"
    )
    messages = {"calls_panel": panel}
    if "exome" in schema:
        messages["sum(calls_wide)"] = "there are too few mutations: none changes a protein"
    messages["segments_panel"] = panel
    if any(name.endswith("_genes") for name in schema):
        messages["expression_given"] = (
            "too few of the genes that the model knows have an expression value"
        )
    for given, message in messages.items():
        applies = f"~dna & ~expression & ~marked & {given}"
        yield Condition(code="no_usable_input", message=message, applies=applies)


def _thin_evidence() -> Iterator[Veto]:
    few, flat = "there are too few mutations", "the copy-number profile is flat"
    for applies, when, message in (
        ("calls & ~segments", "1", few),
        ("~calls & segments", "flat", flat),
        ("calls & segments", "flat", f"{few} and {flat}"),
    ):
        applies += " & ~expression & (few_mutations | ~calls)"
        yield Condition(code="weak_evidence", message=message, applies=applies, when=when)
    message = "the panel is too small: it has under 40 genes that the model knows"
    yield Condition(code="small_panel", message=message, applies=_ASSAYS["tiny panel"])


def _unlike_any_class(novelty: list[tuple[Kind, str, str]]) -> Iterator[Veto]:
    for kind, present, is_far in sorted(novelty, key=lambda entry: _KINDS.index(entry[0])):
        message = f"{_PATTERNS[kind]} is unlike that of any cancer that the model knows"
        applies = f"{kind} & {present}"
        yield Condition(code="unfamiliar_profile", message=message, applies=applies, when=is_far)
    yield Unnamed(
        code="normal_tissue",
        message="the expression looks like normal tissue, or like no cancer that the model knows",
        applies="expression",
        assume=only("expression"),
    )
    message = "the tumour is unlike the cancers that the model can name"
    yield Unnamed(code="unlisted_cancer", message=message, unless="normal_tissue")


def _second_opinion(panel_sites: list[str]) -> Iterator[Veto]:
    """The panel encoder knew other patients and other cancers, so it checked exomes too."""
    if not panel_sites:
        return
    exome, as_panel = "calls & ~expression & ~on_panel", only("calls") | {"on_panel": 1, "band": 3}
    message = "the mutated cancer genes are unlike those of the cancers that the model can name"
    yield Unnamed(code="unlisted_cancer", message=message, applies=exome, assume=as_panel)
    yield Disagreement(
        code="mixed_evidence",
        message="the evidence is mixed: the cancer genes alone would give {site}",
        applies=f"{exome} & ~segments",
        assume=as_panel,
        answers=panel_sites,
    )


def _contradictions() -> Iterator[Veto]:
    for kind in _KINDS:
        yield Disagreement(
            code="inputs_conflict",
            message=f"the inputs contradict each other: {_WORDS[kind]} alone would give {{site}}",
            applies=f"{kind} & (calls + segments + expression > 1)",
            assume=only(kind),
            least=0.85,
        )
