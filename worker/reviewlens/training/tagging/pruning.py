"""Fewer units in a feed-forward layer, after Hassibi and Stork, "Optimal Brain Surgeon"."""

import torch
from torch import Tensor

DAMPING = 1e-3  # Of the units' mean square. It keeps a unit that was never active from dividing by zero.


def pruned(products: Tensor, weights: Tensor, units: int) -> tuple[Tensor, Tensor]:
    """Which `units` to keep, and the (units + 1, outputs) weights with which they best stand in for all.

    `weights` reads the units, and last a constant 1. `products` is the sum of their outer products over a
    sample. The unit that the others make up for best goes first.
    """
    products, weights = products.double(), weights.double().clone()
    inverse = torch.linalg.inv(products + DAMPING * products.diagonal().mean() * torch.eye(len(products)))
    kept = torch.ones(len(weights), dtype=torch.bool)
    for _ in range(len(weights) - 1 - units):
        harm = torch.where(kept, weights.square().sum(dim=1) / inverse.diagonal(), torch.inf)
        unit = int(harm[:-1].argmin())
        shares = inverse[:, unit] / inverse[unit, unit]
        weights.addr_(shares, weights[unit].clone(), alpha=-1)
        inverse.addr_(shares, inverse[unit].clone(), alpha=-1)
        kept[unit] = False
    return kept[:-1], weights[kept].float()
