"""A bounded memory of the rows that a costly model has already seen."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from hashlib import blake2b
from itertools import pairwise

import numpy as np

from reviewlens.arrays import FloatArray, IntArray, edges
from reviewlens.models.model import Rows

CAPACITY_BYTES = 64 << 20
ENTRY_BYTES = 200  # A key and its place in the dictionary.


class Memo:
    """Repeated sentences are repeated rows, and so are the short coalitions that many sentences share."""

    def __init__(self, capacity_bytes: int = CAPACITY_BYTES) -> None:
        self._entries: OrderedDict[bytes, bytes] = OrderedDict()
        self._free_bytes = capacity_bytes
        self.hits = 0

    def recall(
        self,
        rows: Rows,
        compute: Callable[[IntArray], Sequence[FloatArray]],
        extras: FloatArray | None = None,
    ) -> list[bytes]:
        """Each row's output, as float32 bytes. `compute` gets the indices of the distinct rows that are new.

        `extras` has a line for each row, of anything else that its output depends on.
        """
        ids, size = rows.ids.astype(np.int32).tobytes(), 4
        keys = [
            blake2b(ids[start:end], digest_size=16).digest()
            + (b"" if extras is None else extras[row].tobytes())
            for row, (start, end) in enumerate(pairwise((edges(rows.lengths) * size).tolist()))
        ]
        entries = self._entries
        if new := {key: row for row, key in enumerate(keys) if key not in entries}:
            for key, output in zip(new, compute(np.fromiter(new.values(), np.int64)), strict=True):
                entries[key] = output.astype(np.float32, copy=False).tobytes()
                self._free_bytes -= ENTRY_BYTES + len(key) + len(entries[key])
        self.hits += len(keys) - len(new)
        outputs = [entries[key] for key in keys]
        for key in keys:
            entries.move_to_end(key)
        while self._free_bytes < 0:
            key, dropped = entries.popitem(last=False)
            self._free_bytes += ENTRY_BYTES + len(key) + len(dropped)
        return outputs
