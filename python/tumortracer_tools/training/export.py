"""Learners to ONNX through skl2onnx, checked against the learner itself."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from onnx import GraphProto, ModelProto, TensorProto, helper, numpy_helper
from skl2onnx import convert_sklearn
from skl2onnx.common.data_types import FloatTensorType

from tumortracer_tools.arrays import Matrix, Probabilities
from tumortracer_tools.model.graph import TOLERANCE, Graph

from .learners import WEIGHT_STEP

OPSETS = {"": 17, "ai.onnx.ml": 3}
_TEST_VECTORS = 8


def export(learner: Any, examples: Matrix) -> Graph:
    """Convert a fitted classifier, and check it on `examples`, rows such as it will be given."""
    converted: ModelProto = convert_sklearn(
        learner,
        name="tumortracer",
        initial_types=[("features", FloatTensorType([None, examples.shape[1]]))],
        options={"zipmap": False},
        target_opset=OPSETS,
    )
    # The converter lists its operator sets in an order that changes from run to run.
    converted.opset_import.sort(key=lambda opset: (opset.domain, opset.version))
    _store_weights_as_integers(converted.graph)
    return checked_graph(converted.SerializeToString(), examples, learner.predict_proba)


def _store_weights_as_integers(graph: GraphProto) -> None:
    """A matrix of rounded weights takes a quarter of the room, and so of the time to load."""
    for tensor in list(graph.initializer):
        if tensor.data_type != TensorProto.FLOAT or len(tensor.dims) != 2:
            continue
        steps, name = numpy_helper.to_array(tensor) / WEIGHT_STEP, tensor.name
        whole = steps.astype(np.int8 if np.abs(steps).max() < 128 else np.int16)
        if (whole == steps).all():
            tensor.CopyFrom(numpy_helper.from_array(whole, f"{name}_steps"))
            step = np.array(WEIGHT_STEP, np.float32)
            graph.initializer.append(numpy_helper.from_array(step, f"{name}_step"))
            graph.node.insert(0, helper.make_node("Mul", [f"{name}_float", f"{name}_step"], [name]))
            cast = helper.make_node("Cast", [tensor.name], [f"{name}_float"], to=TensorProto.FLOAT)
            graph.node.insert(0, cast)


def checked_graph(
    onnx: bytes, examples: Matrix, original: Callable[[Matrix], Probabilities]
) -> Graph:
    """Check a graph against what it was made from, and give it its test vectors."""
    # A model file gets shared, so each value of a test vector comes from another tumour.
    donors = np.random.default_rng(0).integers(
        len(examples), size=(_TEST_VECTORS, examples.shape[1])
    )
    vectors = np.take_along_axis(examples, donors, axis=0).astype(np.float32)
    graph = Graph(partial(bytes, onnx), vectors, original(vectors).astype(np.float64))
    error = np.abs(graph.run(examples) - original(examples)).max()
    if not error <= TOLERANCE:
        raise RuntimeError(f"the ONNX export differs from its learner by {error:.2g}")
    return graph
