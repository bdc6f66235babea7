"""A cohort's records to its feature table, with the account of what was kept."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from tumortracer_tools.features.assay import EXOME, GENOME, TERT_PROMOTER
from tumortracer_tools.features.options import FeatureOptions
from tumortracer_tools.features.table import FeatureTable, SampleInfo
from tumortracer_tools.genome.builds import BUILDS
from tumortracer_tools.genome.sequence import Reference

from . import changes as steps
from . import rows
from .coding_calls import CodingCalls
from .cohort import CohortCalls, SampleSource
from .filters import guards
from .filters.build_check import TOY_PROBLEM, Fit, Genome, coding_on
from .filters.ledger import Ledger
from .filters.read_filters import read_filters
from .filters.somatic import MATCHED_NORMAL, TUMOUR_ONLY, SomaticFilter
from .genome_wide import GenomeWide
from .readers.records import NONCODING
from .spectrum import count_classes, spectrum_rows

MISMATCH = "reference base differs from the FASTA"


def convert(
    cohort: CohortCalls, genome: Genome, reference: Reference | None, options: FeatureOptions
) -> FeatureTable:
    ledger, count = Ledger(cohort.calls), len(cohort.names)
    for limit in read_filters(options):
        ledger.drop(limit.fails(cohort.calls), f"--{limit.option}")
    changes = steps.split_records(cohort.calls, cohort.sample, genome.contigs, ledger)
    changes = steps.without_repeats(steps.in_order(changes, cohort.calls), ledger)
    counted = coding_on(changes, genome.build) if genome.build else np.ones(len(changes), bool)
    wanted = steps.needing_fasta(changes, counted)
    changes = steps.with_windows(changes, cohort.calls, wanted, reference, genome.contigs)
    fit = Fit(changes, counted, count, genome.build, reference)
    for file, members in cohort.members:
        fit.check(file, members)
    faults = {
        number: fault
        for number, sources in enumerate(cohort.sources)
        if (fault := fit.fault([number], _skipped(sources)))
    }
    changes = ledger.keep_only(changes, ~steps.mismatches(changes), MISMATCH)

    facts: dict[str, list[int]] = {}
    notes: dict[int, dict[str, str]] = {}
    is_tumour_only = np.zeros(count, bool)
    if genome.is_toy:
        families, problems = [], [dict.fromkeys(range(count), TOY_PROBLEM)]
    else:
        build = genome.build or BUILDS[0]
        somatic = SomaticFilter(cohort, changes, build, options.germline_resource, ledger)
        changes = steps.with_events(somatic.changes)
        whole = GenomeWide(cohort, changes, somatic.coding_calls, build)
        assays = zip(cohort.assays, whole.is_genome, strict=True)
        cohort = replace(cohort, assays=[GENOME if is_one else a for a, is_one in assays])
        coding = CodingCalls(cohort, changes, build, reference, ledger)
        families, problems, facts = coding.rows(), coding.problems(), coding.evidence()
        families, notes = families + whole.rows(somatic.foreign, reference), whole.notes
        problems, is_tumour_only = [somatic.problems, *problems], somatic.is_tumour_only
        changes = coding.changes.take(coding.hits["change"].unique())
    six, ninety_six = count_classes(changes, count)
    families += spectrum_rows(six, ninety_six)

    by_reason = ledger.counts(cohort.sample, count)
    problems.append(guards.unusable_problems(by_reason))
    infos = {}
    for number, (name, sources) in enumerate(zip(cohort.names, cohort.sources, strict=True)):
        account = _origin(sources) | ({TUMOUR_ONLY: "yes"} if is_tumour_only[number] else {})
        account |= _tally(by_reason, number, _skipped(sources))
        account |= {key: str(counts[number]) for key, counts in facts.items() if counts[number]}
        if snvs := six[number].sum():
            account["contexts known"] = f"{ninety_six[number].sum() / snvs:.0%}"
        account |= notes.get(number, {})
        assay = cohort.assays[number] or EXOME
        if assay.kind == "panel":
            account["genes in the assay"] = str(len(assay.genes - {TERT_PROMOTER}))
        if assay.partial_genes:
            account["genes partly covered"] = str(len(assay.partial_genes))
        flagged = [texts[number] for texts in (faults, *problems) if number in texts]
        infos[name] = SampleInfo(
            assay,
            genome.build,
            (*_file_problems(sources), *flagged),
            account,
            paths=tuple(source.file.path for source in sources),
            source_names=tuple(source.source_name for source in sources),
        )
    return FeatureTable("calls", infos, rows.as_frame(families, cohort.names))


def _skipped(sources: Sequence[SampleSource]) -> int:
    return sum(source.file.skipped for source in sources)


def _origin(sources: Sequence[SampleSource]) -> dict[str, str]:
    stated: dict[str, list[str | None]] = {
        "caller": [source.file.caller for source in sources],
        "tumour column": [source.file.columns.get(source.source_name) for source in sources],
        "normal column": [source.file.normal_column for source in sources],
    }
    facts = {key: ", ".join(sorted(set(filter(None, texts)))) for key, texts in stated.items()}
    if all(source.file.has_normal for source in sources):
        facts[MATCHED_NORMAL] = "yes"
    if len(sources) > 1:
        facts["inputs merged"] = str(len(sources))
    return {key: text for key, text in facts.items() if text}


def _tally(by_reason: Mapping[str, list[int]], number: int, skipped: int) -> dict[str, str]:
    tally = {reason: counts[number] for reason, counts in by_reason.items()}
    tally[NONCODING] = tally.get(NONCODING, 0) + skipped
    facts = {"records read": str(sum(tally.values())), "records kept": str(tally.pop(""))}
    return facts | {f"dropped, {reason}": str(n) for reason, n in sorted(tally.items()) if n}


def _file_problems(sources: Sequence[SampleSource]) -> list[str]:
    problems = sorted({problem for source in sources for problem in source.file.problems})
    files = [source.file for source in sources]
    if all(file.part == "indels" for file in files) and any(len(file.calls) for file in files):
        problems.append(f"only {sources[0].file.caller}'s indels were given; add its file of SNVs")
    return problems
