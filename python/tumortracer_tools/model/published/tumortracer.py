"""TumorTracer (Marquard 2015): a forest a site, on gene mutations, spectrum and copy number."""

import numpy as np

from tumortracer_tools.arrays import Matrix
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.names import GENE, SBS96
from tumortracer_tools.genome.substitutions import CONTEXTS
from tumortracer_tools.model.manifest import TumorTracer

from .votes import Inputs, call_objections, is_panel, kinds_of, mutation_counts

FEWEST_CONTEXTS = 10
# Leaves room for segments without chrX, which holds about 6% of the genes.
LEAST_GENES_COVERED = 0.9
_STATES = {"loss": -1.0, "neutral": 0.0, "gain": 1.0}


def spectrum_counts(cohort: Cohort) -> Matrix:
    return cohort.tables["calls"].matrix(cohort.samples, SBS96.of(CONTEXTS), 0)


def inputs(cohort: Cohort, method: TumorTracer, setting: str) -> Inputs:
    """Each gene's mutations, the 96 frequencies and, with segments, each gene's state."""
    genes = GENE.of(method.genes)
    mutations, counts = mutation_counts(cohort), spectrum_counts(cohort)
    contexts = counts.sum(axis=1)
    # Without contexts the usual spectrum stands in, so that the genes alone rank the sites.
    spectrum = np.where(
        contexts[:, None] > 0, counts / np.maximum(contexts, 1)[:, None], method.mean_spectrum
    )
    parts = [cohort.tables["calls"].matrix(cohort.samples, genes, 0), spectrum]
    usable = mutations + contexts > 0
    objections = [
        call_objections(cohort, sample, count) or _context_objections(known)
        for sample, count, known in zip(cohort.samples, mutations, contexts, strict=True)
    ]
    if "segments" in kinds_of(setting):
        states = cohort.tables["segments"].matrix(cohort.samples, genes, notes=_STATES)
        covered = np.isfinite(states).mean(axis=1)
        parts.append(np.nan_to_num(states))
        usable &= covered > 0
        for sample, against, share in zip(cohort.samples, objections, covered, strict=True):
            against += _segment_objections(share, len(genes), is_panel(cohort, sample, "segments"))
    return Inputs(np.hstack(parts, dtype=np.float32), usable, objections)


def _context_objections(contexts: float) -> list[str]:
    if contexts >= FEWEST_CONTEXTS:
        return []
    return [
        f"too few substitutions have a known context ({contexts:.0f}; {FEWEST_CONTEXTS} needed)"
        + ("" if contexts else ", which --reference supplies")
    ]


def _segment_objections(covered: float, genes: int, panel: bool) -> list[str]:
    if panel or not covered:
        return ["this model needs copy-number segments of the whole genome"]
    if covered < LEAST_GENES_COVERED:
        return [f"the segments cover only {covered:.0%} of the model's {genes} genes"]
    return []
