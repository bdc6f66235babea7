"""The features of somatic calls, for any assay, chosen on a training set."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import default_rng

from tumortracer_tools.arrays import Array, Floats, Mask, commonest, indices_in
from tumortracer_tools.features import names
from tumortracer_tools.features.assay import TERT_PROMOTER
from tumortracer_tools.features.encoding.definitions import Definitions, Input, Measurement
from tumortracer_tools.features.encoding.sampling import TrainingSet
from tumortracer_tools.genome.arms import bins_of_genes
from tumortracer_tools.genome.genes import cancer_genes
from tumortracer_tools.genome.substitutions import CONTEXTS, SUBSTITUTIONS

from .hotspots import gene_of, listed_changes, parse_change
from .passengers import WEIGHED, held_out_evidence, passenger_odds
from .spectrum import spectrum_definitions

_CHANCE_DRAWS = 8
_SCALE_BOUNDS = 0.15, 2.0
_FEWEST_PATIENTS, _MOST_HOTSPOTS, _MOST_TRUNCATED = 6, 1600, 200
# The most informative genes also get an input for being unmeasured, for a second hit and for
# their allele fraction.
_MAIN_GENES = 60
_HYPERMUTATED = 30  # mutated cancer genes; in such tumours, passengers recur by chance

_VARIABLES = {
    "burden": "fill(stated_burden, 0)",
    # A call in a gene that is covered only in part counts, but silence there says nothing.
    "measured": "covered | mutations",
    "coverage": "measured @ gene_rates + 0.01",
    "gene_burden": "sum(mutations) / coverage",
    # Among many mutations, a hit in any one gene is probably a passenger.
    "hit_weight": "1 / sqrt(1 + gene_burden / 25)",
    "passenger_evidence": f"({WEIGHED}) @ passenger_odds",
    "trust": "sqrt(burden / (burden + 20))",
    "exome_burden": "log1p(burden) * ~calls_panel",
    # Only a panel is deep enough for its allele fractions to compare between hospitals.
    "has_fractions": "calls_panel & (highest(fractions) >= 0.05)",
    "top_fraction": "max(highest(fractions), 0.01)",
    "main_fractions": "take(fractions, main_genes)",
    "fraction_weight": "has_fractions * hit_weight * (main_fractions > 0)",
}
INPUT = Input(
    "known(stated_burden) & (calls_panel | (burden > 0))",
    [
        "calls_panel",
        "~calls_panel",
        "log(coverage)",
        "log1p(gene_burden) - 1.7",
        "exp(-2 * (log1p(gene_burden) - 0.7 * burden_levels) ** 2)",
        "(exome_burden - 4) / 1.5 * ~calls_panel",
        "exp(-((exome_burden - 1 - burden_levels) ** 2)) * ~calls_panel",
        "4 * sqrt(events / (burden + 20)) - 0.4",
        "5 * (sqrt(substitutions) - sqrt(mean_substitutions)) * trust",
        "5 * (sqrt(processes) - sqrt(mean_spectrum @ by_process)) * trust",
        "log1p(join(substitutions, processes) * burden) / 2 - 0.3",
        "5 * (sqrt(spectrum) - sqrt(mean_spectrum)) * trust",
        "~calls_panel * tanh(passenger_evidence / 3)",
        "~take(measured, main_genes) * take(gene_scales, main_genes) / 2",
        "sqrt(min(mutations, 3)) * hit_weight * gene_scales",
        "(take(mutations, main_genes) > 1) * hit_weight ** 2",
        "(truncations > 0) * hit_weight * truncation_scales",
        "(mutated_hotspots > 0) * sqrt(hit_weight) * hotspot_scales",
        "(named_changes > 0) * sqrt(hit_weight)",
        "has_fractions * join(1, 3 * top_fraction - 1.2)",
        "has_fractions * (3 * sum(fractions) / max(sum(fractions > 0), 1) - 0.75)",
        "1.5 * (main_fractions / top_fraction - 0.75) * fraction_weight",
        "2 * (main_fractions - 0.35) * fraction_weight",
    ],
)


class Chosen(NamedTuple):
    definitions: Definitions
    genes: list[str]
    gene_of: dict[str, list[int]]  # for each measurement of single genes, its columns' genes
    passenger_evidence: Array  # samples by classes


def has_drivers(training: TrainingSet) -> Mask:
    """The samples whose mutated genes can be learned from."""
    burden = training.read({"burden": Measurement("calls", [names.NONSYNONYMOUS], fill=None)})
    return np.asarray(
        np.isfinite(burden["burden"][:, 0]) & (training.labels["role"] != "passengers")
    )


def choose(training: TrainingSet) -> Chosen:
    genes, usable = [*sorted(cancer_genes()), TERT_PROMOTER], has_drivers(training)
    fixed = {
        "stated_burden": Measurement("calls", [names.NONSYNONYMOUS], fill=None),
        "calls_panel": Measurement("calls", ["panel"], "assay"),
        "events": Measurement("calls", names.COUNT.of(names.COUNTED_EVENTS)),
        "sbs6": Measurement("calls", names.SBS6.of(SUBSTITUTIONS)),
        "sbs96": Measurement("calls", names.SBS96.of(CONTEXTS)),
        "mutations": Measurement("calls", names.GENE.of(genes)),
        "covered": Measurement("calls", genes, "measured"),
        "fractions": Measurement("calls", names.FRACTION.of(genes)),
    }
    seen = training.read({name: fixed[name] for name in ("mutations", "covered", "sbs96")})
    hits = (seen["mutations"] > 0).sum(axis=1)
    # One sample a patient, so that copies and regions do not make a passenger recur.
    ordinary = usable & (hits < _HYPERMUTATED)
    ordinary[ordinary] = ~training.labels["patient"][ordinary].duplicated()

    def ranked(wanted: Measurement, most: int) -> tuple[list[str], list[float]]:
        carriers = training.read({"": wanted})[""][ordinary] > 0
        surplus = surplus_deviance(carriers, training.class_of[ordinary], hits[ordinary])
        scales = dict(zip(wanted.names, feature_scales(surplus, carriers.sum(axis=0)), strict=True))
        kept = commonest(wanted.names, surplus, most, fewest=0)
        return kept, [scales[name] for name in kept]

    by_rank, scales = ranked(fixed["mutations"], len(genes))
    gene_scales = [scales[at] for at in indices_in(fixed["mutations"].names, by_rank)]
    main_genes = [*indices_in(by_rank[:_MAIN_GENES], fixed["mutations"].names), len(genes) - 1]
    gene_scales[-1] = max(gene_scales)  # the promoter, which has hotspots but no count
    truncated, truncation_scales = ranked(
        Measurement("calls", names.TRUNCATING.of(genes[:-1])), _MOST_TRUNCATED
    )
    recurrent, named = _recurrent(training, ordinary, genes)
    hot, hotspot_scales = ranked(Measurement("calls", recurrent, "changes"), _MOST_HOTSPOTS)
    rates = (seen["mutations"][usable] > 0).sum(axis=0) / (seen["covered"][usable].sum(axis=0) + 1)
    spectra = seen["sbs96"][seen["sbs96"].sum(axis=1) > 0].astype(float)
    mean_spectrum = (spectra / spectra.sum(axis=1, keepdims=True)).sum(axis=0) + 1
    passengers = Measurement("calls", list(dict.fromkeys(bins_of_genes().values())), "passengers")
    read = training.read({"passengers": passengers, "calls_panel": fixed["calls_panel"]})
    weighed = Definitions().scope(len(usable), read)(f"~calls_panel * {WEIGHED}")
    by_class = (weighed, training.class_of, len(training.classes))
    definitions = Definitions(
        fixed
        | {
            "passengers": passengers,
            "truncations": Measurement("calls", truncated),
            "mutated_hotspots": Measurement("calls", hot, "changes"),
            "named_changes": Measurement("calls", named),
        },
        {
            "passenger_odds": passenger_odds(*by_class).round(3).tolist(),
            "burden_levels": list(range(8)),
            "gene_rates": (rates / max(rates.sum(), 1e-9)).round(6).tolist(),
            "main_genes": list(dict.fromkeys(main_genes)),
            "gene_scales": [round(1.2 * scale, 2) for scale in gene_scales],
            "truncation_scales": [round(1.2 * scale, 2) for scale in truncation_scales],
            # One change counts towards several hotspots, so each is given less.
            "hotspot_scales": [round(0.75 * scale, 2) for scale in hotspot_scales],
        },
        _VARIABLES,
    ) | spectrum_definitions((mean_spectrum / mean_spectrum.sum()).round(6).tolist())
    genes_by_input = {
        "truncations": [name.split(":")[1] for name in truncated],
        "mutated_hotspots": [gene_of(name) for name in hot],
        "named_changes": [name.split(":")[1] for name in named],
    }
    return Chosen(
        definitions,
        genes,
        {name: indices_in(symbols, genes) for name, symbols in genes_by_input.items()},
        held_out_evidence(*by_class, pd.factorize(training.labels["patient"])[0]),
    )


def _recurrent(training: TrainingSet, rows: Mask, genes: list[str]) -> tuple[list[str], list[str]]:
    """The hotspots that recur, and the changes that have only a name, such as exon skipping."""
    table, samples = training.cohort.tables["calls"], list(training.labels.index[rows])
    changes, row, feature = listed_changes(table, samples, genes)
    hotspots = pd.Series([change.wider_hotspots for change in changes], dtype=object)
    hits = pd.DataFrame({"row": row, "hotspot": hotspots.to_numpy()[feature]}).explode("hotspot")
    counts = hits.drop_duplicates()["hotspot"].value_counts()
    known = set(genes)
    named = [
        name
        for name in table.features
        if name.startswith(names.HOTSPOT) and not parse_change(name) and name.split(":")[1] in known
    ]
    carriers = table.matrix(samples, named, 0).sum(axis=0)
    return (
        sorted(counts.index[counts >= _FEWEST_PATIENTS]),
        commonest(named, carriers, len(named), _FEWEST_PATIENTS),
    )


def surplus_deviance(carriers: Mask, class_of: Array, burden: Array) -> Floats:
    """For each column, how much more unevenly than by chance it falls among the classes.

    A passenger falls on each class in proportion to that class's mutations.
    """
    classes = np.unique(class_of)
    seen = np.array([carriers[class_of == label].sum(axis=0) for label in classes])
    share = np.array([(burden[class_of == label] + 0.5).sum() for label in classes])[:, None]
    share /= share.sum()

    def deviance(counts: Array) -> Floats:
        expected = share * counts.sum(axis=0) + 1e-9
        return np.asarray(2 * (counts * np.log(np.maximum(counts, 1) / expected)).sum(axis=0))

    rng = default_rng(0)
    by_chance = [deviance(rng.poisson(share * seen.sum(axis=0))) for _ in range(_CHANCE_DRAWS)]
    return np.asarray(deviance(seen) - np.mean(by_chance, axis=0)).clip(0)


def feature_scales(surplus: Floats, carriers: Array) -> list[float]:
    """A scale for each finding. The networks' penalty then weighs most on the passengers."""
    scales: list[float] = ((surplus / (carriers + 5)) ** 0.4).clip(*_SCALE_BOUNDS).round(2).tolist()
    return scales
