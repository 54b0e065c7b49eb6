"""Products of activations and weights, in floating point or in int8."""

from collections.abc import Mapping
from math import gcd
from typing import Protocol

import numpy as np

from reviewlens.arrays import FloatArray
from reviewlens.models.graph import Graph
from reviewlens.models.runtime import Runtime

LAST = np.array([-1])
ONE, ZERO_POINT = np.array(1, np.float32), np.array(128, np.uint8)
ROTATED_CHANNELS = 32


class Products(Protocol):
    """Adds `x @ matrix` to a graph. `site` names the place. A `spiky` input's outliers vary with the text."""

    dtype: type[np.floating]

    def __call__(
        self, graph: Graph, site: str, x: str, matrix: FloatArray, *, spiky: bool = False
    ) -> str: ...


class FloatProducts:
    """Plain products. It notes each site's input, so that a graph can measure their ranges."""

    def __init__(self, dtype: type[np.floating]) -> None:
        self.dtype = dtype
        self.inputs: dict[str, str] = {}

    def __call__(self, graph: Graph, site: str, x: str, matrix: FloatArray, *, spiky: bool = False) -> str:
        self.inputs[site] = x
        return graph.op("MatMul", x, matrix.astype(self.dtype))


class Int8Products:
    """Products with a scale for each token and each output channel.

    The runtime's own dynamic quantisation has one scale for the whole batch, which lets a review change the
    results of its neighbours.
    """

    dtype: type[np.floating] = np.float32

    def __init__(self, ranges: Mapping[str, FloatArray], *, signed: bool) -> None:
        self._ranges = ranges  # The largest magnitude seen in each input channel of a site.
        self._signed = signed

    def __call__(self, graph: Graph, site: str, x: str, matrix: FloatArray, *, spiky: bool = False) -> str:
        if spiky:
            x, matrix = _rotated(graph, x, matrix)
        elif site in self._ranges:
            x, matrix = _balanced(graph, x, matrix, self._ranges[site])
        largest = graph.op("Max", graph.op("ReduceMax", graph.op("Abs", x), LAST), ONE * 1e-20)
        step = graph.op("Mul", largest, ONE / 127)
        # As a matrix with a step for each row, the runtime divides and rounds in one pass.
        flat, row_steps = graph.op("Flatten", x, axis=-1), graph.op("Reshape", step, LAST)
        zeros = graph.op("Expand", ZERO_POINT, graph.op("Shape", row_steps))
        tokens = graph.op("QuantizeLinear", flat, row_steps, zeros, axis=0)
        tokens = graph.op("Reshape", tokens, graph.op("Shape", x))
        steps = np.maximum(np.abs(matrix).max(axis=0), 1e-20) / 127
        levels = np.rint(matrix / steps)
        stored = levels.astype(np.int8) if self._signed else (levels + 128).astype(np.uint8)
        zero_points = [ZERO_POINT] if self._signed else [ZERO_POINT, ZERO_POINT]
        y = graph.op("com.microsoft.MatMulIntegerToFloat", tokens, stored, ONE, steps, *zero_points)
        return graph.op("Mul", y, step)


def signed_weights_are_exact(runtime: Runtime) -> bool:
    """On x86 without VNNI, products with signed weights saturate at 16 bits. Unsigned ones do not."""
    graph, ones = Graph(), np.ones((64, 64), np.float32)
    y = Int8Products({}, signed=True)(graph, "", graph.input("x", np.float32, 64, 64), ones)
    return bool(np.allclose(runtime.session(graph.serialize(y=y)).run(x=ones)[0], 64, rtol=1e-3))


def _balanced(graph: Graph, x: str, matrix: FloatArray, ranges: FloatArray) -> tuple[str, FloatArray]:
    """The same product, with half of each input channel's range moved into the weights (SmoothQuant)."""
    balance = np.sqrt(np.maximum(ranges, 1e-3) / np.maximum(np.abs(matrix).max(axis=1), 1e-3))
    return graph.op("Mul", x, 1 / balance), matrix * balance[:, None]


def _rotated(graph: Graph, x: str, matrix: FloatArray) -> tuple[str, FloatArray]:
    """The same product, under a Hadamard rotation that spreads any one spike over a block of channels."""
    block = gcd(len(matrix), ROTATED_CHANNELS)
    signs = 1.0 - 2 * (np.bitwise_count(np.arange(block)[:, None] & np.arange(block)) % 2)
    rotation = (signs / block**0.5).astype(np.float32)
    blocks = graph.op("MatMul", graph.op("Reshape", x, np.array([-1, block])), rotation)
    turned = rotation @ matrix.reshape(-1, block, matrix.shape[1])
    return graph.op("Reshape", blocks, graph.op("Shape", x)), turned.reshape(matrix.shape)
