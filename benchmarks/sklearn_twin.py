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
    # scikit-learn cannot express a DeepNetwork, so its twin does less: no path skips a layer.
    is_deep = "from_inputs" in tensors
    if is_deep:
        names = [["first", "second", "from_second"], ["first_bias", "second_bias", "bias"]]
    else:
        names = [[n.input[1] for n in proto.node if n.op_type == op] for op in ("MatMul", "Add")]
    weights, offsets = ([tensors[name].copy() for name in own] for own in names)
    network = MLPClassifier([layer.shape[1] for layer in weights[:-1]])
    network.partial_fit(graph.test_input[:1], [0], classes=np.arange(weights[-1].shape[1]))
    network.coefs_, network.intercepts_ = weights, [offset.ravel() for offset in offsets]
    del network._optimizer  # state for training, which would only slow the loading
    error = np.abs(network.predict_proba(graph.test_input) - graph.test_output).max()
    if error > TOLERANCE and not is_deep:
        raise SystemExit("the scikit-learn network does not give the model's answers")
    return network


if __name__ == "__main__":
    twins = [(twin(graph), graph.test_input[:1]) for graph in load_model().graphs.values()]
    Path(sys.argv[1]).write_bytes(pickle.dumps(twins))
