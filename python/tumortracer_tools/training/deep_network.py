"""A network with what scikit-learn's lacks, and sparse panels gain from.

It has two hidden layers that bend smoothly, and the inputs and both layers each reach the output.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, helper, numpy_helper
from scipy.special import expit, softmax

from tumortracer_tools.features.table import Matrix
from tumortracer_tools.training.onnx_model import onnx_model

_SHARPNESS = 4.0  # of the bend: the higher, the more it is ReLU's


class DeepNetwork(NamedTuple):
    first: NDArray[Any]
    first_bias: NDArray[Any]
    second: NDArray[Any]
    second_bias: NDArray[Any]
    from_inputs: NDArray[Any]
    from_first: NDArray[Any]
    from_second: NDArray[Any]
    bias: NDArray[Any]

    def logits(self, features: Any, first: Matrix, second: Matrix) -> Matrix:
        """`first` and `second` are what the hidden layers put out."""
        hidden = first @ self.from_first + second @ self.from_second
        return np.asarray(features @ self.from_inputs + hidden + self.bias)

    def predict_proba(self, features: Matrix) -> NDArray[Any]:
        first, _ = bend(features @ self.first + self.first_bias)
        second, _ = bend(first @ self.second + self.second_bias)
        return np.asarray(softmax(self.logits(features, first, second), axis=1))

    def to_onnx(self) -> ModelProto:
        nodes = []
        for source, layer in (("features", "first"), ("first_out", "second")):
            nodes += [
                helper.make_node("Gemm", [source, layer, f"{layer}_bias"], [f"{layer}_sum"]),
                helper.make_node("Mul", [f"{layer}_sum", "sharpness"], [f"{layer}_sharp"]),
                helper.make_node("Sigmoid", [f"{layer}_sharp"], [f"{layer}_gate"]),
                helper.make_node("Mul", [f"{layer}_sum", f"{layer}_gate"], [f"{layer}_out"]),
            ]
        nodes += [
            helper.make_node("Gemm", ["second_out", "from_second", "bias"], ["deep"]),
            helper.make_node("Gemm", ["first_out", "from_first", "deep"], ["hidden"]),
            helper.make_node("Gemm", ["features", "from_inputs", "hidden"], ["logits"]),
            helper.make_node("Softmax", ["logits"], ["probabilities"]),
        ]
        values = self._asdict() | {"sharpness": _SHARPNESS}
        constants = [
            numpy_helper.from_array(np.asarray(v, np.float32), k) for k, v in values.items()
        ]
        inputs, classes = self.from_inputs.shape
        return onnx_model("tumortracer", nodes, constants, inputs, classes)


def bend(sums: Matrix) -> tuple[Matrix, Matrix]:
    """What a hidden layer puts out for these sums, and its slope there."""
    gate = expit(_SHARPNESS * sums)
    output = sums * gate
    return output, gate + _SHARPNESS * output * (1 - gate)
