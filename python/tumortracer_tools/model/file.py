"""A model, and the one zip file that holds it. Nothing in it is pickled."""

import hashlib
import io
import json
import zipfile
import zlib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tumortracer_tools import __version__
from tumortracer_tools.errors import InputError
from tumortracer_tools.model.graph import Graph
from tumortracer_tools.output import whole_file

FORMAT_VERSION = 1
BUILT_IN = ("default", "tumortracer-pm", "tumortracer-pm-cn", "toome")
METHODS = ("ensemble", "tumortracer", "toome")
# The site of a class that the model learns only so as not to mistake it for one it can name.
OTHER = "other"
MAX_BYTES = 2 * 1024**3
_FOLDER = Path(__file__).parents[1] / "data" / "models"


@dataclass
class Model:
    name: str
    method: str
    classes: dict[str, str]  # cancer type -> site, in the order of the scores
    schema: dict[str, Any]  # the method's features
    calibration: dict[str, Any]
    graphs: dict[str, Graph]
    accuracy: dict[str, Any] = field(default_factory=dict)  # by setting; see training/accuracy.py
    profiles: dict[str, Any] = field(default_factory=dict)  # each class's usual picture
    provenance: dict[str, Any] = field(default_factory=dict)
    trained_with: str = __version__

    @property
    def sites(self) -> list[str]:
        return sorted(set(self.classes.values()) - {OTHER})


_MANIFEST_KEYS = [item.name for item in fields(Model) if item.name != "graphs"]


def save_model(model: Model, path: Path) -> None:
    manifest = {"format": FORMAT_VERSION, "graphs": list(model.graphs)}
    manifest |= {key: getattr(model, key) for key in _MANIFEST_KEYS}
    members = {"manifest.json": json.dumps(manifest, allow_nan=False).encode()}
    members["manifest.sha256"] = _digest(members["manifest.json"])
    for name, graph in model.graphs.items():
        members[f"{name}.onnx"] = graph.onnx
        members[f"{name}.input.npy"] = _array_bytes(graph.test_input)
        members[f"{name}.output.npy"] = _array_bytes(graph.test_output)
    with whole_file(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, content in members.items():
            # A bare ZipInfo carries a fixed date, so equal models are equal files.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def _array_bytes(array: NDArray[Any]) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def load_model(name_or_path: str | Path = "default", threads: int = 1) -> Model:
    """Open a built-in model by name, or a file from `train`."""
    built_in = name_or_path in BUILT_IN
    path = _FOLDER / f"{name_or_path}.model" if built_in else Path(name_or_path)
    if not path.is_file():
        raise InputError(f"is neither a model file nor one of {', '.join(BUILT_IN)}", name_or_path)
    try:
        with zipfile.ZipFile(path) as archive:
            return _read(archive, path, threads)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"is damaged or is not a model file ({error})", path) from error


def _read(archive: zipfile.ZipFile, path: Path, threads: int) -> Model:
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise InputError("unpacks to more than 2 GB, the limit for a model", path)
    text = archive.read("manifest.json")
    manifest = json.loads(text)
    if manifest["format"] > FORMAT_VERSION or manifest["method"] not in METHODS:
        raise InputError("was written by a newer tumortracer; upgrade to read it", path)
    # Test vectors vouch for the graphs; this vouches for the classes and the calibration.
    if _digest(text) != archive.read("manifest.sha256"):
        raise ValueError("its manifest has been altered")

    def array(name: str) -> Any:
        return np.load(io.BytesIO(archive.read(name)), allow_pickle=False)

    graphs = {
        name: Graph(
            archive.read(f"{name}.onnx"),
            array(f"{name}.input.npy"),
            array(f"{name}.output.npy"),
            str(path),
            threads,
        )
        for name in manifest["graphs"]
    }
    return Model(graphs=graphs, **{key: manifest[key] for key in _MANIFEST_KEYS})
