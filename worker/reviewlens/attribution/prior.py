"""A Gaussian-process prior over games, under which Shapley values have a closed form.

The covariance of two coalitions' payoffs is a product over the words of
1 + scale · (z - centre) · (z' - centre), where z is 1 if the coalition has the word. A word with a larger
scale is expected to matter more, alone and with others. With one coalition fixed that is a product game,
whose Shapley values are an integral in one variable.
"""

from dataclasses import dataclass

import numpy as np

from reviewlens.arrays import BoolArray, FloatArray

OFFSET = 10.0  # The variance of a constant that is added to every payoff, and changes no value.
_nodes, _weights = np.polynomial.legendre.leggauss(8)
NODES, WEIGHTS = (_nodes + 1) / 2, _weights / 2


@dataclass(frozen=True)
class Prior:
    """Covariances are in units of a typical payoff's variance."""

    scales: FloatArray  # (words,), each below 1 / (centre · (1 - centre)).
    centre: float
    noise: float  # The variance of what the prior does not model, such as int8 rounding.
    additive: float = 0.0  # The weight of a second, purely additive game beside the product.

    def covariance(self, left: BoolArray, right: BoolArray) -> FloatArray:
        """(len(left), len(right)), between payoffs."""
        both, one, neither = np.log(self._factors())
        exponent = (left * (both + neither - 2 * one)) @ right.T.astype(np.float64)
        exponent += (left @ (one - neither) + neither.sum())[:, None] + right @ (one - neither)
        covariance: FloatArray = np.exp(exponent) + self._effects(left) @ (right - 0.5).T + OFFSET
        return covariance

    def value_covariance(self, coalitions: BoolArray) -> FloatArray:
        """(coalitions, words), between a payoff and a Shapley value."""
        both, one, neither = self._factors()
        inside, outside = one + NODES[:, None] * (both - one), neither + NODES[:, None] * (one - neither)
        products = np.exp(coalitions @ np.log(inside / outside).T + np.log(outside).sum(axis=1)) * WEIGHTS
        gains: FloatArray = np.where(
            coalitions, products @ ((both - one) / inside), products @ ((one - neither) / outside)
        )
        gains += self._effects(coalitions)
        return gains

    def values(self, coalitions: BoolArray, payoffs: FloatArray) -> FloatArray:
        """(words,): the expected Shapley values, given (coalitions,) payoffs."""
        covariance = self.covariance(coalitions, coalitions) + self.noise * np.eye(len(coalitions))
        return self.value_covariance(coalitions).T @ np.linalg.solve(covariance, payoffs - payoffs.mean())

    def _effects(self, coalitions: BoolArray) -> FloatArray:
        return (coalitions - 0.5) * (self.additive * self.scales)

    def _factors(self) -> FloatArray:
        """(3, words): a word's factor when both coalitions have it, when one has, and when neither has."""
        present, absent = 1 - self.centre, -self.centre
        factors: FloatArray = 1 + np.outer(
            [present * present, present * absent, absent * absent], self.scales
        )
        factors /= (factors[0] + factors[2]) / 2
        return factors
