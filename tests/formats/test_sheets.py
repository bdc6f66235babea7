import gzip

import pandas as pd
import pytest

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats import sheets
from tumortracer_tools.formats.sheets import parse_sex, read_sheet, sexes
from tumortracer_tools.formats.text import Limit

CLEAN = "sample,cancer_type\n001,Lung\nNA,Breast\n1e5,\n"


@pytest.fixture
def sheet(tmp_path):
    def write(content):
        path = tmp_path / "sheet.dat"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN + "TOTAL,3\n",
        f"```\n{CLEAN}```\n",
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\n,\n\n"),
        CLEAN.removesuffix(",\n"),
        CLEAN.replace("sample,cancer_type", "Sample ID,Cancer Type"),
        CLEAN.replace("001", '"001"'),
        "\ufeff" + CLEAN,
        "#" + CLEAN,
        "Our samples, 2024\n,\n" + CLEAN,
        gzip.compress(CLEAN.encode(), mtime=0),
    ],
)
def test_every_way_of_saving_gives_the_same_sheet(sheet, content):
    assert read_sheet(sheet(content)).to_dict("list") == {
        "sample": ["001", "NA", "1e5"],
        "cancer_type": ["Lung", "Breast", ""],
    }


def test_a_sheet_may_be_a_path_as_text_or_a_frame(sheet):
    path = sheet("Sample ID,Age,Biopsy Site\nA,61,Liver\n#2,,\n")
    expected = {"sample": ["A", "#2"], "age": ["61", ""], "biopsy_site": ["Liver", ""]}
    for source in (str(path), pd.read_csv(path), pd.read_csv(path, index_col=0)):
        assert read_sheet(source).to_dict("list") == expected
    with pytest.raises(InputError, match="the sheet: has no column 'sample'"):
        read_sheet(pd.DataFrame({"name": ["A"]}))


def test_a_stray_byte_matters_only_in_a_name(sheet):
    assert read_sheet(sheet(b"sample,note\nA,caf\xe9\n"))["sample"].tolist() == ["A"]
    with pytest.raises(InputError, match="line 2 is not UTF-8"):
        read_sheet(sheet(b"note,sample\nA,caf\xe9\n"))


def test_rows_are_indexed_by_their_line(sheet):
    content = 'Title\nsample,note\nA,"two\nlines"\n\nB,x\n'
    assert read_sheet(sheet(content)).index.tolist() == [3, 6]


def test_guarded_formulas_and_site_columns_are_read_back(sheet):
    read = read_sheet(sheet("sample\tp_head and neck\n'=A1\t0.5\n"))
    assert read.to_dict("records") == [{"sample": "=A1", "p_head and neck": "0.5"}]


def test_labels_that_look_alike_are_alike(sheet):
    content = "sample,site\nA,col\u00f3n x\nB,colo\u0301n\u00a0x\n"
    assert read_sheet(sheet(content))["site"].nunique() == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("sample,sex\n", "no rows"),
        ("name,sex\nA,F\n", "no column 'sample' .its columns: name, sex"),
        ("sample,sex,Sex\nA,F,M\n", "two columns named 'sex'"),
        ("sample,site\nA,head, neck\n", "line 2 has 3 cells"),
        ("sample,sex\nA,F\n,M\n", "line 3 has no sample name"),
        ('sample,site\nA,"lung\nB,skin\n', "line 2 opens a quotation mark"),
        ("sample\nA\0\n", "zero bytes"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "truncated"),
    ],
)
def test_a_bad_sheet_is_refused_with_its_cause(sheet, content, cause):
    with pytest.raises(InputError, match=f"sheet.dat: .*{cause}"):
        read_sheet(sheet(content))


@pytest.mark.parametrize("limit", [Limit(10, 100), Limit(1000, 1)])
def test_a_sheet_past_the_limit_is_refused(sheet, monkeypatch, limit):
    monkeypatch.setattr(sheets, "SMALL", limit)
    with pytest.raises(InputError, match="the limit"):
        read_sheet(sheet(CLEAN))


def test_sex_is_read_in_its_usual_spellings(sheet):
    path = sheet("sample,Gender\nA,F\nB,xy\nC,Female\nD,\nE,NA\nA,XX\n")
    assert sexes(read_sheet(path), path) == {"A": "female", "B": "male", "C": "female"}
    assert parse_sex("unknown") is None


@pytest.mark.parametrize(
    ("rows", "cause"), [("A,1\n", "line 2: the sex '1'"), ("A,F\nA,M\n", "line 3 .* second sex")]
)
def test_a_doubtful_sex_is_refused(sheet, rows, cause):
    path = sheet("sample,sex\n" + rows)
    with pytest.raises(InputError, match=cause):
        sexes(read_sheet(path), path)


def test_a_sample_may_be_named_total(sheet):
    found = read_sheet(sheet("sample,sex\nTotal,female\ntotal1,\n"))
    assert found["sample"].tolist() == ["Total", "total1"]


@pytest.mark.parametrize(
    "first", ['"#Patient ID"\t"Sample ID"\t"Sex"', "Sex\t#Patient ID\tSample ID"]
)
def test_cbioportals_descriptions_are_no_header_once_quoted_or_moved(tmp_path, first):
    path = tmp_path / "data_clinical_sample.txt"
    path.write_text(f"{first}\nPATIENT_ID\tSAMPLE_ID\tSEX\nP1\tS1\tMale\n")
    assert read_sheet(path).to_dict("records") == [{"patient": "P1", "sample": "S1", "sex": "Male"}]
