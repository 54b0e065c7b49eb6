"""A tagger of gated, dilated convolutions, after Dauphin et al., "Language Modeling with Gated
Convolutional Networks".

Each token casts a vote for the label, and has a say between 0 and 1. A row's logits are the mean vote,
weighted by those says, with one more full say for no vote at all. With the gates and says held fixed, the
logits are linear in the tokens' vectors, so backtracking shares them out exactly.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from reviewlens.arrays import FloatArray, IntArray, owners, ranges, sums
from reviewlens.messages import Method
from reviewlens.models.bundle import Bundle
from reviewlens.models.graph import Graph
from reviewlens.models.model import Rows
from reviewlens.models.runtime import Runtime, Session
from reviewlens.models.vocabulary import NOTHING, SPELLINGS, Vocabulary
from reviewlens.models.weights import Weights, read_features, read_weights
from reviewlens.models.windows import runs
from reviewlens.text.document import Document

LABELS = 3
LANES = 16  # With a multiple of this many columns, vector code rounds every row alike.


class GatedTagger:
    """A `Model` that is a `Tagger` and `Traceable`. It reads rows of any length, end to end."""

    methods: tuple[Method, ...] = ("backtracking", "shapley", "lrp")
    precision = "fp32"
    max_tokens = 1 << 20
    mask_id: int | None = NOTHING
    seconds_per_token = 3e-6

    def __init__(self, bundle: Bundle, runtime: Runtime) -> None:
        self.bundle, self.provider, self._runtime = bundle, runtime.provider, runtime
        self._dilations: list[int] = bundle.manifest.config["dilations"]
        self._vocabulary = Vocabulary(read_features(bundle), SPELLINGS["grams"])
        self._weights = read_weights(bundle)
        self._forward = runtime.session(_graph(self._weights, self._dilations, back=False))

    def tokenize(self, documents: Sequence[Document]) -> Rows:
        return self._vocabulary.tokenize(documents)

    def logits(self, rows: Rows) -> FloatArray:
        votes = [votes for votes, _ in self._run(self._forward, rows)]
        return self._counted(np.concatenate(votes), rows.lengths)[0]

    def tag(self, rows: Rows) -> tuple[FloatArray, FloatArray]:
        votes, tags = map(np.concatenate, zip(*self._run(self._forward, rows), strict=True))
        return self._counted(votes, rows.lengths)[0], tags

    def relevance(self, rows: Rows, directions: FloatArray) -> tuple[FloatArray, FloatArray]:
        logits, matrix = self.token_matrix(rows, directions)
        return logits, matrix.sum(axis=1)

    def token_matrix(self, rows: Rows, directions: FloatArray) -> tuple[FloatArray, FloatArray]:
        """The logits, and the (tokens, dimensions) gradient of `direction · logits` times the embedding."""
        votes, matrix = map(np.concatenate, zip(*self._run(self._backward, rows, directions), strict=True))
        logits, says = self._counted(votes, rows.lengths)
        return logits, matrix / says.astype(np.float32).repeat(rows.lengths)[:, None]

    @cached_property
    def _backward(self) -> Session:
        return self._runtime.session(_graph(self._weights, self._dilations, back=True))

    def _counted(self, votes: FloatArray, lengths: IntArray) -> tuple[FloatArray, FloatArray]:
        """The logits and each row's total say, from (tokens, LABELS + 1) votes, each with its say last."""
        says = 1 + sums(votes[:, LABELS], lengths)
        totals = [sums(votes[:, label] * votes[:, LABELS], lengths) for label in range(LABELS)]
        return np.column_stack(totals) / says[:, None] + self._weights["prior"], says

    def _run(
        self, session: Session, rows: Rows, directions: FloatArray | None = None
    ) -> Iterator[list[FloatArray]]:
        """The outputs for the tokens of a few rows at a time. One more token, last, is the padding."""
        for run, _, part in runs(rows):
            ids = np.concatenate([part.ids, np.full((1, part.ids.shape[1]), NOTHING)], dtype=np.int32)
            inputs = {"ids": ids, "windows": dilated_windows(part.lengths, self._dilations)}
            if directions is not None:
                inputs["directions"] = np.zeros((len(ids), LABELS), np.float32)
                inputs["directions"][:-1] = directions[run][owners(part.lengths)]
            yield [output[:-1] for output in session.run(**inputs)]


def dilated_windows(lengths: IntArray, dilations: Sequence[int]) -> IntArray:
    """(layers, tokens + 1, 3): the tokens that each one reads. Past a row's edge it reads the padding."""
    before, tokens = ranges(0 * lengths, lengths), int(lengths.sum())
    after, steps = lengths.repeat(lengths) - 1 - before, np.array(dilations)[:, None]
    windows = np.full((len(dilations), tokens + 1, 3), tokens, np.int32)
    own = windows[:, :-1, 1] = np.arange(tokens)
    np.copyto(windows[:, :-1, 0], own - steps, where=before >= steps)
    np.copyto(windows[:, :-1, 2], own + steps, where=after >= steps)
    return windows


def _graph(weights: Weights, dilations: Sequence[int], *, back: bool) -> bytes:
    """The output `votes`, and then `tags`, or with `back` the `matrix` before it is divided by the says."""
    graph = Graph()
    op = graph.op
    ids = graph.input("ids", np.int32, "tokens", "slots")
    all_windows = graph.input("windows", np.int32, len(dilations), "tokens", 3)
    windows = [op("Gather", all_windows, np.array(layer)) for layer in range(len(dilations))]

    def around(x: str, layer: int) -> str:
        return op("Flatten", op("Gather", x, windows[layer]))

    def dense(x: str, name: str) -> str:
        return op("Gemm", x, weights[name], weights[f"{name}.bias"])

    vectors = op("ReduceSum", op("Gather", weights["embedding"], ids), np.array([1]), keepdims=0)
    x, gates = op("MatMul", vectors, weights["projection"]), []
    for layer in range(len(dilations)):
        seen = around(x, layer)
        gates.append(op("Sigmoid", dense(seen, f"{layer}.gate")))
        x = op("Add", x, op("Mul", op("MatMul", seen, weights[f"{layer}.value"]), gates[-1]))
    lanes = op("Gemm", x, weights["say"].repeat(LANES, axis=1), weights["say.bias"])
    say = op("Slice", op("Sigmoid", lanes), np.array([0]), np.array([1]), np.array([1]))
    votes = op("Concat", op("MatMul", x, weights["vote"]), say, axis=1)
    if not back:
        return graph.serialize(votes=votes, tags=dense(x, "tags"))

    directions = graph.input("directions", np.float32, "tokens", LABELS)
    gradient = op("MatMul", op("Mul", directions, say), weights["vote"].T)
    for layer in reversed(range(len(dilations))):
        # A token is read by the tokens that it reads, through the opposite place of their windows.
        turned = np.vstack([tap.T for tap in np.split(weights[f"{layer}.value"], 3)[::-1]])
        gradient = op("Add", gradient, op("MatMul", around(op("Mul", gradient, gates[layer]), layer), turned))
    matrix = op("Mul", op("MatMul", gradient, weights["projection"].T), vectors)
    return graph.serialize(votes=votes, matrix=matrix)
