from itertools import chain

import pandas as pd
import pytest

from call_fixtures import values
from clinical_calls import (
    COLUMNS,
    FORMALIN,
    MIXED,
    OXIDATION,
    SUNLIGHT,
    TOBACCO,
    calls,
    convert,
    dropped,
    kras_g12d,
)
from tumortracer_tools.features.calls import call_to_features
from tumortracer_tools.features.options import FeatureOptions


@pytest.mark.parametrize(
    ("damage", "reason"), [(FORMALIN, "formalin artefact"), (OXIDATION, "oxidation artefact")]
)
@pytest.mark.parametrize(
    ("own", "own_fraction", "count", "fraction"),
    [
        (6, 0.3, 15, 0.05),  # a panel
        (80, 0.3, 1000, 0.05),  # an exome
        (80, 0.4, 500, 0.12),
        (6, 0.02, 20, 0.004),  # plasma
    ],
)
def test_damage_is_dropped_and_counted_in_its_own_sample_only(
    tmp_path, damage, reason, own, own_fraction, count, fraction
):
    real = calls(MIXED, own, own_fraction)
    table = convert(tmp_path, {"damaged": real + calls(damage, count, fraction, 1), "fresh": real})
    assert values(table, "damaged") == values(table, "fresh")
    assert dropped(table, "damaged") == {reason: count}
    assert dropped(table, "fresh") == {}
    assert table.samples["damaged"].problems == ()


def test_both_kinds_of_damage_in_one_sample(tmp_path):
    damage = calls(FORMALIN, 30, 0.05, 1) + calls(OXIDATION, 20, 0.04, 2)
    table = convert(tmp_path, {"s": calls(MIXED, 8, 0.3) + damage})
    assert dropped(table, "s") == {"formalin artefact": 30, "oxidation artefact": 20}


@pytest.mark.parametrize("spectrum", [SUNLIGHT, TOBACCO, MIXED])
@pytest.mark.parametrize("count", [12, 400])
def test_an_impure_tumour_or_a_subclone_keeps_its_calls(tmp_path, spectrum, count):
    low = calls(spectrum, count, 0.04)
    table = convert(tmp_path, {"impure": low, "subclone": low + calls(MIXED, 10, 0.4, 1)})
    assert dropped(table, "impure") == dropped(table, "subclone") == {}


@pytest.mark.parametrize("spectrum", [FORMALIN, OXIDATION])
@pytest.mark.parametrize(("fraction", "others"), [(0.23, 0.55), (0.23, 0.23), (0.17, 0.17)])
def test_a_clone_is_kept_even_with_the_spectrum_of_damage(tmp_path, spectrum, fraction, others):
    table = convert(tmp_path, {"s": calls(spectrum, 150, fraction, 1) + calls(MIXED, 8, others)})
    assert dropped(table, "s") == {}
    assert table.samples["s"].problems == ()


def test_temozolomide_in_subclones_is_not_formalin(tmp_path):
    spectrum = ["ACC>T", "TCC>T", "GCC>T", "CCC>T", "ACT>T", "TCT>T"] * 2 + ["GCA>T"]
    treated = [calls(spectrum, 50, fraction, n) for n, fraction in enumerate((0.06, 0.13, 0.23), 1)]
    table = convert(tmp_path, {"s": sum(treated, calls(MIXED, 8, 0.55))})
    assert dropped(table, "s") == {}


def test_an_unlisted_spectrum_at_every_fraction_is_the_tumours(tmp_path):
    spectrum = ["GCA>T", "GCC>T", "GCT>T", "GCG>T", "CCT>A", "TCT>A", "CCT>A", "ATA>C"]
    table = convert(tmp_path, {"s": calls(spectrum, 300, 0.07) + calls(spectrum, 100, 0.11, 1)})
    assert dropped(table, "s") == {}


def test_a_flood_of_damage_near_the_tumours_fractions_is_not_its_spectrum(tmp_path):
    spectrum = [*FORMALIN, "TCG>T", "GCA>T", "TCA>T", "CCG>T"]
    fractions = enumerate((0.04, 0.06, 0.08, 0.11))
    mixed = [calls(spectrum, 250, f, n) + calls(MIXED, 12, f, n + 4) for n, f in fractions]
    table = convert(tmp_path, {"s": list(chain(*mixed))})
    assert dropped(table, "s").get("formalin artefact", 0) > 900


def test_a_real_hypermutated_tumour_keeps_every_call(shared, tmp_path):
    name, maf = "P-0007076-T03-IM5", tmp_path / "calls.maf"
    cohort = pd.read_csv(shared / "data/panel/msk_impact_2017.maf.gz", sep="\t", dtype=str)
    cohort[cohort["Tumor_Sample_Barcode"] == name].to_csv(maf, sep="\t", index=False)
    reference = shared / "data/reference/GRCh37.sparse.fa.gz"
    table = call_to_features([maf], FeatureOptions(assay="IMPACT410", reference=reference))
    assert table.samples[name].accounting["records kept"] == "168"


def test_a_hotspot_among_the_damage_is_kept(tmp_path):
    table = convert(tmp_path, {"s": [kras_g12d(0.05), *calls(FORMALIN, 40, 0.05)]})
    assert values(table, prefix="gene:") == {"gene:KRAS": 1}


def test_nothing_but_damage_is_marked(tmp_path):
    (problem,) = convert(tmp_path, {"s": calls(OXIDATION, 25, 0.04)}).samples["s"].problems
    assert "artefacts" in problem


def test_damage_that_hides_an_impure_melanoma_is_marked(tmp_path):
    faint = calls(SUNLIGHT, 500, 0.05) + calls(FORMALIN, 900, 0.05, 1)
    table = convert(tmp_path, {"s": faint + calls(SUNLIGHT, 25, 0.2, 2)})
    assert "cannot be told" in table.samples["s"].problems[0]


def test_without_read_counts_damage_is_marked_and_sunlight_is_not(tmp_path):
    real = calls(MIXED, 80, 0.3)
    samples = {"fixed": real + calls(FORMALIN, 1000, 0.05, 1), "skin": calls(SUNLIGHT, 1000, 0.3)}
    table = convert(tmp_path, samples, COLUMNS[:-2])
    assert "without read counts" in table.samples["fixed"].problems[0]
    assert dropped(table, "fixed") == {}
    assert table.samples["skin"].problems == ()


def test_the_batch_decides_nothing(tmp_path):
    samples = {
        f"s{n}": calls(MIXED, 4, 0.2) + calls(FORMALIN, 4 + n % 9, 0.08, 1) for n in range(530)
    }
    together = convert(tmp_path, samples)
    assert len({str(dropped(together, name)) for name in samples}) > 1
    for name in ("s0", "s511", "s512", "s529"):
        assert values(convert(tmp_path, {name: samples[name]})) == values(together, name)
