"""TOOme (He 2020): one multiclass forest, on chosen genes' expression and mutation counts."""

from collections.abc import Sequence

import numpy as np

from tumortracer_tools.arrays import Matrix
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.expression.units import is_tpm
from tumortracer_tools.features.names import GENE
from tumortracer_tools.kinds import Kind
from tumortracer_tools.model.manifest import Toome

from .votes import Inputs, call_objections, kinds_of, mutation_counts

LEAST_GENES_TO_RANK = 0.8
_GENES_NAMED = 3


def gene_values(cohort: Cohort, kind: Kind, genes: Sequence[str]) -> Matrix:
    """Mutation counts, or TPM with NaN where a gene was not measured."""
    table = cohort.tables[kind]
    table = table.select(name for name, info in table.samples.items() if is_tpm(info))
    return table.matrix(cohort.samples, GENE.of(genes), 0 if kind == "calls" else np.nan)


def inputs(cohort: Cohort, method: Toome, setting: str) -> Inputs:
    """The chosen genes' values. A gene that was not measured takes its training median."""
    medians = method.medians[setting]
    parts, usable = [], np.ones(len(cohort.samples), dtype=bool)
    objections: list[list[str]] = [[] for _ in cohort.samples]
    for kind in kinds_of(setting):
        genes = np.array(list(medians[kind]), dtype=str)
        values = gene_values(cohort, kind, genes.tolist())
        missing = np.isnan(values)
        parts.append(np.where(missing, list(medians[kind].values()), values))
        if kind == "calls":
            mutations = mutation_counts(cohort)
            usable &= mutations > 0
            for sample, against, count in zip(cohort.samples, objections, mutations, strict=True):
                against += call_objections(cohort, sample, count)
        else:
            usable &= (~missing).sum(axis=1) >= LEAST_GENES_TO_RANK * len(genes)
            for sample, against, absent in zip(cohort.samples, objections, missing, strict=True):
                if sample not in cohort.tables[kind].samples:
                    against.append("this model needs gene expression")
                elif not is_tpm(cohort.tables[kind].samples[sample]):
                    against.append("this model needs TPM, which these values cannot be made into")
                elif absent.any():
                    named = ", ".join(genes[absent][:_GENES_NAMED])
                    against.append(
                        f"the expression lacks {absent.sum()} of the model's {len(genes)} genes, "
                        f"such as {named}"
                    )
    return Inputs(np.hstack(parts, dtype=np.float32), usable, objections)
