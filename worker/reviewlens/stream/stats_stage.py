"""Mentions in; totals out, every few seconds.

A ledger is saved only after the transaction that covers it has committed, so it is never ahead of Kafka.
When it is behind, it reads up to the committed offset in silence, since that much has been published.
"""

import logging
import sqlite3
import time
from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec
from aiokafka import ConsumerRecord

from reviewlens.errors import ReviewlensError
from reviewlens.stats.ledger import Ledger
from reviewlens.stats.mentions import Mention
from reviewlens.stream.context import Context
from reviewlens.stream.group import Checkpoint
from reviewlens.stream.layout import KEY_PREFIX
from reviewlens.stream.offload import Offload
from reviewlens.stream.reader import POLL_SECONDS, Reader
from reviewlens.stream.restate import restatement
from reviewlens.stream.writer import Batch, Pair, Writer

log = logging.getLogger(__name__)

T = TypeVar("T")

NAME = "stats"
APPLY_RECORDS = 8000
TOTALS_AT_ONCE, RESULTS_AT_ONCE, KEYS_AT_ONCE = 250, 500, 20_000
TRANSACTION_BYTES = 8 << 20
REST = 3  # After a flush, wait at least this many times as long as it took, so that a backlog still drains.

decode_mention = msgspec.json.Decoder(Mention).decode


