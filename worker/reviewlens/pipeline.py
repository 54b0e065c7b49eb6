"""One model's way from documents to explanations."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

import numpy as np

from reviewlens.arrays import FloatArray, IntArray, edges, sums
from reviewlens.attribution.methods import attributor, budget_of
from reviewlens.attribution.passages import Passages, cut
from reviewlens.digest import result_digest
from reviewlens.highlight import Highlighter, smooth
from reviewlens.highlight.highlighter import Marked
from reviewlens.messages import ModelRef
from reviewlens.models.model import Model, Rows, Tagger
from reviewlens.reading import read, tokenize
from reviewlens.results import Findings
from reviewlens.settings import ExplainSettings
from reviewlens.text import Document
from reviewlens.text.document import clause_starts, word_counts
from reviewlens.verdicts import Judge, Verdicts

# For estimates of cost.
CHARACTERS_PER_WORD, TOKENS_PER_WORD, WORDS_PER_SENTENCE = 5, 1.4, 20
SECONDS_PER_WORD = 1e-5


class Pipeline:
    """Scores, tags, attributes, smooths and highlights a batch of documents, each of which has words."""

    def __init__(
        self, model: Model, language: str, settings: ExplainSettings, lent: Model | None = None
    ) -> None:
        """`lent` is the tagger for a model that is not one itself."""
        self.model, self._settings, manifest = model, settings, model.bundle.manifest
        self.casual = isinstance(model, Tagger)  # How its texts are to be segmented.
        self.tagger = None if settings.phrases == "values" else model if self.casual else lent
        self.method = settings.method or model.methods[0]
        self.scope = settings.scope or manifest.scope
        self.judge = Judge(manifest, settings.classes)
        self._attributor = attributor(model, self.method, self.scope, language, settings)
        self._highlighter = Highlighter(language, manifest.thresholds.highlight, settings)
        choices = self.method, self.scope, budget_of(model, settings)
        self.ref = ModelRef(manifest.name, result_digest(model, self.tagger, settings, choices))
        longest = WORDS_PER_SENTENCE if self.scope == "sentence" else min(self._attributor.max_words, 512)
        passes = self._attributor.evaluations(np.arange(1, longest + 1)) / 2
        seconds = passes * model.seconds_per_token + (self.tagger or model).seconds_per_token
        self._word_seconds: list[float] = (seconds * TOKENS_PER_WORD + SECONDS_PER_WORD).tolist()

    def explain(self, documents: Sequence[Document]) -> Findings:
        passages, owners = self._passages(documents)
        counts = self._affordable(passages, owners)
        if any(cut_short := (counts < word_counts(documents)).tolist()):
            documents = list(map(Document.head, documents, counts.tolist()))
            passages, owners = self._passages(documents)
        logits, tags = self.read(documents, passages.words)
        verdicts = self.judge.decide(logits)
        attribution = self._attributor.attribute(passages, verdicts.targets[owners])
        smoothed = smooth(documents, attribution.values[:, 0])
        if (threshold := self.model.bundle.manifest.thresholds.relevance) is not None:
            verdicts = self.judge.rescore(verdicts, sums(smoothed, counts) - threshold)
        marked = self._highlight(documents, verdicts, attribution.values, smoothed, tags)
        return Findings(
            documents, cut_short, verdicts, passages.lengths, owners, attribution, smoothed, marked
        )

    def read(
        self, documents: Sequence[Document], words: Rows | None = None
    ) -> tuple[FloatArray, FloatArray | None]:
        """The model's (documents, labels) logits, and the tagger's (words, columns) probabilities."""
        logits, tags = read(self.model, documents, words or tokenize(self.model, documents))
        if self.tagger and self.tagger is not self.model:
            _, tags = read(self.tagger, documents, tokenize(self.tagger, documents))
        return logits, tags if self.tagger else None

    def logits(self, documents: Sequence[Document]) -> FloatArray:
        """(documents, labels), with nothing explained."""
        return read(self.model, documents, tokenize(self.model, documents))[0]

    def cost_seconds(self, characters: int) -> float:
        """A rough estimate for a text of this length."""
        words = characters // CHARACTERS_PER_WORD + 1
        return words * self._word_seconds[min(words, len(self._word_seconds)) - 1]

    def _highlight(
        self,
        documents: Sequence[Document],
        verdicts: Verdicts,
        values: FloatArray,
        smoothed: FloatArray,
        tags: FloatArray | None,
    ) -> list[Marked]:
        if tags is not None:
            return self._highlighter.by_tags(documents, tags, smoothed)
        if self.model.bundle.manifest.task == "sentiment":
            return self._highlighter.by_values(documents, values[:, 0], smoothed)
        return self._highlighter.by_classes(documents, values, verdicts.predictions)

    def _passages(self, documents: Sequence[Document]) -> tuple[Passages, IntArray]:
        """The stretches to explain, and the document that each is in."""
        stretches = [d.sentence_lengths if self.scope == "sentence" else [len(d.words)] for d in documents]
        passages = cut(
            tokenize(self.model, documents),
            np.fromiter(chain.from_iterable(stretches), np.int64),
            self._attributor.max_words,
            self.model.max_tokens,
            partial(clause_starts, documents),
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
