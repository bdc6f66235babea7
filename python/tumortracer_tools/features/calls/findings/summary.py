"""What was found in a tumour's calls, for the JSON and as rows of the page."""

from collections.abc import Iterator
from typing import Any

from tumortracer_tools.features.calls.filters import somatic
from tumortracer_tools.features.findings import reporter
from tumortracer_tools.features.findings.profiles import ClassProfiles
from tumortracer_tools.features.findings.reporter import FindingRow, Summary
from tumortracer_tools.features.findings.tumour import Measured
from tumortracer_tools.features.names import NONSYNONYMOUS
from tumortracer_tools.wording import capitalised, counted, listed, percent

from . import signatures
from .evidence import shown_patterns, widest_spectrum
from .mutations import mutations


def summary(calls: Measured, profiles: ClassProfiles, *_: object) -> Summary:
    account = calls.info.accounting
    removed = {why: account.get(f"dropped, {why}") for why in somatic.REASONS}
    facts = {
        "signatures": _signatures(calls),
        "tumour_only": somatic.TUMOUR_ONLY in account,
        "removed": {why: int(n) for why, n in removed.items() if n and n.isdecimal()},
    }
    if NONSYNONYMOUS not in calls.values:  # only a spectrum was given
        return facts
    return {"mutations": mutations(calls, profiles), "burden": _burden(calls)} | facts


def _burden(calls: Measured) -> dict[str, Any]:
    count, why_not = round(calls.values[NONSYNONYMOUS]), signatures.why_no_rate(calls.info)
    megabases = signatures.coding_megabases(calls.info.assay)
    return {
        "count": count,
        "megabases": round(megabases, 2),
        "per_megabase": None if why_not else round(count / megabases, 1),
        "why_no_rate": why_not,
    }


def _signatures(calls: Measured) -> dict[str, Any]:
    shown, counts = shown_patterns(calls), widest_spectrum(calls)
    known = [*signatures.SIGNATURES, signatures.MISMATCH_REPAIR]
    return {
        "substitutions": round(float(counts.sum())),
        "assessed": [name for name in known if name in shown],
        "found": [name for name in known if shown.get(name)],
    }


def rows(facts: Summary) -> Iterator[FindingRow]:
    if "mutations" in facts:
        yield from _mutation_rows(facts["mutations"])
        yield _burden_row(facts["burden"])
    yield _signature_row(facts["signatures"])
    counts = "; ".join(f"{why}: {n:,}" for why, n in facts["removed"].items())
    note = "no normal sample, so some remaining variants may be inherited" * facts["tumour_only"]
    if counts or note:
        yield FindingRow("Variants removed", capitalised(counts or "none"), note)


def _mutation_rows(changes: list[dict[str, Any]]) -> Iterator[FindingRow]:
    def name(change: dict[str, Any]) -> str:
        fraction = change["kind"] != "other" and change["allele_fraction"]
        details = ", ".join(
            filter(None, [change["transcript"], fraction and f"VAF {percent(fraction)}"])
        )
        return f"{change['gene']} {change['change']}" + f" ({details})" * bool(details)

    for kind in ("hotspot", "truncating", "other"):
        of_kind = [name(change) for change in changes if change["kind"] == kind]
        if of_kind or kind != "other":
            yield reporter.alteration_row(f"{kind.title()} changes", of_kind, most=4)


def _burden_row(burden: dict[str, Any]) -> FindingRow:
    count = counted(burden["count"], "protein-changing mutation")
    if burden["per_megabase"] is None:
        return FindingRow("Mutation burden", count, f"no rate a megabase: {burden['why_no_rate']}")
    note = f"{count} in {burden['megabases']:.3g} Mb of coding sequence"
    return FindingRow("Mutation burden", f"{burden['per_megabase']:g} a megabase", note)


def _signature_row(signs: dict[str, Any]) -> FindingRow:
    substitutions = f"{counted(signs['substitutions'], 'substitution')} with known flanking bases"
    has_spectrum = signatures.SIGNATURES.keys() <= set(signs["assessed"])
    if signs["found"]:
        text = f"signs of {listed([signatures.SIGNATURE_NAMES[name] for name in signs['found']])}"
        note = substitutions if has_spectrum else "from the many short indels"
    elif has_spectrum:
        text = f"no clear sign of {', '.join(signs['assessed'])}"
        note = "which does not rule one out"
    else:
        text, note = "not assessed", f"{substitutions}, of the {signatures.FEWEST_CONTEXTS} needed"
    return FindingRow("Signatures", text, note)
