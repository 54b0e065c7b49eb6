"""A text cut into sentences, clauses and words."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Literal

import msgspec
import numpy as np

from reviewlens.arrays import BoolArray, IntArray, edges

# A Korean word's role comes from MeCab's tags, and an English grammar word's from a list.
Role = Literal[
    "quality",  # 좋아요
    "action",  # 깨졌어요
    "manner",  # 빨리
    "noun",  # 배송, 최악
    "detail",  # Says only which, where or than what: 배송이, 사진보다.
    "degree",  # very, 너무
    "negation",  # not, 안
    "light",  # A verb that says little by itself: 샀어요.
    "auxiliary",  # Completes the word before it: (gave) up, (좋지) 않아요.
    "determiner",  # the, my
    "link",  # Leads up to a description: is, were, and.
    "conjunction",  # Opens a clause: but, 근데.
    "emoticon",  # ㅠㅠ
    "emoji",  # 👍, :), ★★★
    "content",  # Outside Korean, any word that is not grammar.
    "function",  # of, 그, 3개
]

# What follows a word.
NOTHING, CLAUSE_END, SENTENCE_END = range(3)

_LETTER_OR_SCORE = re.compile(r"[^\W\d_]|^\d\d?(?:[.,]\d)?/(?:5|10)$")


class Word(msgspec.Struct, frozen=True, eq=False, gc=False):
    """One reading of one spelling. These are cached, so a Word has no position and hashes by identity."""

    form: str  # NFC, without the punctuation around it.
    tokens: tuple[str, ...]  # Korean: each morpheme and mark, as "좋/VA". English: the lower-case word.
    content: tuple[str, ...]  # The tokens less stop tags.
    role: Role
    topic: str  # The noun in it, or "".
    opinion: str  # The stem that could be an opinion, or "". In English both are its plain spelling.
    negation: str  # The negative that it is or holds, in its usual form ("not", "못"), or "".


class Document(msgspec.Struct, frozen=True):
    """A text and its words. Offsets are code points into `text`."""

    text: str
    language: str
    words: list[Word]
    starts: list[int]
    ends: list[int]
    sentence_lengths: list[int]  # Words in each sentence: none is 0, and they add up to len(words).
    clause_lengths: list[int]  # The same for clauses. No clause crosses a sentence's end.

    def head(self, words: int) -> "Document":
        """The same text, with its first `words` words only."""
        return Document(
            self.text,
            self.language,
            self.words[:words],
            self.starts[:words],
            self.ends[:words],
            _head(self.sentence_lengths, words),
            _head(self.clause_lengths, words),
        )


def is_legible(document: Document) -> bool:
    """Whether there is anything for a model to read: a letter, an emoji or a score such as 9/10."""
    return any(word.role == "emoji" or _LETTER_OR_SCORE.search(word.form) for word in document.words)


def word_counts(documents: Sequence[Document]) -> IntArray:
    return np.array([len(document.words) for document in documents])


def sentence_starts(documents: Sequence[Document]) -> BoolArray:
    """Whether each of the documents' words opens a sentence."""
    return _starts(document.sentence_lengths for document in documents)


def clause_starts(documents: Sequence[Document]) -> BoolArray:
    return _starts(document.clause_lengths for document in documents)


def _starts(lengths: Iterable[list[int]]) -> BoolArray:
    positions = edges(np.fromiter(chain.from_iterable(lengths), np.int64))
    opens = np.zeros(positions[-1], bool)
    opens[positions[:-1]] = True
    return opens


def _head(lengths: list[int], words: int) -> list[int]:
    kept = []
    for length in lengths:
        if words <= 0:
            break
        kept.append(min(length, words))
        words -= length
    return kept


def run_lengths(breaks: list[int]) -> tuple[list[int], list[int]]:
    """The lengths of sentences and of clauses, given what follows each word. The last word ends both."""
    sentences, clauses = [], []
    sentence_start = clause_start = 0
    for position, follows in enumerate([*breaks[:-1], SENTENCE_END] if breaks else [], 1):
        if follows:
            clauses.append(position - clause_start)
            clause_start = position
            if follows == SENTENCE_END:
                sentences.append(position - sentence_start)
                sentence_start = position
    return sentences, clauses
