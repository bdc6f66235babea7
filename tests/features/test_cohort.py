"""Whatever is passed as features becomes one cohort, with each patient's context."""

from dataclasses import replace

import pandas as pd
import pytest

from tables_in_code import values, whole_chromosomes, write_rows, write_seg
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.clinical.context import Context
from tumortracer_tools.features.cohort import as_cohort
from tumortracer_tools.features.copy_number import cn_to_genes
from tumortracer_tools.features.options import FeatureOptions
from tumortracer_tools.features.table_file import write_table


@pytest.fixture
def segments(tmp_path):
    profile = whole_chromosomes({"8": 1})
    path = write_seg(tmp_path / "x.seg", A=profile, B=profile)
    return cn_to_genes(str(path), FeatureOptions(build="grch37"))


@pytest.fixture
def gene_calls(tmp_path):
    path = write_rows(tmp_path / "cna.txt", [("Hugo_Symbol", "A"), ("MYC", 2), ("TP53", 0)])
    return cn_to_genes(path, FeatureOptions(assay="IMPACT341"))


def test_tables_paths_cohorts_and_lists_give_the_same(segments, tmp_path):
    path = tmp_path / "t.tsv"
    write_table(segments, path)
    halves = [as_cohort(segments.select(["A"])), [segments.select(["B"])]]
    for given in (segments, path, str(path), (path,), as_cohort(segments), halves):
        cohort = as_cohort(given)
        assert cohort.samples == ["A", "B"]
        assert values(cohort.tables["segments"], "B") == values(segments, "B")
    with pytest.raises(InputError, match="must come from featurize"):
        as_cohort(pd.DataFrame({"a": [1]}))


def test_a_sheet_gives_each_sample_its_context(segments, tmp_path, caplog):
    sheet = pd.DataFrame(
        {
            "Sample ID": ["A", "B"],
            "Gender": ["F", None],
            "patient": [7, None],
            "Biopsy Site": ["Liver", None],
            "age": [61.5, 22000],
            "excluded_sites": ["lung; breast", None],
            "study": ["one", "two"],
        }
    )
    sheet.to_csv(tmp_path / "s.csv", index=False)
    cohort = as_cohort(segments, sheet)
    a = Context("female", "7", "Liver", 61.5, None, ("lung", "breast"), {"study": "one"})
    assert cohort.context == {"A": a, "B": Context(columns={"study": "two"})}
    assert "not in years: 1," in caplog.text
    assert cohort.sex == as_cohort(segments, tmp_path / "s.csv").sex == {"A": "female"}
    assert as_cohort(cohort).context == cohort.context
    assert as_cohort(cohort.select(["A"]), sex="M").context == {"A": replace(a, sex="male")}
    assert replace(cohort, sex={}).context["A"].sex is None


def test_a_faulty_frame_is_named_as_one(segments):
    with pytest.raises(InputError, match=r"^the DataFrame of samples: names none"):
        as_cohort(segments, pd.DataFrame({"sample": ["C"]}))


def test_gene_calls_and_segments_of_one_sample_are_both_kept(segments, gene_calls):
    for given in ([segments, gene_calls], [gene_calls, segments]):
        table = as_cohort(given).tables["segments"]
        assert values(table, "A") == values(segments, "A") | {"call:MYC": 2, "call:TP53": 0}
        assert (table.samples["A"].assay.name, table.samples["A"].build) == ("IMPACT341", "GRCh37")
        assert table.samples["A"].accounting["gene calls, genes kept"] == "2"


def test_two_inputs_of_one_sort_are_refused(segments, gene_calls):
    both = as_cohort([segments, gene_calls])
    for given, sort in [
        ([segments, segments], "segments"),
        ([gene_calls, gene_calls], "gene calls"),
        ([both, gene_calls], "gene calls"),
    ]:
        with pytest.raises(InputError, match=f"'A' has two inputs of {sort}"):
            as_cohort(given)


def test_two_namings_of_a_cohort_do_not_pass_for_different_tumours(tmp_path):
    from tumortracer_tools import featurize
    from tumortracer_tools.example import write_example

    example = write_example(tmp_path)
    one = pd.read_csv(example.segments, sep="\t", comment="#")
    segments = pd.concat(one.assign(**{one.columns[0]: name}) for name in ("P1", "P2"))
    (name,) = featurize(calls=example.calls).samples
    sheet = pd.DataFrame({"sample": [name, "P1", "P2"]})
    for samples in (sheet, None):
        with pytest.raises(InputError, match="the calls and the segments share no sample name"):
            featurize(calls=example.calls, segments=segments, samples=samples)
    genes = pd.DataFrame({"gene": ["MYC"], "Q1": [2], "Q2": [0]})
    with pytest.raises(InputError, match="the gene calls and the segments share no sample name"):
        featurize(segments=[segments, genes], build=example.build)
    joined = featurize(calls=example.calls, segments=segments.replace("P2", name), samples=sheet)
    assert joined.info(name).keys() == {"calls", "segments"}
