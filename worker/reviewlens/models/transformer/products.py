"""Products of activations and weights, in floating point or in int8."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np

from reviewlens.arrays import FloatArray
from reviewlens.models.graph import Graph
from reviewlens.models.runtime import Runtime

LAST = np.array([-1])
ONE, ZERO_POINT = np.array(1, np.float32), np.array(128, np.uint8)
MIGRATION = 0.5  # The share of an outlying input channel's range that moves into the weights (SmoothQuant).


class Products(Protocol):
    """Adds matrix products to a graph."""

    dtype: type[np.floating]

    def __call__(self, graph: Graph, site: str, x: str, matrices: Sequence[FloatArray]) -> list[str]:
        """`x @ matrix` for each matrix. `site` names the place in the network."""


class FloatProducts:
    """Plain products. It notes each site's input, so that a graph can measure their ranges."""

    def __init__(self, dtype: type[np.floating]) -> None:
        self.dtype = dtype
        self.inputs: dict[str, str] = {}

    def __call__(self, graph: Graph, site: str, x: str, matrices: Sequence[FloatArray]) -> list[str]:
        self.inputs[site] = x
        return [graph.op("MatMul", x, matrix.astype(self.dtype)) for matrix in matrices]


class Int8Products:
    """Products with a scale for each token and each output channel.

    The runtime's own dynamic quantisation has one scale for the whole batch, which lets a review change the
    results of its neighbours.
    """

    dtype: type[np.floating] = np.float32

    def __init__(self, ranges: Mapping[str, FloatArray], *, signed: bool) -> None:
        self._ranges = ranges  # The largest magnitude seen in each input channel of a site.
        self._signed = signed

    def __call__(self, graph: Graph, site: str, x: str, matrices: Sequence[FloatArray]) -> list[str]:
        if site in self._ranges:
            reach = np.max([np.abs(matrix).max(axis=1) for matrix in matrices], axis=0)
            balance = np.maximum(self._ranges[site], 1e-3) ** MIGRATION / np.maximum(reach, 1e-3) ** (
                1 - MIGRATION
            )
            x = graph.op("Mul", x, 1 / balance)
            matrices = [matrix * balance[:, None] for matrix in matrices]
        largest = graph.op("ReduceMax", graph.op("Abs", x), LAST)
        step = graph.op("Mul", graph.op("Max", largest, ONE * 1e-20), ONE / 127)
        levels = graph.op("QuantizeLinear", graph.op("Div", x, step), ONE, ZERO_POINT)
        return [graph.op("Mul", self._product(graph, levels, matrix), step) for matrix in matrices]

    def _product(self, graph: Graph, levels: str, matrix: FloatArray) -> str:
        steps = np.maximum(np.abs(matrix).max(axis=0), 1e-20) / 127
        rounded = np.rint(matrix / steps)
        stored = rounded.astype(np.int8) if self._signed else (rounded + 128).astype(np.uint8)
        zero_points = [ZERO_POINT] if self._signed else [ZERO_POINT, ZERO_POINT]
        return graph.op("com.microsoft.MatMulIntegerToFloat", levels, stored, ONE, steps, *zero_points)


def signed_weights_are_exact(runtime: Runtime) -> bool:
    """On x86 without VNNI, products with signed weights saturate at 16 bits. Unsigned ones do not."""
    graph, ones = Graph(), np.ones((64, 64), np.float32)
    (y,) = Int8Products({}, signed=True)(graph, "", graph.input("x", np.float32, 64, 64), [ones])
    return bool(np.allclose(runtime.session(graph.serialize(y=y)).run(x=ones)[0], 64, rtol=1e-3))
