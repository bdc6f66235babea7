"""What the panel expert reads and how it learns, on tables small enough to check by eye."""

import numpy as np
import onnx
import pandas as pd
import pytest
from scipy.special import softmax

from tumortracer_tools.features.assay import EXOME, Assay
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.table import FeatureTable, SampleInfo
from tumortracer_tools.model.experts.hotspots import count_doublets, parse_change
from tumortracer_tools.model.experts.panel import PanelExpert
from tumortracer_tools.training.committees import RECIPES, teach
from tumortracer_tools.training.deep_fit import DeepFit
from tumortracer_tools.training.deep_network import DeepNetwork
from tumortracer_tools.training.emphasis import emphasis, surplus_deviance
from tumortracer_tools.training.export import export
from tumortracer_tools.training.teachers.base import Lessons
from tumortracer_tools.training.teachers.panel import PanelTeacher

PANEL = Assay("two", "panel", frozenset({"KRAS", "TP53"}))
WIDER = Assay("three", "panel", PANEL.genes | {"RB1"})
EXPERT = PanelExpert(
    genes=["TP53", "KRAS"],
    gene_rates=[0.7, 0.3],
    disrupted_genes=["TP53", "KRAS"],
    nonsense_genes=["TP53"],
    hotspots=["KRAS codon 12"],
    amplified_genes=[],
    deleted_genes=[],
    traits=["C>T on either strand"],
    fraction_genes=["KRAS"],
)
KRAS = {"burden:nonsynonymous": 1, "hotspot:KRAS:c.35G>A": 1}


def calls(samples, assay=PANEL, notes=None):
    rows = [(name, *row) for name, own in samples.items() for row in own.items()]
    frame = pd.DataFrame(rows, columns=["sample", "feature", "value"])
    frame["note"] = [(notes or {}).get(name, "") for name in frame["feature"]]
    return FeatureTable.of("calls", dict.fromkeys(samples, SampleInfo(assay)), frame)


def encoded(rows, assay=PANEL):
    return EXPERT.encode(EXPERT.read(Cohort.of([calls({"t": rows}, assay)])))[0].tolist()


def labelled(sites, **columns):
    """Panel tumours, each of its own patient, from a site for each sample."""
    labels = pd.DataFrame({"label": sites, "site": sites})
    return labels.assign(**{"patient": list(sites), "role": "tumour", "on_panel": True} | columns)


@pytest.mark.parametrize(
    ("change", "trait", "stretch"),
    [
        ("c.35G>A", "C>T on either strand", "TP53 altered in stretch 0"),
        ("c.201T>G", "T>G on either strand", "TP53 altered in stretch 1"),
        ("c.200del7", "del of 5 or more", "TP53 disrupted in stretch 0"),
        ("c.450ins3", "ins of 2 or more", "TP53 altered in stretch 2"),
    ],
)
def test_a_change_has_a_trait_and_a_stretch(change, trait, stretch):
    parsed = parse_change(f"hotspot:TP53:{change}")
    assert parsed.trait == trait
    assert stretch in parsed.wider_places


def test_doublets_are_neighbours_in_one_gene_of_one_sample():
    changes = {
        "sunlight": ["TP53:c.99G>A", "TP53:c.100G>A", "RB1:c.5C>T", "RB1:c.6C>T"],
        "mixed": ["KRAS:c.34G>T", "KRAS:c.35G>A"],
        "apart": ["KRAS:c.36T>A", "TP53:c.37C>T", "TP53:c.38del1", "TP53:c.39C>T"],
    }
    table = calls({name: {f"hotspot:{c}": 1 for c in own} for name, own in changes.items()})
    counts = count_doublets(table, list(changes), PANEL.genes)
    assert counts.tolist() == [[1, 0, 0], [0, 0, 1], [0, 0, 0]]


def test_genes_that_only_a_wider_panel_has_change_nothing():
    own = KRAS | {"fraction:KRAS": 0.2}
    more = {"hotspot:RB1:c.5C>T": 1, "hotspot:RB1:c.6C>T": 1, "fraction:RB1": 0.9}
    assert encoded(own | more | {"burden:nonsynonymous": 2}, WIDER) == encoded(own)


def test_fractions_are_read_from_panel_biopsies_only():
    assert encoded(KRAS | {"fraction:KRAS": 0.3}) != encoded(KRAS)
    assert encoded(KRAS | {"fraction:KRAS": 0.01}) == encoded(KRAS)
    assert encoded(KRAS | {"fraction:KRAS": 0.3}, EXOME) == encoded(KRAS, EXOME)


@pytest.mark.parametrize(("with_counts", "read"), [(12, ["KRAS"]), (6, [])])
def test_read_counts_that_one_class_lacks_are_not_learnt(with_counts, read):
    samples = {
        f"s{n:02}": KRAS | ({"fraction:KRAS": 0.3} if n < with_counts else {}) for n in range(12)
    }
    labels = labelled(dict(zip(samples, ["lung"] * 6 + ["pancreas"] * 6, strict=True)))
    assert PanelTeacher(Cohort.of([calls(samples)]), labels).expert.fraction_genes == read


