"""The tagger of gated convolutions in torch. Its parameters have the names that `GatedTagger` reads."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from reviewlens.arrays import IntArray, edges, owners
from reviewlens.models.bundle import Bundle, Manifest
from reviewlens.models.gated import LABELS, dilated_windows
from reviewlens.models.model import Rows
from reviewlens.models.tags import COLUMNS
from reviewlens.models.vocabulary import NOTHING, SPELLINGS, Vocabulary
from reviewlens.models.weights import Weights, read_features, read_weights, save_weights
from reviewlens.text import Document
from reviewlens.training.loop import Recipe
from reviewlens.training.tagging.network import NamedNetwork, dropped

MOST_FEATURES = 80_000
DIMENSIONS, WIDTH, DILATIONS = 48, 64, (1, 2, 1, 4)
FEATURE_DROPOUT, DROPOUT, PUSH = 0.3, 0.1, 0.7


class GatedNetwork(NamedNetwork):
    max_tokens = 1_000
    fine_tuning = 0.1
    label_weight = 2.0
    recipe = Recipe(8, 256, 6e-3, weight_decay=0.1, epsilon=1e-5, least_steps=10, anneals=True)

    def __init__(self, features: Sequence[str], weights: Weights, dilations: Sequence[int]) -> None:
        super().__init__(weights)
        self._features, self._dilations = tuple(features), dilations

    @staticmethod
    def new(features: Sequence[str], embedding: Tensor) -> "GatedNetwork":
        shapes = {"projection": (embedding.shape[1], WIDTH), "vote": (WIDTH, LABELS)}
        biased = {"say": (WIDTH, 1), "tags": (WIDTH, COLUMNS)}
        for layer in range(len(DILATIONS)):
            shapes[f"{layer}.value"] = biased[f"{layer}.gate"] = 3 * WIDTH, WIDTH
        weights = {name: torch.randn(shape) * shape[0] ** -0.5 for name, shape in (shapes | biased).items()}
        weights |= {f"{name}.bias": torch.zeros(shape[1]) for name, shape in biased.items()}
        weights |= {"embedding": embedding, "prior": torch.zeros(LABELS)}
        return GatedNetwork(features, {name: tensor.numpy() for name, tensor in weights.items()}, DILATIONS)

    @staticmethod
    def trained(bundle: Bundle) -> "GatedNetwork":
        return GatedNetwork(read_features(bundle), read_weights(bundle), bundle.manifest.config["dilations"])

    def tokenize(self, documents: Sequence[Document]) -> Rows:
        return Vocabulary(self._features, SPELLINGS["grams"]).tokenize(documents)

    def save(self, folder: Path, manifest: Manifest) -> Bundle:
        manifest = replace(manifest, family="cnn-tagger", config={"dilations": list(self._dilations)})
        return save_weights(folder, manifest, self._features, self.arrays())

    def forward(self, rows: Rows) -> tuple[Tensor, Tensor]:
        return self._read(self._embed(rows.ids), rows.lengths)

    def loss(self, rows: Rows, measure: Callable[[Tensor, Tensor], Tensor]) -> Tensor:
        """The measure after each row's vectors are pushed a little, the way that hurts most."""
        vectors, row_of = self._embed(rows.ids), torch.from_numpy(owners(rows.lengths))
        (way,) = torch.autograd.grad(measure(*self._read(vectors, rows.lengths)), vectors)
        sizes = torch.zeros(len(rows.lengths)).index_add(0, row_of, way.square().sum(dim=1)).sqrt()
        return measure(*self._read(vectors + PUSH * way / sizes.clamp(1e-12)[row_of, None], rows.lengths))

    def _embed(self, ids: IntArray) -> Tensor:
        kept = 1.0
        if self.training:
            ids, kept = ids * (torch.rand(ids.shape) >= FEATURE_DROPOUT).numpy(), 1 - FEATURE_DROPOUT
        known = ids != NOTHING
        features, starts = torch.from_numpy(ids[known]).long(), torch.from_numpy(edges(known.sum(1))[:-1])
        return functional.embedding_bag(features, self.weight("embedding"), starts, mode="sum") / kept

    def _read(self, vectors: Tensor, lengths: IntArray) -> tuple[Tensor, Tensor]:
        x = functional.pad(vectors, (0, 0, 0, 1)) @ self.weight("projection")  # One more token, for padding.
        for layer, windows in enumerate(torch.from_numpy(dilated_windows(lengths, self._dilations))):
            seen = (
                dropped(x, DROPOUT * self.training).index_select(0, windows.ravel().long()).view(len(x), -1)
            )
            x = x + seen @ self.weight(f"{layer}.value") * self.dense(seen, f"{layer}.gate").sigmoid()
        x = dropped(x[:-1], DROPOUT * self.training)
        says = self.dense(x, "say").sigmoid()
        votes = torch.cat([x @ self.weight("vote") * says, says], dim=1)
        totals = torch.zeros(len(lengths), LABELS + 1)
        totals = totals.index_add(0, torch.from_numpy(owners(lengths)), votes)
        return totals[:, :LABELS] / (1 + totals[:, LABELS:]) + self.weight("prior"), self.dense(x, "tags")
