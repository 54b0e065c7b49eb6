"""What transformers and users' own ONNX graphs share: subword tokens, rectangles and a memo."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from reviewlens.arrays import FloatArray, IntArray
from reviewlens.messages import Method
from reviewlens.models.batching import Batcher, Rectangle
from reviewlens.models.bundle import Bundle
from reviewlens.models.memo import Memo
from reviewlens.models.model import Rows
from reviewlens.models.subwords import Subwords
from reviewlens.text.document import Document


class SubwordModel(ABC):
    """A `Model`, once a subclass can run a rectangle."""

    methods: tuple[Method, ...] = ("shapley",)
    precision: str
    seconds_per_token: float

    def __init__(self, bundle: Bundle, provider: str, subwords: Subwords, batcher: Batcher) -> None:
        self.bundle, self.provider = bundle, provider
        self.mask_id, self.max_tokens = subwords.mask_id, batcher.max_tokens
        self._memo = Memo()
        self._subwords, self._batcher = subwords, batcher

    @property
    def cache_hits(self) -> int:
        return self._memo.hits

    def tokenize(self, documents: Sequence[Document]) -> Rows:
        return self._subwords.tokenize(documents)

    def logits(self, rows: Rows) -> FloatArray:
        labels = len(self.bundle.manifest.labels)

        def compute(new: IntArray) -> list[FloatArray]:
            logits = np.empty((len(new), labels), np.float32)
            for members, output in self._batcher.run(rows.take(new), self._run):
                logits[members] = output[: len(members)]
            return list(logits)

        return np.frombuffer(b"".join(self._memo.recall(rows, compute)), np.float32).reshape(-1, labels)

    @abstractmethod
    def _run(self, rectangle: Rectangle) -> FloatArray:
        """(height, labels) logits."""
