"""What a tagger should say of each review, from its label, its marks and a teacher.

Targets are probabilities. A head whose targets are all zero is unknown, and teaches nothing.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reviewlens.arrays import FloatArray
from reviewlens.files import Mark
from reviewlens.messages import ASPECTS, NEGATIVE, NEUTRAL, POSITIVE
from reviewlens.models import tags
from reviewlens.text import Document
from reviewlens.training.answers import Answer

# A label is two choices, since stars tell which way a review leans but not whether its words say so.
LEAN = slice(0, 2)  # Negative or positive.
JUDGES = slice(2, 4)  # Only states facts, or judges.

TEACHERS_SHARE = 0.25  # Of the lean of a review that has a label of its own.

_COLOURS = {POSITIVE: tags.PRAISE, NEGATIVE: tags.COMPLAINT, NEUTRAL: tags.PLAIN}
_LEANS = {NEGATIVE: 0.0, NEUTRAL: 0.5, POSITIVE: 1.0}


@dataclass(frozen=True)
class Said:
    """What a teacher made of one review."""

    positive: float  # Its probability, against negative alone.
    neutral: float
    tags: FloatArray  # (words, columns)


def sentiment_target(positive: float, neutral: float) -> FloatArray:
    return np.array([1 - positive, positive, neutral, 1 - neutral], np.float32)


def targets_of(
    answer: Answer, marked: FloatArray | None, said: Said | None, words: int
) -> tuple[FloatArray, FloatArray]:
    """A review's (4,) sentiment targets and (words, columns) tags. Marks come before a teacher's tags."""
    table = marked if marked is not None else np.zeros((words, tags.COLUMNS), np.float32)
    if marked is None and said:
        table = said.tags.astype(np.float32)
        table[:, tags.SIDE.start :] *= 1 - table[:, tags.PLAIN, None]
    lean = _LEANS[answer[0]] if answer else None
    if answer == (NEUTRAL,):
        return sentiment_target(0.5, 1.0), table
    if said:
        positive = said.positive if lean is None else lean + TEACHERS_SHARE * (said.positive - lean)
        return sentiment_target(positive, said.neutral), table
    if not table[:, tags.OPINION].any():
        return np.zeros(4, np.float32) if lean is None else sentiment_target(lean, 0.0), table
    positive, neutral = implied_sentiment(table)
    return sentiment_target(positive if lean is None else lean, neutral), table


def implied_sentiment(table: FloatArray) -> tuple[float, float]:
    """The `positive` and `neutral` of some words, going by their opinions alone."""
    praise, complaint = table[:, tags.PRAISE], table[:, tags.COMPLAINT]
    for_it, against_it = (float(np.square(side).sum()) + 0.03 for side in (praise, complaint))
    return for_it / (for_it + against_it), max(1 - float((praise + complaint).max(initial=0)), 0)


def marked_tags(document: Document, marks: Sequence[Mark], *, opinions: bool, topics: bool) -> FloatArray:
    """(words, columns). `opinions` and `topics` say whether the review's file marks them at all."""
    table = np.zeros((len(document.words), tags.COLUMNS), np.float32)
    opinion, topic, side, opening, aspect = (table[:, head] for head in tags.HEADS)

    def words_of(span: tuple[int, int] | None) -> slice:
        start, end = span or (0, 0)
        return slice(bisect_right(document.ends, start), bisect_left(document.starts, end))

    for mark in marks:
        colour, phrase, thing = _COLOURS[mark.polarity], words_of(mark.opinion), words_of(mark.topic)
        opinion[phrase, colour] = topic[thing, colour] = 1
        if colour != tags.PLAIN and phrase.start < phrase.stop:
            opening[phrase.start, 1] = opening[phrase.start + 1 : phrase.stop, 0] = 1
            if topics:
                way = tags.BEFORE if thing.start < phrase.start else tags.AFTER
                side[phrase, way if mark.topic else tags.NOWHERE] = 1
            if mark.aspect:
                aspect[phrase, ASPECTS.index(mark.aspect)] = 1
    for head, known in (opinion, opinions), (topic, topics):
        head[~head.any(axis=1), tags.PLAIN] = known
    for head in opinion, topic, side, opening, aspect:
        head /= np.maximum(head.sum(axis=1, keepdims=True), 1)  # Marks that overlap share the word.
    return table
