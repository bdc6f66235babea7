"""Pickle the default model's networks as scikit-learn's own: sklearn_twin.py OUTPUT"""

import pickle
import sys
from pathlib import Path

import numpy as np
import onnx
from sklearn.neural_network import MLPClassifier

from tumortracer_tools.model.file import load_model
from tumortracer_tools.model.graph import TOLERANCE, Graph


def twin(graph: Graph) -> MLPClassifier:
    proto = onnx.load_from_string(graph.onnx).graph
    tensors = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in proto.initializer}
    weights, offsets = (
        [tensors[node.input[1]].copy() for node in proto.node if node.op_type == kind]
        for kind in ("MatMul", "Add")
    )
    network = MLPClassifier([layer.shape[1] for layer in weights[:-1]])
    network.partial_fit(graph.test_input[:1], [0], classes=np.arange(weights[-1].shape[1]))
    network.coefs_, network.intercepts_ = weights, [offset.ravel() for offset in offsets]
    del network._optimizer  # state for training, which would only slow the loading
    if np.abs(network.predict_proba(graph.test_input) - graph.test_output).max() > TOLERANCE:
        raise SystemExit("the scikit-learn network does not give the model's answers")
    return network


if __name__ == "__main__":
    twins = [(twin(graph), graph.test_input[:1]) for graph in load_model().graphs.values()]
    Path(sys.argv[1]).write_bytes(pickle.dumps(twins))
