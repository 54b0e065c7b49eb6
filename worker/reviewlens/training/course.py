"""What a family's trainer is given."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import chain, compress

import numpy as np
from rich.progress import Progress

from reviewlens.arrays import BoolArray, FloatArray, IntArray, edges
from reviewlens.models.bundle import Manifest
from reviewlens.models.model import Rows
from reviewlens.models.vocabulary import Spelling
from reviewlens.text.document import Document, word_counts
from reviewlens.training.classes import ClassDataset
from reviewlens.training.loop import Network, Recipe, fit
from reviewlens.training.settings import TrainSettings


@dataclass(frozen=True)
class Course:
    """Reviews with their answers. Those that are held out stop the training, and are never learnt from."""

    manifest: Manifest
    documents: list[Document]
    truth: BoolArray  # (reviews, labels)
    weights: FloatArray  # (reviews,)
    held_out: BoolArray  # (reviews,)
    settings: TrainSettings
    device: str  # For torch. The small families gain nothing from a GPU, and ignore it.
    progress: Progress

    @property
    def training_documents(self) -> list[Document]:
        return list(compress(self.documents, ~self.held_out))

    def features(self, spelling: Spelling, least_count: int) -> list[str]:
        """The features of the training rows, commonest first, each review counting as its weight."""
        counts: Counter[str] = Counter()
        weighted: dict[str, float] = defaultdict(float)
        for weight in np.unique(self.weights).tolist():
            documents = compress(self.documents, (self.weights == weight) & ~self.held_out)
            for feature, count in Counter(chain.from_iterable(map(spelling.features, documents))).items():
                counts[feature] += count
                weighted[feature] += count * weight
        common = (feature for feature, count in counts.items() if count >= least_count)
        return sorted(common, key=weighted.__getitem__, reverse=True)

    def whole_reviews(self, words: Rows) -> Rows:
        """One row a review, from one row a word."""
        counts = word_counts(self.documents)
        return Rows(words.ids, np.diff(edges(words.lengths)[edges(counts)]))

    def teach(self, network: Network, reviews: Rows, recipe: Recipe) -> Network:
        """Train a network on one row a review."""
        training, validation = (
            self._dataset(reviews, np.flatnonzero(part)) for part in (~self.held_out, self.held_out)
        )
        recipe = replace(recipe, epochs=self.settings.epochs or recipe.epochs)
        return fit(network, training, validation, recipe, self.settings.seed, self.progress)

    def _dataset(self, reviews: Rows, chosen: IntArray) -> ClassDataset:
        weights = self.weights[chosen]
        multilabel = self.manifest.task == "multilabel"
        return ClassDataset(reviews.take(chosen), self.truth[chosen], weights / weights.mean(), multilabel)
