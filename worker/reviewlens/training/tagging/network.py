"""What the taggers' networks share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from reviewlens.arrays import FloatArray
from reviewlens.models.bundle import Bundle, Manifest
from reviewlens.models.model import Rows
from reviewlens.models.weights import Weights
from reviewlens.text import Document
from reviewlens.training.loop import Recipe

MASKS = 61


class NamedNetwork(nn.Module, ABC):
    """Maps `Rows` to (rows, 3) logits and (tokens, columns) logits of tags, with a bundle's named weights."""

    max_tokens: int
    recipe: Recipe
    fine_tuning: float  # Its share of the recipe's learning rate, when it starts as a tagger already.
    label_weight: float  # What a review's label counts for in the loss, against one word's tags.

    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self._places = {name: place for place, name in enumerate(sorted(weights))}
        self.tensors = nn.ParameterList(torch.tensor(weights[name]) for name in self._places)

    @abstractmethod
    def tokenize(self, documents: Sequence[Document]) -> Rows:
        """One row a word."""

    @abstractmethod
    def save(self, folder: Path, manifest: Manifest) -> Bundle: ...

    def loss(self, rows: Rows, measure: Callable[[Tensor, Tensor], Tensor]) -> Tensor:
        """What to lower, given a measure of its two outputs."""
        return measure(*self(rows))

    def weight(self, name: str) -> Tensor:
        weight: Tensor = self.tensors[self._places[name]]
        return weight

    def dense(self, x: Tensor, name: str) -> Tensor:
        return torch.addmm(self.weight(f"{name}.bias"), x, self.weight(name))

    def arrays(self) -> dict[str, FloatArray]:
        return {name: self.weight(name).numpy(force=True) for name in self._places}


def dropped(x: Tensor, share: float) -> Tensor:
    """Dropout on (tokens, width), with a few masks taken in turn. One for each token is slow on a CPU."""
    if not share:
        return x
    masks = functional.dropout(x.new_ones(MASKS, x.shape[1]), share)
    return x * masks.repeat(-(-len(x) // MASKS), 1)[: len(x)]
