"""A whole genome's features from all its calls: their classes, and where they fall."""

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Floats, Ints, Mask, Matrix, tally
from tumortracer_tools.features import names
from tumortracer_tools.features.calls import changes as steps
from tumortracer_tools.features.calls.cohort import CohortCalls
from tumortracer_tools.features.calls.rows import FeatureRows, from_matrix
from tumortracer_tools.features.calls.spectrum import count_classes
from tumortracer_tools.genome.builds import CHROMOSOMES, Build
from tumortracer_tools.genome.consequences import is_substitution
from tumortracer_tools.genome.megabases import megabase_names, megabase_of
from tumortracer_tools.genome.sequence import Reference
from tumortracer_tools.genome.substitutions import CONTEXTS

from .classes import DOUBLETS, INDELS, doublet_classes, indel_classes
from .recognition import FEWEST_CALLS, objections

_KEY = "genome-wide"  # of the accounting
# Only coding calls are cleared of germline variants and artefacts, and show how many the rest hold.
_MOST_FOREIGN = 0.3
_LEAST_KNOWN = 0.5  # of the calls' flanks; a partial FASTA would give the spectrum of its part


class GenomeWide:
    """`is_genome` marks the whole genomes, and `notes` says what came of them, by sample."""

    def __init__(
        self, cohort: CohortCalls, changes: pd.DataFrame, coding: Floats, build: Build
    ) -> None:
        """`coding` counts each sample's coding changes, which soon rule most exomes out."""
        self._cohort, self._changes, self._build = cohort, changes, build
        sample, samples = changes["sample"].to_numpy(), len(cohort.names)
        stated = np.array([assay.kind if assay else "" for assay in cohort.assays], str)
        are_enough = np.bincount(sample, minlength=samples) >= np.maximum(FEWEST_CALLS, 2 * coding)
        is_possible = (stated == "genome") | ((stated == "") & are_enough)
        against = {}
        if is_possible.any():
            rows = np.flatnonzero(is_possible[sample])
            depth = cohort.calls.tumor_depth[changes["record"].to_numpy()[rows]]
            loci = changes["start"].to_numpy()[rows]
            against = objections(sample[rows], loci, depth, samples, build)
        for at, sources in enumerate(cohort.sources):
            if not all(source.file.is_whole for source in sources):
                against[at] = "the file is too large to examine; give only its somatic calls"
        self.is_genome: Mask = is_possible & ~np.isin(np.arange(samples), list(against))
        self.notes = {
            at: {_KEY: f"not used: {why}"} for at, why in against.items() if stated[at] == "genome"
        }

    def rows(self, foreign: Floats, reference: Reference | None) -> list[FeatureRows]:
        """`foreign` is each sample's share of calls that are not the tumour's."""
        for at in np.flatnonzero(self.is_genome & (foreign > _MOST_FOREIGN)).tolist():
            why = f"{foreign[at]:.0%} of the calls are germline or artefacts"
            self.notes[at] = {_KEY: f"not used: {why}"}
        is_used, calls = self.is_genome & (foreign <= _MOST_FOREIGN), self._cohort.calls
        if not is_used.any():
            return []
        changes = self._changes[is_used[self._changes["sample"]]]
        is_base = is_substitution(changes)
        changes = steps.with_windows(changes, calls, is_base, reference, CHROMOSOMES)
        event = changes["event"].to_numpy()
        bases = np.bincount(event)[event] * is_base
        snvs, doublets, indels = (changes[bases == size] for size in (1, 2, 0))

        spectrum = count_classes(snvs, len(is_used))[1]
        density = self._counts(snvs, megabase_of(snvs["start"].to_numpy(), self._build))
        burden = np.column_stack([self._totals(part) for part in (snvs, doublets[::2], indels)])
        spectrum[spectrum.sum(axis=1) < _LEAST_KNOWN * burden[:, 0]] = 0
        families = [
            from_matrix(burden, names.GENOME_BURDENS),
            from_matrix(spectrum, names.GENOME_SBS96.of(CONTEXTS)),
            from_matrix(
                self._counts(doublets[::2], doublet_classes(doublets)), names.DBS78.of(DOUBLETS)
            ),
            from_matrix(density, names.DENSITY.of(megabase_names())),
        ]
        if reference and len(indels):
            by_class = self._counts(indels, indel_classes(indels, calls, reference))
            by_class[by_class.sum(axis=1) < _LEAST_KNOWN * burden[:, 2]] = 0
            families.append(from_matrix(by_class, names.ID83.of(INDELS)))
        for at in np.flatnonzero(is_used).tolist():
            self.notes[at] = {_KEY: "{} SNVs, {} doublets and {} indels".format(*burden[at])}
            if not spectrum[at].any():
                self.notes[at]["spectrum"] = "lost, for want of a whole FASTA as --reference"
        return families

    def _totals(self, changes: pd.DataFrame) -> Ints:
        return np.bincount(changes["sample"], minlength=len(self.is_genome))

    def _counts(self, changes: pd.DataFrame, classes: Ints) -> Matrix:
        """Samples by classes, as far as the highest."""
        shape = len(self.is_genome), classes.max(initial=0) + 1
        return tally(changes["sample"].to_numpy(), classes, shape)
