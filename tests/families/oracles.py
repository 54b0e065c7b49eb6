"""Slow, obvious versions of the two small families."""

import numpy as np
import torch
from torch.nn import functional

from reviewlens.models.windows import POOL


def loop_lrp(inputs, weights):
    """The output for one pass of up to 20 numbers, and the relevance of each of its 20 inputs."""
    x = [*inputs, *[0.0] * (20 - len(inputs))]
    w, b = weights["hidden.weight"].tolist(), weights["hidden.bias"].tolist()
    v, c = weights["output.weight"][0].tolist(), float(weights["output.bias"][0])
    hidden = [max(sum(x[i] * w[h][i] for i in range(20)) + b[h], 0) for h in range(10)]
    relevance = [
        sum((x[i] * w[h][i] + b[h] / 20) * v[h] for h in range(10) if hidden[h] > 0) + c / 20
        for i in range(20)
    ]
    return sum(hidden[h] * v[h] for h in range(10)) + c, relevance


def autograd_backtracking(ids, direction, weights):
    """One row's logits, and gradient times embedding, from torch's stock layers in double precision."""
    tensors = {name: torch.from_numpy(array).double() for name, array in weights.items()}

    def convolve(x, layer):
        kernel = tensors[f"{layer}.weight"].permute(2, 1, 0)
        return functional.conv1d(x, kernel, tensors[f"{layer}.bias"], padding="same").relu()

    embedded = tensors["embedding"][torch.from_numpy(ids).long()].sum(1).requires_grad_()
    pool = POOL if "second.weight" in tensors else 1
    hidden = convolve(functional.pad(embedded.T, (0, -len(ids) % pool if len(ids) else pool)), "first")
    if pool > 1:
        hidden = convolve(hidden.view(len(hidden), -1, pool).amax(2), "second")
    logits = (
        hidden.flip(1).max(1).values @ tensors["output.weight"] + tensors["output.bias"]
    )  # The last of equals.
    (logits @ torch.from_numpy(direction).double()).backward()
    return logits.detach().numpy(), (embedded.grad * embedded).detach().numpy()


def loop_spread_weights(matrix):
    """Equations 1 and 2, for the tokens of one row."""
    spreads = [np.sqrt(sum((x - np.median(row)) ** 2 for x in row) / len(row)) for row in matrix]
    by_mean = [sum(row) / len(row) * spread for row, spread in zip(matrix, spreads, strict=True)]
    largest = max(map(abs, by_mean))
    return [
        first if 0.2 <= abs(first) / largest <= 0.4 else np.median(row) * spread
        for row, spread, first in zip(matrix, spreads, by_mean, strict=True)
    ]


def loop_cnn_lrp(ids, direction, weights):
    """LRP's basic rule, layer by layer, through one convolution: each input gets its share of the output."""
    embedded, kernel = weights["embedding"][ids].sum(1).astype(float), weights["first.weight"]
    padded, relevance = np.pad(embedded, ((len(kernel) // 2,), (0,))), np.zeros(len(ids) + len(kernel) - 1)
    for number, (bias, reach) in enumerate(
        zip(weights["first.bias"], weights["output.weight"] @ direction, strict=True)
    ):
        parts = [(padded[at : at + len(kernel)] * kernel[:, :, number]).sum(1) for at in range(len(ids))]
        winner = int(np.argmax([part.sum() for part in parts]))
        output = parts[winner].sum() + bias
        relevance[winner : winner + len(kernel)] += parts[winner] / output * (max(output, 0) * reach)
    return relevance[len(kernel) // 2 :][: len(ids)]
