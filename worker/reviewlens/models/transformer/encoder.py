"""The graph of an encoder classifier, and of AttnLRP through it (Achtibat et al., arXiv 2402.05602).

AttnLRP is gradient × input under three changes to the gradient: a normalisation's spread is a constant, an
activation is the constant f(x) / x, and a product of two activations gives each of them half. Each layer
returns its output and its way back. A way back that is never taken adds nothing to the graph.
"""

from collections.abc import Callable
from functools import reduce
from typing import Literal

import numpy as np

from reviewlens.arrays import FloatArray
from reviewlens.models.graph import Graph, Operand, element_type
from reviewlens.models.transformer.checkpoint import Shape, Weights
from reviewlens.models.transformer.products import LAST, Products

Back = Callable[[str], str]  # From the gradient of a layer's output to that of its input.
Step = tuple[str, Back]
Extra = Literal["", "lrp", "tags"]  # What a graph gives beside the logits.

FIRST, SECOND = np.array([0]), np.array([1])


class Encoder:
    """Inputs: `ids` (rows, length), a `mask` like it if padded, `directions` (rows, labels) for LRP."""

    def __init__(
        self, shape: Shape, weights: Weights, products: Products, *, padded: bool, extra: Extra = ""
    ) -> None:
        self.graph = graph = Graph()
        self._op, self._shape, self._weights, self._products = graph.op, shape, weights, products
        ids = graph.input("ids", np.int64, "rows", "length")
        self._mask = graph.input("mask", np.int32, "rows", "length") if padded else ""
        self._length = graph.op("Shape", ids, start=1)
        self._backs: list[Back] = []
        self._traced, every_token = extra == "lrp", extra == "tags"

        self._words = graph.op("Gather", self._weight("words"), ids)
        positions = graph.op("Slice", self._weight("positions"), FIRST, self._length)
        x = self._keep(self._norm(graph.op("Add", self._words, positions), "norm"))
        for layer in range(shape.layers):
            x = self._keep(
                self._attention(x, layer, first_only=layer == shape.layers - 1 and not every_token)
            )
            x = self._keep(self._norm(x, f"{layer}.mix_norm"))
            x = self._keep(self._feed_forward(x, layer))
            x = self._keep(self._norm(x, f"{layer}.contract_norm"))
        self._tokens = x
        if every_token:
            x = graph.op("Slice", x, FIRST, SECOND, SECOND)
        x = self._keep(self._dense(x, "pooler"))
        x = self._keep(self._activation(x, shape.pooler_activation))
        self.logits = self._keep(self._classifier(x))

    def tags(self) -> str:
        """(rows, length, columns): a tagger's logits for each token."""
        return self._dense(self._tokens, "tags")[0]

    def relevance(self) -> str:
        """(rows, length): each token's relevance to `directions · logits`."""
        directions = self.graph.input("directions", self._products.dtype, "rows", "labels")
        gradient = reduce(lambda gradient, back: back(gradient), reversed(self._backs), directions)
        return self._op("ReduceSum", self._op("Mul", gradient, self._words), LAST, keepdims=0)

    def _attention(self, x: str, layer: int, *, first_only: bool) -> Step:
        """Only the first token reaches the classifier, so the last layer works out no other."""
        op, names = self._op, [f"{layer}.{part}" for part in ("query", "key", "value")]
        if first_only:
            asking = op("Slice", x, FIRST, SECOND, SECOND)
            q, k, v = *self._linear(asking, *names[:1]), *self._linear(x, *names[1:])
        else:
            asking = x
            q, k, v = self._linear(x, *names)
        if self._traced:
            heard, back_heads = self._heads(q, k, v)
        else:  # One operator, which keeps nothing for a way back.
            heard = op(
                "com.microsoft.MultiHeadAttention", q, k, v, "", self._mask, num_heads=self._shape.heads
            )
        mixed, back_mix = self._dense(heard, f"{layer}.mix")

        def back(gradient: str) -> str:
            by_query, by_key, by_value = map(self._linear_gradient, back_heads(back_mix(gradient)), names)
            own = op("Add", gradient, by_query)
            if first_only:
                own = op("Pad", own, op("Concat", FIRST, op("Sub", self._length, SECOND), axis=0), "", SECOND)
            return op("Sum", own, by_key, by_value)

        return op("Add", mixed, asking), back

    def _heads(self, q: str, k: str, v: str) -> tuple[str, Callable[[str], list[str]]]:
        """Attention step by step, and the way back to the gradients of the queries, keys and values."""
        op, heads = self._op, self._shape.heads
        scale = (self._weights["words"].shape[1] / heads) ** -0.5

        def split(x: str) -> str:
            return op("Transpose", op("Reshape", x, np.array([0, 0, heads, -1])), perm=(0, 2, 1, 3))

        def joined(x: str) -> str:
            return op("Reshape", op("Transpose", x, perm=(0, 2, 1, 3)), np.array([0, 0, -1]))

        def product(left: str, right: str, alpha: float, **transposed: int) -> str:
            return op("com.microsoft.FusedMatMul", left, right, alpha=alpha, **transposed)

        q, k, v = map(split, (q, k, v))
        scores = product(q, k, scale, transB=1)
        if self._mask:
            present = op("Cast", op("Unsqueeze", self._mask, np.array([1, 2])), to=element_type(np.bool_))
            scores = op("Where", present, scores, self._number(-1e4))
        shares = op("Softmax", scores)
        heard = op("MatMul", shares, v)

        def back(gradient: str) -> list[str]:
            gradient = split(gradient)
            mean = op("ReduceSum", op("Mul", gradient, heard), LAST)  # Of the shares' gradients.
            by_score = op("Mul", op("Sub", product(gradient, v, 1.0, transB=1), mean), shares)
            return [
                joined(product(by_score, k, scale / 4)),
                joined(product(by_score, q, scale / 4, transA=1)),
                joined(product(shares, gradient, 0.5, transA=1)),
            ]

        return joined(heard), back

    def _feed_forward(self, x: str, layer: int) -> Step:
        wide, back_expand = self._dense(x, f"{layer}.expand")
        active, back_activation = self._activation(wide, self._shape.activation)
        narrow, back_contract = self._dense(active, f"{layer}.contract", spiky=True)
        return self._op("Add", narrow, x), lambda gradient: self._op(
            "Add", gradient, back_expand(back_activation(back_contract(gradient)))
        )

    def _activation(self, x: str, kind: str) -> Step:
        op = self._op
        if kind.startswith("gelu"):
            y = op("Gelu", x, approximate="tanh" if kind == "gelu_tanh" else "none")
        else:
            y = op(kind.capitalize(), x)
        if kind == "relu":
            return y, lambda gradient: op("Mul", gradient, op("Sign", y))
        # The offset is lost in rounding unless x is 0, where y is 0 too.
        return y, lambda gradient: op("Mul", gradient, op("Div", y, op("Add", x, self._number(1e-30))))

    def _norm(self, x: str, name: str) -> Step:
        op, gain, bias = self._op, self._weight(name), self._weight(f"{name}.bias")

        outputs = 3 if self._traced else 1  # The third is one over the spread.
        y, *rest = self.graph.ops(outputs, "LayerNormalization", x, gain, bias, epsilon=self._shape.epsilon)
        return y, lambda gradient: op("Mul", self._centred(op("Mul", gradient, gain)), rest[1])

    def _classifier(self, x: str) -> Step:
        """A sum, not a matrix product, whose rounding could change with the number of rows."""
        op, matrix = self._op, self._weight("classifier").T
        logits = op("ReduceSum", op("Mul", x, matrix), LAST, keepdims=0)
        return op("Add", logits, self._weight("classifier.bias")), lambda directions: op(
            "ReduceSum", op("Mul", op("Unsqueeze", directions, LAST), matrix), SECOND
        )

    def _dense(self, x: str, name: str, *, spiky: bool = False) -> Step:
        return self._linear(x, name, spiky=spiky)[0], lambda gradient: self._linear_gradient(gradient, name)

    def _linear(self, x: str, *names: str, spiky: bool = False) -> list[str]:
        """Layers that share an input are one product."""
        matrix = np.hstack([self._weights[name] for name in names])
        bias = np.hstack([self._weight(f"{name}.bias") for name in names])
        y = self._op("Add", self._products(self.graph, names[0], x, matrix, spiky=spiky), bias)
        return self.graph.ops(len(names), "Split", y, axis=-1, num_outputs=len(names)) if names[1:] else [y]

    def _linear_gradient(self, gradient: str, name: str) -> str:
        return self._products(self.graph, f"{name}.back", gradient, self._weights[name].T)

    def _centred(self, x: str) -> str:
        return self._op("Sub", x, self._op("ReduceMean", x, LAST))

    def _keep(self, step: Step) -> str:
        self._backs.append(step[1])
        return step[0]

    def _weight(self, name: str) -> FloatArray:
        return self._weights[name].astype(self._products.dtype, copy=False)

    def _number(self, value: float) -> Operand:
        return np.array(value, self._products.dtype)
