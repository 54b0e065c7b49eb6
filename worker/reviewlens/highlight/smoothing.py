"""Window-of-three smoothing, which joins a strong word to its neighbours."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from reviewlens.arrays import FloatArray, edges
from reviewlens.text.document import Document


def smooth(documents: Sequence[Document], values: FloatArray) -> FloatArray:
    """Average each of the (words,) values with the strongest one in a window of three.

    Windows read the unsmoothed values, and shift inward at the edges of a clause, so none crosses one.
    Of two values that are equally strong, the negative one wins.
    """
    lengths = np.fromiter(chain.from_iterable(document.clause_lengths for document in documents), np.int64)
    bounds = edges(lengths)
    first, last = np.repeat(bounds[:-1], lengths), np.repeat(bounds[1:] - 1, lengths)
    left = np.maximum(np.minimum(np.arange(len(values)) - 1, last - 2), first)
    window = values[np.minimum(left + np.arange(3)[:, None], last)]
    highest, lowest = window.max(axis=0), window.min(axis=0)
    smoothed: FloatArray = (values + np.where(highest > -lowest, highest, lowest)) / 2
    return smoothed
