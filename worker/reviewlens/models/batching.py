"""Runs token rows through a graph in rectangles: exact ones on a CPU, a few padded shapes on a GPU."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from reviewlens.arrays import IntArray, owners, ranges
from reviewlens.models.model import Rows
from reviewlens.models.subwords import Subwords

T = TypeVar("T")

CPU_TOKENS = 384  # Beyond this the activations fall out of the CPU's cache.
GPU_TOKENS = (2_048, 32_768)  # A light load should not pay for a full rectangle.
GPU_WIDTHS = (8, 12, 16, 24, 32, 48, 64, 128, 256, 512)


@dataclass(frozen=True)
class Rectangle:
    """Rows with their special tokens. Any rows beyond `members` are filler."""

    members: IntArray  # Their indices among all the rows.
    ids: IntArray  # (height, width)
    mask: IntArray  # (height, width)


class Batcher:
    """Unpadded rows give the same bits in any company. A GPU trades that for shapes that it knows."""

    def __init__(
        self, subwords: Subwords, positions: int, *, pads: bool, threads: int, alone: bool = False
    ) -> None:
        self._prefix, self._suffix = np.array(subwords.prefix), np.array(subwords.suffix)
        self._specials = len(self._prefix) + len(self._suffix)
        self._widths = np.unique(np.minimum(GPU_WIDTHS, positions))
        self._pads, self._alone = pads, alone
        self._pool = ThreadPoolExecutor(2 if pads else threads, "inference")  # Two keep a GPU fed.
        self.max_tokens = int(self._widths[-1]) - self._specials

    def run(self, rows: Rows, work: Callable[[Rectangle], T]) -> Iterator[tuple[IntArray, T]]:
        """Each rectangle's members, and what `work` made of it."""

        def task(layout: tuple[IntArray, int, int]) -> tuple[IntArray, T]:
            return layout[0], work(self._fill(rows, *layout))

        return self._pool.map(task, self._layouts(rows.lengths + self._specials))

    def warm_up(self, work: Callable[[Rectangle], object]) -> None:
        """Let a GPU meet every shape, the largest first, so that its memory is set aside once."""
        shapes = [(tokens // width, width) for tokens in GPU_TOKENS for width in self._widths]
        nothing = np.zeros(0, np.int64)
        for shape in reversed(shapes if self._pads else [(1, 8)]):
            work(self._fill(Rows(nothing, nothing), nothing, *shape))

    def _layouts(self, lengths: IntArray) -> Iterator[tuple[IntArray, int, int]]:
        """Members, height and width, the widest first so that the threads finish together."""
        widths = self._widths[np.searchsorted(self._widths, lengths)] if self._pads else lengths
        for width in np.unique(widths)[::-1].tolist():
            group = np.flatnonzero(widths == width)
            most = 1 if self._alone else max(1, (GPU_TOKENS[-1] if self._pads else CPU_TOKENS) // width)
            for members in np.array_split(group, -(-len(group) // most)):
                heights = [tokens // width for tokens in GPU_TOKENS] if self._pads else [len(members)]
                yield members, next(height for height in heights if height >= len(members)), width

    def _fill(self, rows: Rows, members: IntArray, height: int, width: int) -> Rectangle:
        chosen, start = rows.take(members), len(self._prefix)
        lengths = np.pad(chosen.lengths, (0, height - len(members)))
        ids = np.zeros((height, width), np.int64)
        ids[:, :start] = self._prefix
        ids[owners(lengths), ranges(np.full(height, start), lengths)] = chosen.ids
        ids[np.arange(height)[:, None], start + lengths[:, None] + np.arange(len(self._suffix))] = (
            self._suffix
        )
        return Rectangle(
            members, ids, (np.arange(width) < lengths[:, None] + self._specials).astype(np.int32)
        )
