"""The one number that is explained: the log odds of some labels against others.

A target has an entry for each label: 1 if it counts for, -1 if against, 0 if neither. Logits are explained,
not probabilities, which flatten out as soon as the model is sure.
"""

import numpy as np

from reviewlens.arrays import BoolArray, FloatArray, IntArray


def score(logits: FloatArray, targets: IntArray) -> FloatArray:
    """(..., labels) to (...). With no label against, as in a multi-label model, it is the logit itself."""
    return _pooled(logits, targets > 0) - _pooled(logits, targets < 0)


def direction(targets: IntArray) -> FloatArray:
    """The linear stand-in for `score`: the mean logit for, less the mean logit against."""
    favour, oppose = (
        side / np.maximum(side.sum(-1, keepdims=True), 1) for side in (targets > 0, targets < 0)
    )
    weights: FloatArray = favour - oppose
    return weights


def _pooled(logits: FloatArray, chosen: BoolArray) -> FloatArray:
    total = np.logaddexp.reduce(np.where(chosen, logits.astype(np.float64), -np.inf), axis=-1)
    return np.where(chosen.any(axis=-1), total, 0.0)
