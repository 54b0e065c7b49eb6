"""The CNN as ONNX graphs: forward to the logits, and back along the maxima to the tokens.

Backtracking is the gradient of `direction · logits` times the embedding, one number for each token and
dimension. Every sum runs in an order that the other rows cannot change.
"""

import numpy as np
from onnx import TensorProto

from reviewlens.models.graph import Graph, Operand
from reviewlens.models.weights import Weights
from reviewlens.models.windows import POOL


def axis(number: int) -> Operand:
    return np.array([number])


class CnnGraph:
    """Builds the forward pass. Each public method finishes the graph, so call only one.

    Weights: `embedding` (features + 1, dimensions), `first.weight` and `second.weight` (width, inputs,
    filters), `output.weight` (filters, labels), and a bias for each of the three layers.
    """

    def __init__(self, weights: Weights, slots: int) -> None:
        self._weights = weights
        self._graph = graph = Graph()
        self._op = op = graph.op
        self._deep = "second.weight" in weights
        self._owners = graph.input("owners", np.int64, "positions")
        self._directions = graph.input("directions", np.float32, "rows", "labels")
        self._vectors = self._embed(slots)

        # What a token adds to each filter depends only on the token and its place in the window. With one
        # feature a token, ONNX Runtime folds these products at load, and the convolution is a table look-up.
        self._reads = [
            graph.input(f"reads{place}", np.int64, "pool", "positions")
            for place in range(len(weights["first.weight"]))
        ]
        self._taps = [
            op("Gather", op("MatMul", self._vectors, kernel), reads)
            for kernel, reads in zip(weights["first.weight"], self._reads, strict=True)
        ]
        self._first = op("Sum", *self._taps)  # (pool, positions, filters)
        if self._deep:  # The floor does the work of a ReLU.
            self._pooled = op("Max", *self._members(self._first), -weights["first.bias"])
            self._windows = graph.input("windows", np.int64, "positions", "width")
            self._last = self._convolve_again(op("Add", self._pooled, weights["first.bias"]))
        else:
            self._last = op("Add", op("Squeeze", self._first, axis(0)), weights["first.bias"])
        self._peaks = self._row_maxima(self._last)
        self._logits = op("Add", op("MatMul", self._peaks, weights["output.weight"]), weights["output.bias"])

    def logits(self) -> bytes:
        return self._graph.serialize(logits=self._logits)

    def shares(self) -> bytes:
        """The logits, then for each place in the window the (pool, positions) row sums of the matrix."""
        op, gradient = self._op, self._backtrack()
        shares = {
            f"shares{place}": op("ReduceSum", op("Mul", tap, gradient), axis(-1), keepdims=0)
            for place, tap in enumerate(self._taps)
        }
        return self._graph.serialize(logits=self._logits, **shares)

    def matrix(self) -> bytes:
        """The logits, then for each place in the window the (pool, positions, dimensions) matrix."""
        op, gradient = self._op, self._backtrack()
        shares = {
            f"shares{place}": op("Mul", op("MatMul", gradient, kernel.T), op("Gather", self._vectors, reads))
            for place, (kernel, reads) in enumerate(
                zip(self._weights["first.weight"], self._reads, strict=True)
            )
        }
        return self._graph.serialize(logits=self._logits, **shares)

    def _embed(self, slots: int) -> str:
        """The vectors that `reads` index: the whole embedding, or each token's sum of features."""
        embedding = self._graph.constant(self._weights["embedding"])
        if slots == 1:
            return embedding
        features = self._op("Gather", embedding, self._graph.input("ids", np.int32, "tokens", slots))
        return self._op("Squeeze", self._op("MatMul", np.ones((1, slots), np.float32), features), axis(1))

    def _convolve_again(self, hidden: str) -> str:
        op, kernel = self._op, self._weights["second.weight"]
        self._padded = op("Pad", op("Squeeze", hidden, axis(0)), np.array([0, 0, 1, 0]))
        windows = op("Flatten", op("Gather", self._padded, self._windows))
        products = op("MatMul", windows, kernel.reshape(-1, kernel.shape[-1]))
        return op("Add", products, self._weights["second.bias"])

    def _row_maxima(self, values: str) -> str:
        """(positions, filters) to (rows, filters). Starting from zero does the work of a ReLU."""
        op = self._op
        shape = op("Concat", op("Shape", self._directions, end=1), op("Shape", values, start=1), axis=0)
        owners = op("Unsqueeze", self._owners, axis(1))
        return op("ScatterND", op("ConstantOfShape", shape), owners, values, reduction="max")

    def _backtrack(self) -> str:
        """The gradient at the first convolution's output."""
        op = self._op
        from_labels = op("MatMul", self._directions, self._weights["output.weight"].T)
        gradient = op("Mul", from_labels, op("Sign", self._peaks))  # (rows, filters)
        at_peak = self._equal(self._last, op("Gather", self._peaks, self._owners))
        numbered = op("Mul", at_peak, self._graph.input("positions", np.float32, "positions", 1))
        winners = op("Cast", self._row_maxima(numbered), to=TensorProto.INT64)  # Of equals, the last.
        if not self._deep:
            spread = op("ScatterElements", self._zeros(self._last), winners, gradient, reduction="add")
            return op("Unsqueeze", spread, axis(0))

        # Each filter of the second convolution peaked in one window, so only that window is transposed.
        kernel = self._weights["second.weight"].transpose(2, 0, 1)
        pushed = op("Mul", op("Unsqueeze", gradient, axis(2)), kernel.reshape(len(kernel), -1))
        pushed = op("Reshape", pushed, np.array([-1, kernel.shape[-1]]))
        targets = op("Reshape", op("Gather", self._windows, winners), np.array([-1, 1]))
        gradient = op("ScatterND", self._zeros(self._padded), targets, pushed, reduction="add")
        gradient = op("Slice", gradient, axis(0), axis(-1))

        # Unpool. Members that tie for the maximum share it, and under the floor none gets it.
        chosen = self._equal(self._first, self._pooled)
        ties = op("Max", op("Sum", *self._members(chosen)), np.ones((), np.float32))
        return op("Mul", chosen, op("Div", gradient, ties))

    def _members(self, pools: str) -> list[str]:
        return self._graph.ops(POOL, "Split", pools, num_outputs=POOL)

    def _equal(self, left: str, right: str) -> str:
        return self._op("Cast", self._op("Equal", left, right), to=TensorProto.FLOAT)

    def _zeros(self, like: str) -> str:
        return self._op("ConstantOfShape", self._op("Shape", like))
