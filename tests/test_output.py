import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tumortracer_tools import InputError
from tumortracer_tools.output import Outputs, as_text, from_text, whole_file, write_tsv


@given(st.text("'\"=+-@a1", max_size=4))
def test_guarding_a_cell_can_be_undone(cell):
    assert from_text(as_text(cell)) == cell
    assert not as_text(cell).lstrip('"').startswith(tuple("=+-@"))


def test_text_is_guarded_and_numbers_are_not(tmp_path):
    write_tsv(pd.DataFrame({"=name": ["@A", "B"], "value": [-1.5, 2]}), tmp_path / "t.tsv")
    assert (tmp_path / "t.tsv").read_text() == "'=name\tvalue\n'@A\t-1.5\nB\t2\n"


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "result"
    path.write_text("old")
    with pytest.raises(RuntimeError), whole_file(path) as draft:
        draft.write_text("half")
        raise RuntimeError
    assert [item.read_text() for item in tmp_path.iterdir()] == ["old"]


def test_a_file_is_written_through_a_link_and_into_new_folders(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "new" / "result")
    with whole_file(tmp_path / "link") as draft:
        draft.write_text("whole")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "new" / "result").read_text() == "whole"


def test_a_folder_appears_only_on_success(tmp_path):
    with pytest.raises(RuntimeError), Outputs() as outputs:
        draft = outputs.folder(tmp_path / "out")
        (draft / "page").write_text("half")
        raise RuntimeError
    assert not list(tmp_path.iterdir())
    with Outputs() as outputs:
        draft = outputs.folder(tmp_path / "out")
        (draft / "report").mkdir()
        (draft / "report" / "page").write_text("whole")
    assert [item.name for item in tmp_path.iterdir()] == ["out"]
    assert (tmp_path / "out" / "report" / "page").read_text() == "whole"


def test_two_outputs_at_one_path_leave_neither(tmp_path):
    with pytest.raises(InputError, match="another output"), Outputs() as outputs:
        (outputs.folder(tmp_path / "out") / "page").write_text("one")
        outputs.file(tmp_path / "out" / "page").write_text("the other")
    assert not list(tmp_path.iterdir())


def test_the_lock_of_a_killed_run_stops_nobody(tmp_path):
    (tmp_path / ".tumortracer.lock").touch()
    with Outputs() as outputs:
        (outputs.folder(tmp_path) / "page").write_text("whole")
    assert [item.name for item in tmp_path.iterdir()] == ["page"]
