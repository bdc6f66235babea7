"""What is known about the patient, as a likelihood in each class."""

import logging
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from tumortracer_tools import taxonomy
from tumortracer_tools.arrays import Mask, Probabilities
from tumortracer_tools.features.cohort import Cohort

from . import terms
from .context import Context
from .stain_results import NOT_UNDERSTOOD

log = logging.getLogger(__name__)

AGE_BAND = 10  # years
OLDEST_BAND = 80
_EXAMPLES = 3
_FREE_TEXTS = ("biopsy_site", "histology")


@dataclass(frozen=True)
class Exclusion:
    """A statement that rules classes out, by their site or by their histology."""

    code: str  # of the reason for no call when the evidence points to those classes
    words: str
    limit: float  # there is no call if the molecular evidence alone gives those classes more
    likelihood: float = 0  # of the statement in those classes
    sites: frozenset[str] = frozenset()
    histologies: frozenset[str] = frozenset()  # those that it allows

    def likelihoods(self, classes: Mapping[str, str]) -> Probabilities:
        return _likelihoods(self, tuple(classes.items()))

    def rules_out(self, classes: Mapping[str, str]) -> Mask:
        return np.asarray(self.likelihoods(classes) <= self.likelihood)


@cache
def _likelihoods(rule: Exclusion, classes: tuple[tuple[str, str], ...]) -> Probabilities:
    def in_type(kind: taxonomy.CancerType) -> float:
        if rule.histologies.intersection(kind.histologies):
            return 1
        # On a log scale, a rare form lies halfway between a usual one and a misfit.
        is_rare = rule.histologies.intersection(kind.rare_histologies)
        return math.sqrt(rule.likelihood) if is_rare else rule.likelihood

    if not rule.histologies:
        return np.array([rule.likelihood if site in rule.sites else 1 for _, site in classes])
    return np.array([max(map(in_type, taxonomy.types_of(*pair)), default=1) for pair in classes])


@dataclass(frozen=True)
class PatientContext:
    """A sample's context in the model's terms."""

    values: Mapping[str, str]  # by part: its key in the manifest's tables of likelihoods
    exclusions: Sequence[Exclusion] = ()
    understood: Mapping[str, str] = field(default_factory=dict)  # what each part was read as
    ignored: Sequence[tuple[str, str, str]] = ()  # the part, its words that were not used, and why


def patient_context(facts: Context, sites: Sequence[str], hide_sex: bool = False) -> PatientContext:
    values, exclusions, ignored, texts = {}, [], [], facts.texts()
    understood: dict[str, str] = {part: texts[part] for part in ("sex", "age") if part in texts}
    if facts.sex and not hide_sex:
        values["sex"] = facts.sex
        words, ruled_out = f"the sex is {facts.sex}", taxonomy.impossible_sites(facts.sex)
        exclusions.append(Exclusion("sex_conflict", words, 0.8, sites=ruled_out))
    if facts.age is not None:
        values["age"] = str(min(int(facts.age) // AGE_BAND * AGE_BAND, OLDEST_BAND))
    if site := terms.biopsy_site(facts.biopsy_site or ""):
        values["biopsy_site"] = understood["biopsy_site"] = site
    # A pathologist or a work-up is wrong more often than a recorded sex, so their limit is lower.
    if facts.histology and (histology := terms.histology(facts.histology)):
        understood["histology"], words = histology.name, f"the histology is {histology.name}"
        ignored = [("histology", text, "detail that is not used") for text in histology.unused]
        allowed = histology.allowed
        exclusions.append(Exclusion("histology_conflict", words, 0.5, 0.02, histologies=allowed))
    statements = filter(terms.is_stated, facts.excluded_sites)
    excluded = {text: terms.primary_sites(text, sites) for text in statements}
    if known := frozenset().union(*excluded.values()):
        understood["excluded_sites"] = ", ".join(map(taxonomy.site_name, sorted(known)))
        words = "the work-up excluded it"
        exclusions.append(Exclusion("excluded_site_conflict", words, 0.5, sites=known))
    unknown = [(part, texts[part]) for part in _FREE_TEXTS if part in texts.keys() - understood]
    unknown += [("excluded_sites", text) for text, named in excluded.items() if not named]
    ignored = [(part, text, NOT_UNDERSTOOD) for part, text in unknown] + ignored
    if (stains := facts.read_stains()).results:
        understood["stains"] = str(stains)
    ignored += sorted((("stains", *words) for words in stains.ignored), key=lambda one: one[2])
    return PatientContext(values, exclusions, understood, ignored)


def patient_contexts(
    cohort: Cohort, samples: Sequence[str], classes: Mapping[str, str], hide_sex: bool = False
) -> list[PatientContext]:
    sites = list(set(classes.values()))
    # A report's copies of one tumour share their details, as do all patients who have none.
    details = {id(facts): facts for facts in map(cohort.context.__getitem__, samples)}
    read = {key: patient_context(facts, sites, hide_sex) for key, facts in details.items()}
    return [read[id(cohort.context[name])] for name in samples]


def likelihoods(
    contexts: Sequence[PatientContext],
    tables: Mapping[str, Mapping[str, Sequence[float]]],
    classes: Mapping[str, str],
) -> Probabilities:
    """Samples by classes. A part that the model has no table for says nothing."""
    products = np.ones((len(contexts), len(classes)))
    for row, context in zip(products, contexts, strict=True):
        for part, value in context.values.items():
            row *= tables.get(part, {}).get(value, 1)
        for rule in context.exclusions:
            row *= rule.likelihoods(classes)
    return products


def report_unknown_values(cohort: Cohort, classes: Mapping[str, str]) -> None:
    """Log the texts that were not taken word for word."""
    lines: dict[str, dict[str, None]] = defaultdict(dict)
    contexts = patient_contexts(cohort, cohort.samples, classes)
    for sample, context in zip(cohort.samples, contexts, strict=True):
        for part, meaning in context.understood.items():
            if meaning.lower() != (text := cohort.context[sample].texts()[part]).lower():
                lines[f"Read {part}"][f"{text!r} as {meaning}"] = None
        for part, text, why in context.ignored:
            lines[f"Ignored values of {part}, as {why}"][repr(text)] = None
    for lead, items in lines.items():
        more = f" and {len(items) - _EXAMPLES} more" if len(items) > _EXAMPLES else ""
        level = logging.WARNING if lead.endswith(NOT_UNDERSTOOD) else logging.INFO
        log.log(level, "%s: %s%s.", lead, ", ".join(list(items)[:_EXAMPLES]), more)
