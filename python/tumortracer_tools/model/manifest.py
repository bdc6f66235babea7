"""The typed manifest of a model file. docs/outputs.md describes it."""

import hashlib
import io
from typing import Any, Literal

import msgspec
import numpy as np
from msgspec import Struct

from tumortracer_tools.features.encoding.definitions import Definitions, Input
from tumortracer_tools.kinds import Kind
from tumortracer_tools.version import __version__

FORMAT_VERSION = 4  # it only adds to 3: passengers, genomes, reports, gene shifts and two vetoes
NEVER = 2.0  # a threshold that no score reaches
# Values that stand in for those of variables. An input or "sex" that is assumed 0 is hidden.
Assumptions = dict[str, float]
# The sites that share the chance of an unlisted cancer: all, or those that are not ruled out.
Spread = Literal["all", "possible"]


class Encoder(Struct, frozen=True):
    """Inputs that are encoded into one matrix, and the learners that were fitted on it."""

    inputs: dict[Kind, Input]
    classes: list[str]  # in the order of the graphs' outputs
    class_shares: list[float]  # of the training examples
    learners: dict[str, list[str]]  # each is the geometric mean of these graphs
    # For classes that it lacks: those that look most like them. Else those of the same site do.
    stand_ins: dict[str, list[str]] = {}
    # Classes that `adapt` added after it was fitted. Each gets the median evidence of its classes.
    added: list[str] = msgspec.field(default=[], name="rivals")
    # It leaves the probability of the sites that it lacks as the other evidence set it.
    is_partial: bool = False


class Score(Struct, frozen=True, omit_defaults=True):
    """One learner's log likelihood ratio for every class, with some of its inputs hidden."""

    encoder: str
    learner: str
    hidden: list[Kind] = []


class Prior(Struct, frozen=True):
    when: str  # formula; the first prior that holds is used
    shares: list[float]  # by class


class Threshold(Struct, frozen=True, omit_defaults=True):
    when: str  # formula; the first that holds is used, and without one there is no call
    call: float  # the least probability of a site or group that is called
    shortlist: float | None = None  # the least probability of a site that is listed


class _Veto(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="veto"):
    code: str  # `reason_code`
    message: str
    applies: str = "1"  # formula


class Condition(_Veto, frozen=True, tag="condition"):
    """No call where a formula holds."""

    when: str = "1"


class Unnamed(_Veto, frozen=True, tag="unnamed"):
    """No call where, under the assumptions, a cancer of no listed site is likelier than not."""

    assume: Assumptions = {}
    unless: str = ""  # the code of an earlier veto that says it better


class Disagreement(_Veto, frozen=True, tag="disagreement"):
    """No call where, under the assumptions, another site leads. The message may hold `{site}`."""

    assume: Assumptions
    least: float = 0  # that site's probability
    answers: list[str] | None = None  # only these answers are checked
    favoured: dict[str, float] = {}  # sites that are taken to be so many times as common


class Doubt(_Veto, frozen=True, tag="doubt"):
    """No call where one of `types` leads, and the best site has less than `least`."""

    types: list[str]
    least: float


Veto = Condition | Unnamed | Disagreement | Doubt


class Ensemble(Struct, frozen=True, tag_field="name", tag="ensemble"):
    """Besides `definitions`, formulas can name each kind of input (1 where it is used), `sex`
    (1 where it is known) and `marked` (1 where an input was marked as unusable)."""

    definitions: Definitions
    encoders: dict[str, Encoder]
    scores: dict[str, Score]
    inputs: dict[Kind, str]  # formulas: whether each kind of input is used
    # An input combination is named by the first assay and by all the parts whose formulas hold.
    assays: dict[str, str]
    parts: dict[str, str]
    # The stacker. A score's weight is the sum, over these formulas, of value times coefficient.
    weights: dict[str, dict[str, float]] = {}
    priors: list[Prior] = []
    # By part of the clinical context and by its value: the likelihood in each class.
    context: dict[str, dict[str, list[float]]] = {}
    vetoes: list[Veto] = []
    thresholds: list[Threshold] = []
    spread: Spread = "possible"


class Forests(Struct, frozen=True, kw_only=True, tag_field="name"):
    # By input combination, which is also its graph's name: the confidence that a call needs.
    call_confidence: dict[str, float] = {}


class TumorTracer(Forests, frozen=True, tag="tumortracer"):
    genes: list[str]
    mean_spectrum: list[float]


class Toome(Forests, frozen=True, tag="toome"):
    # By input combination and kind: the chosen genes, with their training medians.
    medians: dict[str, dict[Kind, dict[str, float]]] = {}


class Manifest(Struct, kw_only=True):
    format: int = FORMAT_VERSION
    name: str
    classes: dict[str, str]  # cancer type to site, in the order of the scores
    method: Ensemble | TumorTracer | Toome
    graphs: list[str] = []
    accuracy: dict[str, dict[str, Any]] = {}  # held-out figures, by input combination
    profiles: dict[str, Any] = {}  # class profiles, for reports
    provenance: dict[str, Any] = {}
    trained_with: str = __version__


def encoded(manifest: Manifest) -> tuple[bytes, dict[str, bytes]]:
    """As JSON, in which an array is the name of a file; and those files, named by their digests."""
    files: dict[str, bytes] = {}

    def as_file(array: np.ndarray) -> str:
        content = npy_bytes(array)
        files[name := f"{hashlib.sha256(content).hexdigest()[:16]}.npy"] = content
        return name

    return msgspec.json.encode(manifest, enc_hook=as_file), files


def npy_bytes(array: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()
