"""From a batch's phrases to each review's highlights and keywords."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np

from reviewlens.arrays import FloatArray, edges
from reviewlens.highlight.keywords import Mention, forms_of, keywords_of
from reviewlens.highlight.phrases import Phrases, class_phrases, sentiment_phrases, tagged_phrases
from reviewlens.highlight.smoothing import smooth
from reviewlens.highlight.topics import Span, topics_of
from reviewlens.highlight.word_lists import read_word_lists
from reviewlens.messages import Highlight, Keyword
from reviewlens.settings import ExplainSettings
from reviewlens.text.document import Document, clause_starts, sentence_starts, word_counts
from reviewlens.text.english.closed_classes import DANGLING

DECIMALS = 6
_TWO_UTF16_UNITS = re.compile("[\U00010000-\U0010ffff]")

Marked = tuple[list[Highlight], list[Keyword]]


class Highlighter:
    """Colours a batch of documents of one language. Arrays have an entry for each of their words."""

    def __init__(self, language: str, threshold: float, settings: ExplainSettings) -> None:
        self._forms, self._threshold = forms_of(language), threshold
        files = settings.block_list, settings.synonyms
        self._rename = read_word_lists(*files).rename if any(files) else str

    def by_tags(self, documents: Sequence[Document], tags: FloatArray, smoothed: FloatArray) -> list[Marked]:
        """The tagger proposes phrases, and the values vet and score them."""
        opens = sentence_starts(documents)
        dangles = np.array([word.tokens[0] in DANGLING for document in documents for word in document.words])
        phrases = tagged_phrases(tags, smoothed, opens, dangles)
        opinions = list(zip(phrases.starts.tolist(), phrases.ends.tolist(), strict=True))
        topics = topics_of(phrases, tags, opens, clause_starts(documents))
        return list(self._marked(documents, phrases, opinions, topics))

    def by_values(
        self, documents: Sequence[Document], values: FloatArray, smoothed: FloatArray
    ) -> list[Marked]:
        """A value above zero is positive."""
        phrases = sentiment_phrases(smoothed, self._threshold, clause_starts(documents))
        return list(
            self._marked(documents, phrases, *self._keyword_spans(documents, phrases, np.abs(values)))
        )

    def by_classes(
        self, documents: Sequence[Document], values: FloatArray, predictions: Sequence[Sequence[str]]
    ) -> list[Marked]:
        """The first columns of `values` support a document's predicted classes. A word takes its best."""
        counts, columns = word_counts(documents), np.array(list(map(len, predictions)))
        predicted = np.arange(values.shape[1]) < columns.repeat(counts)[:, None]
        smoothed = np.column_stack([smooth(documents, column) for column in values.T]) * predicted
        best = np.arange(len(values)), smoothed.argmax(axis=1)
        classes, names = edges(columns)[:-1].repeat(counts) + best[1], [*chain.from_iterable(predictions)]
        phrases = class_phrases(smoothed[best], classes, names, self._threshold, clause_starts(documents))
        return list(self._marked(documents, phrases, *self._keyword_spans(documents, phrases, values[best])))

    def _marked(
        self,
        documents: Sequence[Document],
        phrases: Phrases,
        opinions: Sequence[Span],
        topics: Sequence[Span | None],
    ) -> Iterator[Marked]:
        """`opinions` and `topics` have the words that give each phrase its two keywords."""
        firsts = edges(word_counts(documents))
        counts = np.diff(np.searchsorted(phrases.starts, firsts)).tolist()
        columns = (
            phrases.starts.tolist(),
            phrases.ends.tolist(),
            (phrases.scores.round(DECIMALS) + 0.0).tolist(),
        )
        rows = zip(*columns, phrases.labels, phrases.aspects, opinions, topics, strict=True)
        for document, first, count in zip(documents, firsts.tolist(), counts, strict=False):
            text, words, starts, ends = document.text, document.words, document.starts, document.ends
            wide = [match.start() for match in _TWO_UTF16_UNITS.finditer(text)]
            highlights: list[Highlight] = []
            mentions: list[Mention] = []
            for start, end, score, label, aspect, (left, right), topic in islice(rows, count):
                left, right = left - first, right - first
                if name := self._rename(self._forms.opinion(words, left, right)):
                    mentions.append((-abs(score), name, "opinion", label, starts[left], ends[right - 1]))
                name = ""
                if topic:
                    left, right = topic[0] - first, topic[1] - first
                    if name := self._rename(self._forms.topic(words[left:right])):
                        mentions.append((-abs(score), name, "topic", label, starts[left], ends[right - 1]))
                start, end = starts[start - first], ends[end - 1 - first]
                utf16 = (
                    (start + bisect_left(wide, start), end + bisect_left(wide, end)) if wide else (start, end)
                )
                highlights.append(
                    Highlight(start, end, *utf16, text[start:end], label, score, aspect, name or None)
                )
            yield highlights, keywords_of(mentions)

    def _keyword_spans(
        self, documents: Sequence[Document], phrases: Phrases, values: FloatArray
    ) -> tuple[list[Span], list[Span | None]]:
        """With no tagger, the opinion is a phrase's strongest word, negated or not, and the topic a noun."""
        words = [word for document in documents for word in document.words]
        is_noun, strengths = self._forms.is_noun, values.tolist()
        opinions: list[Span] = []
        topics: list[Span | None] = []
        for start, end in zip(phrases.starts.tolist(), phrases.ends.tolist(), strict=True):
            head = max(range(start, end), key=lambda at: (bool(words[at].opinion), strengths[at]))
            negated = [at for at in range(max(start, head - 3), min(end, head + 2)) if words[at].negation]
            first = min([head, *negated])
            last = max([head, *(at for at in negated if words[at].role == "auxiliary")])
            nouns = [at for at in range(start, end) if not first <= at <= last and is_noun(words[at])]
            noun = min(nouns, key=lambda at: abs(at - head), default=None)
            opinions.append((first, last + 1))
            topics.append(None if noun is None else (noun, noun + 1))
        return opinions, topics
