"""Where a convolution reads, for rows stored end to end. Training and inference share it."""

from dataclasses import dataclass

import numpy as np

from reviewlens.arrays import IntArray, edges, ranges

POOL = 4  # Positions pooled into one, between two convolutions.


@dataclass(frozen=True)
class Layout:
    """The windows of each convolution. The index one past a layer's last input stands for zero padding."""

    first: IntArray  # (width, pool, positions) token indices. With one layer, pool is 1.
    second: IntArray | None  # (positions, width) indices of the first layer's pooled positions.
    counts: IntArray  # (rows,) positions in each row, at least 1.


def layout_of(lengths: IntArray, widths: list[int]) -> Layout:
    """The layout for rows of these lengths, and one or two convolutions of these widths."""
    pool = POOL if len(widths) > 1 else 1
    counts = np.maximum(-(-lengths // pool), 1)
    second = _windows(counts, counts, widths[1], 1)[:, 0].T.copy() if len(widths) > 1 else None
    return Layout(_windows(lengths, counts, widths[0], pool), second, counts)


def _windows(lengths: IntArray, counts: IntArray, width: int, pool: int) -> IntArray:
    """Put the rows on one line, with padding between them, and slide a centred window along it."""
    total = int(lengths.sum())
    starts = edges(counts * pool + width)
    line = np.full(starts[-1], total)
    line[ranges(starts[:-1] + width // 2, lengths)] = np.arange(total)
    corners = np.repeat(starts[:-1] - edges(counts)[:-1] * pool, counts) + np.arange(counts.sum()) * pool
    return line[np.add.outer(np.arange(width), np.arange(pool))[..., None] + corners]
