"""LRP and backtracking: one pass through the model and back."""

import numpy as np

from reviewlens.arrays import IntArray, sums
from reviewlens.attribution.passages import Attribution, Passages
from reviewlens.attribution.scores import direction, score
from reviewlens.models.model import Traceable


class Tracing:
    """An `Attributor`. The base is the part of the score that no word accounts for, such as the biases'."""

    def __init__(self, model: Traceable, max_words: int) -> None:
        self._model, self.max_words = model, max_words

    def attribute(self, passages: Passages, targets: IntArray) -> Attribution:
        values, scores, bases = [], [], []
        for target in targets.swapaxes(0, 1):
            logits, shares = self._model.relevance(passages.rows, direction(target))
            values.append(sums(shares, passages.words.lengths))
            scores.append(score(logits, target))
            bases.append(scores[-1] - sums(values[-1], passages.lengths))
        return Attribution(
            np.stack(values, 1), np.stack(scores, 1), np.stack(bases, 1), targets.any(2).sum(1)
        )

    def evaluations(self, words: IntArray) -> IntArray:
        return np.full(len(words), 3)  # The way back costs about two passes.
