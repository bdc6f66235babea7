"""What holds of the readers of calls for any input."""

import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from call_fixtures import gene, kept, write_maf, write_rows, write_vcf
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.calls import call_to_features
from tumortracer_tools.features.calls.readers import read_calls
from tumortracer_tools.features.calls.readers.records import allele_fraction
from tumortracer_tools.features.options import FeatureOptions

quick = settings(max_examples=30, derandomize=True)
# Position, ALT, variant reads, other reads, and whether the call passed.
call = st.tuples(
    st.integers(1, 9_000_000),
    st.sampled_from("AGT"),
    st.integers(1, 500),
    st.integers(0, 500),
    st.booleans(),
)
CELLS = [
    "",
    ".",
    "NA",
    "-1",
    "1e400",
    "nan",
    "9" * 30,
    '"',
    ",",
    "0/1",
    "<DEL>",
    "%",
    "\t",
    "\n",
    "é",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@quick
@given(st.lists(call, max_size=10), st.permutations(range(7)), st.sampled_from("\t,;"))
def test_a_table_in_any_order_keeps_the_calls_that_its_vcf_keeps(folder, calls, order, separator):
    calls = [(at, alt, n, rest, "PASS" if ok else "q10") for at, alt, n, rest, ok in calls]
    calls.append((1, "T", 7, 13, "PASS"))
    rows = [["chr", "ref", "pos", "alt", "alt_count", "ref_count", "FILTER"]]
    rows += [["22", "C", *own] for own in calls]
    table = write_rows(folder / "t", [[row[place] for place in order] for row in rows])
    table.write_text(table.read_text().replace("\t", separator))
    lines = ["22 {0} . C {1} . {4} . AD {3},{2}".format(*own) for own in calls]
    expected = [[at, alt, n, n + rest] for at, alt, n, rest, word in calls if word == "PASS"]
    assert kept(table) == kept(write_vcf(folder / "v", lines, columns="t")) == expected


@quick
@given(st.booleans(), st.lists(st.tuples(st.integers(0, 99), st.sampled_from(CELLS)), max_size=3))
def test_odd_cells_give_sound_calls_or_a_message(folder, is_vcf, edits):
    calls = [gene("NF2").snv(11), gene("NF2").deletion(30, 2)]
    path = folder / "x"
    if is_vcf:
        write_vcf(path, calls)
    else:
        write_maf(path, {"t": [(*own, 7, 20) for own in calls]}, ["t_alt_count", "t_depth"])
    cells = path.read_text().split("\t")
    for place, cell in edits:
        cells[place % len(cells)] = cell
    path.write_text("\t".join(cells), encoding="utf-8")
    try:
        fractions = allele_fraction(read_calls(path).calls)
        call_to_features([path], FeatureOptions(build="GRCh38"))
    except InputError:
        return
    assert not ((fractions < 0) | (fractions > 1)).any()


@quick
@given(st.booleans(), st.floats(0.01, 0.99))
def test_a_cut_gzip_is_never_read(folder, is_vcf, share):
    calls = [gene("NF2").snv(at) for at in range(4, 900, 3)]
    path = write_vcf(folder / "x", calls) if is_vcf else write_maf(folder / "x", {"t": calls})
    whole = gzip.compress(path.read_bytes())
    path.write_bytes(whole[: int(share * len(whole))])
    with pytest.raises(InputError, match="truncated"):
        read_calls(path)
