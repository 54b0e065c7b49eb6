"""The CNN in torch. It reads rows end to end, through the same windows as the ONNX graph."""

from collections.abc import Callable
from functools import reduce

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from reviewlens.arrays import IntArray, edges
from reviewlens.models.model import Rows
from reviewlens.models.vocabulary import NOTHING
from reviewlens.models.windows import Layout, layout_of
from reviewlens.training.cnn_designs import Shape


class Layer(nn.Module):
    def __init__(self, *sizes: int) -> None:
        super().__init__()
        bound = float(np.prod(sizes[:-1])) ** -0.5
        self.weight = nn.Parameter(torch.empty(sizes).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(sizes[-1]))


class CnnNetwork(nn.Module):
    """Its parameters have the names and shapes that `CnnGraph` reads."""

    def __init__(self, embedding: Tensor, shape: Shape, labels: int) -> None:
        super().__init__()
        self.shape = shape
        self.embedding = nn.Parameter(embedding)
        self.first = Layer(shape.widths[0], shape.dimensions, shape.filters[0])
        if len(shape.widths) > 1:
            self.second = Layer(shape.widths[1], *shape.filters)
        self.output = Layer(shape.filters[-1], labels)

    def forward(self, rows: Rows) -> Tensor:
        return self._classify(*self._embed(rows.ids), layout_of(rows.lengths, self.shape.widths))

    def hardest(self, rows: Rows, loss: Callable[[Tensor], Tensor]) -> Tensor:
        """The logits after a push along the loss's gradient, of about one size for every review."""
        vectors, places = self._embed(rows.ids)
        layout = layout_of(rows.lengths, self.shape.widths)
        logits = self._classify(vectors, places, layout)
        (worse,) = torch.autograd.grad(loss(logits), logits)
        (way,) = torch.autograd.grad(logits, vectors, functional.normalize(worse))
        way[places[-1]] = 0
        way *= self.shape.push * len(logits) ** 0.5 / way.norm().clamp(1e-12)
        if rows.ids.shape[1] == 1:  # Reviews share these vectors, and their pushes must not pile up on one.
            way = way.renorm(2, 0, self.shape.push)
        return self._classify(vectors + way, places, layout)

    def _classify(self, vectors: Tensor, places: IntArray, layout: Layout) -> Tensor:
        width, pool, positions = layout.first.shape
        taps = (vectors @ kernel for kernel in self.first.weight)  # A look-up table for this batch alone.
        reads = torch.from_numpy(places[layout.first].reshape(width, -1))
        first = reduce(torch.add, (tap.index_select(0, read) for tap, read in zip(taps, reads, strict=True)))
        last = (first if pool == 1 else first.view(pool, positions, -1).amax(0)) + self.first.bias
        if layout.second is not None:
            padded = functional.pad(last.relu(), (0, 0, 0, 1))
            windows = padded.index_select(0, torch.from_numpy(layout.second.ravel())).view(positions, -1)
            last = windows @ self.second.weight.flatten(0, 1) + self.second.bias
        starts = torch.from_numpy(edges(layout.counts)[:-1])
        peaks = functional.embedding_bag(torch.arange(positions), last, starts, mode="max").relu()
        peaks = functional.dropout(peaks, self.shape.peak_dropout, self.training)
        return peaks @ self.output.weight + self.output.bias

    def _embed(self, ids: IntArray) -> tuple[Tensor, IntArray]:
        """Vectors, and which of them each token has. One more token, last, is the padding."""
        if self.training:
            ids = ids * (torch.rand(ids.shape) >= self.shape.feature_dropout).numpy()
        ids = np.vstack([ids, np.full(ids.shape[1], NOTHING)])
        places = np.arange(len(ids))
        if ids.shape[1] == 1:
            distinct, places = np.unique(ids.ravel(), return_inverse=True)
            ids = distinct[:, None]
        known = ids != NOTHING
        starts = torch.from_numpy(edges(known.sum(1))[:-1])
        vectors = functional.embedding_bag(torch.from_numpy(ids[known]), self.embedding, starts, mode="sum")
        if ids.shape[1] > 1 and self.training:
            vectors = vectors / (1 - self.shape.feature_dropout)
        return functional.dropout(vectors, self.shape.vector_dropout, self.training), places
