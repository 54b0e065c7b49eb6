"""The token rows of a passage's coalitions, under each meaning of an absent word."""

import zlib
from typing import Protocol

import numpy as np

from reviewlens.arrays import BoolArray, owners
from reviewlens.models.model import Rows


class Absence(Protocol):
    """A coalition's payoff is the mean over `draws` rows."""

    draws: int

    def rows(self, words: Rows, coalitions: BoolArray) -> Rows:
        """From one row a word, and (coalitions, words) presence, to `draws` rows a coalition."""


class Deleted:
    """An absent word is left out."""

    draws = 1

    def rows(self, words: Rows, coalitions: BoolArray) -> Rows:
        kept = coalitions[:, owners(words.lengths)]
        return Rows(words.ids[kept.nonzero()[1]], kept.sum(axis=1))


class Masked:
    """Each token of an absent word becomes the mask token."""

    draws = 1

    def __init__(self, mask_id: int) -> None:
        self._mask_id = mask_id

    def rows(self, words: Rows, coalitions: BoolArray) -> Rows:
        ids = np.concatenate([words.ids] * len(coalitions))
        ids[~coalitions[:, owners(words.lengths)].ravel()] = self._mask_id
        return Rows(ids, np.full(len(coalitions), len(words.ids)))


class Replaced:
    """An absent word gives way to a word of a background corpus.

    The passage seeds the draws, and all of its coalitions share them, so they play one fixed game.
    """

    def __init__(self, corpus: Rows, draws: int, max_tokens: int) -> None:
        self._corpus, self.draws, self._max_tokens = corpus, draws, max_tokens

    def rows(self, words: Rows, coalitions: BoolArray) -> Rows:
        count = len(words.lengths)
        random = np.random.default_rng(zlib.crc32(words.ids.astype("<i8").tobytes()))
        drawn = self._corpus.take(random.integers(len(self._corpus.lengths), size=self.draws * count))
        pool = Rows.joined([words, drawn])
        stand_ins = count + np.arange(self.draws * count).reshape(self.draws, count)
        chosen = pool.take(np.where(coalitions[:, None], np.arange(count), stand_ins).ravel())
        return Rows(chosen.ids, chosen.lengths.reshape(-1, count).sum(axis=1)).clipped(self._max_tokens)
