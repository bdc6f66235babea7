"""Wrapping hand-made ONNX nodes as a model from `features` to `probabilities`."""

from collections.abc import Sequence

from onnx import ModelProto, NodeProto, TensorProto, helper

OPSETS = {"": 17, "ai.onnx.ml": 3}


def onnx_model(
    name: str,
    nodes: Sequence[NodeProto],
    constants: Sequence[TensorProto],
    inputs: int,
    classes: int,
) -> ModelProto:
    features = helper.make_tensor_value_info("features", TensorProto.FLOAT, [None, inputs])
    shares = helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, [None, classes])
    graph = helper.make_graph(nodes, name, [features], [shares], constants)
    domains = sorted({node.domain for node in nodes})
    opsets = [helper.make_opsetid(domain, OPSETS[domain]) for domain in domains]
    return helper.make_model(graph, opset_imports=opsets, ir_version=8)