def test_a_nonsense_call_is_read_in_the_listed_genes_only():
    own = KRAS | {"hotspot:TP53:c.637C>T": 1}
    assert encoded(own | {"truncating:TP53": 1}) != encoded(own)
    assert encoded(own | {"truncating:KRAS": 1}) == encoded(own)


def test_nonsense_is_not_learnt_in_a_gene_with_one_unknown_codon():
    frameshifts = {"hotspot:TP53:c.100del1": 1, "hotspot:KRAS:c.100del1": 1}
    samples = {"a": KRAS | frameshifts, "b": KRAS | {"hotspot:TP53:c.637C>T": 1}}
    labels = labelled({"a": "lung", "b": "pancreas"})
    for note, genes in (("R213*", ["KRAS", "TP53"]), ("codon 213", ["KRAS"])):
        notes = {"hotspot:KRAS:c.35G>A": "G12D", "hotspot:TP53:c.637C>T": note}
        cohort = Cohort.of([calls(samples, notes=notes)])
        assert PanelTeacher(cohort, labels).expert.nonsense_genes == genes


def test_being_an_exome_says_nothing_of_the_class():
    """All tumours are alike, but most lung ones are exomes and most pancreatic ones are panels."""
    sites = {f"s{n:03}": "lung" if n < 200 else "pancreas" for n in range(400)}
    on_panel = [n % 200 < (40 if n < 200 else 160) for n in range(400)]
    rows = KRAS | {"fraction:KRAS": 0.3}
    tables = [
        calls({name: rows for name, own in zip(sites, on_panel, strict=True) if own == kind}, assay)
        for kind, assay in ((True, PANEL), (False, EXOME))
    ]
    cohort = Cohort.of(tables)
    teacher = PanelTeacher(cohort, labelled(sites, on_panel=on_panel))
    taught = teach(teacher, RECIPES["panel"], np.random.default_rng(0))
    evidence = taught.committee.evidence(teacher.raw, {site: site for site in sites.values()})
    assert np.abs(evidence).max() < 0.25


def test_a_driver_is_stressed_and_a_passenger_of_a_much_mutated_class_is_not():
    rng, class_of = np.random.default_rng(0), np.arange(3000) % 3
    burden = np.array([20, 2, 2])[class_of]
    chances = np.column_stack([np.where(class_of == 1, 0.3, 0.005), burden / 100])
    carriers = rng.random(chances.shape) < chances
    driver, passenger = emphasis(surplus_deviance(carriers, class_of, burden), carriers.sum(axis=0))
    assert driver > 1.5
    assert passenger < 0.3


def test_a_deep_networks_gradients_are_those_of_its_loss(monkeypatch):
    monkeypatch.setattr("tumortracer_tools.training.deep_fit._DROPOUT", 0)
    rng, sites, classes = np.random.default_rng(0), np.array(list("aab")), np.array([0, 1, 2, 0])
    fit, rows = DeepFit(5, 4, sites, 0.3, rng), rng.normal(size=(4, 5))
    offsets = rng.normal(size=(4, 3))
    fit.network = DeepNetwork._make(rng.normal(size=part.shape) / 2 for part in fit.network)

    def loss(network):
        chance = softmax(np.log(network.predict_proba(rows)) + offsets, axis=1)
        of_site = (chance * (sites[classes, None] == sites)).sum(axis=1)
        penalty = 0.3 / 2 * sum((part**2).sum() for part in network if part.ndim > 1)
        return (penalty - np.log(chance[range(4), classes] ** 0.3 * of_site**0.7).sum()) / 4

    gradients = fit.gradients(Lessons(rows, classes, offsets))
    for name, part in fit.network._asdict().items():
        way = rng.normal(size=part.shape) * 1e-7
        gain = loss(fit.network._replace(**{name: part + way})) - loss(fit.network)
        assert gain == pytest.approx(np.vdot(getattr(gradients, name), way), rel=1e-3), name


@pytest.mark.parametrize("count", [2, 3])
def test_an_exported_deep_network_knows_what_no_line_separates(count):
    rng = np.random.default_rng(0)
    rows = rng.integers(2, size=(256, 3)).astype(np.float32)
    classes = (rows[:, 0] != rows[:, 1]) * (1 + (count - 2) * rows[:, 2]).astype(int)
    fit = DeepFit(3, 32, np.arange(count), 0.01, rng)
    for _ in range(300):
        fit.learn(Lessons(rows, classes, np.zeros((256, 1))), 0.02)
    graph = export(fit.network, rows)
    onnx.checker.check_model(graph.onnx, full_check=True)
    assert graph.run(rows)[range(256), classes].min() > 0.9
