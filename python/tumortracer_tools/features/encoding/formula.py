"""Array formulas, in which a model file describes its encoders and its calibration.

A formula is a Python expression that is interpreted here and never executed. It may hold numbers,
names, arithmetic, one comparison at a time, and the functions of FUNCTIONS. A value has one row a
sample, unless it is a constant.
"""

import ast
import operator
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np

from tumortracer_tools.arrays import Array, Mask, Matrix
from tumortracer_tools.errors import InputError


def _number(value: Any) -> Any:
    # NumPy would add flags as a logical "or", and widen their products to 64 bits.
    is_exact = isinstance(value, np.ndarray | np.generic) and value.dtype.kind != "f"
    return value.astype(np.float32) if is_exact else value


def _on_numbers(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *values: function(*map(_number, values))


def _on_flags(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *values: function(*(np.asarray(value, bool) for value in values))


def _by_row(reduce: Callable[..., Any], **settings: Any) -> Callable[[Array], Any]:
    return lambda values: reduce(_number(values), axis=-1, keepdims=True, **settings)


def _product(rows: Array, weights: Array) -> Matrix:
    """In 32 bits, a row's rounding would depend on the other rows."""
    columns = weights if weights.ndim > 1 else weights[:, None]
    return np.asarray(rows @ columns.astype(np.float64), np.float32)


def _residual(points: Array, axes: Array) -> Any:
    """The distance of each row from the space that orthonormal `axes` span."""
    return np.linalg.norm(points - _product(_product(points, axes.T), axes), axis=1, keepdims=True)


def _log2(values: Array) -> Any:
    with np.errstate(divide="ignore"):
        return np.log2(values)


def join(*parts: Any, rows: int | None = None) -> Matrix:
    """Side by side, with a constant repeated in every row."""
    blocks = [np.atleast_2d(part) for part in parts]
    rows = max(map(len, blocks)) if rows is None else rows
    filled = [np.broadcast_to(block, (rows, block.shape[1])) for block in blocks]
    return np.concatenate(filled, axis=1, dtype=np.float32, casting="unsafe")


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{
        name: _on_numbers(getattr(np, name))
        for name in ("abs", "clip", "exp", "log", "log1p", "sign", "sqrt", "tanh")
    },
    "log2": _on_numbers(_log2),
    "min": _on_numbers(np.minimum),
    "max": _on_numbers(np.maximum),
    "known": np.isfinite,
    "fill": lambda values, filler: np.where(np.isnan(values), filler, values),
    "where": lambda flags, first, second: np.where(flags, _number(first), _number(second)),
    "sum": _by_row(np.sum),
    "mean": _by_row(np.mean),
    "highest": _by_row(np.max, initial=0),
    "norm": _by_row(np.linalg.norm),
    "take": lambda values, columns: np.take(values, columns.astype(np.intp), axis=-1),
    "join": join,
    "residual": _residual,
}
_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: _on_numbers(operator.add),
    ast.Sub: _on_numbers(operator.sub),
    ast.Mult: _on_numbers(operator.mul),
    ast.Div: _on_numbers(operator.truediv),
    ast.Pow: _on_numbers(operator.pow),
    ast.USub: _on_numbers(operator.neg),
    ast.MatMult: _product,
    ast.BitAnd: _on_flags(operator.and_),
    ast.BitOr: _on_flags(operator.or_),
    ast.Invert: _on_flags(operator.invert),
    ast.Eq: operator.eq,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


@cache
def _parsed(formula: str) -> ast.expr:
    return ast.parse(formula.strip(), mode="eval").body


@cache
def _conditions(formula: str) -> list[tuple[bytes, ast.expr]]:
    """The parts of a formula that `&` joins, each with its text."""
    text = " ".join(formula.split()).encode()  # a node's offsets count the bytes of its line
    node, parts = _parsed(text.decode()), []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd):
        parts.append(node.right)
        node = node.left
    return [(text[part.col_offset : part.end_col_offset], part) for part in [node, *parts[::-1]]]


class Scope:
    """Evaluates formulas for `size` samples.

    A name is looked for in `values`, then among `variables`, which are formulas, and is else read.
    """

    def __init__(
        self,
        size: int,
        variables: Mapping[str, str],
        values: Mapping[str, Any],
        read: Callable[[str], Array] | None = None,
    ) -> None:
        self.size, self._variables, self._values, self._read = size, variables, dict(values), read
        self._held: dict[bytes, Any] = {}

    def __call__(self, formula: str) -> Any:
        return self._evaluate(_parsed(formula))

    def holds(self, formula: str) -> Mask:
        """Many formulas share conditions, and most fail at their first."""
        flags = np.ones((self.size, 1), bool)
        for text, node in _conditions(formula):
            if text not in self._held:
                self._held[text] = np.asarray(self._evaluate(node), bool)
            flags &= self._held[text]
            if not np.count_nonzero(flags):
                break
        return flags[:, 0]

    def matrix(self, formulas: Iterable[str]) -> Matrix:
        return join(*map(self, formulas), rows=self.size)

    def _evaluate(self, node: ast.expr) -> Any:
        evaluate = self._evaluate
        match node:
            case ast.Constant(value=int() | float() as number):
                return np.float32(number)
            case ast.Name(id=name):
                return self._named(name)
            case ast.UnaryOp(op=op, operand=operand) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](evaluate(operand))
            case (
                ast.BinOp(left=left, op=op, right=right)
                | ast.Compare(left=left, ops=[op], comparators=[right])
            ) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](evaluate(left), evaluate(right))
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in FUNCTIONS:
                return FUNCTIONS[name](*map(evaluate, arguments))
        raise InputError(f"the model is damaged: a formula may not hold {ast.unparse(node)!r}")

    def _named(self, name: str) -> Any:
        if name not in self._values:
            if name in self._variables:
                self._values[name] = self(self._variables[name])
            elif self._read:
                self._values[name] = self._read(name)
        return self._values[name]
