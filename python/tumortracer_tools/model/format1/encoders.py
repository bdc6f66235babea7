"""The three encoders of format 1 as formulas. Stored graphs depend on every number here."""

from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from tumortracer_tools.features import names
from tumortracer_tools.features.calls.encoding.hotspots import DOUBLETS, gene_of
from tumortracer_tools.features.calls.encoding.spectrum import spectrum_definitions
from tumortracer_tools.features.encoding.definitions import Definitions, Input, Measurement
from tumortracer_tools.features.encoding.sampling import indices_in
from tumortracer_tools.genome.substitutions import CONTEXTS, SUBSTITUTIONS
from tumortracer_tools.kinds import Kind

SHARED = Definitions(
    {
        **{
            f"{kind}_{name}": Measurement(kind, assays, "assay")
            for kind in ("calls", "segments")
            for name, assays in (("panel", ["panel"]), ("wide", ["exome", "genome"]))
        },
        "stated_burden": Measurement("calls", [names.NONSYNONYMOUS], fill=None),
        "expression_given": Measurement("expression", ["transcriptome"], "assay"),
    },
    variables={"burden": "fill(stated_burden, 0)"},
)


class Migrated(NamedTuple):
    definitions: Definitions
    inputs: dict[Kind, Input]
    fingerprints: dict[Kind, str]  # the dense patterns in which novelty was looked for


def exome(_: str, old: Mapping[str, Any]) -> Migrated:
    arm_of_bin = indices_in([name.partition(":")[0] for name in old["bins"]], old["arms"])
    before_step = np.flatnonzero(np.diff(arm_of_bin) == 0)
    definitions = spectrum_definitions(old["usual_spectrum"]) | Definitions(
        measurements={
            "events": Measurement("calls", names.COUNT.of(names.COUNTED_EVENTS)),
            "genes": Measurement("calls", names.GENE.of(old["genes"])),
            "truncating": Measurement("calls", names.TRUNCATING.of(old["truncated_genes"])),
            "sbs6": Measurement("calls", names.SBS6.of(SUBSTITUTIONS)),
            "sbs96": Measurement("calls", names.SBS96.of(CONTEXTS)),
            "hotspots": Measurement("calls", old["hotspots"], "changes"),
            "stated_arms": Measurement("segments", names.ARM.of(old["arms"]), fill=None),
            "stated_bins": Measurement("segments", names.BIN.of(old["bins"]), fill=None),
            "copy_genes": Measurement("segments", names.GENE.of(old["copy_genes"]), fill=None),
        },
        constants={
            "burden_levels": list(range(1, 9)),
            "arm_of_bin": arm_of_bin,
            "bin_of_gene": indices_in(old["copy_gene_bins"], old["bins"]),
            "before_step": before_step.tolist(),
        },
        variables={
            "exome_calls": "sum(calls_wide) & (burden > 0)",
            "exome_segments": "sum(segments_wide) & sum(known(stated_bins))",
            "weight": "1 / sqrt(1 + burden / 300)",
            "trust": "sqrt(burden / (burden + 20))",
            "arms": "fill(stated_arms, 0)",
            "bins": "fill(stated_bins, take(arms, arm_of_bin))",
            "spread": "sqrt(mean(clip(bins, -1, 1) ** 2) + 0.06 ** 2)",
            "shape": "tanh(bins / (1.5 * spread))",
            "focal": "fill(copy_genes - take(bins, bin_of_gene), 0)",
            "steps": "abs(take(shape, before_step + 1) - take(shape, before_step))",
            "peaks": "tanh(sign(focal) * max(abs(focal) / spread - 1, 0) / 3)",
        },
    )
    calls = [
        "1",
        "(log1p(burden) - 4) / 1.5",
        "exp(-((log1p(burden) - burden_levels) ** 2))",
        "4 * sqrt(events / (burden + 20)) - 0.4",
        "5 * (sqrt(substitutions) - sqrt(mean_substitutions)) * trust",
        "5 * (sqrt(processes) - sqrt(mean_spectrum @ by_process)) * trust",
        "log1p(processes * burden) / 2 - 0.7",
        "5 * (sqrt(spectrum) - sqrt(mean_spectrum)) * trust",
        "sqrt(min(genes, 2)) * weight",
        "(truncating > 0) * weight",
        "(hotspots > 0) * sqrt(weight)",
    ]
    segments = [
        "1",
        "log(spread / 0.2)",
        "3 * mean(abs(shape) > 0.3) - 1",
        "log1p(sum(steps > 0.3)) / 1.5 - 1.5",
        "log1p(sum(abs(peaks) > 0.2)) / 1.5 - 1",
        "tanh(arms / spread)",
        "abs(tanh(arms / spread)) / 2",
        "shape / 2",
        "peaks",
    ]
    return Migrated(
        definitions,
        {"calls": Input("exome_calls", calls), "segments": Input("exome_segments", segments)},
        {
            "calls": "sqrt(spectrum * sum(sbs96) / (sum(sbs96) + 100))",
            "segments": "shape / (norm(shape) + 4)",
        },
    )


