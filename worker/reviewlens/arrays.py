"""Array types, and index arithmetic for runs of unequal length stored end to end."""

import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray[np.floating]
IntArray = NDArray[np.integer]
BoolArray = NDArray[np.bool_]


def edges(lengths: IntArray) -> IntArray:
    """(runs,) lengths to (runs + 1,) positions: run i is edges[i]:edges[i + 1]."""
    positions = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=positions[1:])
    return positions


def owners(lengths: IntArray) -> IntArray:
    """The run that each item is in."""
    return np.repeat(np.arange(len(lengths)), lengths)


def ranges(starts: IntArray, lengths: IntArray) -> IntArray:
    """Every range(start, start + length), end to end."""
    positions = edges(lengths)
    return np.arange(positions[-1]) + np.repeat(starts - positions[:-1], lengths)


def sums(items: FloatArray, lengths: IntArray) -> FloatArray:
    """The sum of each run. A run's sum does not depend on its neighbours, and an empty run gives 0."""
    return np.bincount(owners(lengths), items, len(lengths)).astype(np.float64, copy=False)
