"""Shapley values from a few coalitions' payoffs. Nothing here knows of text or models."""

from math import comb

import numpy as np

from reviewlens.arrays import BoolArray, FloatArray, IntArray
from reviewlens.attribution.plans import every_coalition, plan
from reviewlens.attribution.prior import Prior

MOST_ESTIMATED = 4_096  # Coalitions in one estimate, which takes time with their cube.
# Fitted on enumerated games from training reviews. The error is flat around all four.
TOTAL_SCALE, CENTRE, NOISE_PER_WORD, ADDITIVE = 7.0, 0.8, 0.0007, 1.0


def coalition_count(words: IntArray, budget: int) -> IntArray:
    """How many coalitions games of these sizes get, at `budget` a word."""
    every, allowed = 2 ** np.minimum(words, 32), np.maximum(words * budget, 2)
    return np.where(every <= allowed, every, np.minimum(allowed, MOST_ESTIMATED))


def coalitions_for(words: int, count: int) -> BoolArray:
    """(count, words): the first is empty, and the last is full."""
    return every_coalition(words) if count == 2**words else plan(words, count)


def shapley_values(coalitions: BoolArray, payoffs: FloatArray) -> FloatArray:
    """(words,): each word's share of the last payoff less the first. Exact if every coalition is there."""
    count, words = coalitions.shape
    if count == 2**words:
        weights = np.array([1 / (words * comb(words - 1, others)) for others in range(words)] + [0])
        sizes = coalitions.sum(axis=1, keepdims=True)
        exact: FloatArray = payoffs @ np.where(coalitions, weights[sizes - 1], -weights[sizes])
        return exact
    first = np.abs(_estimate(coalitions, payoffs, np.ones(words)))
    # The words that matter are the ones that interact, so a second fit gives them more of the prior.
    return _estimate(coalitions, payoffs, first + first.mean() + 1e-12)


def _estimate(coalitions: BoolArray, payoffs: FloatArray, importance: FloatArray) -> FloatArray:
    scales = np.minimum(TOTAL_SCALE * importance / importance.sum(), 3)
    values = Prior(scales, CENTRE, NOISE_PER_WORD * min(len(scales), 50), ADDITIVE).values(
        coalitions, payoffs
    )
    adding_up: FloatArray = values + (payoffs[-1] - payoffs[0] - values.sum()) / len(values)
    return adding_up
