"""A tumour's findings, and how the model's answer moves when each is undone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from tumortracer_tools.arrays import Probabilities
from tumortracer_tools.features.clinical.context import Context
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.copy_number.regions import ARM_CHANGE
from tumortracer_tools.features.findings.profiles import ClassProfiles
from tumortracer_tools.features.findings.tumour import Finding, Measured, Tumour, tumours
from tumortracer_tools.features.registry import EVIDENCE
from tumortracer_tools.features.table import FeatureTable
from tumortracer_tools.kinds import Kind
from tumortracer_tools.model.model import StoredModel
from tumortracer_tools.model.predict import score
from tumortracer_tools.model.scores import Scores

_TUMOURS_AT_ONCE = 32
_TYPES_IN_QUESTION = 3
_STATES = ("loss", "neutral", "gain", "")


@dataclass(frozen=True)
class Evidence:
    finding: Finding
    without: float  # the best site's probability or score once the finding is undone


@dataclass(frozen=True)
class Explained:
    tumour: Tumour
    sites: list[str]  # best first, as the predictions table ranks them; empty without evidence
    types: list[str]  # the likeliest cancer type at each of `sites`
    evidence: list[Evidence]


def explain(model: StoredModel, cohort: Cohort, scores: Scores) -> Iterator[Explained]:
    """One for each sample, in order. `scores` is what the model gave this cohort."""
    profiles = ClassProfiles(model.manifest.profiles)
    genes, core = model.ranked_genes if cohort.tables["expression"].samples else ([], 0)
    waiting = enumerate(tumours(cohort, genes, core))
    while batch := list(islice(waiting, _TUMOURS_AT_ONCE)):
        ranked = [_ranked(model, scores, at, tumour) for at, tumour in batch]
        found = [
            _findings(answer, scores.inputs[at], profiles) if len(answer.sites) > 1 else []
            for (at, _), answer in zip(batch, ranked, strict=True)
        ]
        responses = _responses(model, [tumour for _, tumour in batch], found)
        for answer, its_findings, sites in zip(ranked, found, responses, strict=True):
            yield replace(answer, evidence=_evidence(model, answer.sites, its_findings, sites))


def _findings(answer: Explained, used: Sequence[Kind], profiles: ClassProfiles) -> list[Finding]:
    types, inputs = answer.types[:_TYPES_IN_QUESTION], answer.tumour.inputs
    return [
        one
        for kind in used
        for one in EVIDENCE[kind].reporter.findings(inputs[kind], profiles, types)
    ]


def _ranked(model: StoredModel, scores: Scores, at: int, tumour: Tumour) -> Explained:
    if np.isnan(scores.sites[at]).any():
        return Explained(tumour, [], [], [])
    names, shown = model.sites, scores.sites[at].round(4)
    # The table's rounding decides the first place. Below it, small differences still count.
    order = sorted(range(len(names)), key=lambda s: (s != shown.argmax(), -scores.sites[at, s]))
    labels = list(model.classes)
    best_type: dict[str, str] = {}
    for place in np.argsort(-scores.types[at], kind="stable"):
        best_type.setdefault(model.classes[labels[place]], labels[place])
    sites = [names[place] for place in order]
    at_first = [model.classes[label] == sites[0] for label in labels]
    best_type[sites[0]] = labels[np.where(at_first, scores.types[at].round(4), -1).argmax()]
    return Explained(tumour, sites, [best_type[site] for site in sites], [])


def _responses(
    model: StoredModel, batch: Sequence[Tumour], found: Sequence[list[Finding]]
) -> list[Probabilities]:
    """For each tumour, its sites' scores with each finding undone."""
    context: dict[str, Context] = {}
    tables, sizes = [], [len(findings) for findings in found]
    for tumour, findings, end, size in zip(batch, found, np.cumsum(sizes), sizes, strict=True):
        names = [f"{number:06}" for number in range(end - size, end)]
        if findings:
            tables += [
                _copies(kind, given, findings, names) for kind, given in tumour.inputs.items()
            ]
        context |= dict.fromkeys(names, tumour.context)
    sex = {name: facts.sex for name, facts in context.items() if facts.sex}
    copies = replace(Cohort.of(tables, sex), context=context)
    sites = score(model, copies, quiet=True).sites if tables else np.empty((0, 0))
    return np.split(sites, np.cumsum(sizes)[:-1])


def _copies(kind: Kind, given: Measured, found: list[Finding], names: list[str]) -> FeatureTable:
    edits = [finding.undone if finding.kind == kind else {} for finding in found]
    features = list(dict.fromkeys([*given.values, *(name for edit in edits for name in edit)]))
    column = {name: at for at, name in enumerate(features)}
    values = np.tile(given.array(features), (len(edits), 1))
    edited = np.zeros(values.shape, bool)
    for row, edit in enumerate(edits):
        columns = [column[name] for name in edit]
        values[row, columns], edited[row, columns] = list(edit.values()), True
    notes = None
    if kind == "segments":  # a gene's note is its state, which one method reads
        codes = {state: at for at, state in enumerate(_STATES)}
        before = [codes.get(given.notes.get(name, ""), codes[""]) for name in features]
        after = 1 + (values > ARM_CHANGE) - 1 * (values < -ARM_CHANGE)
        notes = np.where(edited, after, before).astype(np.int8), _STATES
    return FeatureTable.of_matrix(kind, dict.fromkeys(names, given.info), features, values, notes)


def _evidence(
    model: StoredModel, ranking: list[str], found: list[Finding], sites: Probabilities
) -> list[Evidence]:
    """Undoing a finding may leave no usable input, and then all sites are alike."""
    if not found:
        return []
    without = np.nan_to_num(sites[:, model.sites.index(ranking[0])], nan=1 / len(ranking))
    return [Evidence(*pair) for pair in zip(found, without.tolist(), strict=True)]
