import pytest

from tables_in_code import values, whole_chromosomes, write_rows, write_seg
from tumortracer_tools.errors import InputError
from tumortracer_tools.features import copy_number
from tumortracer_tools.features.copy_number import cn_to_genes
from tumortracer_tools.features.options import FeatureOptions
from tumortracer_tools.features.table_file import read_table

GAIN, LOSS = whole_chromosomes({"8": 1}), whole_chromosomes({"8": -1})


@pytest.fixture
def sheet(tmp_path):
    write_seg(tmp_path / "gain.seg", inner=GAIN)
    write_seg(tmp_path / "cohort.seg", A=GAIN, B=LOSS)
    write_rows(tmp_path / "bad.seg", [("not", "segments"), (1, 2)])
    write_rows(tmp_path / "genes.txt", [("MYC",), ("TP53",)])
    return lambda *rows: write_rows(tmp_path / "files.csv", [("sample,path,assay",), *rows], ",")


def test_each_row_names_a_sample_its_file_and_its_assay(sheet):
    files = sheet(("001", "gain.seg", "genes.txt"), ("B", "cohort.seg", ""))
    table = cn_to_genes(options=FeatureOptions(files=files, build="GRCh37"))
    assert [info.assay.kind for info in table.samples.values()] == ["panel", "exome"]
    assert (values(table, "001")["gene:MYC"], values(table, "B")["gene:MYC"]) == (1, -1)


def test_a_file_that_rows_share_is_read_once(sheet, tmp_path, monkeypatch):
    (tmp_path / "link.seg").symlink_to("cohort.seg")
    opened, open_table = [], copy_number.read_copy_number
    monkeypatch.setattr(
        copy_number,
        "read_copy_number",
        lambda p, **more: opened.append(p.name) or open_table(p, **more),
    )
    rows = [("B", "cohort.seg"), ("C", "bad.seg"), ("A", "link.seg"), ("D", "bad.seg")]
    table = cn_to_genes(options=FeatureOptions(files=sheet(*rows), build="GRCh37", keep_going=True))
    assert opened == ["cohort.seg", "bad.seg"]
    assert list(table.samples) == ["B", "C", "A", "D"]
    assert (values(table, "A")["gene:MYC"], values(table, "B")["gene:MYC"]) == (1, -1)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([("X", "bad.seg")], "bad.seg: is in no known"),
        ([("X", "absent.seg")], "absent.seg: No such file"),
        ([("X", "cohort.seg")], "none is 'X'"),
        ([("X", "gain.seg"), ("X", "copy.seg")], "two inputs of segments"),
    ],
)
def test_a_bad_file_stops_the_run_or_marks_its_sample(cli, sheet, tmp_path, rows, cause):
    output = tmp_path / "out.tsv"
    files = sheet(("A", "gain.seg"), *rows)
    (tmp_path / "copy.seg").write_text((tmp_path / "gain.seg").read_text())
    command = ("cn-to-genes", "--files", files, "--build", "GRCh37", "-o", output)
    message = cli(*command, fails=True).output
    assert "sample 'X'" in message and cause in message
    assert not output.exists()

    assert "X will get no call" in cli(*command, "--keep-going").output
    table = read_table(output)
    [problem] = table.samples["X"].problems
    assert cause in problem and str(tmp_path) not in problem
    assert (values(table, "X"), values(table, "A")["gene:MYC"]) == ({}, 1)


def test_arguments_that_conflict_are_refused(sheet, tmp_path):
    files, paths = sheet(("A", "gain.seg")), [tmp_path / "gain.seg"]
    for arguments, cause in [
        ({}, "either input files or --files"),
        ({"paths": paths, "files": files}, "either input files or --files"),
        ({"files": files, "sample": "A"}, "--sample cannot be used"),
        ({"paths": paths, "keep_going": True}, "needs --files"),
        ({"paths": paths * 2}, "'inner' has two inputs"),
    ]:
        with pytest.raises(InputError, match=cause):
            cn_to_genes(arguments.pop("paths", ()), FeatureOptions(**arguments, build="GRCh37"))
