"""Whether the words that are valued most are the ones that the model leans on.

The two measures are those of the ERASER benchmark (DeYoung et al. 2020), with words deleted.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reviewlens.arrays import BoolArray, FloatArray, edges, owners
from reviewlens.attribution.scores import score
from reviewlens.models.model import Rows
from reviewlens.pipeline import Pipeline
from reviewlens.reading import read, tokenize
from reviewlens.text.document import Document, word_counts

PERCENTS = 10, 20, 50  # Of a review's words, rounded up. Each measure is the mean over these.


@dataclass(frozen=True)
class Faithfulness:
    """Mean falls in the probability of the predicted class."""

    comprehensiveness: float  # With the top words deleted. Higher is better.
    sufficiency: float  # With only the top words kept. Lower is better.


def faithfulness(pipeline: Pipeline, documents: Sequence[Document], values: FloatArray) -> Faithfulness:
    """`values` are the words', end to end: above zero is positive, or supports the predicted class."""
    words = tokenize(pipeline.model, documents)
    logits = read(pipeline.model, documents, words)[0]
    targets = pipeline.judge.decide(logits).targets[:, 0]
    sides = np.ones(len(documents))
    if pipeline.model.bundle.manifest.task == "sentiment":
        sides[score(logits, targets) < 0] = -1

    def probability(logits: FloatArray) -> float:
        return float(np.exp(-np.logaddexp(0, -sides * score(logits, targets))).mean())

    def fall(kept: BoolArray) -> float:
        rest = Rows(words.ids[np.repeat(kept, words.lengths)], words.lengths * kept)
        return probability(logits) - probability(read(pipeline.model, documents, rest)[0])

    counts = word_counts(documents)
    review_of = owners(counts)
    ranks = np.lexsort((-values * sides[review_of], review_of)).argsort() - edges(counts)[review_of]
    tops = [ranks * 100 < percent * counts[review_of] for percent in PERCENTS]
    return Faithfulness(
        float(np.mean([fall(~top) for top in tops])), float(np.mean([fall(top) for top in tops]))
    )


def random_values(documents: Sequence[Document]) -> FloatArray:
    """Values that choose words at random: the baseline to beat."""
    return np.random.default_rng(0).standard_normal(sum(len(document.words) for document in documents))
