"""A cohort's records to its feature table, with the account of what was kept."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from tumortracer_tools.features.assay import EXOME, TERT_PROMOTER, Assay
from tumortracer_tools.features.assay_file import PANELS
from tumortracer_tools.features.mutations import changes as steps
from tumortracer_tools.features.mutations import guards, rows
from tumortracer_tools.features.mutations.build_check import TOY_PROBLEM, Fit, Genome, coding_on
from tumortracer_tools.features.mutations.cohort import Cohort, Source
from tumortracer_tools.features.mutations.ledger import Ledger
from tumortracer_tools.features.mutations.read_filters import ReadFilter
from tumortracer_tools.features.mutations.spectrum import count_classes, spectrum_rows
from tumortracer_tools.features.table import FeatureTable, SampleInfo
from tumortracer_tools.formats.calls.records import NONCODING
from tumortracer_tools.genome.builds import BUILDS, Build
from tumortracer_tools.genome.codons import Effect, Evidence
from tumortracer_tools.genome.consequences import consequences, is_substitution
from tumortracer_tools.genome.sequence import LETTERS, Reference
from tumortracer_tools.genome.transcripts import (
    Ints,
    Mask,
    Transcripts,
    tert_promoter_sites,
    transcripts,
)

OUTSIDE_ASSAY = "outside the assay"
MISMATCH = "reference base differs from the FASTA"
_EVIDENCE = {
    Evidence.SEQUENCE: "effects from position and sequence",
    Evidence.ANNOTATION: "effects from the file's annotation",
    Evidence.LIKELIEST: "effects estimated",
}


def convert(
    cohort: Cohort, genome: Genome, reference: Reference | None, filters: Sequence[ReadFilter]
) -> FeatureTable:
    count, ledger = len(cohort.names), Ledger(cohort.calls)
    for limit in filters:
        ledger.drop(limit.fails(cohort.calls), f"--{limit.option}")
    changes = steps.split_records(cohort.calls, cohort.sample, genome.contigs, ledger)
    changes = steps.without_repeats(steps.in_order(changes), ledger)
    counted = coding_on(changes, genome.build) if genome.build else np.ones(len(changes), bool)
    changes = steps.with_windows(changes, cohort.calls, reference, genome.contigs, counted)

    fit = Fit.of(changes, counted, count, genome.build, reference)
    for file, members in cohort.members:
        fit.check(file, members)
    faults = {
        number: fault
        for number, sources in enumerate(cohort.sources)
        if (fault := fit.fault([number], _skipped(sources)))
    }
    changes = steps.with_events(ledger.keep_only(changes, ~steps.mismatches(changes), MISMATCH))

    facts: dict[str, list[int]] = {}
    if genome.is_toy:
        families, problems = [], [dict.fromkeys(range(count), TOY_PROBLEM)]
    else:
        coding = _CodingCalls(cohort, changes, genome.build or BUILDS[0], reference, ledger)
        families, problems, facts = coding.rows(), coding.problems(), coding.evidence()
        changes = coding.changes[coding.is_counted]
    six, ninety_six = count_classes(changes, count)
    families += spectrum_rows(six, ninety_six)

    by_reason = ledger.counts(cohort.sample, count)
    problems.append(guards.unusable_problems(by_reason))
    infos = {}
    for number, (name, sources) in enumerate(zip(cohort.names, cohort.sources, strict=True)):
        account = _origin(sources) | _tally(by_reason, number, _skipped(sources))
        account |= {key: str(counts[number]) for key, counts in facts.items() if counts[number]}
        if snvs := six[number].sum():
            account["contexts known"] = f"{ninety_six[number].sum() / snvs:.0%}"
        assay = cohort.assays[number] or EXOME
        if assay.kind == "panel":
            account["genes in the assay"] = str(len(assay.genes - {TERT_PROMOTER}))
        own = [found[number] for found in (faults, *problems) if number in found]
        infos[name] = SampleInfo(assay, genome.build, (*_file_problems(sources), *own), account)
    return FeatureTable("calls", infos, rows.as_frame(families, cohort.names))


def _skipped(sources: Sequence[Source]) -> int:
    return sum(source.file.skipped for source in sources)


def _origin(sources: Sequence[Source]) -> dict[str, str]:
    found: dict[str, list[str | None]] = {
        "caller": [source.file.caller for source in sources],
        "tumour column": [source.file.columns.get(source.own_name) for source in sources],
        "normal column": [source.file.normal_column for source in sources],
    }
    facts = {key: ", ".join(sorted(set(filter(None, texts)))) for key, texts in found.items()}
    if len(sources) > 1:
        facts["inputs merged"] = str(len(sources))
    return {key: text for key, text in facts.items() if text}


def _tally(by_reason: Mapping[str, list[int]], number: int, skipped: int) -> dict[str, str]:
    own = {reason: counts[number] for reason, counts in by_reason.items()}
    own[NONCODING] = own.get(NONCODING, 0) + skipped
    facts = {"records read": str(sum(own.values())), "records kept": str(own.pop(""))}
    return facts | {f"dropped, {reason}": str(n) for reason, n in sorted(own.items()) if n}


def _file_problems(sources: Sequence[Source]) -> list[str]:
    problems = sorted({problem for source in sources for problem in source.file.problems})
    files = [source.file for source in sources]
    if all(file.part == "indels" for file in files) and any(len(file.calls) for file in files):
        problems.append(f"only {sources[0].file.caller}'s indels were given; add its file of SNVs")
    return problems


class _CodingCalls:
    """The changes that lie in a gene which the sample's assay measures."""

    def __init__(
        self,
        cohort: Cohort,
        changes: pd.DataFrame,
        build: Build,
        reference: Reference | None,
        ledger: Ledger,
    ) -> None:
        self.cohort, self.changes, self.genes = cohort, changes, transcripts(build)
        numbers = {assay: number for number, assay in enumerate(dict.fromkeys(cohort.assays))}
        self._assay = np.array([numbers[assay] for assay in cohort.assays], np.int64)
        self._measured = np.array([_measured(assay, self.genes) for assay in numbers], bool)
        self._measured = self._measured.reshape(len(numbers), len(self.genes.symbol))
        record, sample = changes["record"].to_numpy(), changes["sample"].to_numpy()

        hits = consequences(changes, self.genes, reference)
        self._sites = tert_promoter_sites(build)
        promoter = self._promoter_changes()
        ledger.drop_all_but(record[np.append(hits["change"], promoter)], NONCODING)
        owner = sample[hits["change"]]
        self.hits = self._as_reported(hits, owner)[self._measured[self._assay[owner], hits["gene"]]]
        wanted = [assay is None or assay.measures(TERT_PROMOTER) for assay in cohort.assays]
        self._promoter = promoter[np.array(wanted, bool)[sample[promoter]]]
        ledger.drop_all_but(record[np.append(self.hits["change"], self._promoter)], OUTSIDE_ASSAY)

        self.events = rows.event_table(changes, self.hits)
        self.is_counted: Mask = np.zeros(len(changes), bool)
        self.is_counted[self.hits["change"]] = True

    def _promoter_changes(self) -> Ints:
        changes = self.changes
        return np.flatnonzero(
            np.isin(changes["start"], list(self._sites))
            & is_substitution(changes)
            & (changes["ref"] == LETTERS.index("G"))
            & (changes["alt"] == LETTERS.index("A"))
        )

    def _as_reported(self, hits: pd.DataFrame, owner: Ints) -> pd.DataFrame:
        """MSK-IMPACT reports no silent calls, which outweighs an estimate that one is silent."""
        impact = [assay is not None and assay.name in PANELS for assay in self.cohort.assays]
        overruled = np.array(impact, bool)[owner] & (hits["evidence"] == Evidence.LIKELIEST)
        effect = hits["effect"]
        return hits.assign(effect=effect.mask(overruled, effect.clip(lower=int(Effect.ALTERED))))

    def rows(self) -> list[rows.Rows]:
        promoter = self.changes.take(self._promoter)
        promoter_notes = {
            (sample, f"hotspot:{TERT_PROMOTER}:{self._sites[start]}"): "promoter"
            for sample, start in zip(promoter["sample"], promoter["start"], strict=True)
        }
        return [
            *rows.burden_rows(self.changes, self.events, len(self.cohort.names)),
            *rows.gene_rows(self.changes, self.hits, self.genes),
            rows.hotspot_rows(self.changes, self.hits, self.genes, self.cohort.calls["protein"]),
            rows.named_rows(promoter_notes),
        ]

    def evidence(self) -> dict[str, list[int]]:
        first = self.hits.drop_duplicates("change")
        sample = self.changes["sample"].to_numpy()[first["change"]]
        return {
            text: np.bincount(
                sample[first["evidence"] == kind], minlength=len(self._assay)
            ).tolist()
            for kind, text in _EVIDENCE.items()
        }

    def problems(self) -> list[dict[int, str]]:
        first, calls = self.events["change"].to_numpy(), self.cohort.calls
        fraction = (calls["tumor_reads"] / calls["tumor_depth"]).to_numpy()
        fraction = fraction[self.changes["record"].to_numpy()[first]]
        megabases = (self._measured @ self.genes.length / 1e6)[self._assay].tolist()

        on_panel = np.zeros(len(self.changes), bool)
        on_panel[self.hits["change"][self.genes.is_cancer_gene[self.hits["gene"]]]] = True
        on_panel[self._promoter] = True
        events = np.append(first, self._promoter)
        sample = self.changes["sample"].to_numpy()[events]
        panels = guards.panel_problems(sample, on_panel[events], len(megabases))
        return [
            guards.germline_problems(self.events, fraction, megabases),
            {number: text for number, text in panels.items() if self.cohort.assays[number] is None},
        ]


def _measured(assay: Assay | None, genes: Transcripts) -> Mask:
    if assay is None or assay.kind != "panel":
        return np.ones(len(genes.symbol), bool)
    return np.isin(genes.symbol, list(assay.genes))
