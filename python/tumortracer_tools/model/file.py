"""The one zip file that holds a model. Nothing in it is pickled or executed."""

import hashlib
import io
import math
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from tumortracer_tools.data import DATA
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.options import PathLike
from tumortracer_tools.genome.compression import MODEL, SMALL
from tumortracer_tools.output import whole_file

from .graph import Graph
from .manifest import FORMAT_VERSION, Manifest, encoded, npy_bytes
from .model import StoredModel

BUILT_IN = ("default", "tumortracer-pm", "tumortracer-pm-cn", "toome")
_WORTH_PACKING = 4  # times smaller; unpacking the others would only slow every start
_FOLDER = DATA / "models"
# One changed byte in a zip's directory can look like another version, a password or a bad offset.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(KeyError, TypeError, ValueError, msgspec.MsgspecError),
)


class _Version(msgspec.Struct):
    format: int


def save_model(model: StoredModel, path: Path) -> None:
    manifest, arrays = encoded(
        msgspec.structs.replace(model.manifest, format=FORMAT_VERSION, graphs=list(model.graphs))
    )
    members = {"manifest.json": manifest, "manifest.sha256": _digest(manifest), **arrays}
    for name, graph in model.graphs.items():
        members[f"{name}.onnx"] = graph.read_onnx()
        members[f"{name}.input.npy"] = npy_bytes(graph.test_input)
        members[f"{name}.output.npy"] = npy_bytes(graph.test_output)
    with whole_file(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, content in members.items():
            shrinks = len(content) > _WORTH_PACKING * len(zlib.compress(content))
            packing = zipfile.ZIP_DEFLATED if shrinks else zipfile.ZIP_STORED
            # A bare ZipInfo carries a fixed date, so equal models are equal files.
            archive.writestr(zipfile.ZipInfo(name), content, packing)


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def load_model(name_or_path: PathLike = "default", threads: int = 1) -> StoredModel:
    """Open a built-in model by name, or a file from `train` or `adapt`."""
    built_in = name_or_path in BUILT_IN
    path = _FOLDER / f"{name_or_path}.model" if built_in else Path(name_or_path)
    if not path.is_file():
        raise InputError(
            f"is neither a model file nor one of {', '.join(BUILT_IN)}", str(name_or_path)
        )
    MODEL.check(path, path.stat().st_size)
    content = path.read_bytes()  # graphs are unpacked later, when the file may have changed
    with _refusing_damage(path):
        return _read(_Archive(content, path), path, threads)


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InputError(f"is damaged or is not a model file ({error})", path) from error


class _Archive:
    """A zip file whose members are held to the limits, whatever sizes they claim."""

    def __init__(self, content: bytes, path: Path) -> None:
        self._content, self._path, self._size = content, path, 0
        self._archive = archive = zipfile.ZipFile(io.BytesIO(content))
        MODEL.check(path, sum(member.file_size for member in archive.infolist()))
        SMALL.check(f"{path}/manifest.json", archive.getinfo("manifest.json").file_size)

    def __reduce__(self) -> tuple[Any, ...]:
        """So that a model can be sent to another process."""
        return _Archive, (self._content, self._path)

    def reader(self, name: str) -> Callable[[], bytes]:
        member = self._archive.getinfo(name)
        self._size += member.file_size  # a manifest may name one array many times
        MODEL.check(self._path, self._size)
        # Only with these two methods does zipfile stop unpacking at the stated size.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(f"{name} is packed in an unknown way")
        return partial(self._unpack, name, member.file_size)

    def _unpack(self, name: str, size: int) -> bytes:
        with _refusing_damage(self._path), self._archive.open(name) as file:
            return file.read(size)

    def read(self, name: str) -> bytes:
        return self.reader(name)()

    def array(self, name: str) -> Any:
        file = io.BytesIO(content := self.read(name))
        np.lib.format.read_magic(file)
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        if math.prod(shape) * max(dtype.itemsize, 1) > len(content):
            raise ValueError(f"{name} claims the shape {shape}, which it does not fill")
        return np.load(io.BytesIO(content), allow_pickle=False)


def _read(archive: _Archive, path: Path, threads: int) -> StoredModel:
    text, array = archive.read("manifest.json"), archive.array
    version = msgspec.json.decode(text, type=_Version).format
    if version > FORMAT_VERSION:
        raise InputError("was written by a newer tumortracer; upgrade to read it", path)
    # Test vectors vouch for the graphs; this vouches for the classes and the calibration.
    if _digest(text) != archive.read("manifest.sha256"):
        raise ValueError("its manifest has been altered")

    if version == 1:
        from .format1 import migrate

        manifest = migrate(msgspec.json.decode(text))
    else:
        manifest = msgspec.json.decode(text, type=Manifest, dec_hook=lambda _, name: array(name))

    graphs = {
        name: Graph(
            archive.reader(f"{name}.onnx"),
            array(f"{name}.input.npy"),
            array(f"{name}.output.npy"),
            str(path),
            threads,
        )
        for name in manifest.graphs
    }
    return StoredModel(manifest, graphs, text if version == FORMAT_VERSION else b"")
