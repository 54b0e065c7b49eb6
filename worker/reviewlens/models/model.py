"""What the explainer asks of a model, whatever its family."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from reviewlens.arrays import FloatArray, IntArray, edges, ranges
from reviewlens.messages import Method
from reviewlens.models.bundle import Bundle
from reviewlens.text.document import Document


@dataclass(frozen=True)
class Rows:
    """Runs of tokens, end to end, with no padding and no special tokens. A run may be empty."""

    ids: IntArray  # (tokens,), or (tokens, features) for a family with several ids a token.
    lengths: IntArray  # (rows,)

    def take(self, rows: IntArray) -> "Rows":
        """The given rows, in the given order."""
        lengths = self.lengths[rows]
        return Rows(self.ids[ranges(edges(self.lengths)[rows], lengths)], lengths)

    def clipped(self, max_tokens: int) -> "Rows":
        """Each row's first `max_tokens` tokens."""
        if self.lengths.max(initial=0) <= max_tokens:
            return self
        lengths = np.minimum(self.lengths, max_tokens)
        return Rows(self.ids[ranges(edges(self.lengths)[:-1], lengths)], lengths)

    @staticmethod
    def joined(parts: Sequence["Rows"]) -> "Rows":
        return Rows(np.concatenate([part.ids for part in parts]), np.concatenate([p.lengths for p in parts]))


class Model(Protocol):
    """A classifier of token rows. A row's output never depends on the other rows of the call."""

    bundle: Bundle
    provider: str  # The ONNX Runtime provider really in use.
    precision: str
    methods: tuple[Method, ...]  # The natural one first.
    max_tokens: int  # The longest row that it reads whole.
    mask_id: int | None  # Stands in for each token of a masked word.
    seconds_per_token: float  # A rough guide, for sizing batches.

    def tokenize(self, documents: Sequence[Document]) -> Rows:
        """One row for each word of each document."""

    def logits(self, rows: Rows) -> FloatArray:
        """(rows, labels)"""


@runtime_checkable
class Traceable(Protocol):
    """A model that can trace a score back to its tokens, by LRP or by backtracking."""

    def relevance(self, rows: Rows, directions: FloatArray) -> tuple[FloatArray, FloatArray]:
        """The (rows, labels) logits, and each of the (tokens,) shares of its row's `direction · logits`."""


@runtime_checkable
class Tagger(Protocol):
    """A sentiment model that also finds opinions and topics. It reads texts casually (`text/casual.py`)."""

    def tag(self, rows: Rows) -> tuple[FloatArray, FloatArray]:
        """The (rows, labels) logits, and the (tokens, columns) logits of the tags in `tags.py`."""
