"""Format 1's weights for each input combination, and its reasons for no call, as data."""

from collections.abc import Collection, Iterator, Mapping
from itertools import combinations, product
from typing import Any

from tumortracer_tools.features.encoding.definitions import Definitions
from tumortracer_tools.model.manifest import Condition, Encoder, Ensemble, Prior, Score, Threshold

from .encoders import ENCODERS, FORMULAS, shared_definitions

_KINDS = ("calls", "segments", "expression")
_ASSAYS, _VETOES = FORMULAS["assays"], FORMULAS["vetoes"]


def ensemble(
    schema: Mapping[str, Any], calibration: Mapping[str, Any], classes: Mapping[str, str]
) -> Ensemble:
    """Some of its vetoes are plain tables, until `migrate` converts the whole manifest."""
    definitions, encoders, scores = shared_definitions(schema), {}, {}
    unfamiliar: dict[str, list[Condition]] = {kind: [] for kind in _KINDS}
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
            is_far = f"residual({migrated.patterns[kind]}, {axes}) > {familiar['limit']:f}"
            applies = f"{kind} & {migrated.inputs[kind].present}"
            message = FORMULAS["unfamiliar"][kind]
            veto = Condition(is_far, code="unfamiliar_profile", message=message, applies=applies)
            unfamiliar[kind].append(veto)

    weights, thresholds = {}, []
    for name, when, views in _combinations(scores):
        fitted = calibration["situations"].get(name, {})
        # Without a calibration, only expression and the fullest view of the DNA count.
        plain = [float(at == 0 or view == "expression") for at, view in enumerate(views)]
        by_view = dict(zip(views, fitted.get("weights", plain), strict=True))
        if "expression" in by_view:
            shared = dict.fromkeys(_expression_scores(scores), by_view.pop("expression"))
            weights[f"({when}) / max(core_genes_present + marker_genes_present, 1)"] = shared
        weights[when] = by_view
        if "threshold" in fitted:
            thresholds.append(Threshold(when, fitted["threshold"]))

    vetoes = [*_unused_inputs(schema), *_VETOES["thin_evidence"]]
    vetoes += [veto for kind in _KINDS for veto in unfamiliar[kind]] + _VETOES["unnamed"]
    # The panel encoder knew other patients and other cancers, so it checked exomes too.
    if "panel" in encoders:
        unlisted, mixed = _VETOES["second_opinion"]
        panel_sites = sorted({classes[name] for name in encoders["panel"].classes})
        vetoes += [unlisted, mixed | {"answers": panel_sites}]
    priors = calibration["priors"]
    return Ensemble(
        definitions,
        encoders,
        scores,
        inputs=FORMULAS["inputs"],
        assays=_ASSAYS,
        parts={name: name for name in (*_KINDS, "sex")},
        weights=weights,
        priors=[Prior(FORMULAS["priors"][name], shares) for name, shares in priors.items()],
        context={"sex": calibration["sex"]},
        vetoes=vetoes + _VETOES["contradictions"],
        thresholds=thresholds,
        spread="all",
    )


def _expression_scores(scores: Collection[str]) -> list[str]:
    return [name for name in scores if name.endswith(" expression")]


def _combinations(scores: Collection[str]) -> Iterator[tuple[str, str, list[str]]]:
    """Each input combination's name, its formula, and the scores that were weighed in it."""
    subsets = [subset for size in (1, 2, 3) for subset in combinations(_KINDS, size)]
    for assay, kinds, sex in product(["", *_ASSAYS], subsets, ([], ["sex"])):
        dna, encoder = [kind for kind in kinds if kind != "expression"], assay.rpartition(" ")[2]
        views = [f"{encoder} {'+'.join(dna)}"] if dna else []
        views += [f"{encoder} {kind}" for kind in dna] if len(dna) > 1 else []
        views += ["panel calls"] if encoder == "exome" and "calls" in dna else []
        if bool(assay) != bool(dna) or (dna and views[0] not in scores):
            continue
        views = [view for view in views if view in scores]
        if "expression" in kinds:
            if not _expression_scores(scores):
                continue
            views.append("expression")
        parts = [*kinds, *sex]
        flags = [name if name in parts else f"~{name}" for name in (*_KINDS, "sex")]
        name = f"{assay}: " * bool(assay) + " + ".join(parts)
        yield name, " & ".join([*flags, _ASSAYS.get(assay, "1")]), views


def _unused_inputs(schema: Collection[str]) -> Iterator[Condition]:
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
    for has_input, message in messages.items():
        applies = f"~dna & ~expression & ~marked & {has_input}"
        yield Condition(code="no_usable_input", message=message, applies=applies)
