"""Short Korean sentences that teach a CNN what negation does.

Praise is far commoner than negated praise, so left alone a CNN learns that 안 merely cancels 좋아요.
Faults and 없다 both come mostly in complaints, so it also learns that 문제 없어요 is one.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise, product

import numpy as np

from reviewlens.text import Document, segment
from reviewlens.training.course import Course

MOST_WORDS = 4
FAULTS = (
    "문제",
    "이상",
    "하자",
    "불량",
    "파손",
    "고장",
    "흠집",
    "냄새",
    "소음",
    "자극",
    "부담",
    "불편",
    "후회",
    "불만",
)
LEAST_MENTIONS = 20  # A fault that the rows hardly speak of is not theirs to learn.
ABSENT = ("없어요", "없네요", "없습니다", "없었어요", "없음", "없고", "없이", "전혀 없어요")
PRESENT = ("있어요", "있네요", "있습니다", "있어서")


def with_negations(course: Course) -> Course:
    """The sentiment course, and more training rows that say the opposite of some of its own."""
    copies = [
        (index, segment(text, "ko"))
        for index in np.flatnonzero(~course.held_out).tolist()
        for text in negated(course.documents[index])
    ]
    sources = [index for index, _ in copies]
    faults = dict(fault_sentences(course.training_documents))
    added = [document for _, document in copies] + [segment(text, "ko") for text in faults]
    signs = np.array(list(faults.values()))[:, None]
    return replace(
        course,
        documents=course.documents + added,
        truth=np.vstack([course.truth, ~course.truth[sources], signs == course.manifest.polarity]),
        weights=np.concatenate(
            [course.weights, course.weights[sources], [course.weights.max()] * len(faults)]
        ),
        held_out=np.append(course.held_out, np.zeros(len(added), bool)),
    )


def fault_sentences(documents: list[Document]) -> Iterator[tuple[str, int]]:
    """A fault that is absent, which is positive (1), and one that is present, which is negative (-1)."""
    mentions = Counter(word.form[:2] for document in documents for word in document.words)
    for fault in FAULTS:
        if mentions[fault] >= LEAST_MENTIONS:
            ends_in_consonant = (ord(fault[-1]) - ord("가")) % 28
            joints = ("", " ", "도 ", *(("이 ", "은 ") if ends_in_consonant else ("가 ", "는 ")))
            for joint, ending in product(joints, ABSENT + PRESENT):
                yield fault + joint + ending, 1 if ending in ABSENT else -1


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
