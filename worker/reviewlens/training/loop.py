"""The training loop of every family: AdamW, a running average of the weights, and early stopping."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np
import torch
from rich.progress import Progress
from torch import Tensor, nn

from reviewlens.arrays import FloatArray, IntArray

Network = TypeVar("Network", bound=nn.Module)

WARM_UP_STEPS, WARM_UP_SHARE = 20, 0.05
PATIENCE = 2  # Epochs without a better validation score before training stops.


@dataclass(frozen=True)
class Recipe:
    """A family's optimiser settings."""

    epochs: int
    batch_size: int
    learning_rate: float
    weight_decay: float = 0.0
    epsilon: float = 1e-8
    least_steps: int = 100  # An epoch over a small file goes round it until it has made this many.
    anneals: bool = False  # Whether the rate falls to zero over the epochs, and gradients are clipped.


class Dataset(Protocol):
    """Reviews, and what a network should make of them."""

    @property
    def weights(self) -> FloatArray:
        """(reviews,) how much each counts, about 1 on average."""

    def loss(self, network: nn.Module, batch: IntArray) -> Tensor: ...

    def score(self, network: nn.Module, batch_size: int) -> tuple[float, float]:
        """A figure to raise; then minus the loss, to break ties."""


def fit(
    network: Network,
    training: Dataset,
    validation: Dataset,
    recipe: Recipe,
    seed: int,
    progress: Progress,
    checkpoint: Path | None = None,
) -> Network:
    """The averaged network at its best on the validation rows. It goes on from any `checkpoint`."""
    steps = max(len(training.weights) // recipe.batch_size, recipe.least_steps)
    learnt = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(
        learnt, recipe.learning_rate, eps=recipe.epsilon, weight_decay=recipe.weight_decay, fused=True
    )
    average, best = deepcopy(network).eval(), deepcopy(network).eval()
    means = [parameter.requires_grad_(False) for parameter in average.parameters() if parameter.requires_grad]
    kept: dict[str, Any] = {"network": network, "average": average, "best": best, "optimizer": optimizer}
    scores = _resume(checkpoint, kept) if checkpoint and checkpoint.exists() else []
    batches = _batches(training.weights, recipe.batch_size, np.random.default_rng(seed))
    batches = islice(batches, len(scores) * steps, None)
    network.train()
    for done in range(len(scores), recipe.epochs):
        if scores and done - scores.index(max(scores)) > PATIENCE:
            break
        bar = progress.add_task(f"Epoch {done + 1}", total=steps)
        for step, batch in enumerate(islice(batches, steps), done * steps):
            optimizer.param_groups[0]["lr"] = _rate(recipe, step, recipe.epochs * steps)
            optimizer.zero_grad()
            training.loss(network, batch).backward()
            if recipe.anneals:
                nn.utils.clip_grad_norm_(learnt, 1.0, foreach=True)
            optimizer.step()
            for mean, latest in zip(means, learnt, strict=True):
                mean.lerp_(latest.detach(), max(1 / steps, 9 / (9 + step)))
            progress.advance(bar)
        with torch.no_grad():
            score = validation.score(average, recipe.batch_size)
        progress.remove_task(bar)
        progress.console.print(f"Epoch {done + 1}: validation score {score[0]:.4f}, loss {-score[1]:.4f}")
        if not scores or score > max(scores):
            best.load_state_dict(average.state_dict())
        scores.append(score)
        if checkpoint:
            _save(checkpoint, kept, scores)
    return best.requires_grad_(False)


def _rate(recipe: Recipe, step: int, steps: int) -> float:
    if recipe.anneals:
        return recipe.learning_rate * min((step + 1) / (WARM_UP_SHARE * steps), 1 - step / steps)
    return recipe.learning_rate * min(0.05 + 0.95 * step / WARM_UP_STEPS, 1)


def _batches(weights: FloatArray, size: int, random: np.random.Generator) -> Iterator[IntArray]:
    """Endless shuffled batches, in which a review comes up as often as its weight says."""
    while True:
        repeats = (weights + random.random(len(weights))).astype(np.int64)
        order = random.permutation(np.repeat(np.arange(len(weights)), repeats))
        yield from np.array_split(order, max(len(order) // size, 1))


def _save(checkpoint: Path, kept: dict[str, Any], scores: list[tuple[float, float]]) -> None:
    draft = checkpoint.with_suffix(".draft")
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    states = {name: part.state_dict() for name, part in kept.items()}
    torch.save(states | {"scores": scores, "random": torch.get_rng_state()}, draft)
    draft.replace(checkpoint)


def _resume(checkpoint: Path, kept: dict[str, Any]) -> list[tuple[float, float]]:
    """Restore the parts, and give the scores of the epochs so far."""
    stored = torch.load(checkpoint, weights_only=True)
    for name, part in kept.items():
        part.load_state_dict(stored[name])
    torch.set_rng_state(stored["random"])
    return list(stored["scores"])
