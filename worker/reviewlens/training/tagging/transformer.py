"""The transformer tagger in torch. Its parameters have the names and shapes that `Encoder` reads."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from reviewlens.arrays import IntArray, edges, owners, ranges
from reviewlens.models.bundle import Bundle, Manifest, save_bundle
from reviewlens.models.description import read_json
from reviewlens.models.model import Rows
from reviewlens.models.subwords import TOKENIZER, Subwords, read_tokenizer
from reviewlens.models.tags import COLUMNS
from reviewlens.models.transformer.checkpoint import Shape, Weights, read_checkpoint
from reviewlens.models.transformer.convert import sizes_of
from reviewlens.models.weights import WEIGHTS, in_int8, read_weights
from reviewlens.text import Document
from reviewlens.training.loop import Recipe
from reviewlens.training.tagging.network import NamedNetwork, dropped
from reviewlens.training.tagging.pruning import pruned

POSITIONS = 256
DROPOUT = 0.1
TOKEN_STEP = 64  # Each new number of tokens costs a CPU a new kernel, so they come in multiples of this.
SIMILAR = 1.4  # Rows whose lengths are within this factor share a rectangle, for attention.
LARGE_WIDTH = 512
SMALL = Recipe(epochs=4, batch_size=32, learning_rate=2e-4, weight_decay=0.01, least_steps=10, anneals=True)
LARGE = Recipe(epochs=3, batch_size=20, learning_rate=6e-5, weight_decay=0.01, least_steps=10, anneals=True)
ACTIVATIONS = {"gelu": nn.GELU(), "gelu_tanh": nn.GELU("tanh"), "relu": nn.ReLU(), "tanh": nn.Tanh()}


class TransformerNetwork(NamedNetwork):
    """Reads rows end to end. Only attention sees padding, among rows of about one length."""

    fine_tuning = 0.5
    label_weight = 0.5

    def __init__(self, shape: Shape, weights: Weights, tokenizer: Tokenizer) -> None:
        super().__init__(weights)
        self.shape, self._tokenizer, self._subwords = shape, tokenizer, Subwords(tokenizer)
        self.max_tokens = len(weights["positions"]) - len(self._subwords.prefix + self._subwords.suffix)
        self.recipe = SMALL
        if weights["words"].shape[1] >= LARGE_WIDTH:  # Its lowest third gains little, and costs much.
            self.recipe = LARGE
            frozen = {"words", "positions", "norm", *map(str, range(shape.layers // 3))}
            for name in weights:
                self.weight(name).requires_grad_(name.partition(".")[0] not in frozen)

    @staticmethod
    def pretrained(source: Path) -> "TransformerNetwork":
        """A transformers encoder, with new heads."""
        shape, weights = read_checkpoint(source, read_json(source / "config.json"), head=False)
        width = weights["words"].shape[1]
        weights["positions"] = weights["positions"][:POSITIONS]
        for name, outputs in ("pooler", width), ("classifier", 3), ("tags", COLUMNS):
            weights[name] = (torch.randn(width, outputs) * 0.02).numpy()
            weights[f"{name}.bias"] = np.zeros(outputs, np.float32)
        return TransformerNetwork(shape, weights, read_tokenizer(source))

    @staticmethod
    def trained(bundle: Bundle) -> "TransformerNetwork":
        shape, weights = Shape(**bundle.manifest.config["shape"]), read_weights(bundle)
        return TransformerNetwork(shape, weights, read_tokenizer(bundle.folder))

    def tokenize(self, documents: Sequence[Document]) -> Rows:
        return self._subwords.tokenize(documents)

    def save(self, folder: Path, manifest: Manifest) -> Bundle:
        weights = self.arrays()
        stored = dict(weights)
        for name, matrix in weights.items():
            if matrix.ndim == 2 and (name[0].isdigit() or name == "words"):
                stored |= in_int8(name, matrix, axis=1 if name == "words" else 0)
        (folder / WEIGHTS).write_bytes(save(stored))
        self._tokenizer.save(str(folder / TOKENIZER), pretty=False)
        manifest = replace(manifest, family="transformer-tagger", config=sizes_of(self.shape, weights))
        return save_bundle(folder, manifest, [TOKENIZER, WEIGHTS])

    @torch.no_grad()
    def prune(self, sample: Iterable[Rows], units: int) -> None:
        """Leave each feed-forward layer at most `units` wide, and as near as can be to what it was."""
        products: dict[int, Tensor] = {}

        def observe(layer: int, wide: Tensor) -> None:
            active = functional.pad(wide.float(), (0, 1), value=1)
            with torch.autocast(wide.device.type, enabled=False):
                products[layer] = products.get(layer, 0) + (active.T @ active).cpu()

        for rows in sample:
            self.eval()(rows, observe)
        for layer, own in products.items():
            names = [f"{layer}.{part}{bias}" for part in ("expand", "contract") for bias in ("", ".bias")]
            expand, expand_bias, contract, bias = map(self.weight, names)
            kept, refitted = pruned(own, torch.vstack([contract, bias]).cpu(), units)
            refitted = refitted.to(bias.device)
            expand.data, expand_bias.data = expand[:, kept].contiguous(), expand_bias[kept]
            contract.data, bias.data = refitted[:-1].clone(), refitted[-1].clone()

    def forward(
        self, rows: Rows, observe: Callable[[int, Tensor], None] | None = None
    ) -> tuple[Tensor, Tensor]:
        """`observe` is shown each layer's feed-forward units."""
        prefix, suffix, device = self._subwords.prefix, self._subwords.suffix, self.tensors[0].device
        lengths = rows.lengths + len(prefix) + len(suffix)
        starts, total = edges(lengths)[:-1], int(lengths.sum())
        inner = ranges(starts + len(prefix), rows.lengths)
        ids, positions = np.zeros((2, -(-total // TOKEN_STEP) * TOKEN_STEP), np.int64)
        ids[inner], positions[:total] = rows.ids, ranges(0 * starts, lengths)
        ids[starts[:, None] + np.arange(len(prefix))] = prefix
        ids[(starts + lengths)[:, None] + np.arange(-len(suffix), 0)] = suffix
        groups = _Groups(lengths, len(ids), device)

        words, places = (torch.as_tensor(indices, device=device) for indices in (ids, positions))
        x = functional.embedding(words, self.weight("words"))
        x = self._norm(x + functional.embedding(places, self.weight("positions")), "norm")
        share = DROPOUT * self.training
        with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device)):
            for layer in range(self.shape.layers):
                projected = [self.dense(x, f"{layer}.{part}") for part in ("query", "key", "value")]
                heard = groups.attend(torch.cat(projected, dim=1), self.shape.heads)
                x = self._norm(x + dropped(self.dense(heard, f"{layer}.mix"), share), f"{layer}.mix_norm")
                wide = ACTIVATIONS[self.shape.activation](self.dense(x, f"{layer}.expand"))
                if observe:
                    observe(layer, wide[:total])
                narrow = dropped(self.dense(wide, f"{layer}.contract"), share)
                x = self._norm(x + narrow, f"{layer}.contract_norm")
        pooled = ACTIVATIONS[self.shape.pooler_activation](self.dense(x[starts], "pooler"))
        return self.dense(pooled, "classifier").cpu(), self.dense(x, "tags")[inner].cpu()

    def _norm(self, x: Tensor, name: str) -> Tensor:
        gain, bias = self.weight(name), self.weight(f"{name}.bias")
        return functional.layer_norm(x, gain.shape, gain, bias, self.shape.epsilon)


class _Groups:
    """Rectangles of rows of similar lengths."""

    def __init__(self, lengths: IntArray, tokens: int, device: torch.device) -> None:
        starts, sizes = edges(lengths)[:-1], (np.log(lengths.clip(min=12)) / np.log(SIMILAR)).astype(int)
        reads, self._masks = [], []
        back, filled = np.zeros(tokens, np.int64), 0
        for members in (np.flatnonzero(sizes == size) for size in np.unique(sizes)):
            own, width = lengths[members], int(lengths[members].max())
            present = np.arange(width) < own[:, None]
            reads.append(((starts[members, None] + np.arange(width)) * present).ravel())
            back[ranges(starts[members], own)] = filled + owners(own) * width + ranges(0 * own, own)
            self._masks.append(torch.as_tensor(present, device=device))
            filled += present.size
        self._reads, self._back = (torch.as_tensor(x, device=device) for x in (np.concatenate(reads), back))

    def attend(self, projected: Tensor, heads: int) -> Tensor:
        """(tokens, 3 × width) queries, keys and values to (tokens, width)."""
        parts = projected.index_select(0, self._reads).float().split([mask.numel() for mask in self._masks])
        heard = []
        for part, mask in zip(parts, self._masks, strict=True):
            q, k, v = part.view(*mask.shape, 3, heads, -1).permute(2, 0, 3, 1, 4)
            with torch.autocast(q.device.type, enabled=False):  # In bfloat16 a CPU is slower at this.
                mixed = functional.scaled_dot_product_attention(q, k, v, mask[:, None, None])
            heard.append(mixed.transpose(1, 2).reshape(mask.numel(), -1))
        return torch.cat(heard).index_select(0, self._back)


def _has_bfloat16(device: torch.device) -> bool:
    """Where the hardware has it, it trains three times as fast. Elsewhere it is far slower."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())
