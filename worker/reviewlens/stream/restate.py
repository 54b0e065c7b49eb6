"""Puts a review's winning result back on top, after another worker has published an older version over it."""

import asyncio
import logging
from collections import defaultdict

from reviewlens.stats.mentions import Mention
from reviewlens.stream.context import Context
from reviewlens.stream.reader import POLL_SECONDS, Reader
from reviewlens.stream.topics import key_of, partitions_of
from reviewlens.stream.writer import DELIVERY_SECONDS, Batch

log = logging.getLogger(__name__)


async def restatement(context: Context, winners: list[Mention]) -> Batch:
    """Each result is copied as it stands. Its mention goes again too, so the ledger learns its new offset."""
    topic = context.topics.results
    batch = Batch([(None, winner) for winner in winners if not winner.review], restated=True)
    reviews = [winner for winner in winners if winner.review]
    wanted: dict[int, list[Mention]] = defaultdict(list)
    numbers = partitions_of([key_of(winner.id) for winner in reviews], context.layout.partitions[topic])
    for number, winner in zip(numbers, reviews, strict=True):
        wanted[number].append(winner)
    if wanted:
        async with Reader(context.kafka, topic, wanted, fetch_bytes=1 << 16) as reader:
            for number, mentions in wanted.items():
                batch.results += await _copies(context, reader, number, mentions)
    return batch


async def _copies(
    context: Context, reader: Reader, partition: int, winners: list[Mention]
) -> list[tuple[bytes, Mention]]:
    copies, found, reached = [], {}, 0
    for winner in sorted(winners, key=lambda mention: mention.result_offset):
        offset = winner.result_offset
        if offset >= max(reached, reader.starts[partition]):
            await reader.seek({partition: offset})
            # A transaction that a dead worker left open can hide the result until it is fenced or times out.
            async with asyncio.timeout(DELIVERY_SECONDS):
                while (reached := reader.positions[partition]) <= offset:
                    found = {r.offset: r for r in (await reader.fetch(POLL_SECONDS)).get(partition, ())}
            context.health.beat("stats")
        record = found.get(offset)
        if record and record.value and record.key == key_of(winner.id):
            copies.append((record.value, winner))
        else:
            log.warning("an older result stays on top: the newer has gone", extra={"version": winner.version})
    return copies
