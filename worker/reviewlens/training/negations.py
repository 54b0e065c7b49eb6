"""Negated copies of short Korean sentences.

Praise is far commoner than negated praise, so left alone a CNN learns that 안 merely cancels 좋아요.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from reviewlens.text import Document, segment
from reviewlens.training.course import Course

MOST_WORDS = 4


def with_negations(course: Course) -> Course:
    """The sentiment course, and more training rows that say the opposite of some of its own."""
    copies = [
        (index, segment(text, "ko"))
        for index in np.flatnonzero(~course.held_out).tolist()
        for text in negated(course.documents[index])
    ]
    sources = [index for index, _ in copies]
    return replace(
        course,
        documents=course.documents + [document for _, document in copies],
        truth=np.vstack([course.truth, ~course.truth[sources]]),
        weights=np.append(course.weights, course.weights[sources]),
        held_out=np.append(course.held_out, np.zeros(len(copies), bool)),
    )


def negated(document: Document) -> Iterator[str]:
    """Each short sentence whose only opinion is a plain adjective at its end, with 안 before that."""
    for first, end in pairwise([0, *accumulate(document.sentence_lengths)]):
        *others, last = document.words[first:end]
        if (
            len(others) < MOST_WORDS
            and last.role == "quality"
            and last.tokens[0].endswith("/VA")
            and not last.negation
            and all(word.role in ("noun", "degree") for word in others)
        ):
            yield " ".join([*(word.form for word in others), "안", last.form])
