import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from call_fixtures import GENES, OPPOSITE, gene, values, write_maf, write_vcf
from tumortracer_tools.features.calls import call_to_features
from tumortracer_tools.features.calls.spectrum import count_classes
from tumortracer_tools.features.options import FeatureOptions
from tumortracer_tools.features.table_file import write_table

quick = settings(max_examples=12)
bases = st.sampled_from("ACGT")
# Gene, CDS position, bases further along, kind and size: the same tumour on either build.
mutation = st.tuples(
    st.sampled_from(GENES),
    st.integers(1, 700),
    st.integers(-2, 2),
    st.sampled_from(["substitution", "substitution", "deletion", "insertion"]),
    st.integers(1, 4),
)
tumours = st.lists(mutation, min_size=1, max_size=25)


def placed(tumour, build="GRCh38"):
    calls = []
    for symbol, at, further, kind, size in tumour:
        own = gene(symbol, build)
        start = own.at(at, further)
        ref = own.text(start, size + 1)
        if kind == "substitution":
            calls.append((start, ref[:-1], "".join(OPPOSITE[base] for base in ref[:-1])))
        elif kind == "deletion":
            calls.append((start, ref, ref[0]))
        else:
            calls.append((start, ref[0], ref[0] + "GATC"[:size]))
    return calls


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("invariants")


@pytest.fixture(scope="module")
def of_vcf(folder, fastas):
    def convert(calls, build="GRCh38"):
        vcf = write_vcf(folder / "t.vcf", calls, build=build)
        return call_to_features([vcf], FeatureOptions(reference=fastas[build]))

    return convert


@quick
@given(tumours, st.randoms(use_true_random=False))
def test_record_order_changes_no_byte(of_vcf, folder, tumour, dice):
    calls = placed(tumour)
    write_table(of_vcf(calls), folder / "a.tsv")
    write_table(of_vcf(dice.sample(calls, len(calls))), folder / "b.tsv")
    assert (folder / "a.tsv").read_bytes() == (folder / "b.tsv").read_bytes()


@quick
@given(tumours)
def test_vcf_equals_maf(of_vcf, folder, fasta, tumour):
    counted = [(*call, 30, 10) for call in placed(tumour)]
    maf = write_maf(folder / "t.maf", {"t": counted}, extra=["t_ref_count", "t_alt_count"])
    assert values(call_to_features([maf], FeatureOptions(reference=fasta))) == values(
        of_vcf(placed(tumour))
    )


@quick
@given(tumours)
def test_both_builds_agree(of_vcf, tumour):
    assert values(of_vcf(placed(tumour, "GRCh37"), "GRCh37")) == values(of_vcf(placed(tumour)))


@quick
@given(tumours)
def test_an_mnv_equals_its_snvs_and_both_together(of_vcf, tumour):
    whole, split = placed(tumour), []
    for start, ref, alt in whole:
        same = len(ref) == len(alt)
        split += (
            [(start + n, ref[n], alt[n]) for n in range(len(ref))] if same else [(start, ref, alt)]
        )
    assert values(of_vcf(whole)) == values(of_vcf(split)) == values(of_vcf(split + whole))


@quick
@given(tumours, tumours)
def test_a_sample_does_not_depend_on_its_batch(folder, fasta, tumour, other):
    def lines(samples):
        table = call_to_features(
            [write_maf(folder / "t.maf", samples)], FeatureOptions(reference=fasta)
        )
        write_table(table, folder / "a.tsv")
        return [row for row in (folder / "a.tsv").read_text().splitlines() if row[:2] == "t\t"]

    own = placed(tumour)
    assert lines({"t": own}) == lines({"a": placed(other), "t": own, "z": own})


@quick
@given(tumours)
def test_every_record_is_accounted_for(of_vcf, tumour):
    account = of_vcf(placed(tumour)).samples["t"].accounting
    dropped = sum(int(n) for key, n in account.items() if key.startswith("dropped"))
    assert int(account["records read"]) == len(tumour) == int(account["records kept"]) + dropped


@given(bases, bases, bases, st.integers(1, 3))
def test_both_strands_fall_in_one_class(left, ref, right, turn):
    left, ref, right = ("ACGT".index(base) for base in (left, ref, right))
    alt = (ref + turn) % 4
    strands = [(0, left, ref, right, alt), (1, 3 - right, 3 - ref, 3 - left, 3 - alt)]
    changes = pd.DataFrame(strands, columns=["sample", "left", "ref", "right", "alt"])
    for counts in count_classes(changes.assign(removed=1, added=1), 2):
        assert counts[0].sum() == 1
        assert counts[0].tolist() == counts[1].tolist()
