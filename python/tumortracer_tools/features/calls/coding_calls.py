"""The calls that count: those in the regions that the sample's assay measures."""

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Ints, Mask
from tumortracer_tools.features.assay import TERT_PROMOTER, Assay
from tumortracer_tools.features.names import HOTSPOT
from tumortracer_tools.genome.builds import Build
from tumortracer_tools.genome.codons import Effect, EffectBasis
from tumortracer_tools.genome.consequences import consequences, is_substitution
from tumortracer_tools.genome.sequence import LETTERS, Reference
from tumortracer_tools.genome.transcripts import Transcripts, tert_promoter_sites, transcripts

from . import rows
from .changes import allele_fractions
from .cohort import CohortCalls
from .filters import guards
from .filters.ledger import Ledger
from .readers.records import NONCODING

OUTSIDE_ASSAY = "outside the assay"
_EVIDENCE = {
    EffectBasis.SEQUENCE: "effects from position and sequence",
    EffectBasis.ANNOTATION: "effects from the file's annotation",
    EffectBasis.LIKELIEST: "effects estimated",
}


class CodingCalls:
    """Finds them as it is built, and drops the other changes in the ledger."""

    def __init__(
        self,
        cohort: CohortCalls,
        changes: pd.DataFrame,
        build: Build,
        reference: Reference | None,
        ledger: Ledger,
    ) -> None:
        self.cohort, self.changes, self.genes = cohort, changes, transcripts(build)
        numbers = {assay: number for number, assay in enumerate(dict.fromkeys(cohort.assays))}
        self._assay = np.array([numbers[assay] for assay in cohort.assays], np.int64)
        self._assays = list(numbers)
        self._is_panel = np.array([bool(a and a.kind == "panel") for a in cohort.assays], bool)
        record, self._sample = changes["record"].to_numpy(), changes["sample"].to_numpy()
        self._fraction = allele_fractions(changes, cohort.calls)

        hits = consequences(changes, self.genes, reference)
        self._sites = tert_promoter_sites(build)
        promoter = self._promoter_changes()
        ledger.drop_all_but(record[np.append(hits["change"], promoter)], NONCODING)
        self.hits = self._as_reported(hits[self._in_assay(hits)])
        # A vendor's list seldom names the promoter, but a call there shows that it was covered.
        wanted = [assay is None or assay.kind != "exome" for assay in cohort.assays]
        self._promoter = promoter[np.array(wanted, bool)[self._sample[promoter]]]
        ledger.drop_all_but(record[np.append(self.hits["change"], self._promoter)], OUTSIDE_ASSAY)

        self.events = rows.event_table(changes, self.hits)

    def _promoter_changes(self) -> Ints:
        changes = self.changes
        return np.flatnonzero(
            np.isin(changes["start"], list(self._sites))
            & is_substitution(changes)
            & (changes["ref"] == LETTERS.index("G"))
            & (changes["alt"] == LETTERS.index("A"))
        )

    def _in_assay(self, hits: pd.DataFrame) -> Mask:
        """Anywhere in a gene that is measured whole; in any other, where the targets reach."""
        change, gene, offset = (hits[name].to_numpy() for name in ("change", "gene", "offset"))
        assay_of = self._assay[self._sample[change]]
        whole = np.array([whole_genes(assay, self.genes) for assay in self._assays], bool)
        inside: Mask = whole.reshape(-1, len(self.genes.symbol))[assay_of, gene]
        for number, assay in enumerate(self._assays):
            if assay and assay.targets:
                rest = np.flatnonzero((assay_of == number) & ~inside)
                outside = self.changes.take(change[rest])
                start, removed = outside["start"].to_numpy(), outside["removed"].to_numpy()
                # Targets often end with the exon, so a splice site goes by the exon's last base.
                in_exon = assay.targets.touches(self.genes.cds_locus(gene[rest], offset[rest]))
                inside[rest] = in_exon | assay.targets.touches(start, removed.clip(1))
        return inside

    def _as_reported(self, hits: pd.DataFrame) -> pd.DataFrame:
        """Most panels omit silent calls, so none is estimated unless the sample has a sure one."""
        sample = self._sample[hits["change"]]
        effect, is_estimate = hits["effect"], hits["evidence"] == EffectBasis.LIKELIEST
        omits_silent = self._is_panel.copy()
        omits_silent[sample[(effect == Effect.SILENT) & ~is_estimate]] = False
        overruled = omits_silent[sample] & is_estimate
        return hits.assign(effect=effect.mask(overruled, effect.clip(lower=int(Effect.ALTERED))))

    def rows(self) -> list[rows.FeatureRows]:
        promoter = self.changes.take(self._promoter)
        promoter_notes = {
            (sample, f"{HOTSPOT}{TERT_PROMOTER}:{self._sites[start]}"): "promoter"
            for sample, start in zip(promoter["sample"], promoter["start"], strict=True)
        }
        hits = self.hits
        hits = hits[(hits["effect"] > Effect.SILENT) & self.genes.is_cancer_gene[hits["gene"]]]
        change = np.append(hits["change"], self._promoter)
        gene = np.append(self.genes.symbol[hits["gene"]], np.full(len(promoter), TERT_PROMOTER))
        return [
            *rows.burden_rows(self.changes, self.events, len(self.cohort.names)),
            *rows.gene_rows(self.changes, self.hits, self.genes),
            rows.hotspot_rows(self.changes, hits, self.genes, self.cohort.calls.protein),
            rows.named_rows(promoter_notes),
            rows.fraction_rows(self._sample[change], gene, self._fraction[change]),
        ]

    def evidence(self) -> dict[str, list[int]]:
        first = self.hits.drop_duplicates("change")
        sample, samples = self._sample[first["change"]], len(self.cohort.names)
        return {
            text: np.bincount(sample[first["evidence"] == kind], minlength=samples).tolist()
            for kind, text in _EVIDENCE.items()
        }

    def problems(self) -> list[dict[int, str]]:
        first, samples = self.events["change"].to_numpy(), len(self.cohort.names)
        megabases = np.array([_coding_bases(assay, self.genes) / 1e6 for assay in self._assays])

        on_panel = np.zeros(len(self.changes), bool)
        on_panel[self.hits["change"][self.genes.is_cancer_gene[self.hits["gene"]]]] = True
        on_panel[self._promoter] = True
        events = np.append(first, self._promoter)
        panels = guards.panel_problems(self._sample[events], on_panel[events], samples)
        sample, gene = self._sample[self.hits["change"]], self.hits["gene"].to_numpy()
        gaps = guards.gap_problems(sample, gene, self.genes, samples)
        return [
            guards.germline_problems(self.events, self._fraction[first], megabases[self._assay]),
            {number: text for number, text in panels.items() if self.cohort.assays[number] is None},
            {number: text for number, text in gaps.items() if not self._is_panel[number]},
        ]


def _coding_bases(assay: Assay | None, genes: Transcripts) -> int:
    partly = assay.targets.coding_bases(genes) if assay and assay.targets else 0
    bases = np.where(whole_genes(assay, genes), genes.length, partly)
    return int(bases[genes.isoform == ""].sum())


def whole_genes(assay: Assay | None, genes: Transcripts) -> Mask:
    if assay is None or assay.kind != "panel":
        return np.ones(len(genes.symbol), bool)
    return np.isin(genes.symbol, list(assay.genes))
