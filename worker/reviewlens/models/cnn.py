"""The convolutional classifier, and backtracking from its labels to its words."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reviewlens.arrays import FloatArray, IntArray, edges, owners
from reviewlens.errors import ModelError
from reviewlens.messages import Method
from reviewlens.models.bundle import Bundle
from reviewlens.models.cnn_graph import CnnGraph
from reviewlens.models.gated import GatedTagger
from reviewlens.models.model import Rows
from reviewlens.models.runtime import Runtime, Session
from reviewlens.models.vocabulary import NOTHING, SPELLINGS, Vocabulary
from reviewlens.models.weights import read_features, read_weights
from reviewlens.models.windows import layout_of, pool_of, runs
from reviewlens.text.document import Document

MEAN_RANGE = 0.2, 0.4


class CnnModel:
    """Reads rows of any length, with no padding between them."""

    precision = "fp32"
    max_tokens = 1 << 20
    mask_id: int | None = NOTHING
    seconds_per_token = 1e-6

    def __init__(self, bundle: Bundle, runtime: Runtime) -> None:
        self.bundle = bundle
        self.provider = runtime.provider
        self._summed = bundle.manifest.config["word_weight"] == "sum"
        # Through ReLUs and maxima, the gradient times the input is what LRP's basic rule gives.
        self.methods: tuple[Method, ...] = ("backtracking", "shapley")
        self.methods += ("lrp",) if self._summed else ()
        self._runtime = runtime
        self._vocabulary = Vocabulary(read_features(bundle), SPELLINGS[bundle.manifest.config["spelling"]])
        self._weights = weights = read_weights(bundle)
        self._widths = [len(weights[name]) for name in ("first.weight", "second.weight") if name in weights]
        self._forward = runtime.session(self._graph().logits())

    def tokenize(self, documents: Sequence[Document]) -> Rows:
        return self._vocabulary.tokenize(documents)

    def logits(self, rows: Rows) -> FloatArray:
        logits = np.zeros((len(rows.lengths), len(self.bundle.manifest.labels)), np.float32)
        for run, _, part in runs(rows, pool_of(self._widths)):
            (logits[run],) = self._forward.run(**self._inputs(self._forward, part, logits[run])[0])
        return logits

    def relevance(self, rows: Rows, directions: FloatArray) -> tuple[FloatArray, FloatArray]:
        if self._summed:
            return self._backtrack(self._to_shares, rows, directions, ())
        logits, matrix = self.token_matrix(rows, directions)
        return logits, spread_weights(matrix, rows.lengths)

    def token_matrix(self, rows: Rows, directions: FloatArray) -> tuple[FloatArray, FloatArray]:
        """The logits, and the (tokens, dimensions) gradient of `direction · logits` times the embedding."""
        return self._backtrack(self._to_matrix, rows, directions, self._weights["embedding"].shape[1:])

    @cached_property
    def _to_shares(self) -> Session:
        return self._runtime.session(self._graph().shares())

    @cached_property
    def _to_matrix(self) -> Session:
        return self._runtime.session(self._graph().matrix())

    def _graph(self) -> CnnGraph:
        return CnnGraph(self._weights, self._vocabulary.spelling.slots)

    def _backtrack(
        self, session: Session, rows: Rows, directions: FloatArray, shape: tuple[int, ...]
    ) -> tuple[FloatArray, FloatArray]:
        logits, shares = np.empty(directions.shape, np.float32), np.empty((len(rows.ids), *shape))
        for run, tokens, part in runs(rows, pool_of(self._widths)):
            inputs, reads = self._inputs(session, part, directions[run])
            logits[run], *by_place = session.run(**inputs)
            parts = np.concatenate(by_place).reshape(-1, *shape)
            shares[tokens] = _totals(reads.ravel(), parts, len(part.ids) + 1)[:-1]
        return logits, shares

    def _inputs(
        self, session: Session, rows: Rows, directions: FloatArray
    ) -> tuple[dict[str, NDArray[Any]], IntArray]:
        """What the session needs for these rows, and the token that each place of each window reads."""
        layout = layout_of(rows.lengths, self._widths)
        ids = np.concatenate([rows.ids, np.full((1, rows.ids.shape[1]), NOTHING)], dtype=np.int32)
        reads = layout.first if "ids" in session.inputs else ids.astype(np.int64).take(layout.first)
        inputs: dict[str, Any] = {f"reads{place}": indices for place, indices in enumerate(reads)} | {
            "ids": ids,
            "windows": layout.second,
            "owners": layout.owners,
            "positions": np.arange(reads.shape[-1], dtype=np.float32)[:, None],
            "directions": np.ascontiguousarray(directions, np.float32),
        }
        return {name: inputs[name] for name in session.inputs}, layout.first


def word_matrix(model: CnnModel | GatedTagger, document: Document, label: str | None = None) -> FloatArray:
    """(words, dimensions) support for `label`: by default positive over negative, or the top class."""
    manifest, words = model.bundle.manifest, model.tokenize([document])
    whole = Rows(words.ids, np.array([len(words.ids)]))
    if label is not None and label not in manifest.labels:
        raise ModelError(f"{manifest.name} has no label {label!r}.")
    if label is None and manifest.polarity:
        direction = np.array(manifest.polarity)
    else:
        index = model.logits(whole).argmax() if label is None else manifest.labels.index(label)
        rivals = 0 if manifest.task == "multilabel" else len(manifest.labels) - 1
        direction = np.full(len(manifest.labels), -1 / rivals if rivals else 0.0)
        direction[index] = 1
    sentences = np.diff(edges(words.lengths)[edges(np.array(document.sentence_lengths, np.int64))])
    rows = Rows(words.ids, sentences) if manifest.scope == "sentence" else whole
    _, tokens = model.token_matrix(rows, np.tile(direction, (len(rows.lengths), 1)))
    return _totals(owners(words.lengths), tokens, len(words.lengths))


def spread_weights(matrix: FloatArray, lengths: IntArray) -> FloatArray:
    """One weight a token, by equations 1 and 2 of the paper that describes backtracking.

    The spread is the root mean square of a token's numbers about their median. The weight is their mean times
    the spread if that is 0.2 to 0.4 of the largest in its row, and else their median times the spread.
    """
    medians = np.median(matrix, axis=1)
    spreads = np.sqrt(np.mean((matrix - medians[:, None]) ** 2, axis=1))
    by_mean = matrix.mean(axis=1) * spreads
    largest = np.zeros(len(lengths))
    np.maximum.at(largest, owners(lengths), np.abs(by_mean))
    low, high = np.multiply.outer(MEAN_RANGE, np.repeat(largest, lengths))
    in_range = (low <= np.abs(by_mean)) & (np.abs(by_mean) <= high)
    weights: FloatArray = np.where(in_range, by_mean, medians * spreads)
    return weights


def _totals(groups: IntArray, items: FloatArray, count: int) -> FloatArray:
    """The sum of the items, numbers or vectors, in each of `count` groups."""
    if items.ndim == 1:
        return np.bincount(groups, items, count).astype(np.float64, copy=False)
    return np.column_stack([_totals(groups, column, count) for column in items.T])
