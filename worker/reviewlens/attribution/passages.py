"""Stretches of words that a model reads on their own, and what is learnt about them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from reviewlens.arrays import BoolArray, FloatArray, IntArray, edges
from reviewlens.models.model import Rows


@dataclass(frozen=True)
class Passages:
    """Every word of a batch, in order, grouped into passages."""

    words: Rows  # One row a word.
    lengths: IntArray  # (passages,) words in each, never 0.
    parents: IntArray  # (passages,) the stretch that each was cut from.

    @cached_property
    def rows(self) -> Rows:
        """One row a passage."""
        return Rows(self.words.ids, np.diff(edges(self.words.lengths)[edges(self.lengths)]))


@dataclass(frozen=True)
class Attribution:
    """A column for each target."""

    values: FloatArray  # (words, targets)
    scores: FloatArray  # (passages, targets)
    bases: FloatArray  # (passages, targets)
    evaluations: IntArray  # (passages,)


class Attributor(Protocol):
    """A method, bound to a model."""

    max_words: int  # In one passage.

    def attribute(self, passages: Passages, targets: IntArray) -> Attribution:
        """`targets` is (passages, targets, labels): see `scores.score`."""

    def evaluations(self, words: IntArray) -> IntArray:
        """About how many times it reads each passage, given its number of words."""


def cut(
    words: Rows, lengths: IntArray, max_words: float, max_tokens: int, pauses: Callable[[], BoolArray]
) -> Passages:
    """Halve each stretch of `lengths` words until its parts fit, where the text pauses if it can.

    `pauses` says for each word whether the text pauses before it. No word may be longer than `max_tokens`.
    """
    word_edges, token_edges = edges(lengths), edges(words.lengths)
    too_long = (lengths > max_words) | (np.diff(token_edges[word_edges]) > max_tokens)
    if not too_long.any():
        return Passages(words, lengths, np.arange(len(lengths)))
    paused = pauses()

    def cuts(start: int, end: int) -> Iterator[int]:
        if end - start > max_words or token_edges[end] - token_edges[start] > max_tokens:
            places = np.arange(start + 1, end)
            off_centre = np.abs(places - (start + end) / 2) / (end - start)
            middle = int(places[np.argmin(off_centre - 0.3 * paused[places])])
            yield from (*cuts(start, middle), middle, *cuts(middle, end))

    extra = [place for long in np.flatnonzero(too_long) for place in cuts(*word_edges[long : long + 2])]
    new_edges = np.union1d(word_edges, extra)
    return Passages(words, np.diff(new_edges), np.searchsorted(word_edges, new_edges[:-1], "right") - 1)
