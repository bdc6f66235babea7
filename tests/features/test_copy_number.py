import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tables_in_code import notes, only_info, span, values, whole_chromosomes, write_rows, write_seg
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.copy_number import cn_to_genes
from tumortracer_tools.features.copy_number.step_function import StepFunction
from tumortracer_tools.features.options import FeatureOptions
from tumortracer_tools.features.table_file import read_table
from tumortracer_tools.genome.arms import arms, bins
from tumortracer_tools.genome.builds import AUTOSOMES, chromosome_lengths
from tumortracer_tools.genome.genes import cancer_genes, gene_list, gene_spans

FLAT = whole_chromosomes({})


@pytest.fixture(scope="module")
def convert(tmp_path_factory):
    path = tmp_path_factory.mktemp("segments") / "tumour.seg"

    def run(segments, build="GRCh37", **options):
        samples = segments if isinstance(segments, dict) else {"T": segments}
        return cn_to_genes([write_seg(path, **samples)], FeatureOptions(build=build, **options))

    return run


def genes_of(table, sample=None, family="gene:"):
    return {name.removeprefix(family) for name in values(table, sample) if name.startswith(family)}


def without(segments, *chromosomes):
    return [segment for segment in segments if segment[0] not in chromosomes]


def test_both_builds_have_the_same_arms_and_bins():
    assert len(arms("GRCh37")) == 41
    old, new = bins("GRCh37"), bins("GRCh38")
    assert old["name"].tolist() == new["name"].tolist()
    assert (old["end"] - old["start"]).between(7e6, 13e6).all()
    assert (old["start"] - new["start"]).abs().max() < 6e6


def test_genes_arms_and_bins_are_measured_against_the_baseline(cli, tmp_path):
    path = write_seg(tmp_path / "t.seg", T=whole_chromosomes({"8": 0.9, "17": -0.2}, rest=0.3))
    cli("cn-to-genes", path, "--build", "grch37", "--sample", "P1", "-o", tmp_path / "out.tsv")
    table = read_table(tmp_path / "out.tsv")
    found, states = values(table, "P1"), notes(table)
    assert [found[name] for name in ("gene:MYC", "arm:8q", "bin:8q:07")] == [0.6] * 3
    assert (found["gene:TP53"], found["gene:KRAS"]) == (-0.5, 0)
    assert [states[f"gene:{gene}"] for gene in ("MYC", "TP53", "KRAS")] == [
        "gain",
        "loss",
        "neutral",
    ]
    assert (found["summary:covered_share"], found["summary:altered_share"]) == (1, 0.081)
    assert genes_of(table) <= cancer_genes()
    assert (only_info(table).build, only_info(table).accounting["baseline"]) == ("GRCh37", "0.3")


def test_all_genes_lists_the_rest_too(convert):
    assert values(convert(whole_chromosomes({"11": 1}), all_genes=True))["gene:INS"] == 1


