"""Slow, obvious versions of the transformer's methods."""

from contextlib import contextmanager
from itertools import combinations
from math import factorial

import numpy as np

DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


def shapley_by_definition(payoff, players):
    """`payoff` takes a sorted tuple of players."""
    values = np.zeros(players)
    for player in range(players):
        others = [other for other in range(players) if other != player]
        for size in range(players):
            weight = factorial(size) * factorial(players - size - 1) / factorial(players)
            for coalition in combinations(others, size):
                values[player] += weight * (payoff(tuple(sorted((*coalition, player)))) - payoff(coalition))
    return values


def relative_error(estimate, truth):
    return np.linalg.norm(estimate - truth) / np.linalg.norm(truth)


def attnlrp(model, ids, mask, directions):
    """Logits, and (rows, length) relevance, by autograd through a transformers model."""
    with _attnlrp_rules(model):
        embeddings = model.get_input_embeddings()(ids).detach().requires_grad_()
        logits = model(inputs_embeds=embeddings, attention_mask=mask).logits
        (logits * directions).sum().backward()
    return logits.detach().numpy(), (embeddings * embeddings.grad).sum(-1).detach().numpy()


@contextmanager
def _attnlrp_rules(model):
    import torch

    def share_of_gradient(share):
        return lambda _module, _inputs, y: y * share + (y * (1 - share)).detach()

    def constant_spread(module, inputs, _y):
        centred = inputs[0] - inputs[0].mean(-1, keepdim=True)
        spread = (centred.detach().square().mean(-1, keepdim=True) + module.eps).sqrt()
        return centred / spread * module.weight + module.bias

    def constant_ratio(_module, inputs, y):
        return inputs[0] * (y / (inputs[0] + 1e-30)).detach()

    shares = {"query": 0.25, "q_lin": 0.25, "key": 0.25, "k_lin": 0.25, "value": 0.5, "v_lin": 0.5}
    hooks = []
    for name, module in model.requires_grad_(False).named_modules():
        if (part := name.rpartition(".")[2]) in shares:
            hooks.append(module.register_forward_hook(share_of_gradient(shares[part])))
        elif isinstance(module, torch.nn.LayerNorm):
            hooks.append(module.register_forward_hook(constant_spread))
        elif part in ("activation", "intermediate_act_fn"):
            hooks.append(module.register_forward_hook(constant_ratio))
        elif (
            name == "classifier.dense"
        ):  # RoBERTa's head calls tanh as a function, so its gradient is undone.
            hooks.append(module.register_forward_hook(_before_tanh))
    try:
        yield
    finally:
        for hook in hooks:
            hook.remove()


def _before_tanh(_module, _inputs, x):
    ratio = (x.tanh() / x / (1 - x.tanh().square())).detach()
    return x * ratio + (x * (1 - ratio)).detach()
