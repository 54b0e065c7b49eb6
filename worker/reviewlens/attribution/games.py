"""Shapley values of words: each passage is a game, and the model pays each coalition its score."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from reviewlens.arrays import BoolArray, FloatArray, IntArray, edges
from reviewlens.attribution.absence import Absence
from reviewlens.attribution.passages import Attribution, Passages
from reviewlens.attribution.scores import score
from reviewlens.attribution.shapley import Estimator
from reviewlens.models.model import Model, Rows

TOKENS_AT_ONCE = 1_000_000  # Bounds the memory of the coalitions' rows.


class Games:
    """An `Attributor`. Many passages' coalitions go to the model together."""

    def __init__(self, model: Model, absence: Absence, estimator: Estimator, max_words: int) -> None:
        self._model, self._absence, self._estimator, self.max_words = model, absence, estimator, max_words

    def attribute(self, passages: Passages, targets: IntArray) -> Attribution:
        token_edges, lengths = edges(passages.words.lengths), passages.words.lengths
        players = [
            Rows(passages.words.ids[token_edges[start] : token_edges[end]], lengths[start:end])
            for start, end in pairwise(edges(passages.lengths))
        ]
        evaluations = self.evaluations(passages.lengths)
        loads = np.cumsum(evaluations * passages.rows.lengths) // TOKENS_AT_ONCE
        groups = pairwise([0, *np.flatnonzero(np.diff(loads)) + 1, len(players)])
        solved = [
            game for start, end in groups for game in self._solve(players[start:end], targets[start:end])
        ]
        values, bases, scores = zip(*solved, strict=True)
        return Attribution(np.concatenate(values), np.array(scores), np.array(bases), evaluations)

    def evaluations(self, words: IntArray) -> IntArray:
        return self._estimator.coalitions(words) * self._absence.draws

    def _solve(
        self, players: list[Rows], targets: IntArray
    ) -> list[tuple[FloatArray, FloatArray, FloatArray]]:
        def play(coalitions: Sequence[BoolArray]) -> list[FloatArray]:
            rows = [self._absence.rows(*game) for game in zip(players, coalitions, strict=True)]
            counts = np.array([len(game) for game in coalitions])
            logits = self._model.logits(Rows.joined(rows))
            logits = logits.reshape(-1, self._absence.draws, 1, logits.shape[1])
            payoffs = score(logits, np.repeat(targets, counts, axis=0)[:, None]).mean(axis=1)
            return np.split(payoffs, np.cumsum(counts)[:-1])

        return self._estimator.solve(play, [len(words.lengths) for words in players])
