"""Puts the records of several input partitions into one order, which decides between versions of a review."""

import heapq
import time
from collections import deque
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from aiokafka import ConsumerRecord

from reviewlens.stream.reader import Reader

BUFFER_BYTES = 1 << 20
RECORD_BYTES = 300  # What a record's objects take, beside its key and value.
FUTURE_MS = 60_000


class Entry(NamedTuple):
    """The first three fields are the record's version."""

    stamp: int
    partition: int
    offset: int
    record: ConsumerRecord
    bytes_so_far: int


class Merge:
    """A stamp is twice the Kafka timestamp, plus one for a delete, and never falls within a partition.

    So a partition keeps its own order, time decides between partitions, and a delete wins a tie.
    """

    def __init__(self, reader: Reader, clocks: Mapping[int, int]) -> None:
        self._reader = reader
        self._buffers: dict[int, deque[Entry]] = {number: deque() for number in clocks}
        self.clocks = dict(clocks)  # The stamp of the last record taken.

    async def fill(self, wait_seconds: float) -> None:
        held = [
            number
            for number, buffer in self._buffers.items()
            if buffer and buffer[-1].bytes_so_far - buffer[0].bytes_so_far > BUFFER_BYTES
        ]
        fetched = await self._reader.fetch(wait_seconds, held)
        latest_ms = time.time() * 1000 + FUTURE_MS
        for number, records in fetched.items():
            buffer = self._buffers[number]
            clock, size = (buffer[-1].stamp, buffer[-1].bytes_so_far) if buffer else (self.clocks[number], 0)
            for record in records:
                if record.timestamp < latest_ms:  # Or one wrong clock would rule the partition for years.
                    clock = max(clock, 2 * record.timestamp + (record.value is None))
                size += RECORD_BYTES + record.serialized_key_size + record.serialized_value_size
                buffer.append(Entry(clock, number, record.offset, record, size))

    def take(self) -> Iterator[Entry]:
        """Entries in order, up to where a partition whose records have yet to arrive might have the next."""
        if not self.ready:
            return
        heads = [buffer[0] for buffer in self._buffers.values() if buffer]
        heapq.heapify(heads)
        while heads:
            number = heads[0].partition
            buffer = self._buffers[number]
            self.clocks[number] = heads[0].stamp
            yield buffer.popleft()
            if buffer:
                heapq.heapreplace(heads, buffer[0])
            elif self._reader.behind(number):
                return
            else:
                heapq.heappop(heads)

    @property
    def ready(self) -> bool:
        """Whether `take` has anything to give."""
        buffers = self._buffers
        return any(buffers.values()) and not any(self._reader.behind(n) for n in buffers if not buffers[n])

    def offsets(self) -> dict[int, int]:
        """The first offset of each partition that has not been taken."""
        return {n: b[0].offset if b else self._reader.positions[n] for n, b in self._buffers.items()}

    def oldest_timestamp_ms(self) -> int | None:
        return min((buffer[0].record.timestamp for buffer in self._buffers.values() if buffer), default=None)