def test_a_gene_takes_the_mean_by_length_and_the_most_extreme_state(convert):
    chrom, start, end = span("PTEN")
    table = convert([*FLAT, (chrom, start + 1, start + (end - start) // 20, -2)])
    assert (values(table)["gene:PTEN"], notes(table)["gene:PTEN"]) == (-0.1, "loss")


@pytest.mark.parametrize("gap", [[], [("8", 1, 146_000_000, "NA")]])
def test_a_gap_or_na_is_not_measured(convert, gap):
    found = values(convert(without(FLAT, "8") + gap))
    assert not {"gene:MYC", "arm:8q", "bin:8q:07"} & found.keys()
    assert found["summary:covered_share"] == 0.948


def test_chrx_has_its_own_baseline_so_sex_does_not_show(convert):
    chrom, start, end = span("AR")

    def tumour(level):
        return [*whole_chromosomes({"X": level}), (chrom, start + 1, end, level + 2)]

    male = convert([*tumour(-1), ("Y", 1, 20_000_000, 1)])
    assert values(male) == values(convert(tumour(0)))
    assert (values(male)["gene:AR"], values(male)["arm:Xp"]) == (2, 0)
    # One focal segment has nothing to be measured against.
    assert "gene:AR" not in values(convert([*without(FLAT, "X"), (chrom, start, end, 2)]))


def test_the_shorter_of_overlapping_segments_holds(convert):
    chrom, start, end = span("MYC")
    table = convert([(chrom, start + 1, end, -1), *whole_chromosomes({"8": 1})])
    assert (values(table)["gene:MYC"], values(table)["arm:8p"]) == (-1, 1)
    assert only_info(table).accounting["overlapping bases"] == str(end - start)


def test_several_tumours_under_one_name_are_a_problem(convert):
    assert "3.0 times over" in only_info(convert(FLAT * 3)).problems[0]


def test_every_segment_is_accounted_for(convert):
    extra = [("GL000192.1", 1, 9, 1), ("Y", 1, 9, 1), ("1", 1, 9, "NA")]
    accounting = only_info(convert(FLAT + extra)).accounting
    assert (accounting["segments read"], accounting["segments kept"]) == ("26", "23")
    assert accounting["dropped, on chrY or another contig"] == "2"
    assert accounting["dropped, no value"] == "1"


def test_linear_ratios_are_not_taken_for_logs(convert):
    table = convert(whole_chromosomes({"8": 2, "17": 0.5}, rest=1))
    assert (values(table)["gene:MYC"], values(table)["gene:TP53"]) == (1, -1)
    assert only_info(table).accounting["unit"] == "linear ratio"


@pytest.mark.parametrize(("real", "stated"), [("GRCh37", "GRCh38"), ("GRCh38", "GRCh37")])
def test_a_wrong_build_stops_the_run(convert, real, stated):
    with pytest.raises(InputError, match=f"tumour.seg: .*build is not {stated}.* fits {real}"):
        convert(whole_chromosomes({}, build=real), build=stated)


def test_a_last_window_may_be_rounded_up(convert):
    rounded = [(chrom, 1, -(-end // 10**6) * 10**6, 0) for chrom, _, end, _ in FLAT]
    assert values(convert(rounded)) == values(convert(FLAT))


def test_segments_need_a_build(convert):
    with pytest.raises(InputError, match="give --build"):
        convert(FLAT, build=None)


def test_a_poor_sample_is_marked_and_never_stops_the_others(convert):
    other_build = whole_chromosomes({}, build="GRCh38")
    table = convert({"good": FLAT, "thin": FLAT[:2], "moved": other_build, "only_x": FLAT[-1:]})
    problems = {name: " ".join(info.problems) for name, info in table.samples.items()}
    assert problems["good"] == ""
    assert "under a quarter" in problems["thin"] and "--assay" in problems["thin"]
    assert "not GRCh37" in problems["moved"] and values(table, "moved") == {}
    assert "no segment on chromosomes 1 to 22" in problems["only_x"]


def test_a_panel_may_cover_little_and_lists_only_its_genes(convert, tmp_path):
    panel = write_rows(tmp_path / "panel.txt", [("ALK",), ("NRAS",), ("AR",)])
    table = convert(FLAT[:2], assay=str(panel))
    assert only_info(table).problems == ()
    assert genes_of(table) == {"ALK", "NRAS"}
    assert genes_of(table, family="arm:") == {"1p", "1q", "2p", "2q"}


@pytest.mark.parametrize("assay", [None, "IMPACT468"])
@pytest.mark.parametrize(
    ("segments", "cause"),
    [
        (FLAT[:8], "no segment lies on chromosome 9, 10,"),
        (FLAT[:19], "no segment lies on chromosome 20, 21, 22,"),
        (without(FLAT, "9"), "no segment lies on chromosome 9,"),
        ([(chrom, 1, end // 2, 0) for chrom, _, end, _ in FLAT], "reach only"),
        (
            [
                (c, 1, end, -0.5 if int(c) % 3 else 0.5)
                for c, _, end, _ in FLAT[:22]
                if c not in "179"
            ],
            "gains and losses alone",
        ),
    ],
)
def test_part_of_a_tumour_s_segments_is_never_taken_for_the_whole(convert, segments, cause, assay):
    assert cause in only_info(convert(segments, assay=assay)).problems[0]


@pytest.mark.parametrize(
    "segments",
    [
        without(FLAT, "X", "21"),
        whole_chromosomes({"8": 0.9}, rest=-0.3),
        [
            (c, start + 1, end, 0)
            for c, start, end in gene_spans("GRCh37")[["chrom", "start", "end"]].to_numpy()
        ],
    ],
)
def test_whole_segments_may_have_gaps_or_another_zero_line(convert, segments):
    assert only_info(convert(segments)).problems == ()


def test_a_value_that_no_log_ratio_reaches_is_a_problem(convert):
    assert "no log2 ratio" in only_info(convert(whole_chromosomes({"8": -999}))).problems[0]


def test_allele_fractions_are_not_taken_for_log_ratios(convert):
    fractions = whole_chromosomes({"8": 0.33, "17": 0.1}, rest=0.49)
    with pytest.raises(InputError, match="allele fractions"):
        convert(fractions)
    table = convert({"T": fractions, "shifted": whole_chromosomes({"8": 0.7, "17": 0}, rest=0.37)})
    assert table.samples["T"].problems and values(table, "T") == {}
    assert table.samples["shifted"].problems == ()


@pytest.fixture
def discrete(tmp_path):
    def run(rows, header=("Hugo_Symbol", "Entrez_Gene_Id", "A", "B"), **options):
        return cn_to_genes(
            [write_rows(tmp_path / "data_cna.txt", [header, *rows])], FeatureOptions(**options)
        )

    return run


def test_discrete_calls_measure_the_genes_that_they_list(discrete):
    rows = [
        ("ERBB2", 2064, 2, 0),
        ("MLL2", "", -1.5, "NA"),
        ("", 1029, 0, 0),
        ("CDKN2A", "", -2, 1),
    ]
    table = discrete(rows)
    assert values(table, "A") == {"call:ERBB2": 2, "call:KMT2D": -1.5, "call:CDKN2A": -2}
    assert notes(table, "B") == {"call:ERBB2": "neutral", "call:CDKN2A": "gain"}
    assay = table.samples["A"].assay
    assert (assay.kind, assay.genes) == ("panel", {"ERBB2", "KMT2D", "CDKN2A"})


def test_discrete_calls_are_masked_by_panel_version(discrete, tmp_path):
    newer = min(gene_list("IMPACT410") - gene_list("IMPACT341"))
    rows = [("TP53", "", 0, 0), (newer, "", 0, 0)]
    sheet = [("sample", "panel"), ("A", "IMPACT341"), ("B", "IMPACT410")]
    table = discrete(rows, samples=write_rows(tmp_path / "s.tsv", sheet))
    assert genes_of(table, "A", "call:") == {"TP53"}
    assert genes_of(table, "B", "call:") == {"TP53", newer}

    table = discrete(rows, samples=write_rows(tmp_path / "s.tsv", sheet[:2]))
    assert "gives no assay" in table.samples["B"].problems[0]


def test_other_numbers_are_not_taken_for_discrete_calls(discrete):
    with pytest.raises(InputError, match=r"value 0\.37.*give the segments"):
        discrete([("TP53", "", 0.37, 0)])
    table = discrete([(gene, "", 2, 0) for gene in sorted(cancer_genes())[:30]])
    assert "numbers of copies" in table.samples["A"].problems[0]
    assert table.samples["B"].problems == ()


@st.composite
def tumours(draw):
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    segments = []
    for chrom in AUTOSOMES:
        edges = np.sort(random.integers(1, chromosome_lengths("GRCh37")[chrom], 6)).tolist()
        pairs = [(edges[0], edges[2]), (edges[1], edges[3]), (edges[4], edges[5])]
        segments += [(chrom, *pair, round(random.normal(0, 0.5), 2)) for pair in pairs]
    return segments


@given(tumours(), tumours(), st.randoms(use_true_random=False), st.sampled_from([-0.5, 0.25]))
def test_order_batch_and_zero_line_change_nothing(convert, tumour, other, random, shift):
    shifted = [(*segment[:3], round(segment[3] + shift, 2)) for segment in tumour]
    random.shuffle(shifted)
    alone, together = convert(tumour), convert({"other": other, "T": shifted})
    assert (values(together, "T"), notes(together, "T")) == (values(alone), notes(alone))


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(1, 9), st.integers(-3, 3)), min_size=1))
def test_a_profile_agrees_with_counting_base_by_base(segments):
    bases = np.full(40, np.nan)
    for start, length, value in sorted(segments, key=lambda own: (-own[1], own[2])):
        bases[start : start + length] = value
    start, length, value = np.array(segments).T
    profile = StepFunction.of(start, start + length, value.astype(float))
    left = np.arange(33)
    totals = profile.total(profile.value, left, left + 7)
    assert totals == pytest.approx([np.nansum(bases[at : at + 7]) for at in left])
    assert profile.median() == np.nanquantile(bases, 0.5, method="lower")
    left = np.array([at for at in left if not np.isnan(bases[at : at + 7]).all()])
    furthest = [np.nanmax(np.abs(bases[at : at + 7])) for at in left]
    assert np.abs(profile.extreme(left, left + 7)).tolist() == furthest
