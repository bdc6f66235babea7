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
from tumortracer_tools.model.predict import site_scores
from tumortracer_tools.model.scores import Scores, prediction_table

_TUMOURS_AT_ONCE = 64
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
    best = prediction_table(model, scores)[["site", "cancer_type"]].to_numpy()
    waiting = enumerate(tumours(cohort, genes, core))
    while batch := list(islice(waiting, _TUMOURS_AT_ONCE)):
        ranked = [_ranked(model, scores, at, tumour, *best[at]) for at, tumour in batch]
        findings = [
            _findings(answer, scores.inputs[at], profiles) if len(answer.sites) > 1 else []
            for (at, _), answer in zip(batch, ranked, strict=True)
        ]
        rescored = _scores_without(model, [tumour for _, tumour in batch], findings)
        for answer, undone, sites in zip(ranked, findings, rescored, strict=True):
            values = sites[:, model.sites.index(answer.sites[0])].tolist() if undone else []
            yield replace(answer, evidence=list(map(Evidence, undone, values)))


def _findings(answer: Explained, used: Sequence[Kind], profiles: ClassProfiles) -> list[Finding]:
    types, inputs = answer.types[:_TYPES_IN_QUESTION], answer.tumour.inputs
    altered = {g for kind in inputs for g in EVIDENCE[kind].reporter.altered_genes(inputs[kind])}
    return [
        finding
        for kind in used
        for finding in EVIDENCE[kind].reporter.findings(inputs[kind], profiles, types)
        if finding.family != "absence" or finding.subjects[0] not in altered
    ]


def _ranked(
    model: StoredModel, scores: Scores, at: int, tumour: Tumour, site: str, label: str
) -> Explained:
    """The predictions table's `site` and `label` come first, even where it broke a rounded tie."""
    if not site:
        return Explained(tumour, [], [], [])
    values = dict(zip(model.sites, scores.sites[at], strict=True))
    sites = sorted(values, key=lambda name: (name != site, -values[name]))
    labels, best_type = list(model.classes), {site: label}
    for column in np.argsort(-scores.types[at], kind="stable"):
        best_type.setdefault(model.classes[labels[column]], labels[column])
    return Explained(tumour, sites, [best_type[name] for name in sites], [])


def _scores_without(
    model: StoredModel, batch: Sequence[Tumour], by_tumour: Sequence[list[Finding]]
) -> list[Probabilities]:
    """For each tumour, its sites' scores with each finding undone."""
    context: dict[str, Context] = {}
    tables, ends = [], []
    for tumour, findings in zip(batch, by_tumour, strict=True):
        names = [f"{len(context) + at:06}" for at in range(len(findings))]
        if findings:
            tables += [_copies(*pair, findings, names) for pair in tumour.inputs.items()]
        context |= dict.fromkeys(names, tumour.context)
        ends.append(len(context))
    sex = {name: facts.sex for name, facts in context.items() if facts.sex}
    copies = replace(Cohort.of(tables, sex), context=context)
    sites = site_scores(model, copies) if tables else np.empty((0, 0))
    # Undoing a finding may leave no usable input, and then all sites are alike.
    return np.split(np.nan_to_num(sites, nan=1 / len(model.sites)), ends[:-1])


def _copies(kind: Kind, sample: Measured, undone: list[Finding], names: list[str]) -> FeatureTable:
    """A copy of one input for each finding, with that finding undone if it is of this kind."""
    edits = [finding.undone if finding.kind == kind else {} for finding in undone]
    features = list(dict.fromkeys([*sample.values, *(name for edit in edits for name in edit)]))
    column = {name: at for at, name in enumerate(features)}
    values = np.tile(sample.array(features), (len(edits), 1))
    edited = np.zeros(values.shape, bool)
    for row, edit in enumerate(edits):
        columns = [column[name] for name in edit]
        values[row, columns], edited[row, columns] = list(edit.values()), True
    notes = None
    if kind == "segments":  # a gene's note is its state, which one method reads
        codes = {state: at for at, state in enumerate(_STATES)}
        before = [codes.get(sample.notes.get(name, ""), codes[""]) for name in features]
        after = 1 + (values > ARM_CHANGE) - 1 * (values < -ARM_CHANGE)
        notes = np.where(edited, after, before).astype(np.int8), _STATES
    return FeatureTable.of_matrix(kind, dict.fromkeys(names, sample.info), features, values, notes)
