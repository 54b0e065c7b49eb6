"""One model's way from documents to explanations."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

import numpy as np

from reviewlens.arrays import BoolArray, FloatArray, IntArray, edges, sums
from reviewlens.attribution.methods import attributor
from reviewlens.attribution.passages import Passages, cut
from reviewlens.highlight import smooth
from reviewlens.models.model import Model, Rows
from reviewlens.results import Findings
from reviewlens.settings import ExplainSettings
from reviewlens.text import Document
from reviewlens.verdicts import Judge

# For estimates of cost.
CHARACTERS_PER_WORD, TOKENS_PER_WORD, WORDS_PER_SENTENCE = 5, 1.4, 20
SECONDS_PER_WORD = 1e-5


class Pipeline:
    """Scores, attributes and smooths a batch of documents, each of which has words."""

    def __init__(self, model: Model, language: str, settings: ExplainSettings) -> None:
        self.model, self._settings = model, settings
        self.method = settings.method or model.methods[0]
        self.scope = settings.scope or model.bundle.manifest.scope
        self.judge = Judge(model.bundle.manifest, settings.classes)
        self._attributor = attributor(model, self.method, self.scope, language, settings)
        longest = WORDS_PER_SENTENCE if self.scope == "sentence" else min(self._attributor.max_words, 512)
        tokens = self._attributor.evaluations(np.arange(1, longest + 1)) * TOKENS_PER_WORD / 2
        self._word_seconds: list[float] = (tokens * model.seconds_per_token + SECONDS_PER_WORD).tolist()

    def explain(self, documents: Sequence[Document]) -> Findings:
        passages, owners = self._passages(documents)
        counts = self._affordable(passages, owners)
        if any(cut_short := (counts < _word_counts(documents)).tolist()):
            documents = list(map(Document.head, documents, counts.tolist()))
            passages, owners = self._passages(documents)
        verdicts = self.judge.decide(self.logits_of(documents, passages.words))
        attribution = self._attributor.attribute(passages, verdicts.targets[owners])
        smoothed = smooth(documents, attribution.values[:, 0])
        if (threshold := self.model.bundle.manifest.thresholds.relevance) is not None:
            verdicts = self.judge.rescore(verdicts, sums(smoothed, counts) - threshold)
        return Findings(documents, cut_short, verdicts, passages.lengths, owners, attribution, smoothed)

    def logits(self, documents: Sequence[Document]) -> FloatArray:
        """(documents, labels), with nothing explained."""
        return self.logits_of(documents, self.tokenize(documents))

    def tokenize(self, documents: Sequence[Document]) -> Rows:
        """One row a word, none longer than the model can read."""
        return self.model.tokenize(documents).clipped(self.model.max_tokens)

    def cost_seconds(self, characters: int) -> float:
        """A rough estimate for a text of this length."""
        words = characters // CHARACTERS_PER_WORD + 1
        return words * self._word_seconds[min(words, len(self._word_seconds)) - 1]

    def _passages(self, documents: Sequence[Document]) -> tuple[Passages, IntArray]:
        """The stretches to explain, and the document that each is in."""
        stretches = [d.sentence_lengths if self.scope == "sentence" else [len(d.words)] for d in documents]
        passages = cut(
            self.tokenize(documents),
            np.fromiter(chain.from_iterable(stretches), np.int64),
            self._attributor.max_words,
            self.model.max_tokens,
            partial(_pauses, documents),
        )
        return passages, np.repeat(np.arange(len(documents)), list(map(len, stretches)))[passages.parents]

    def _affordable(self, passages: Passages, owners: IntArray) -> IntArray:
        """How many words of each document fit the limits. Its first passage always does."""
        firsts = edges(np.bincount(owners))[:-1]
        fits = np.ones(len(owners), bool)
        work = self._attributor.evaluations(passages.lengths) * passages.rows.lengths
        for cost, limit in (
            (passages.lengths, self._settings.max_words),
            (work, self._settings.max_work_tokens),
        ):
            spent = edges(cost)
            fits &= spent[1:] - spent[firsts][owners] <= limit
        fits[firsts] = True
        return np.bincount(owners, passages.lengths * fits).astype(np.int64)

    def logits_of(self, documents: Sequence[Document], words: Rows) -> FloatArray:
        """A review that is too long for the model gets the mean over its parts, weighted by their words."""
        counts = _word_counts(documents)
        windows = cut(words, counts, np.inf, self.model.max_tokens, partial(_pauses, documents))
        logits = self.model.logits(windows.rows)
        if len(logits) == len(documents):
            return logits.astype(np.float64)
        shares = windows.lengths / counts[windows.parents]
        return np.add.reduceat(logits * shares[:, None], edges(np.bincount(windows.parents))[:-1])


def _word_counts(documents: Sequence[Document]) -> IntArray:
    return np.array([len(document.words) for document in documents])


def _pauses(documents: Sequence[Document]) -> BoolArray:
    starts = edges(np.concatenate([document.clause_lengths for document in documents]))
    return np.isin(np.arange(starts[-1]), starts)
