import numpy as np
import pytest

from tumortracer_tools.features.assay import TRANSCRIPTOME
from tumortracer_tools.features.expression.factors import Factors, quantile_normalised, slope
from tumortracer_tools.features.table import FeatureTable, SampleInfo

RANDOM = np.random.default_rng(0)
NAMES = [f"gene:G{at}" for at in range(900)]
FACTORS = Factors(
    core=300,
    mean_levels=RANDOM.uniform(2, 10, 900).astype("f4"),
    log_lengths=RANDOM.normal(size=900).astype("f4"),
    centre=np.zeros(900, "f4"),
    noise=np.full(900, 0.3, "f4"),
    loadings=RANDOM.integers(-100, 100, (900, 3)).astype("i1"),
    steps=np.full(3, 0.02, "f4"),
)
TRUTH = np.array([1.5, -1, 0.3])
TUMOUR = 2 ** (FACTORS.mean_levels + FACTORS.loadings * FACTORS.steps @ TRUTH * 0.3)


def scores(*gene_sets, order=slice(None)):
    values = np.full((len(gene_sets), 900), np.nan, "f4")
    for row, genes in zip(values, gene_sets, strict=True):
        row[genes] = TUMOUR[genes]
    samples = {f"s{at}": SampleInfo(TRANSCRIPTOME) for at in range(len(values))}
    table = FeatureTable.of_matrix("expression", samples, NAMES[order], values[:, order])
    return FACTORS.of_table(table, [*samples, "absent"], NAMES)


def test_any_set_of_genes_gives_the_same_factors():
    *found, absent = scores(slice(300), slice(0, 300, 2), slice(600, 900))
    for own in found:
        assert own[:3] == pytest.approx(TRUTH, abs=0.3)
    assert not absent.any()


def test_other_genes_are_read_only_where_the_core_genes_are_few():
    counts = scores(slice(900), slice(200, 900), slice(201, 900))[:, -1]
    assert counts.tolist() == [300, 100, 699, 0]


def test_neither_other_samples_nor_the_order_of_genes_change_a_score():
    alone = scores(slice(0, 900, 2))[0]
    among = scores(slice(900), slice(0, 900, 2), slice(0, 900, 2), order=slice(None, None, -1))
    np.testing.assert_array_equal(among[1], alone)


def test_quantiles_are_those_of_the_known_columns():
    rows = np.array([[9, np.nan, 1, 5], [0, 0, 7, 7], [np.nan] * 4], np.float32)
    expected = [[8, np.nan, 1, 4], [1.5, 1.5, 4, 4], [np.nan] * 4]
    np.testing.assert_array_equal(quantile_normalised(rows, np.float32([1, 2, 4, 8])), expected)


def test_a_slope_allows_for_the_other_constant_and_skips_what_is_unknown():
    along, beside = np.float32([0, 1, 2, 3, 4]), np.float32([1, 0, 4, 2, 9])
    rows = np.array([3 * along - 2 * beside + 7, [np.nan] * 5], np.float32)
    rows[0, 2] = -np.inf
    assert slope(rows, along, beside)[:, 0] == pytest.approx([3, 0])
