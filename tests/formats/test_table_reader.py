import csv
import io
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.columns import CHROM, POSITION, SAMPLE
from tumortracer_tools.formats.delimited import open_table

CLEAN = "Sample\tChr\tPos\tVAF\tnote\n001\t1\t140453136\t0.25\tx\nNA\tX\t7\t\ty\n"


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "t.dat"

    def run(content, naming=(*SAMPLE, *CHROM)):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return open_table(path, naming=naming)

    return run


def read(table):
    texts = {"sample": SAMPLE, "chrom": CHROM, "absent": "absent"}
    fields = table.fields(texts, {"position": POSITION}, {"fraction": "vaf"}, required=["position"])
    return fields.frame()


@pytest.mark.parametrize("naming", [(), SAMPLE])
@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN + "Total\t\t\t0.25\t\n",
        CLEAN + '"Grand Total"\t\t140453143\t\t\n\n',
        f"```tsv\n{CLEAN}```\n",
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "".join(f"##contig=<ID={n},length=9>\n" for n in range(5000)) + "#" + CLEAN,
        CLEAN.replace("\tx", "\tcaf\xe9").encode("latin-1"),
        CLEAN.replace("\tx", '\t"5 inch').replace("\ty", '\t3" wide'),
        CLEAN.replace("\tx", '\t"two\nlines"'),
        CLEAN.replace("\t", ", ").replace("001", '"001"').replace(" x", ' "a, b"'),
        CLEAN.replace("\t", ";").replace("0.25", "0,25").replace("140453136", "140.453.136"),
        CLEAN.replace("7\t\t", "7\tNaN\t"),
        CLEAN.replace("0.25", "25%").replace("140453136", '"140,453,136"'),
        CLEAN.replace("\nNA", "\n#version 2\n" + CLEAN.partition("\n")[0] + "\n\t\t\t\t\nNA"),
    ],
)
def test_every_way_of_saving_gives_the_same_columns(opened, content, naming):
    assert read(opened(content, naming)).fillna({"fraction": -1}).to_dict("list") == {
        "sample": ["001", "NA"],
        "chrom": ["1", "X"],
        "position": [140453136, 7],
        "fraction": [0.25, -1],
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace("140453136", "1.4E+08"), "line 2 has '1.4E.08' .* spreadsheet has rounded"),
        (CLEAN.replace("140453136", "9" * 30), "line 2 .* a position"),
        (CLEAN.replace("0.25", "True"), "line 2 has 'True' in the column 'VAF'"),
        (CLEAN.replace("001", "caf\xe9").encode("latin-1"), "line 2 is not UTF-8"),
        (CLEAN.replace("Pos", "Place"), "has no column 'position'"),
        (CLEAN.replace("\tx", "\tx\tmore"), "line 2 has 6 cells"),
        (CLEAN.replace("140453136", "-inf"), "line 2 .* a position"),
        ("\x0c", "is empty"),
        (CLEAN[:-4], "truncated or corrupt: line 3"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(opened, content, cause):
    with pytest.raises(InputError, match=f"t.dat: .*{cause}"):
        read(opened(content))


def test_an_exact_position_may_have_an_exponent_as_r_writes_it(opened):
    assert read(opened(CLEAN.replace("140453136", "1e+05")))["position"].tolist() == [100000, 7]


def test_a_workbook_is_named_as_one(opened):
    workbook = io.BytesIO()
    with zipfile.ZipFile(workbook, "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    with pytest.raises(InputError, match=r"Excel workbook.*CSV UTF-8"):
        opened(workbook.getvalue())


def test_short_rows_may_be_allowed_but_not_a_cut_last_line(opened):
    short = CLEAN.replace("\t\ty", "")
    assert read(opened(short).with_short_rows(3))["position"].tolist() == [140453136, 7]
    with pytest.raises(InputError, match="truncated"):
        read(opened(short[:-1]).with_short_rows(3))


def test_text_among_loose_numbers_is_missing(opened):
    found = opened(CLEAN.replace("7", "?")).fields(loose_numbers={"position": POSITION}).frame()
    np.testing.assert_array_equal(found["position"], [140453136, np.nan])


def test_a_header_alone_gives_no_rows(opened):
    found = read(opened(CLEAN.partition("\n")[0]))
    assert found.empty and found["sample"].dtype == "category"


@given(
    st.lists(st.lists(st.text('ab1 \t,;"\né', max_size=5), min_size=3, max_size=3), max_size=8),
    st.sampled_from("\t,;"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.integers(1, 60),
)
def test_what_the_csv_module_writes_is_read_back(opened, rows, delimiter, quoting, block):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator="\n")
    writer.writerow(["sample", "chrom", "note"])
    expected = {}
    for row in rows:
        if any(cells := [cell.strip() for cell in row]):
            expected[text.getvalue().count("\n") + 1] = cells
        writer.writerow(row)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tumortracer_tools.formats.text.BLOCK_SIZE", block)
        found = opened(text.getvalue()).fields({"a": SAMPLE, "b": CHROM, "c": "note"}).frame()
    assert dict(zip(found.index, found.to_numpy().tolist(), strict=True)) == expected


@pytest.mark.parametrize("content", [CLEAN + "The end\n", CLEAN.replace("\t0.25\tx", "")])
def test_a_table_that_was_not_cut_is_not_called_truncated(opened, content):
    with pytest.raises(InputError, match=r"t\.dat: line \d has \d cells"):
        read(opened(content))
