"""Shapley values of words: each passage is a game, and the model pays each coalition its score."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from threadpoolctl import ThreadpoolController

from reviewlens.arrays import FloatArray, IntArray, edges
from reviewlens.attribution.absence import Absence
from reviewlens.attribution.passages import Attribution, Passages
from reviewlens.attribution.scores import score
from reviewlens.attribution.shapley import coalition_count, coalitions_for, shapley_values
from reviewlens.models.model import Model, Rows

TOKENS_AT_ONCE = 1_000_000  # Bounds the memory of the coalitions' rows.


class Games:
    """An `Attributor`. Many passages' coalitions go to the model together."""

    def __init__(self, model: Model, absence: Absence, budget: int, max_words: int) -> None:
        self._model, self._absence, self._budget, self.max_words = model, absence, budget, max_words
        self._libraries = ThreadpoolController()

    def attribute(self, passages: Passages, targets: IntArray) -> Attribution:
        token_edges, lengths = edges(passages.words.lengths), passages.words.lengths
        players = [
            Rows(passages.words.ids[token_edges[start] : token_edges[end]], lengths[start:end])
            for start, end in pairwise(edges(passages.lengths))
        ]
        evaluations = self.evaluations(passages.lengths)
        loads = np.cumsum(evaluations * passages.rows.lengths) // TOKENS_AT_ONCE
        groups = pairwise([0, *np.flatnonzero(np.diff(loads)) + 1, len(players)])
        # On matrices this small more threads only spin, and their number would change the rounding.
        with self._libraries.limit(limits=1, user_api="blas"):
            games = [
                game for start, end in groups for game in self._play(players[start:end], targets[start:end])
            ]
        values, scores, bases = zip(*games, strict=True)
        return Attribution(np.concatenate(values), np.array(scores), np.array(bases), evaluations)

    def evaluations(self, words: IntArray) -> IntArray:
        return coalition_count(words, self._budget) * self._absence.draws

    def _play(
        self, players: list[Rows], targets: IntArray
    ) -> Iterator[tuple[FloatArray, FloatArray, FloatArray]]:
        """Each game's (words, targets) values, and its (targets,) scores and bases."""
        sizes = np.array([len(words.lengths) for words in players])
        counts = coalition_count(sizes, self._budget)
        plans = list(map(coalitions_for, sizes.tolist(), counts.tolist()))
        logits = self._model.logits(Rows.joined(list(map(self._absence.rows, players, plans))))
        by_game = np.split(logits.reshape(counts.sum(), self._absence.draws, 1, -1), np.cumsum(counts)[:-1])
        for coalitions, own_logits, own_targets in zip(plans, by_game, targets, strict=True):
            payoffs = score(own_logits, own_targets).mean(axis=1)
            values = [shapley_values(coalitions, column) for column in np.ascontiguousarray(payoffs.T)]
            yield np.stack(values, axis=1), payoffs[-1], payoffs[0]
