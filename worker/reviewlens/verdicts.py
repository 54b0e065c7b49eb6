"""From a review's logits to its label, its probabilities, and what there is to explain."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from reviewlens.arrays import FloatArray, IntArray
from reviewlens.attribution.scores import score
from reviewlens.errors import SettingsError
from reviewlens.messages import NEGATIVE, NEUTRAL, POSITIVE
from reviewlens.models.bundle import Manifest

SENTIMENTS = {-1: NEGATIVE, 0: NEUTRAL, 1: POSITIVE}


@dataclass(frozen=True)
class Verdicts:
    """What a model makes of each review of a batch."""

    classes: list[str]  # The columns of `probabilities`.
    labels: list[str | None]  # None if a multi-label model predicts nothing.
    scores: FloatArray  # (reviews, targets)
    probabilities: FloatArray  # (reviews, classes)
    targets: IntArray  # (reviews, targets, labels): the review's own first. Unused places hold zeros.
    listed: list[
        dict[str, int]
    ]  # The classes that a result lists under `labels`, with their targets' places.
    predicted: list[int]  # How many of the first targets are predictions.

    @property
    def predictions(self) -> list[tuple[str, ...]]:
        """Each review's predicted classes, in the order of its targets."""
        return [
            tuple(listed)[:count] if count > 1 or label is None else (label,)
            for label, listed, count in zip(self.labels, self.listed, self.predicted, strict=True)
        ]


class Judge:
    """Applies a bundle's thresholds. A sentiment model's classes are its polarities, not its stars."""

    def __init__(self, manifest: Manifest, also_explained: Sequence[str] = ()) -> None:
        self._task, self._thresholds = manifest.task, manifest.thresholds
        self._polarity = np.array(manifest.polarity)
        if self._task == "sentiment":
            signs = np.unique(self._polarity)
            self.classes = [SENTIMENTS[sign] for sign in signs.tolist()]
            self._members = self._polarity == signs[:, None]
        else:
            self.classes = list(manifest.labels)
            self._members = np.eye(len(self.classes), dtype=bool)
        self._targets = np.where(self._members, 1, 0 if self._task == "multilabel" else -1).astype(np.int8)
        if unknown := [name for name in also_explained if name not in self.classes]:
            raise SettingsError(
                f"{manifest.name} has no class {unknown[0]}. It has {', '.join(self.classes)}."
            )
        self._also = [self.classes.index(name) for name in dict.fromkeys(also_explained)]

    def decide(self, logits: FloatArray) -> Verdicts:
        """`logits` is (reviews, labels)."""
        probabilities = self._probabilities(logits.astype(np.float64))
        if self._task == "sentiment":
            own = np.vstack([self._polarity, self._targets[self._also]])
            targets = np.broadcast_to(own, (len(logits), *own.shape))
            scores = score(logits[:, None], targets)
            listed = {self.classes[index]: place for place, index in enumerate(self._also, 1)}
            labels = self._sentiments(scores[:, 0], probabilities)
            return Verdicts(
                self.classes,
                labels,
                scores,
                probabilities,
                targets,
                [listed] * len(logits),
                [1] * len(logits),
            )
        return self._classify(logits, probabilities)

    def rescore(self, verdicts: Verdicts, sentiment: FloatArray) -> Verdicts:
        """The verdicts under another (reviews,) sentiment score than the model's own."""
        scores = np.column_stack([sentiment, verdicts.scores[:, 1:]])
        return replace(verdicts, labels=self._sentiments(sentiment, verdicts.probabilities), scores=scores)

    def _sentiments(self, scores: FloatArray, probabilities: FloatArray) -> list[str | None]:
        """Stars make a scale, whose middle is neutral. A model with a label for neutral is believed too."""
        signs = (scores > self._thresholds.positive).astype(int) - (scores < self._thresholds.negative)
        if len(self.classes) == len(self._polarity) == 3:
            signs[probabilities[:, self.classes.index(NEUTRAL)] > 0.5] = 0
        return [SENTIMENTS[sign] for sign in signs.tolist()]

    def _classify(self, logits: FloatArray, probabilities: FloatArray) -> Verdicts:
        many = self._task == "multilabel"
        best = np.argsort(-logits, axis=1, kind="stable")[:, : self._thresholds.max_labels if many else 1]
        sure = np.take_along_axis(probabilities, best, 1) > (
            self._thresholds.label_probability if many else -1
        )
        predicted = sure.sum(axis=1).tolist()
        tops = [top[: max(count, 1)] for top, count in zip(best.tolist(), predicted, strict=True)]
        explained = [list(dict.fromkeys(top + self._also)) for top in tops]
        targets = np.zeros((len(logits), max(map(len, explained)), logits.shape[1]), np.int8)
        for review, indices in enumerate(explained):
            targets[review, : len(indices)] = self._targets[indices]
        listed = [
            {
                self.classes[index]: place
                for place, index in enumerate(indices)
                if place < count * many or index in self._also
            }
            for indices, count in zip(explained, predicted, strict=True)
        ]
        labels = [self.classes[top[0]] if count else None for top, count in zip(tops, predicted, strict=True)]
        return Verdicts(
            self.classes, labels, score(logits[:, None], targets), probabilities, targets, listed, predicted
        )

    def _probabilities(self, logits: FloatArray) -> FloatArray:
        if self._task == "multilabel":
            return np.exp(-np.logaddexp(0, -logits))
        shares: FloatArray = np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))
        if self._task == "sentiment":
            return np.stack([shares[:, members].sum(axis=1) for members in self._members], axis=1)
        return shares
