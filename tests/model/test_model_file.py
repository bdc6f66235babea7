"""Model files: the migration of format 1, and files that are newer or damaged."""

import hashlib
import json
import pickle
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import tumortracer_tools as tt

GOLDEN = Path(__file__).parents[1] / "golden"
STORED = sorted([*GOLDEN.glob("628e233/*.model"), *GOLDEN.glob("f570595/*.model")])
SMALLEST = min(STORED, key=lambda path: path.stat().st_size)


def rewritten(path, **changes):
    """A copy of a stored model, with a valid checksum for a changed manifest."""
    with zipfile.ZipFile(SMALLEST) as source, zipfile.ZipFile(path, "w") as target:
        members = {name: source.read(name) for name in source.namelist()}
        text = json.dumps(json.loads(members["manifest.json"]) | changes).encode()
        members |= {"manifest.json": text, "manifest.sha256": hashlib.sha256(text).hexdigest()}
        for name, content in members.items():
            target.writestr(name, content)
    return path


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_migrated_model_is_whole_and_can_be_saved_in_the_new_format(path, tmp_path):
    model, old = tt.load_model(path), json.loads(zipfile.ZipFile(path).read("manifest.json"))
    model.save(tmp_path / "new.model")
    new = json.loads(zipfile.ZipFile(tmp_path / "new.model").read("manifest.json"))
    assert (old["format"], new["format"]) == (1, 4)
    for key in ("name", "classes", "graphs", "accuracy", "profiles", "provenance", "trained_with"):
        assert new[key] == old[key]
    tables = sorted(GOLDEN.glob("tables/*.gz"))
    pd.testing.assert_frame_equal(
        tt.load_model(tmp_path / "new.model").predict(tables), model.predict(tables)
    )


def test_a_newer_file_says_so(tmp_path):
    with pytest.raises(tt.InputError, match="newer tumortracer"):
        tt.load_model(rewritten(tmp_path / "m.model", format=5, method={"name": "unheard of"}))


def test_a_manifest_of_the_wrong_type_is_damaged(tmp_path):
    with pytest.raises(tt.InputError, match=r"damaged.*classes"):
        tt.load_model(rewritten(tmp_path / "m.model", classes=["lung"]))


def test_no_changed_byte_of_the_zip_directory_gives_a_traceback(tmp_path):
    content, whole = SMALLEST.read_bytes(), tt.load_model(SMALLEST).fingerprint
    refused = 0
    for at in range(content.index(b"PK\x01\x02"), len(content)):
        for flipped in (0x01, 0xFF):
            damaged = content[:at] + bytes([content[at] ^ flipped]) + content[at + 1 :]
            (tmp_path / "m.model").write_bytes(damaged)
            try:
                assert tt.load_model(tmp_path / "m.model").fingerprint == whole
            except tt.InputError:
                refused += 1
    assert refused > 100


def test_a_graph_is_unpacked_later_from_the_file_as_it_was(tmp_path):
    tables, path = sorted(GOLDEN.glob("tables/*.gz")), tmp_path / "m.model"
    path.write_bytes(SMALLEST.read_bytes())
    model = tt.load_model(path)
    path.write_bytes(b"replaced")
    expected = tt.load_model(SMALLEST).predict(tables)
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(model)).predict(tables), expected)
    pd.testing.assert_frame_equal(model.predict(tables), expected)


def test_damage_within_a_graph_is_refused_when_it_is_unpacked(tmp_path):
    member = next(m for m in zipfile.ZipFile(SMALLEST).infolist() if m.filename.endswith(".onnx"))
    content = bytearray(SMALLEST.read_bytes())
    content[member.header_offset + member.compress_size // 2] ^= 0xFF
    (tmp_path / "m.model").write_bytes(content)
    with pytest.raises(tt.InputError, match="damaged"):
        tt.load_model(tmp_path / "m.model").save(tmp_path / "copy.model")
