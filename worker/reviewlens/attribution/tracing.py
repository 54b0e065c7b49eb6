"""LRP and backtracking: one pass through the model and back."""

import numpy as np

from reviewlens.arrays import FloatArray, IntArray, sums
from reviewlens.attribution.passages import Attribution, Passages
from reviewlens.attribution.scores import direction, score
from reviewlens.models.model import Traceable


class Tracing:
    """An `Attributor`. The base is the part of the score that no word accounts for, such as the biases'.

    A transformer's biases swallow half of the relevance or more. Given the logits of an empty text, the base
    is that text's score, as with Shapley values, and the words get the rest back.
    """

    def __init__(self, model: Traceable, max_words: int, empty_logits: FloatArray | None = None) -> None:
        self._model, self.max_words, self._empty_logits = model, max_words, empty_logits

    def attribute(self, passages: Passages, targets: IntArray) -> Attribution:
        columns = [self._trace(passages, target) for target in targets.swapaxes(0, 1)]
        values, scores, bases = (np.stack(part, axis=1) for part in zip(*columns, strict=True))
        return Attribution(values, scores, bases, evaluations=targets.any(axis=2).sum(axis=1))

    def evaluations(self, words: IntArray) -> IntArray:
        return np.full(len(words), 3)  # The way back costs about two passes.

    def _trace(self, passages: Passages, targets: IntArray) -> tuple[FloatArray, FloatArray, FloatArray]:
        logits, shares = self._model.relevance(passages.rows, direction(targets))
        values, scores = sums(shares, passages.words.lengths), score(logits, targets)
        if self._empty_logits is not None:
            values = completed(values, passages.lengths, scores - score(self._empty_logits, targets))
        return values, scores, scores - sums(values, passages.lengths)


def completed(values: FloatArray, lengths: IntArray, totals: FloatArray) -> FloatArray:
    """Makes each passage's values add up to its total. The gap goes mostly to words that lean its way."""
    gaps = np.repeat(totals - sums(values, lengths), lengths)
    weights = np.maximum(values * np.sign(gaps), 0) + 0.1 * np.abs(values) + 1e-9
    filled: FloatArray = values + gaps * weights / np.repeat(sums(weights, lengths), lengths)
    return filled