def panel(_: str, stored: Mapping[str, Any]) -> Migrated:
    # The first files of format 1 lack these parts, and their graphs have no columns for them.
    later = {"traits": [], "fraction_genes": [], "nonsense_genes": [], "genes_hit_twice": 0}
    old = {**later, **stored}
    genes, disrupted = old["genes"], old["disrupted_genes"]
    scales = {"unmeasured": [0.3]} | old.get("emphasis", {})
    kinds = [f"{ref}>{alt}" for ref, alt in permutations("ACGT", 2)] + ["del", "ins"]

    def changes(keys: Sequence[str]) -> Measurement:
        return Measurement("calls", list(keys), "changes", genes=genes)

    definitions = Definitions(
        measurements={
            "hits": changes(genes),
            "kinds": changes(kinds),
            "traits": changes(old["traits"]),
            "disrupted": changes([f"{gene} disrupted" for gene in disrupted]),
            "places": changes(old["hotspots"]),
            "doublets": Measurement("calls", list(DOUBLETS), "doublets", genes=genes),
            "truncated": Measurement("calls", names.TRUNCATING.of(disrupted)),
            "stated_fractions": Measurement("calls", names.FRACTION.of(genes)),
            "covered": Measurement("calls", genes, "measured"),
            "copy_calls": Measurement("segments", names.CALL.of(genes), fill=None),
            "copy_ratios": Measurement("segments", names.GENE.of(genes), fill=None),
        },
        constants={
            "gene_rates": old["gene_rates"],
            "count_levels": np.arange(0, 5, 0.7).tolist(),
            "fraction_levels": [0.07, 0.13, 0.25, 0.45, 0.8],
            "flagged_genes": list(range(len(genes)))[:60],
            "genes_hit_twice": list(range(len(genes)))[: old["genes_hit_twice"]],
            "reads_nonsense": [int(gene in old["nonsense_genes"]) for gene in disrupted],
            **{
                name: indices_in([gene_of(member) for member in old[name]], genes)
                for name in ("amplified_genes", "deleted_genes", "fraction_genes")
            },
            **{
                f"{group}_scale": scales.get(group, [1])
                for group in ("unmeasured", "genes", "disrupted", "hotspots", "fractions")
            },
        },
        variables={
            "measured": "covered | hits",
            "copy_measured": "known(copy_calls) | known(copy_ratios)",
            "panel_calls": "known(stated_burden) & sum(measured)",
            "panel_segments": "sum(copy_measured) > 0",
            "panel_size": "where(panel_calls, sum(measured), sum(copy_measured))",
            "coverage": "measured @ gene_rates + 0.01",
            "count": "sum(kinds)",
            "panel_weight": "1 / sqrt(1 + count / coverage / 20)",
            "amplified": "(copy_calls >= 2) | (copy_ratios > 1)",
            "deleted": "(copy_calls <= -1.5) | (copy_ratios < -1.1)",
            "fractions": "stated_fractions * ~sum(calls_wide)",
            "fraction_count": "max(sum(fractions > 0), 1)",
            "top": "max(highest(fractions), 0.01)",
            "average": "sum(fractions) / fraction_count",
            "own": "take(fractions, fraction_genes)",
            "own_weight": "panel_weight * (own > 0) * fractions_scale",
        },
    )
    calls = [
        "1",
        "log(coverage)",
        "log1p(count / coverage) - 1.7",
        "exp(-2 * (log1p(count / coverage) - count_levels) ** 2)",
        "log1p(kinds) / 2",
        "3 * kinds / (count + 3)",
        "~take(measured, flagged_genes) * unmeasured_scale",
        "sqrt(min(hits, 3)) * panel_weight * genes_scale",
        "(take(hits, genes_hit_twice) > 1) / sqrt(1 + count / coverage / 6)",
        "(disrupted | (truncated & reads_nonsense)) * panel_weight * disrupted_scale",
        "(places > 0) * sqrt(panel_weight) * hotspots_scale",
    ]
    if old["traits"]:
        calls += ["log1p(join(traits, doublets)) * 0.6", "3 * join(traits, doublets) / (count + 3)"]
    if old["fraction_genes"]:
        fractions = [
            "1",
            "3 * (top - 0.4)",
            "3 * (average - 0.25)",
            "4 * (sqrt(max(sum(fractions ** 2) / fraction_count - average ** 2, 0)) - 0.1)",
            "0.7 * exp(-5 * log(top / fraction_levels) ** 2)",
            "(own / top - 0.75) * own_weight",
            "1.5 * (own - 0.35) * own_weight",
        ]
        calls += [f"({formula}) * (top >= 0.05)" for formula in fractions]
    segments = [
        "1",
        "mean(copy_measured) - 1",
        "log1p(sum(amplified))",
        "log1p(sum(deleted))",
        "take(amplified, amplified_genes)",
        "take(deleted, deleted_genes)",
    ]
    inputs: dict[Kind, Input] = {
        "calls": Input("panel_calls", calls),
        "segments": Input("panel_segments", segments),
    }
    return Migrated(definitions, inputs, {})


