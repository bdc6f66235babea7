"""scikit-learn to ONNX, checked against the learner itself."""

from typing import Any

import numpy as np
from skl2onnx import convert_sklearn
from skl2onnx.common.data_types import FloatTensorType

from tumortracer_tools.features.table import Matrix
from tumortracer_tools.model.graph import TOLERANCE, Graph, Probabilities

_TEST_VECTORS = 8


def export(learner: Any, examples: Matrix) -> Graph:
    """Convert a fitted classifier, and check it on `examples`, rows such as it will be given."""
    converted = convert_sklearn(
        learner,
        name="tumortracer",
        initial_types=[("features", FloatTensorType([None, examples.shape[1]]))],
        options={"zipmap": False},
        target_opset={"": 17, "ai.onnx.ml": 3},
    )
    # The converter lists its operator sets in an order that changes from run to run.
    converted.opset_import.sort(key=lambda opset: (opset.domain, opset.version))
    return checked_graph(converted.SerializeToString(), examples, learner.predict_proba(examples))


def checked_graph(onnx: bytes, examples: Matrix, expected: Probabilities) -> Graph:
    kept = np.linspace(0, len(examples) - 1, _TEST_VECTORS).astype(int)
    graph = Graph(onnx, examples[kept].astype(np.float32), expected[kept].astype(np.float64))
    error = np.abs(graph.run(examples) - expected).max()
    if not error <= TOLERANCE:
        raise RuntimeError(f"the ONNX export differs from scikit-learn by {error:.2g}")
    return graph
