"""The training loop of every family: AdamW, a running average of the weights, and early stopping."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from itertools import islice
from typing import Protocol, TypeVar, runtime_checkable

import numpy as np
import torch
from rich.progress import Progress
from torch import Tensor, nn
from torch.nn import functional

from reviewlens.arrays import BoolArray, FloatArray, IntArray
from reviewlens.models.model import Rows
from reviewlens.training.scores import micro_f1

Network = TypeVar("Network", bound=nn.Module)  # Maps Rows to (rows, labels) logits.

WARM_UP_STEPS = 20
PATIENCE = 2  # Epochs without a better validation score before training stops.


@runtime_checkable
class Adversarial(Protocol):
    def hardest(self, rows: Rows, loss: Callable[[Tensor], Tensor]) -> Tensor:
        """The logits, after a small change to the inputs that raises the loss."""


@dataclass(frozen=True)
class Recipe:
    """A family's optimiser settings."""

    epochs: int
    batch_size: int
    learning_rate: float
    weight_decay: float = 0.0
    epsilon: float = 1e-8
    least_steps: int = 100  # An epoch over a small file goes round it until it has made this many.


@dataclass(frozen=True)
class Lesson:
    """Tokenized reviews with their answers."""

    rows: Rows
    truth: BoolArray  # (reviews, labels)
    weights: FloatArray  # (reviews,) how much each counts, about 1 on average.
    multilabel: bool


def fit(
    network: Network, training: Lesson, validation: Lesson, recipe: Recipe, seed: int, progress: Progress
) -> Network:
    """The averaged network at its best on the validation rows."""
    optimizer = torch.optim.AdamW(
        network.parameters(),
        recipe.learning_rate,
        eps=recipe.epsilon,
        weight_decay=recipe.weight_decay,
        fused=True,
    )
    warm_up = torch.optim.lr_scheduler.LinearLR(optimizer, 0.05, total_iters=WARM_UP_STEPS)
    batches = _batches(training.weights, recipe.batch_size, np.random.default_rng(seed))
    steps = max(len(training.weights) // recipe.batch_size, recipe.least_steps)
    average = deepcopy(network).eval().requires_grad_(False)
    best, best_epoch, best_score = average, 0, (-np.inf, -np.inf)
    network.train()
    for epoch in range(1, recipe.epochs + 1):
        bar = progress.add_task(f"Epoch {epoch}", total=steps)
        for step, batch in enumerate(islice(batches, steps), (epoch - 1) * steps):
            optimizer.zero_grad()
            _loss(network, training, batch).backward()
            optimizer.step()
            warm_up.step()
            for mean, latest in zip(average.parameters(), network.parameters(), strict=True):
                mean.lerp_(latest.detach(), max(1 / steps, 9 / (9 + step)))
            progress.advance(bar)
        score = _score(average, validation, recipe.batch_size)
        progress.remove_task(bar)
        progress.console.print(f"Epoch {epoch}: validation score {score[0]:.4f}, loss {-score[1]:.4f}")
        if score > best_score:
            best, best_epoch, best_score = deepcopy(average), epoch, score
        elif epoch - best_epoch >= PATIENCE:
            break
    return best


def _batches(weights: FloatArray, size: int, random: np.random.Generator) -> Iterator[IntArray]:
    """Endless shuffled batches, in which a review comes up as often as its weight says."""
    while True:
        repeats = (weights + random.random(len(weights))).astype(np.int64)
        order = random.permutation(np.repeat(np.arange(len(weights)), repeats))
        yield from np.array_split(order, max(len(order) // size, 1))


def _loss(network: nn.Module, lesson: Lesson, batch: IntArray) -> Tensor:
    def loss(logits: Tensor) -> Tensor:
        return _losses(logits, lesson, batch).mean()

    rows = lesson.rows.take(batch)
    return loss(network.hardest(rows, loss) if isinstance(network, Adversarial) else network(rows))


def _losses(logits: Tensor, lesson: Lesson, batch: IntArray) -> Tensor:
    truth = torch.from_numpy(lesson.truth[batch]).float()
    if lesson.multilabel:
        return functional.binary_cross_entropy_with_logits(logits, truth, reduction="none").sum(1)
    return functional.cross_entropy(logits, truth, reduction="none")


def _score(network: nn.Module, lesson: Lesson, batch_size: int) -> tuple[float, float]:
    """Weighted accuracy, or micro F1 for many labels; then minus the loss, to break ties."""
    reviews = np.arange(len(lesson.truth))
    batches = np.array_split(reviews, -(-len(reviews) // batch_size))
    logits = torch.cat([network(lesson.rows.take(batch)) for batch in batches])
    loss = float(np.average(_losses(logits, lesson, reviews).numpy(), weights=lesson.weights))
    if lesson.multilabel:
        return max(micro_f1(lesson.truth, logits.numpy() > cut) for cut in (-2, -1, 0)), -loss
    return float(np.average(lesson.truth[reviews, logits.argmax(1).numpy()], weights=lesson.weights)), -loss
