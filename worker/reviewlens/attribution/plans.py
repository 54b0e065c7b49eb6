"""Which coalitions to evaluate. The choice depends only on the number of words, never on the text."""

from functools import lru_cache

import numpy as np

from reviewlens.arrays import BoolArray
from reviewlens.attribution.prior import Prior

SPARE_CANDIDATES = 1_000
MOST_CHOSEN = (
    800  # Choosing takes time with the cube of this. A larger plan takes the candidates as they come.
)
TOTAL_SCALE, CENTRE, NOISE = 7.0, 0.5, 0.01


def every_coalition(words: int) -> BoolArray:
    """Row i has the words whose bits are set in i."""
    return (np.arange(2**words)[:, None] >> np.arange(words) & 1).astype(bool)


@lru_cache(maxsize=128)
def plan(words: int, size: int) -> BoolArray:
    """(size, words) distinct coalitions, from the empty one to the full one."""
    random = np.random.default_rng(words)
    candidates = _candidates(words, min(2**words, size + SPARE_CANDIDATES), random)
    chosen = _most_telling(candidates, size, random) if size <= MOST_CHOSEN else list(range(size))
    return candidates[[0, *chosen[2:], 1]]


def _candidates(words: int, count: int, random: np.random.Generator) -> BoolArray:
    """The empty one, single words, then draws of every size. Each is followed by its complement."""
    halves = np.eye(words + 1, words, -1, dtype=bool)
    while True:
        paired = np.stack([halves, ~halves], axis=1).reshape(-1, words)
        distinct = np.sort(np.unique(np.packbits(paired, axis=1), axis=0, return_index=True)[1])
        if len(distinct) >= count:
            return paired[distinct[:count]]
        ranks = random.random((count, words)).argsort(axis=1)
        halves = np.vstack([paired[distinct[::2]], ranks < random.integers(1, words, (count, 1))])


def _most_telling(candidates: BoolArray, size: int, random: np.random.Generator) -> list[int]:
    """Keeps adding the candidate that most lowers the summed variance of the Shapley values."""
    words = candidates.shape[1]
    prior = Prior(np.full(words, min(TOTAL_SCALE / words, 2)), CENTRE, NOISE)
    covariance, with_values = prior.covariance(candidates, candidates), prior.value_covariance(candidates)
    variance, factor = covariance.diagonal() + NOISE, np.zeros((size, len(candidates)))
    # Symmetry makes ties, which rounding would break differently on each machine.
    favour = 1 + 1e-6 * random.random(len(candidates))
    chosen: list[int] = []
    for step in range(size):
        gain = np.einsum("cw,cw->c", with_values, with_values) / variance * favour
        best = step if step < 2 else int(gain.argmax())
        chosen.append(best)
        favour[best], spread = -1, np.sqrt(variance[best])
        factor[step] = (covariance[best] - factor[:step, best] @ factor[:step]) / spread
        with_values -= np.outer(factor[step], with_values[best] / spread)
        variance = np.maximum(variance - factor[step] ** 2, NOISE)
    return chosen
