"""Reads committed records from chosen partitions, at offsets that the caller keeps."""

import asyncio
from collections.abc import Collection, Mapping
from typing import Any, Self

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.consumer.fetcher import PartitionRecords
from aiokafka.record.control_record import ABORT_MARKER, ControlRecord

from reviewlens.stream.connection import KafkaSettings

POLL_SECONDS = 0.1
PROBE_SECONDS = 2
RETRY_MS = 50

_closing: set[asyncio.Task[None]] = set()


def _is_abort_marker(_: object, batch: Any) -> bool:
    """Compaction can leave a marker's batch empty. Java's client passes over it, and aiokafka 0.14 raises."""
    return any(ControlRecord.parse(record.key) == ABORT_MARKER for record in batch)


PartitionRecords._contains_abort_marker = _is_abort_marker


async def release(client: Any) -> None:
    """Stop an aiokafka client. In an outage that blocks until Kafka is back, so it is left to go on alone."""
    task = asyncio.create_task(client.stop())
    _closing.add(task)
    task.add_done_callback(_closing.discard)
    task.add_done_callback(lambda done: done.cancelled() or done.exception())
    await asyncio.wait([task], timeout=1)


class Reader:
    """`starts` and `ends` are each partition's first offset and its last known end, at most its limit.

    `positions` are the next offsets to fetch. They pass over transaction markers and aborted records.
    """

    def __init__(
        self,
        kafka: KafkaSettings,
        topic: str,
        partitions: Collection[int],
        limits: Mapping[int, int] | None = None,
        fetch_bytes: int = 1 << 20,
    ) -> None:
        self._partitions = {number: TopicPartition(topic, number) for number in partitions}
        self._limits = limits
        self._consumer = AIOKafkaConsumer(
            **kafka.client_options(),
            isolation_level="read_committed",
            auto_offset_reset="none",
            enable_auto_commit=False,
            max_partition_fetch_bytes=fetch_bytes,
            fetch_max_bytes=8 * fetch_bytes,
            fetch_max_wait_ms=int(POLL_SECONDS * 1000),
            request_timeout_ms=15_000,
            retry_backoff_ms=RETRY_MS,
        )
        self.positions: dict[int, int] = {}
        self.ends = dict.fromkeys(partitions, 0)

    async def __aenter__(self) -> Self:
        try:
            await self._consumer.start()
            starts = await self._consumer.beginning_offsets(list(self._partitions.values()))
            await self.refresh_ends()
        except BaseException:
            await release(self._consumer)
            raise
        self.starts: dict[int, int] = {partition.partition: offset for partition, offset in starts.items()}
        self._probe = asyncio.create_task(self._keep_probing())
        return self

    async def __aexit__(self, *_: object) -> None:
        if not self._probe.cancel():
            self._probe.exception()
        await release(self._consumer)

    async def seek(self, offsets: Mapping[int, int]) -> None:
        """Read these partitions, and no others, from these offsets."""
        self._consumer.assign([self._partitions[number] for number in offsets])
        for number, offset in offsets.items():
            self._consumer.seek(self._partitions[number], offset)
        self.positions = dict(offsets)

    async def fetch(self, wait_seconds: float, held: Collection[int] = ()) -> dict[int, list[ConsumerRecord]]:
        """What has arrived. Partitions that are `held` stop fetching, which is what bounds memory."""
        if self._probe.done():
            self._probe.result()
        for number, position in self.positions.items():
            finished = self._limits is not None and position >= self._limits.get(number, 0)
            (self._consumer.pause if finished or number in held else self._consumer.resume)(
                self._partitions[number]
            )
        arrived = await self._consumer.getmany(timeout_ms=wait_seconds * 1000)
        fetched = {partition.partition: records for partition, records in arrived.items()}
        for number, position in self.positions.items():
            partition = self._partitions[number]
            reached = self._within_limit(number, await self._consumer.position(partition))
            self.positions[number] = max(position, reached)
            self._note_end(number, self._consumer.last_stable_offset(partition) or 0)
            while fetched.get(number) and fetched[number][-1].offset >= reached:
                fetched[number].pop()
        return {number: records for number, records in fetched.items() if records}

    def behind(self, partition: int) -> bool:
        return self.positions[partition] < self.ends[partition]

    def lag(self, offsets: Mapping[int, int]) -> int:
        """How far these offsets are from the ends."""
        return sum(max(0, self.ends[number] - offset) for number, offset in offsets.items())

    async def refresh_ends(self) -> None:
        for partition, end in (await self._consumer.end_offsets(list(self._partitions.values()))).items():
            self._note_end(partition.partition, end)

    async def _keep_probing(self) -> None:
        """A failed fetch is retried in silence for ever. This is how an outage is noticed."""
        while True:
            await asyncio.sleep(PROBE_SECONDS)
            await self.refresh_ends()

    def _note_end(self, partition: int, end: int) -> None:
        self.ends[partition] = max(self.ends[partition], self._within_limit(partition, end))

    def _within_limit(self, partition: int, offset: int) -> int:
        return offset if self._limits is None else min(offset, self._limits.get(partition, 0))
