"""A model's one pass over whole reviews, for their logits and, from a tagger, their words' tags."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from reviewlens.arrays import FloatArray, edges
from reviewlens.attribution.passages import cut
from reviewlens.models.model import Model, Rows, Tagger
from reviewlens.models.tags import word_tags
from reviewlens.text.document import Document, clause_starts, word_counts


def tokenize(model: Model, documents: Sequence[Document]) -> Rows:
    """One row a word, none longer than the model can read."""
    return model.tokenize(documents).clipped(model.max_tokens)


def read(model: Model, documents: Sequence[Document], words: Rows) -> tuple[FloatArray, FloatArray | None]:
    """(documents, labels) logits, and (words, columns) probabilities of tags.

    A review that is too long for the model gets the mean logits of its parts, weighted by their words.
    """
    counts, tags = word_counts(documents), None
    windows = cut(words, counts, np.inf, model.max_tokens, partial(clause_starts, documents))
    if isinstance(model, Tagger):
        logits, by_token = model.tag(windows.rows)
        tags = word_tags(by_token, words.lengths)
    else:
        logits = model.logits(windows.rows)
    if len(logits) == len(documents):
        return logits.astype(np.float64), tags
    shares = windows.lengths / counts[windows.parents]
    return np.add.reduceat(logits * shares[:, None], edges(np.bincount(windows.parents))[:-1]), tags
