"""The CNN's score and backtracking, against Captum's gradient x input on the same weights and IMDB reviews.

Both start from token ids and use one thread. Captum gets reviews sorted by length, frozen weights, and the
best of several batch sizes and memory formats. The weights are random, of the shape that `train` gives for
IMDB, unless --model names a trained bundle with two convolutions.
"""

import argparse
import tempfile
from collections import Counter
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from captum.attr import InputXGradient
from torch.nn import functional

from benchmarks.harness import cpu_seconds, rows
from reviewlens.arrays import edges
from reviewlens.models.bundle import Manifest, open_bundle
from reviewlens.models.cnn import CnnModel
from reviewlens.models.model import Rows
from reviewlens.models.runtime import choose_runtime
from reviewlens.models.vocabulary import SPELLINGS
from reviewlens.models.weights import read_weights, save_weights
from reviewlens.models.windows import POOL
from reviewlens.settings import ExplainSettings
from reviewlens.text import segment
from reviewlens.training.cnn_designs import DESIGNS, MOST_FEATURES
from reviewlens.training.cnn_network import CnnNetwork

FORMATS = {"channels first": torch.contiguous_format, "channels last": torch.channels_last}


def random_bundle(folder, documents):
    counts = Counter(chain.from_iterable(map(SPELLINGS["words"].features, documents)))
    features = [feature for feature, _ in counts.most_common(MOST_FEATURES["words"])]
    shape, _ = DESIGNS["words", 2]
    torch.manual_seed(0)
    embedding = functional.pad(torch.randn(MOST_FEATURES["words"], shape.dimensions), (0, 0, 1, 0))
    weights = {name: tensor.numpy() for name, tensor in CnnNetwork(embedding, shape, 2).state_dict().items()}
    config = {"spelling": "words", "word_weight": "sum"}
    manifest = Manifest(
        "random", "cnn", "sentiment", ("negative", "positive"), ("en",), (-1, 1), config=config
    )
    return save_weights(folder, manifest, features, weights)


def captum(weights, reviews, batch_size, memory_format):
    """Each review's score and token values, from one forward and one backward pass."""
    tensors = {name: torch.from_numpy(array) for name, array in weights.items()}
    kernels = {
        layer: tensors[f"{layer}.weight"].permute(2, 1, 0)[:, :, None].contiguous(memory_format=memory_format)
        for layer in ("first", "second")
    }
    scores, values = np.empty(len(reviews)), [None] * len(reviews)

    def convolve(x, layer):
        kernel = kernels[layer]
        return functional.conv2d(x, kernel, tensors[f"{layer}.bias"], padding=(0, kernel.shape[3] // 2))

    def forward(embedded, real, batch):
        x = embedded[:, None].permute(0, 3, 1, 2).contiguous(memory_format=memory_format)
        hidden = functional.max_pool2d(convolve(x, "first"), (1, POOL)).relu() * real
        peaks = functional.max_pool2d(convolve(hidden, "second") * real, (1, real.shape[3])).relu()
        logits = peaks.flatten(1) @ tensors["output.weight"] + tensors["output.bias"]
        score = logits[:, 1] - logits[:, 0]
        scores[batch] = score.detach().numpy()
        return score

    order = np.argsort([len(review) for review in reviews])
    for start in range(0, len(order), batch_size):
        batch = order[start : start + batch_size]
        ids = torch.nn.utils.rnn.pad_sequence([reviews[index] for index in batch], batch_first=True)
        ids = functional.pad(ids, (0, -ids.shape[1] % POOL))
        lengths = torch.tensor([len(reviews[index]) for index in batch])
        real = (torch.arange(0, ids.shape[1], POOL) < lengths[:, None])[:, None, None].float()
        embedded = functional.embedding(ids, tensors["embedding"]).requires_grad_()
        matrix = InputXGradient(partial(forward, real=real, batch=batch)).attribute(embedded)
        for index, row in zip(batch, matrix.detach().sum(2).numpy(), strict=True):
            values[index] = row[: len(reviews[index])]
    return scores, np.concatenate(values)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reviews", type=int, default=1500)
    parser.add_argument("--model", type=Path)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    documents = [segment(row["text"], "en") for row in rows("imdb", "test", arguments.reviews)]
    with tempfile.TemporaryDirectory() as folder:
        bundle = open_bundle(arguments.model) if arguments.model else random_bundle(Path(folder), documents)
        model = CnnModel(bundle, choose_runtime(ExplainSettings(device="cpu", threads=1)))
        weights = read_weights(bundle)
    words = model.tokenize(documents)
    bounds = edges(words.lengths)[edges(np.array([len(document.words) for document in documents]))]
    packed, directions = Rows(words.ids, np.diff(bounds)), np.tile([-1.0, 1.0], (len(documents), 1))
    reviews = torch.from_numpy(words.ids[:, 0]).long().split(packed.lengths.tolist())

    works = {"reviewlens": partial(model.relevance, packed, directions)} | {
        f"Captum, batches of {size}, {name}": partial(captum, weights, reviews, size, memory_format)
        for name, memory_format in FORMATS.items()
        for size in (8, 16, 32, 64)
    }
    rounds = [{name: cpu_seconds(work) for name, work in works.items()} for _ in range(4)]
    seconds = {name: min(spent[name] for spent in rounds) for name in works}
    best = min(list(seconds)[1:], key=seconds.get)
    (logits, ours), (scores, theirs) = works["reviewlens"](), works[best]()

    print("| tool | reviews a CPU second | CPU time against reviewlens |\n|---|---|---|")
    for name, spent in seconds.items():
        print(f"| {name} | {len(documents) / spent:,.0f} | {spent / seconds['reviewlens']:.1f} |")
    print(
        f"\n{seconds[best] / seconds['reviewlens']:.1f} times as fast as the best Captum, on "
        f"{len(documents):,} reviews of {packed.lengths.mean():.0f} tokens on average. Scores differ by "
        f"at most {np.abs(logits @ [-1, 1] - scores).max():.0e}, and values by "
        f"{np.linalg.norm(ours - theirs) / np.linalg.norm(theirs):.0e} in relative L2."
    )


if __name__ == "__main__":
    main()
