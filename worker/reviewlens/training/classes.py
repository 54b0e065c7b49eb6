"""Reviews with their classes, as the training loop reads them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from reviewlens.arrays import BoolArray, FloatArray, IntArray
from reviewlens.models.model import Rows
from reviewlens.training.scores import micro_f1


@runtime_checkable
class Adversarial(Protocol):
    def hardest(self, rows: Rows, loss: Callable[[Tensor], Tensor]) -> Tensor:
        """The logits, after a small change to the inputs that raises the loss."""


@dataclass(frozen=True)
class ClassDataset:
    """A `Dataset` for a network that maps `Rows` to (rows, labels) logits."""

    rows: Rows
    truth: BoolArray  # (reviews, labels)
    weights: FloatArray
    multilabel: bool

    def loss(self, network: nn.Module, batch: IntArray) -> Tensor:
        def loss(logits: Tensor) -> Tensor:
            return self._losses(logits, batch).mean()

        rows = self.rows.take(batch)
        return loss(network.hardest(rows, loss) if isinstance(network, Adversarial) else network(rows))

    def score(self, network: nn.Module, batch_size: int) -> tuple[float, float]:
        """Weighted accuracy, or micro F1 for many labels."""
        reviews = np.arange(len(self.truth))
        batches = np.array_split(reviews, -(-len(reviews) // batch_size))
        logits = torch.cat([network(self.rows.take(batch)) for batch in batches])
        loss = float(np.average(self._losses(logits, reviews).numpy(), weights=self.weights))
        if self.multilabel:
            return max(micro_f1(self.truth, logits.numpy() > cut) for cut in (-2, -1, 0)), -loss
        return float(np.average(self.truth[reviews, logits.argmax(1).numpy()], weights=self.weights)), -loss

    def _losses(self, logits: Tensor, batch: IntArray) -> Tensor:
        truth = torch.from_numpy(self.truth[batch]).float()
        if self.multilabel:
            return functional.binary_cross_entropy_with_logits(logits, truth, reduction="none").sum(1)
        return functional.cross_entropy(logits, truth, reduction="none")
