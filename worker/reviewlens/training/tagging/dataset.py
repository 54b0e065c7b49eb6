"""Tagged reviews, as the training loop reads them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn

from reviewlens.arrays import FloatArray, IntArray, edges, owners, ranges
from reviewlens.attribution.plans import every_coalition
from reviewlens.models import tags
from reviewlens.models.model import Rows
from reviewlens.training.tagging.network import NamedNetwork
from reviewlens.training.tagging.targets import JUDGES, LEAN, implied_sentiment, sentiment_target

FRAGMENT_SHARE = 0.5  # Of the reviews in a batch that have tags and several sentences.
SMOOTHING = 0.02  # Of labels. It keeps scores from growing without end.
GAMES, MOST_PLAYERS = 5, 14  # The sentences of a batch whose roughness is measured, and their most words.
LEAST_VARIANCE = 0.05  # About what dropout alone gives.
PAIRS = 0.1  # What interactions of two parts count for in roughness. Negation needs some.
HEAD_WEIGHTS = 1.0, 1.0, 0.3, 0.3, 1.0  # In the order of `tags.HEADS`.


@dataclass(frozen=True)
class Batch:
    """Reviews; then fragments, which have a sentiment but no tags; then coalitions, which have neither."""

    words: Rows  # One row a word.
    counts: IntArray  # (rows,) words in each.
    sentiments: Tensor  # (reviews and fragments, 4)
    tags: Tensor  # (the reviews' words, columns)

    @property
    def rows(self) -> Rows:
        return Rows(self.words.ids, np.diff(edges(self.words.lengths)[edges(self.counts)]))

    def by_word(self, by_token: Tensor) -> Tensor:
        """For each of the reviews' words, the mean of its tokens' logits, as in `tags.word_tags`."""
        lengths = self.words.lengths
        totals = torch.zeros(len(lengths), tags.COLUMNS).index_add(
            0, torch.from_numpy(owners(lengths)), by_token
        )
        return (totals / torch.from_numpy(lengths).clamp(min=1)[:, None])[: len(self.tags)]


@dataclass(frozen=True)
class TagDataset:
    """A `Dataset` for a `NamedNetwork`."""

    words: Rows  # One row a word, for all of the reviews.
    starts: IntArray  # (reviews,) each one's first word.
    counts: IntArray  # (reviews,) the words that are read.
    sentences: list[list[int]]  # Each review's `sentence_lengths`.
    sentiments: FloatArray  # (reviews, 4)
    tags: FloatArray  # (words, columns)
    weights: FloatArray
    label_weight: float
    smoothness: float = 0.0  # What `_roughness` counts for in the loss.

    def loss(self, network: nn.Module, batch: IntArray) -> Tensor:
        random = np.random.default_rng(batch)
        chosen = batch[self._has_fragments[batch] & (random.random(len(batch)) < FRAGMENT_SHARE)]
        fragments = [self._fragment(review, random) for review in chosen.tolist()]
        games = batch[: GAMES if self.smoothness else 0].tolist()
        coalitions = [
            words for review in games for words in _coalitions(self._sentence(review, random), random)
        ]
        made = self._batch(batch, fragments, coalitions)

        def measure(logits: Tensor, by_token: Tensor) -> Tensor:
            taught, played = logits.split([len(made.sentiments), len(coalitions)])
            loss = _loss(made, taught, made.by_word(by_token), self.label_weight)
            return loss + self.smoothness * _roughness(played) if games else loss

        assert isinstance(network, NamedNetwork)
        return network.loss(made.rows, measure)

    def score(self, network: nn.Module, batch_size: int) -> tuple[float, float]:
        """The mean of the accuracy of the score's sign and the F1 of opinion words."""
        counts, losses = np.zeros(4), []
        for reviews in np.array_split(np.arange(len(self.counts)), -(-len(self.counts) // batch_size)):
            batch = self._batch(reviews)
            logits, by_token = network(batch.rows)
            by_word = batch.by_word(by_token)
            losses.append(float(_loss(batch, logits, by_word, self.label_weight)))
            lean = batch.sentiments[:, LEAN].diff()[:, 0].round()
            known = batch.tags[:, tags.OPINION].any(dim=1)
            wanted, got = (table[known, tags.OPINION].argmax(dim=1) for table in (batch.tags, by_word))
            right, found = lean * (logits[:, 2] - logits[:, 0]) > 0, (wanted == got) & (got > 0)
            both = wanted.count_nonzero() + got.count_nonzero()
            counts += [int(n) for n in (right.sum(), lean.count_nonzero(), 2 * found.sum(), both)]
        return float((counts[::2] / np.maximum(counts[1::2], 1)).mean()), -float(np.mean(losses))

    def sample(self, reviews: int, batch_size: int) -> Iterator[Rows]:
        """Some reviews' tokens, in batches, drawn as training draws them."""
        chances = self.weights / self.weights.sum()
        for batch in np.random.default_rng(0).choice(
            len(chances), (reviews // batch_size, batch_size), p=chances
        ):
            yield self._batch(batch).rows

    @cached_property
    def _has_fragments(self) -> IntArray:
        several = np.array([len(lengths) > 1 for lengths in self.sentences])
        tagged: IntArray = several & self.tags[self.starts, tags.OPINION].any(axis=1)
        return tagged

    def _sentence(self, review: int, random: np.random.Generator) -> IntArray:
        bounds = np.unique(edges(np.array(self.sentences[review])).clip(max=self.counts[review]))
        sentence = random.integers(len(bounds) - 1)
        words: IntArray = self.starts[review] + np.arange(*bounds[sentence : sentence + 2])
        return words

    def _fragment(self, review: int, random: np.random.Generator) -> IntArray:
        """A sentence, half of the time with parts deleted, as Shapley sampling will show it to the model.

        An opinion stays or goes whole, so that the tags still say what the rest means.
        """
        words = self._sentence(review, random)
        if random.random() < 0.5:
            return words
        colours = self.tags[words, tags.OPINION].argmax(axis=1)
        parts = np.cumsum((colours == tags.PLAIN) | (np.diff(colours, prepend=0) != 0))
        kept: IntArray = words[(random.random(len(words) + 1) < random.random())[parts]]
        return kept

    def _batch(
        self, reviews: IntArray, fragments: Sequence[IntArray] = (), coalitions: Sequence[IntArray] = ()
    ) -> Batch:
        own = ranges(self.starts[reviews], self.counts[reviews])
        implied = [sentiment_target(*implied_sentiment(self.tags[words])) for words in fragments]
        return Batch(
            self.words.take(np.concatenate([own, *fragments, *coalitions])),
            np.array([*self.counts[reviews], *map(len, fragments), *map(len, coalitions)]),
            torch.from_numpy(np.vstack([self.sentiments[reviews], *implied])),
            torch.from_numpy(self.tags[own]).float(),
        )


def _loss(batch: Batch, logits: Tensor, by_word: Tensor, label_weight: float) -> Tensor:
    sides = logits[:, ::2]
    judges = torch.stack([logits[:, 1], sides.logsumexp(dim=1)], dim=1)
    sentiment = _cross_entropy(sides, _smoothed(batch.sentiments[:, LEAN]))
    sentiment = sentiment + _cross_entropy(judges, _smoothed(batch.sentiments[:, JUDGES]))
    tagging = sum(
        weight * _cross_entropy(by_word[:, head], batch.tags[:, head])
        for head, weight in zip(tags.HEADS, HEAD_WEIGHTS, strict=True)
    )
    tagged = batch.tags.any(dim=1).sum().clamp(min=1)
    return label_weight * sentiment / len(logits) + tagging / tagged


def _coalitions(words: IntArray, random: np.random.Generator) -> list[IntArray]:
    """Deals the words into three parts, and gives the eight unions of those, in `every_coalition`'s order."""
    words = words[:MOST_PLAYERS]
    parts = random.choice(3, len(words), p=random.dirichlet([2, 2, 2]))
    return [words[present[parts]] for present in every_coalition(3)]


def _roughness(logits: Tensor) -> Tensor:
    """The share of the variance of `_coalitions`' scores that comes from interactions between the parts.

    The less there is, the fewer samples Shapley values take. Interactions of all three parts count most,
    since sampling a coalition beside its complement cancels those of two.
    """
    sets = torch.from_numpy(every_coalition(3)).float()
    effects = (logits[:, 2] - logits[:, 0]).view(-1, 8) @ (-1) ** (sets @ sets.T) / 8
    variances, orders = effects[:, 1:].square(), sets[1:].sum(dim=1)
    rough = variances @ ((orders == 3) + PAIRS * (orders == 2))
    return (rough / (variances.sum(dim=1) + LEAST_VARIANCE)).mean()


def _smoothed(pairs: Tensor) -> Tensor:
    return pairs.lerp(pairs.flip(1), SMOOTHING / 2)


def _cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    return -(logits.log_softmax(dim=1) * targets).sum()