class StatsStage:
    def __init__(
        self,
        context: Context,
        folder: Path,
        thread: Offload,
        reader: Reader,
        writer: Writer,
        checkpoints: dict[int, Checkpoint],
    ) -> None:
        self._context, self._folder, self._thread = context, folder, thread
        self._reader, self._writer = reader, writer
        self._published = {number: checkpoint.offset for number, checkpoint in checkpoints.items()}
        self._rebuilt_at = {number: max(self._published[number], end) for number, end in reader.ends.items()}
        self._ledgers: dict[int, Ledger] = {}
        self._waiting: dict[int, list[ConsumerRecord]] = {number: [] for number in checkpoints}
        self._unpublished = 0
        self._oldest_ms: int | None = None
        self._rebuilding, self._opened_at, self._flush_at = True, time.monotonic(), 0.0

    async def open(self) -> dict[int, int]:
        self._context.health.set_waiting(NAME, "rebuilding the state")
        return await self._run(self._open)

    async def step(self) -> None:
        await self._fetch()
        if self._rebuilding:
            await self._note_rebuild()
        elif time.monotonic() >= self._flush_at:
            await self._flush()
        self._context.metrics.set_lag(NAME, self._reader.lag(self._published), self._oldest_ms)

    async def finish(self) -> None:
        if not self._rebuilding:
            await self._reader.refresh_ends()
            ends = dict(self._reader.ends)
            while any(self._reader.positions[number] < end for number, end in ends.items()):
                await self._fetch()
            await self._flush()

    def close(self) -> None:
        self._context.metrics.set_rebuild(0)
        self._thread.start(self._close)

    async def _fetch(self) -> None:
        with self._context.metrics.timed(NAME, "fetch"):
            for number, records in (await self._reader.fetch(POLL_SECONDS)).items():
                self._waiting[number] += records
                self._unpublished += len(records)
                self._oldest_ms = self._oldest_ms or records[0].timestamp
        if sum(map(len, self._waiting.values())) >= APPLY_RECORDS:
            await self._run(self._apply)

    async def _note_rebuild(self) -> None:
        """Nothing is published until the ledgers have all that the topic held when they were claimed."""
        left = sum(max(0, end - self._reader.positions[number]) for number, end in self._rebuilt_at.items())
        self._context.metrics.set_rebuild(left)
        if not left:
            await self._run(self._apply)
            seconds = round(time.monotonic() - self._opened_at, 2)
            log.info("state is ready", extra={"mentions_read": self._unpublished, "seconds": seconds})
            self._context.health.set_waiting(NAME, None)
            self._rebuilding = False

    async def _flush(self) -> None:
        """Beaten mentions go last: until the rest is out, they are what would tell a new owner to send it."""
        positions = dict(self._reader.positions)
        moved = [number for number, position in positions.items() if position > self._published[number]]
        if not moved:
            return
        await self._run(self._apply)
        started, topics, batch = time.monotonic(), self._context.topics, Batch()
        for number in moved:
            while totals := await self._run(partial(_changed_totals, self._context, self._ledgers[number])):
                batch = await self._add(batch, batch.keyed.setdefault(topics.totals, []), totals)
        for number in moved:
            ledger = self._ledgers[number]
            while winners := await self._run(partial(ledger.take_displaced, RESULTS_AT_ONCE)):
                await self._writer.submit(await restatement(self._context, winners))
            while keys := await self._run(partial(ledger.take_beaten, KEYS_AT_ONCE)):
                pending = batch.placed.setdefault((topics.mentions, number), [])
                batch = await self._add(batch, pending, [(key, None) for key in keys])
        batch.checkpoints = {number: Checkpoint(positions[number]) for number in moved}
        await self._writer.submit(batch)
        await self._writer.settle()
        await self._run(partial(self._save, {number: positions[number] for number in moved}))
        self._context.metrics.committed(NAME, self._unpublished, self._unpublished / APPLY_RECORDS)
        self._published |= {number: positions[number] for number in moved}
        self._unpublished, self._oldest_ms, now = 0, None, time.monotonic()
        self._flush_at = now + max(self._context.settings.flush_interval_seconds, REST * (now - started))

    async def _add(self, batch: Batch, pending: list[Pair], pairs: list[Pair]) -> Batch:
        """A flush is one transaction, unless it is so large that it has to go in parts."""
        pending += pairs
        batch.size_bytes += sum(100 + len(key) + len(value or b"") for key, value in pairs)
        if batch.size_bytes < TRANSACTION_BYTES:
            return batch
        await self._writer.submit(batch)
        return Batch()

    async def _run(self, work: Callable[[], T]) -> T:
        try:
            with self._context.metrics.timed(NAME, "process"):
                return await self._thread.run(work)
        except sqlite3.Error as error:
            for ledger in self._ledgers.values():
                ledger.discard()
            raise ReviewlensError(
                f"The state in {self._folder} failed ({error}). Check its disk. The next start rebuilds it."
            ) from error

    def _open(self) -> dict[int, int]:
        for number, offset in self._published.items():
            self._ledgers[number] = Ledger(
                self._folder / f"{number}.sqlite", self._context.layout.origin, offset
            )
        return {n: max(ledger.next_offset, self._reader.starts[n]) for n, ledger in self._ledgers.items()}

    def _save(self, offsets: dict[int, int]) -> None:
        for number, offset in offsets.items():
            self._ledgers[number].checkpoint(offset)

    def _close(self) -> None:
        for ledger in self._ledgers.values():
            ledger.close()

    def _apply(self) -> None:
        for number, ledger in self._ledgers.items():
            records, self._waiting[number] = self._waiting[number], []
            if ledger.next_offset < (published := self._published[number]):
                old = bisect_left(records, published, key=lambda record: record.offset)
                ledger.apply(_mentions(records[:old]))
                ledger.checkpoint(min(published, self._reader.positions[number]))
                records = records[old:]
            if records:
                ledger.apply(_mentions(records))


def _mentions(records: list[ConsumerRecord]) -> list[Mention]:
    """A tombstone only clears away a mention that has lost, so it changes nothing."""
    mentions = []
    for record in records:
        if record.value is not None and not record.key.startswith(KEY_PREFIX):
            try:
                mentions.append(decode_mention(record.value))
            except ValueError:
                raise ReviewlensError(
                    f"Offset {record.offset} in partition {record.partition} of {record.topic} was not "
                    "written by this version of reviewlens."
                ) from None
    return mentions


def _changed_totals(context: Context, ledger: Ledger) -> list[Pair]:
    """A total whose last review has gone becomes a tombstone."""
    groups = ledger.take_changed(TOTALS_AT_ONCE)
    room_bytes = context.room_bytes(context.topics.totals)
    found = ledger.tally.totals(groups, context.settings)
    return [
        (f'[{product},"{window}"]'.encode(), totals.encode(room_bytes) if totals else None)
        for (product, window), totals in zip(groups, found, strict=True)
    ]
