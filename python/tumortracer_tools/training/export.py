"""Learners to ONNX, checked against the learner itself."""

from collections.abc import Callable
from typing import Any

import numpy as np
from onnx import ModelProto
from skl2onnx import convert_sklearn
from skl2onnx.common.data_types import FloatTensorType

from tumortracer_tools.features.table import Matrix
from tumortracer_tools.model.graph import TOLERANCE, Graph, Probabilities
from tumortracer_tools.training.deep_network import DeepNetwork
from tumortracer_tools.training.onnx_model import OPSETS

_TEST_VECTORS = 8


def export(learner: Any, examples: Matrix) -> Graph:
    """Convert a fitted classifier, and check it on `examples`, rows such as it will be given."""
    is_deep = isinstance(learner, DeepNetwork)
    converted = learner.to_onnx() if is_deep else _from_sklearn(learner, examples.shape[1])
    return checked_graph(converted.SerializeToString(), examples, learner.predict_proba)


def _from_sklearn(learner: Any, inputs: int) -> ModelProto:
    converted: ModelProto = convert_sklearn(
        learner,
        name="tumortracer",
        initial_types=[("features", FloatTensorType([None, inputs]))],
        options={"zipmap": False},
        target_opset=OPSETS,
    )
    # The converter lists its operator sets in an order that changes from run to run.
    converted.opset_import.sort(key=lambda opset: (opset.domain, opset.version))
    return converted


def checked_graph(
    onnx: bytes, examples: Matrix, original: Callable[[Matrix], Probabilities]
) -> Graph:
    """Check a graph against what it was made from, and give it its test vectors."""
    # A model file gets shared, so each value of a test vector comes from another tumour.
    donors = np.random.default_rng(0).integers(
        len(examples), size=(_TEST_VECTORS, examples.shape[1])
    )
    vectors = np.take_along_axis(examples, donors, axis=0).astype(np.float32)
    graph = Graph(onnx, vectors, original(vectors).astype(np.float64))
    error = np.abs(graph.run(examples) - original(examples)).max()
    if not error <= TOLERANCE:
        raise RuntimeError(f"the ONNX export differs from its learner by {error:.2g}")
    return graph