def expression(name: str, old: Mapping[str, Any]) -> Migrated:
    """A model may have two of these, so every name begins with the encoder's."""
    variables = {
        "$present": f"sum(known($tpm)) >= {old['fewest_genes']:d}",
        "$count": "max(sum(known($tpm)), 1)",
        "$logs": "log2(1 + max(fill($tpm, 0), 0))",
        "$levels": "($logs - sum($logs) / $count) * known($tpm)",
        "$mean": "known($tpm) @ $means / $count",
        "$variance": "known($tpm) @ ($means ** 2 + $deviations ** 2) / $count - $mean ** 2",
        "$stretch": "sqrt(max($variance, 0) / (sum($levels ** 2) / $count + 0.001))",
        "$distance": "clip(($levels * $stretch + $mean - $means) / ($deviations + 0.7), -4, 4)",
        "$encoded": f"$distance * known($tpm) * 0.3 * ({len(old['genes'])} / $count) ** 0.35",
    }
    prefix = f"{name}_"
    definitions = Definitions(
        {f"{name}_tpm": Measurement("expression", names.GENE.of(old["genes"]), fill=None)},
        {f"{name}_means": old["means"], f"{name}_deviations": old["deviations"]},
        {
            key.replace("$", prefix): formula.replace("$", prefix)
            for key, formula in variables.items()
        },
    )
    encoded = f"{name}_encoded"
    return Migrated(
        definitions, {"expression": Input(f"{name}_present", [encoded])}, {"expression": encoded}
    )


ENCODERS = {"exome": exome, "panel": panel, "core_genes": expression, "marker_genes": expression}
