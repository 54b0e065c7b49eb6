"""Where a convolution reads, for rows stored end to end. Training and inference share it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from reviewlens.arrays import IntArray, edges, owners
from reviewlens.models.model import Rows

POSITIONS_AT_ONCE = 512  # Small enough for a run's tensors to stay in the processor's cache.
POOL = 4  # Positions pooled into one, between two convolutions.


@dataclass(frozen=True)
class Layout:
    """The windows of each convolution. The index one past a layer's last input stands for zero padding."""

    first: IntArray  # (width, pool, positions) token indices. With one layer, pool is 1.
    second: IntArray | None  # (positions, width) indices of the first layer's pooled positions.
    counts: IntArray  # (rows,) positions in each row, at least 1.
    owners: IntArray  # (positions,) the row of each.


def pool_of(widths: Sequence[int]) -> int:
    return POOL if len(widths) > 1 else 1


def layout_of(lengths: IntArray, widths: Sequence[int]) -> Layout:
    """The layout for rows of these lengths, and one or two convolutions of these widths."""
    pool = pool_of(widths)
    counts = np.maximum(-(-lengths // pool), 1)
    rows = owners(counts)
    second = _windows(counts, counts, rows, widths[1], 1)[:, 0].T.copy() if pool > 1 else None
    return Layout(_windows(lengths, counts, rows, widths[0], pool), second, counts, rows)


def _windows(lengths: IntArray, counts: IntArray, rows: IntArray, width: int, pool: int) -> IntArray:
    """Put the rows on one line, with padding between them, and slide a centred window along it."""
    padding = counts * pool + width - lengths  # After each row.
    shifts = (padding.cumsum() - padding + width // 2).repeat(lengths)
    inputs = np.arange(len(shifts))
    line = np.full(len(rows) * pool + len(lengths) * width, len(inputs))
    line[inputs + shifts] = inputs
    corners = np.arange(0, len(rows) * pool, pool) + rows * width
    return line.take(np.arange(width)[:, None, None] + np.arange(pool)[:, None] + corners)


def runs(rows: Rows, pool: int = 1) -> Iterator[tuple[slice, slice, Rows]]:
    """Cut rows into runs of about POSITIONS_AT_ONCE: each run's rows, its tokens, and the run itself."""
    tokens = edges(rows.lengths)
    filled = edges(rows.lengths // pool + 1)[:-1] // POSITIONS_AT_ONCE
    for start, stop in pairwise([*np.flatnonzero(np.diff(filled, prepend=-1)).tolist(), len(filled)]):
        span = slice(tokens[start], tokens[stop])
        yield slice(start, stop), span, Rows(rows.ids[span], rows.lengths[start:stop])
