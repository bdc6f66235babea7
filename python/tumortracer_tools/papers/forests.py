"""Forests grown tree by tree, so that a method can say how each is sampled, and their export."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from onnx import TensorProto, helper
from sklearn import config_context

from tumortracer_tools.arrays import Indices, Matrix, Probabilities
from tumortracer_tools.model.graph import Graph
from tumortracer_tools.training.export import OPSETS, checked_graph

Grown = TypeVar("Grown")
_TREES_A_SEED = 10
_LEAF = -1


@dataclass(frozen=True)
class Tree:
    nodes: Any  # scikit-learn's fitted `tree_`
    vote: Indices  # for each node, the class that it votes for, or -1 for none


@dataclass(frozen=True)
class Forest:
    trees: Sequence[Tree]
    classes: int
    voters: int  # the most votes that one class can get

    def votes(self, values: Matrix) -> Probabilities:
        """Each class's share of votes, by scikit-learn's own walk of the trees."""
        values, rows = np.ascontiguousarray(values), np.arange(len(values))
        counts = np.zeros((len(values), self.classes + 1))
        for tree in self.trees:
            counts[rows, tree.vote[tree.nodes.apply(values)]] += 1
        return counts[:, :-1] / self.voters

    def graph(self, examples: Matrix) -> Graph:
        """The same forest in ONNX. Whole votes add exactly, so threads cannot change a score."""
        ensemble = helper.make_node(
            "TreeEnsembleRegressor",
            ["features"],
            ["votes"],
            domain="ai.onnx.ml",
            n_targets=self.classes,
            **_attributes(self.trees),
        )
        nodes = [ensemble, helper.make_node("Div", ["votes", "voters"], ["probabilities"])]
        voters = helper.make_tensor("voters", TensorProto.FLOAT, [], [self.voters])
        features, shares = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, width])
            for name, width in (("features", examples.shape[1]), ("probabilities", self.classes))
        )
        onnx = helper.make_model(
            helper.make_graph(nodes, "forest", [features], [shares], [voters]),
            opset_imports=[helper.make_opsetid(*opset) for opset in OPSETS.items()],
            ir_version=8,
        )
        return checked_graph(onnx.SerializeToString(), examples, self.votes)


def _attributes(trees: Sequence[Tree]) -> dict[str, Any]:
    def joined(name: str) -> Any:
        return np.concatenate([getattr(tree.nodes, name) for tree in trees])

    sizes = [tree.nodes.node_count for tree in trees]
    tree_id = np.repeat(np.arange(len(trees)), sizes)
    node_id = np.concatenate([np.arange(size) for size in sizes])
    is_leaf = joined("children_left") == _LEAF
    vote = np.concatenate([tree.vote for tree in trees])
    voting = is_leaf & (vote >= 0)
    # Rounding a threshold down keeps `value <= threshold` the same for every float32 value.
    exact = joined("threshold")
    nearest = exact.astype(np.float32)
    threshold = np.where(nearest > exact, np.nextafter(nearest, np.float32(-np.inf)), nearest)
    columns = {
        "nodes_treeids": tree_id,
        "nodes_nodeids": node_id,
        "nodes_modes": np.where(is_leaf, "LEAF", "BRANCH_LEQ"),
        "nodes_featureids": np.where(is_leaf, 0, joined("feature")),
        "nodes_values": np.where(is_leaf, 0, threshold),
        "nodes_truenodeids": np.where(is_leaf, 0, joined("children_left")),
        "nodes_falsenodeids": np.where(is_leaf, 0, joined("children_right")),
        "target_treeids": tree_id[voting],
        "target_nodeids": node_id[voting],
        "target_ids": vote[voting],
        "target_weights": np.ones(voting.sum()),
    }
    return {name: column.tolist() for name, column in columns.items()}


def grow(
    grow_tree: Callable[[np.random.RandomState], Grown],
    trees: int,
    seed: Sequence[int],
    threads: int,
) -> list[Grown]:
    """Call `grow_tree` for each tree. The trees depend on the seed alone, not on the threads."""

    def batch(start: int) -> list[Grown]:
        random = np.random.RandomState([*seed, start])
        with config_context(skip_parameter_validation=True):
            return [grow_tree(random) for _ in range(min(_TREES_A_SEED, trees - start))]

    with ThreadPoolExecutor(threads) as pool:
        return [tree for part in pool.map(batch, range(0, trees, _TREES_A_SEED)) for tree in part]
