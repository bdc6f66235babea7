"""Removing the calls that are not the tumour's: germline variants, blood clones and artefacts."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tumortracer_tools.arrays import Floats, Floats32, Mask
from tumortracer_tools.features.calls.changes import allele_fractions, with_events
from tumortracer_tools.features.calls.cohort import CohortCalls
from tumortracer_tools.formats.vcf.verdicts import COMMON
from tumortracer_tools.genome.builds import Build
from tumortracer_tools.genome.codons import Effect
from tumortracer_tools.genome.consequences import consequences
from tumortracer_tools.genome.transcripts import transcripts

from . import known_variants as known
from .artefacts import artefact_probability, is_oxidation_class
from .germline import RARE_PER_COMMON, inherited_odds, is_imbalanced
from .ledger import Ledger

TUMOUR_ONLY, MATCHED_NORMAL = "tumour-only", "matched normal"
FORMALIN = "formalin artefact"
OXIDATION = "oxidation artefact"
INHERITED = "likely germline"
HAEMATOPOIESIS = "likely clonal haematopoiesis"
MISMAPPED = "clustered, likely mismapped"
REASONS = (FORMALIN, OXIDATION, COMMON, INHERITED, HAEMATOPOIESIS, MISMAPPED)

COMMON_FREQUENCY = 0.01
# About one somatic call in a thousand is a common variant by chance.
_FEWEST_COMMON, _LEAST_COMMON_SHARE = 5, 0.15
_FEWEST_MISTAKEN = 10  # it takes this many wrongly kept or removed calls to skew a spectrum
BLOOD_GENES = ("DNMT3A", "TET2", "ASXL1", "PPM1D", "JAK2", "SF3B1", "SRSF2", "GNB1")
_BLOOD_FRACTION = 0.1
_NEAR_HOTSPOT, _CLUSTER = 6, 50_000  # bases
_DRIVER_ODDS = 100
_SPARE_CALLS = 5  # so that one removal among a few calls does not stand for a whole genome
# A normal sample's false calls, for each of its common variants; cancer genes map well.
_STRAY_IN_CANCER_GENES, _STRAY_ELSEWHERE = 0.005, 0.01


class SomaticFilter:
    """Filters as it is built: removals go in the ledger, and `changes` is what remains."""

    def __init__(
        self,
        cohort: CohortCalls,
        changes: pd.DataFrame,
        build: Build,
        germline_resource: Path | None,
        ledger: Ledger,
    ) -> None:
        self._cohort, self._changes, self._build, self._ledger = cohort, changes, build, ledger
        self._record, self._sample = changes["record"].to_numpy(), changes["sample"].to_numpy()
        self._keys = known.variant_keys(changes)
        genes, self._start = transcripts(build), changes["start"].to_numpy()
        end = self._start + changes["removed"].to_numpy().clip(1)
        self._change, piece = genes.overlaps(self._start, end)
        self._gene = genes.gene[piece]
        self._coding = self._in_genes(np.ones(len(genes.symbol), bool))
        self._in_cancer_gene = self._in_genes(genes.is_cancer_gene)
        self._hotspot = known.is_among(self._keys, known.hotspots(build))
        self._fraction = allele_fractions(changes, cohort.calls)
        self._frequency = cohort.calls.population_frequency[self._record]
        self._kept = np.ones(len(changes), bool)
        self.problems: dict[int, str] = {}

        said = [{source.file.has_normal for source in sources} for sources in cohort.sources]
        has_normal = np.array([claims == {True} for claims in said], bool)
        if germline_resource:
            # Only this needs pysam, which is slow to import.
            from .germline_resource import resource_frequencies

            asked = self._coding & ~has_normal[self._sample]
            in_resource = resource_frequencies(germline_resource, changes[asked], build)
            self._frequency[asked] = np.fmax(self._frequency[asked], in_resource)

        common = self._common_variants()
        fewest = np.maximum(_FEWEST_COMMON, _LEAST_COMMON_SHARE * self._count(self._coding))
        has_germline = self._count(common & self._coding) >= fewest
        lacks_normal = np.array([False in claims for claims in said], bool)
        self.is_tumour_only: Mask = ~has_normal & (has_germline | lacks_normal)
        self._remove(common & (has_germline | ~has_normal)[self._sample], COMMON)
        self._remove_artefacts()
        self._remove(self._from_blood() & ~has_normal[self._sample], HAEMATOPOIESIS)
        if self.is_tumour_only.any():
            self._remove_inherited(common & self._coding)
        # What the caller marked as common is gone everywhere; the rest only where it is coding.
        judged = self._coding & ~cohort.calls.dropped.equals(COMMON)[self._record]
        self.foreign = self._count(judged & ~self._kept) / (self._count(judged) + _SPARE_CALLS)
        self.coding_calls = self._count(self._kept & self._coding)
        self.changes = changes if self._kept.all() else changes[self._kept].reset_index(drop=True)

    def _count(self, which: Mask | NDArray[np.floating]) -> Floats:
        rows = np.flatnonzero(which)  # usually few, so this is quicker
        return np.bincount(self._sample[rows], which[rows], len(self._cohort.names)).astype(float)

    def _remove(self, which: Mask, reason: str) -> None:
        if which.any():
            self._kept &= ~which
            self._ledger.drop_all_but(self._record[self._kept], reason)

    def _mark(self, samples: Mask, problem: str, *counts: Floats) -> None:
        for number in np.flatnonzero(samples).tolist():
            self.problems.setdefault(number, problem.format(*(round(n[number]) for n in counts)))

    def _common_variants(self) -> Mask:
        listed = known.is_among(self._keys, known.common_variants(self._build)[0])
        by_source = self._cohort.calls.dropped.equals(COMMON)[self._record]
        common: Mask = listed | by_source | (self._frequency >= np.float32(COMMON_FREQUENCY))
        return common & ~self._hotspot

    def _remove_artefacts(self) -> None:
        weighed = self._kept & self._coding
        changes = self._changes[weighed]
        event = with_events(changes)["event"].to_numpy()
        # Damage strikes single bases, where sunlight and tobacco also leave doublets.
        trusted = self._hotspot[weighed] | (np.bincount(event)[event] > 1)
        probability = np.zeros(len(weighed), np.float32)
        probability[weighed] = artefact_probability(changes, self._fraction[weighed], trusted)

        unmeasured = np.isnan(self._fraction)
        removed = (probability > 0.5) & ~unmeasured
        oxidised = removed.copy()
        oxidised[removed] = is_oxidation_class(self._changes[removed])
        self._remove(oxidised, OXIDATION)
        self._remove(removed, FORMALIN)

        left, gone = self._count(self._kept & self._coding), self._count(removed)
        unseen = self._count(probability * unmeasured)
        self._mark(
            unseen > left / 2,
            "about {} of {} coding calls look like formalin or oxidation artefacts, which cannot "
            "be removed without read counts; give calls with read counts",
            *(unseen, left),
        )
        self._mark(
            (gone > 0) & (left == 0),
            "all {} somatic coding calls look like formalin or oxidation artefacts",
            gone,
        )
        mistaken = self._count(np.minimum(probability, 1 - probability) * ~unmeasured)
        true_left = left - self._count(probability * ~removed)
        self._mark(
            mistaken > np.maximum(2 * true_left, _FEWEST_MISTAKEN),
            "formalin or oxidation artefacts lie at the same allele fractions as most of the "
            "tumour's own calls, and cannot be told from them",
        )

    def _remove_inherited(self, common: Mask) -> None:
        wanted = self.is_tumour_only[self._sample]
        rare = wanted & self._kept & self._coding
        depth = self._cohort.calls.tumor_depth[self._record]
        calls = self._changes[["start"]].assign(
            fraction=self._fraction, depth=depth, frequency=self._frequency
        )
        odds, imbalanced = np.zeros(len(rare)), np.zeros(len(self.is_tumour_only), bool)
        rows = np.flatnonzero(rare | (wanted & common))
        for indices in pd.Series(rows).groupby(self._sample[rows]).indices.values():
            group = rows[indices]
            inherited = calls.take(group[common[group]]).sort_values("start")
            odds[group[rare[group]]] = inherited_odds(calls.take(group[rare[group]]), inherited)
            imbalanced[self._sample[group[0]]] = is_imbalanced(inherited)

        is_driver = self._hotspot.copy()
        asked = rare & self._in_cancer_gene
        is_driver[asked] |= self._like_drivers(self._changes[asked])
        removed = (odds > np.where(is_driver, _DRIVER_ODDS, 1)) & ~self._hotspot
        self._remove(removed, INHERITED)
        self._remove(self._clustered(rare & ~removed & ~asked), MISMAPPED)

        unmeasured = np.isnan(self._fraction)
        unseen = RARE_PER_COMMON * self._count(wanted & common & unmeasured) - self._count(removed)
        self._mark(
            unseen > np.maximum(self._count(rare & ~removed) / 3, 2),
            "the calls include germline variants, and the rare ones cannot be removed without "
            "read counts; give calls with read counts, or --germline-resource",
        )
        drivers = self._count(rare & (self._hotspot | (is_driver & (odds < 1))))
        self._mark_normals(self.is_tumour_only & ~imbalanced & (drivers == 0), common)

    def _like_drivers(self, changes: pd.DataFrame) -> Mask:
        """Healthy people seldom truncate a cancer gene or alter it beside a hotspot."""
        genes, start = transcripts(self._build), changes["start"].to_numpy()
        hits = consequences(with_events(changes), genes, None)
        sites = known.unpacked(known.hotspots(self._build))["start"].to_numpy()
        before, after = np.searchsorted(sites, [start - _NEAR_HOTSPOT, start + _NEAR_HOTSPOT + 1])
        is_near = (after > before)[hits["change"]] & (hits["effect"] > Effect.SILENT)
        truncates = hits["effect"] >= Effect.NONSENSE
        return np.isin(np.arange(len(changes)), hits["change"][is_near | truncates])

    def _clustered(self, which: Mask) -> Mask:
        """Reads mismapped from a similar gene leave a cluster of calls, at any fraction."""
        rows = np.flatnonzero(which)
        locus = (self._sample[rows].astype(np.int64) << 40) + self._start[rows]
        first, last = np.searchsorted(np.sort(locus), [locus - _CLUSTER, locus + _CLUSTER])
        fewest = 3 + self._count(which)[self._sample[rows]] // 100  # many calls meet by chance
        return np.isin(np.arange(len(which)), rows[last - first >= fewest])

    def _in_genes(self, wanted: Mask) -> Mask:
        inside = np.zeros(len(self._changes), bool)
        inside[self._change[wanted[self._gene]]] = True
        return inside

    def _from_blood(self) -> Mask:
        """Calls of low fraction in clonal haematopoiesis genes. In a leukaemia they are high."""
        is_blood_gene = np.isin(transcripts(self._build).symbol, BLOOD_GENES)
        in_gene = self._kept & self._in_genes(is_blood_gene)
        others = self._kept & self._coding & ~in_gene & (self._count(in_gene) > 0)[self._sample]
        half = self._by_sample(others, "median") / 2
        # Calls that may have had a normal must be faint both outright and beside the others.
        limit = np.where(
            self.is_tumour_only, np.fmax(half, _BLOOD_FRACTION), np.fmin(half, _BLOOD_FRACTION)
        )
        return np.asarray(in_gene & (self._by_sample(in_gene, "max") < limit)[self._sample])

    def _by_sample(self, which: Mask, statistic: str) -> Floats32:
        fractions = pd.Series(self._fraction[which]).groupby(self._sample[which]).agg(statistic)
        return fractions.reindex(range(len(self._cohort.names))).to_numpy(np.float32)

    def _mark_normals(self, suspects: Mask, common: Mask) -> None:
        left, coding = self._count(self._kept & self._coding), self._count(self._coding)
        stray_rate = np.where(self._in_cancer_gene, _STRAY_IN_CANCER_GENES, _STRAY_ELSEWHERE)
        stray = self._count(common * stray_rate)
        self._mark(
            suspects & (coding > left) & (left <= stray + 2 * np.sqrt(stray)),
            "the calls look germline, as a normal sample's do: only {} of {} coding calls may be "
            "somatic, and none is like a driver",
            *(left, coding),
        )
