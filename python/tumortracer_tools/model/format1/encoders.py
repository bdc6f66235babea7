"""The three encoders of format 1 as data. Stored graphs depend on every number here."""

import tomllib
from collections.abc import Mapping, Sequence
from itertools import permutations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tumortracer_tools.arrays import indices_in
from tumortracer_tools.features import names
from tumortracer_tools.features.assay import TERT_PROMOTER
from tumortracer_tools.features.calls.encoding.hotspots import DOUBLETS, gene_of
from tumortracer_tools.features.calls.encoding.spectrum import spectrum_definitions
from tumortracer_tools.features.encoding.definitions import Definitions, Input, Measurement
from tumortracer_tools.genome.substitutions import CONTEXTS, SUBSTITUTIONS
from tumortracer_tools.kinds import Kind

FORMULAS = tomllib.loads(Path(__file__).with_name("formulas.toml").read_text("utf-8"))


class Migrated(NamedTuple):
    definitions: Definitions
    inputs: dict[Kind, Input]
    patterns: dict[Kind, str]  # formulas, by which an unfamiliar input was found


def shared_definitions(schema: Mapping[str, Any]) -> Definitions:
    """What any model's formulas can name, whichever encoders it has."""
    measurements = {
        "promoter_changes": Measurement("calls", [TERT_PROMOTER], "changes"),
        "altered_share": Measurement("segments", [names.ALTERED_SHARE], fill=None),
        "changed_genes": Measurement("segments", [str(names.CALL)], "nonzero"),
        "calls_panel": Measurement("calls", ["panel"], "assay"),
        "calls_wide": Measurement("calls", ["exome", "genome"], "assay"),
        "segments_panel": Measurement("segments", ["panel"], "assay"),
        "segments_wide": Measurement("segments", ["exome", "genome"], "assay"),
        "stated_burden": Measurement("calls", [names.NONSYNONYMOUS], fill=None),
        "expression_given": Measurement("expression", ["transcriptome"], "assay"),
    }
    panel_genes = len(schema["panel"]["expert"]["genes"]) if "panel" in schema else 0
    band = FORMULAS["variables"]["band"].format(full_panel=0.75 * panel_genes)
    return Definitions(measurements, variables=FORMULAS["variables"] | {"band": band})


def _dna_inputs(name: str, calls: list[str], segments: list[str]) -> dict[Kind, Input]:
    return {"calls": Input(f"{name}_calls", calls), "segments": Input(f"{name}_segments", segments)}


def exome(name: str, old: Mapping[str, Any]) -> Migrated:
    formulas = FORMULAS[name]
    arm_of_bin = indices_in([bin_name.partition(":")[0] for bin_name in old["bins"]], old["arms"])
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
        variables=formulas["variables"],
    )
    inputs = _dna_inputs(name, formulas["calls"], formulas["segments"])
    return Migrated(definitions, inputs, formulas["patterns"])


def panel(name: str, stored: Mapping[str, Any]) -> Migrated:
    formulas = FORMULAS[name]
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
                group: indices_in([gene_of(member) for member in old[group]], genes)
                for group in ("amplified_genes", "deleted_genes", "fraction_genes")
            },
            **{
                f"{group}_scale": scales.get(group, [1])
                for group in ("unmeasured", "genes", "disrupted", "hotspots", "fractions")
            },
        },
        variables=formulas["variables"],
    )
    calls = list(formulas["calls"])
    if old["traits"]:
        calls += formulas["traits"]
    if old["fraction_genes"]:
        calls += formulas["fractions"]
    return Migrated(definitions, _dna_inputs(name, calls, formulas["segments"]), {})


def expression(name: str, old: Mapping[str, Any]) -> Migrated:
    """A model may have two of these, so every name begins with the encoder's."""
    prefix, counts = f"{name}_", {"fewest_genes": old["fewest_genes"], "genes": len(old["genes"])}
    definitions = Definitions(
        {f"{name}_tpm": Measurement("expression", names.GENE.of(old["genes"]), fill=None)},
        {f"{name}_means": old["means"], f"{name}_deviations": old["deviations"]},
        {
            key.replace("$", prefix): formula.replace("$", prefix).format(**counts)
            for key, formula in FORMULAS["expression"]["variables"].items()
        },
    )
    columns = Input(f"{name}_present", [f"{name}_encoded"])
    return Migrated(definitions, {"expression": columns}, {"expression": f"{name}_encoded"})


ENCODERS = {"exome": exome, "panel": panel, "core_genes": expression, "marker_genes": expression}
