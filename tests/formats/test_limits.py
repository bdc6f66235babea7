"""Small files that expand without end are refused before they fill the memory."""

import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from tumortracer_tools.errors import InputError
from tumortracer_tools.features.assay_file import load_assay
from tumortracer_tools.features.calls.filters.germline_resource import resource_frequencies
from tumortracer_tools.features.calls.readers import read_calls
from tumortracer_tools.features.calls.readers.sbs96 import read_sbs96
from tumortracer_tools.features.table_file import read_table
from tumortracer_tools.formats.delimited import open_table
from tumortracer_tools.formats.gmt import read_gmt
from tumortracer_tools.formats.sheets import read_sheet
from tumortracer_tools.formats.text import check_size
from tumortracer_tools.genome import sequence
from tumortracer_tools.genome.compression import Limit
from tumortracer_tools.model import file as model_file

COLUMNS = b"#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
META = b'##fileformat=VCFv4.2\n##INFO=<ID=AF,Number=A,Type=Float,Description="">\n'
FEATURES = b"#tumortracer-features\tformat=3\tkind=calls\trows=5\n"
READERS = [read_calls, read_sheet, read_gmt, read_sbs96, open_table]
READERS += [lambda path: load_assay(str(path), "GRCh37")]


def expanding(path, start, piece, megabytes):
    path.write_bytes(
        gzip.compress(start) + gzip.compress(piece * (10**6 // len(piece))) * megabytes
    )
    return path


@pytest.mark.parametrize("read", READERS)
def test_an_endless_line_is_refused(tmp_path, read):
    with pytest.raises(InputError, match="line over the limit"):
        read(expanding(tmp_path / "a", b"sample\tchrom\n", b"A", 1500))


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize("row", [b"a,1\n", b"a,1\r"])
def test_75_million_rows_are_refused(tmp_path, read, row):
    with pytest.raises(InputError, match="the limit of"):
        read(expanding(tmp_path / "a", b"sample,chrom\n", row, 300))


@pytest.mark.parametrize("read", [*READERS, read_table])
@pytest.mark.parametrize("packed", [bytes, gzip.compress])
def test_a_workbook_is_refused(tmp_path, read, packed):
    (tmp_path / "a").write_bytes(packed(b"PK\x03\x04" + bytes(100)))
    with pytest.raises(InputError, match="Excel workbook"):
        read(tmp_path / "a")


@pytest.mark.parametrize(
    ("read", "start", "piece"),
    [
        (read_calls, META + COLUMNS + b"1\t5\t.\tA\tC\t.\t.\t", b"A"),
        (read_calls, META, b"A"),
        (read_calls, META, b"##" + b"A" * 997 + b"\n"),
        (read_calls, b"BCF\x02\x02\xff\xff\xff\x7f" + META, b"A"),
        (read_calls, b"BCF\x02\x02\xff\xff\xff\x7f" + META, b"##" + b"A" * 997 + b"\n"),
        (read_table, FEATURES, b"A"),
        (read_table, FEATURES, b"#assay\t" + b"A" * 985 + b"\texome\t\n"),
    ],
)
def test_an_endless_record_or_header_is_refused(tmp_path, read, start, piece):
    with pytest.raises(InputError, match="over the limit"):
        read(expanding(tmp_path / "a", start, piece, 1500))


def test_a_file_may_reach_a_limit_but_not_pass_it(tmp_path):
    path = expanding(tmp_path / "a", b"", b"a,123\r\n\r\n\n", 1)
    check_size(path, Limit(10**6, 300_000))
    with pytest.raises(InputError, match="299,999 rows"):
        open_table(path, max_rows=299_999)
    with pytest.raises(InputError, match=r"0\.9 MB"):
        open_table(path, max_bytes=900_000)


def model_with(path, name, content):
    with (
        zipfile.ZipFile(model_file._FOLDER / "tumortracer-pm.model") as source,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for member in source.namelist():
            archive.writestr(member, content if member.endswith(name) else source.read(member))
    return path


def test_a_huge_manifest_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"manifest\.json: is over the limit of 100 MB"):
        model_file.load_model(model_with(tmp_path / "a", "manifest.json", bytes(101 * 10**6)))


@pytest.mark.parametrize("dtype", ["<f8", "<U0"])
def test_an_array_that_claims_a_huge_shape_is_refused(tmp_path, dtype):
    header = io.BytesIO()
    facts = {"descr": dtype, "fortran_order": False, "shape": (10**6, 10**6)}
    np.lib.format.write_array_header_1_0(header, facts)
    with pytest.raises(InputError, match="claims the shape"):
        model_file.load_model(model_with(tmp_path / "a", "input.npy", header.getvalue()))


def test_a_gzipped_fasta_is_unpacked_only_to_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(sequence, "FASTA", Limit(10**6))
    path = expanding(tmp_path / "a", b">chr1\n", b"A", 2)
    with pytest.raises(InputError, match="limit of 1 MB"), sequence.open_reference(path):
        pass


def test_an_endless_record_of_a_germline_resource_is_refused(tmp_path):
    path = expanding(tmp_path / "a", META + COLUMNS + b"1\t5\t.\tA\tC\t.\t.\t", b"A", 1500)
    with pytest.raises(InputError, match="line over the limit"):
        resource_frequencies(path, pd.DataFrame({"start": [4]}), "GRCh37")
