"""The highlights and keywords of one review."""

import re
from bisect import bisect_left
from itertools import accumulate, pairwise
from pathlib import Path

from reviewlens.highlight.english import ENGLISH
from reviewlens.highlight.keywords import find_keywords
from reviewlens.highlight.korean import KOREAN
from reviewlens.highlight.phrases import Evidence, Phrase, find_phrases
from reviewlens.highlight.word_lists import read_word_lists
from reviewlens.messages import Highlight, Keyword, Sentence
from reviewlens.models.bundle import Thresholds
from reviewlens.text.document import Document

DECIMALS = 6
_TWO_UTF16_UNITS = re.compile("[\U00010000-\U0010ffff]")


class Highlighter:
    """Colours the phrases that a model's word values point to, and names their keywords."""

    def __init__(self, block_list: Path | None = None, synonyms: Path | None = None) -> None:
        self._lists = read_word_lists(block_list, synonyms) if block_list or synonyms else None

    def mark(
        self,
        document: Document,
        values: list[float],
        smoothed: list[float],
        sentences: list[Sentence],
        thresholds: Thresholds,
        classes: list[str] | None,
    ) -> tuple[list[Highlight], list[Keyword]]:
        """Without `classes`, a value above zero is positive. With them, it supports its word's class."""
        grammar = KOREAN if document.language == "ko" else ENGLISH
        evidence = Evidence(values, smoothed, _sentence_scores(document, values, sentences), classes)
        phrases = find_phrases(document, evidence, thresholds.highlight, grammar)
        if not phrases:
            return [], []
        return _highlights(document, phrases), find_keywords(document, phrases, grammar, self._lists)


def _sentence_scores(document: Document, values: list[float], explained: list[Sentence]) -> list[float]:
    """Each sentence's own score, or the sum of its values if it was not explained on its own."""
    if len(explained) == len(document.sentence_lengths):
        return [sentence.score for sentence in explained]
    return [sum(values[start:end]) for start, end in pairwise([0, *accumulate(document.sentence_lengths)])]


def _highlights(document: Document, phrases: list[Phrase]) -> list[Highlight]:
    text = document.text
    wide = [match.start() for match in _TWO_UTF16_UNITS.finditer(text)]
    highlights: list[Highlight] = []
    for phrase in phrases:
        start, end = document.starts[phrase.start], document.ends[phrase.end - 1]
        score = sum([unit.value for unit in phrase.units])
        if highlights and highlights[-1].end == start and highlights[-1].label == phrase.label:
            touching = highlights.pop()  # Clauses of unspaced Korean.
            start, score = touching.start, score + touching.score
        utf16 = (start + bisect_left(wide, start), end + bisect_left(wide, end)) if wide else (start, end)
        highlights.append(
            Highlight(start, end, *utf16, text[start:end], phrase.label, round(score, DECIMALS))
        )
    return highlights
