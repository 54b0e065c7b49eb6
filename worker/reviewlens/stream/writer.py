"""Publishes each batch, with its offsets, as one transaction."""

import asyncio
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

import msgspec
from aiokafka import AIOKafkaProducer, TopicPartition
from aiokafka.errors import KafkaError

from reviewlens.stats.mentions import Mention
from reviewlens.stream.context import Context
from reviewlens.stream.group import Checkpoint
from reviewlens.stream.reader import RETRY_MS, release
from reviewlens.stream.topics import key_of, partitions_of

DELIVERY_SECONDS = 30
RESTATED = [("reviewlens-restated", b"1")]

Pair = tuple[bytes, bytes | None]  # A key, and a value or a tombstone.
Parcels = dict[tuple[str, int], list[Pair]]  # By topic and partition.

encode = msgspec.json.Encoder().encode


@dataclass
class Batch:
    """Each result, or None for a delete, goes with its mention, which is told the offset that it lands at."""

    results: list[tuple[bytes | None, Mention]] = field(default_factory=list)
    keyed: dict[str, list[Pair]] = field(default_factory=dict)  # By topic.
    placed: Parcels = field(default_factory=dict)
    checkpoints: dict[int, Checkpoint] = field(default_factory=dict)
    restated: bool = False
    size_bytes: int = 0
    after_commit: Callable[[], None] = lambda: None


class Writer:
    """One batch commits in the background while the next is made. After an error, it is of no use."""

    def __init__(self, context: Context, stage: str, source_topic: str) -> None:
        self._context, self._stage, self._source_topic = context, stage, source_topic
        self._group = context.topics.group(stage)
        self.owner = f"{self._group}.{uuid.uuid4().hex}"
        self._producer = AIOKafkaProducer(
            **context.kafka.client_options(),
            transactional_id=self.owner,
            transaction_timeout_ms=2 * DELIVERY_SECONDS * 1000,
            max_batch_size=min(1 << 20, *map(context.room_bytes, context.shapes)),
            retry_backoff_ms=RETRY_MS,
        )
        self._committing: asyncio.Task[None] | None = None
        self.commits = 0

    async def __aenter__(self) -> Self:
        try:
            await self._producer.start()
        except BaseException:
            await release(self._producer)
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        """An open transaction is left for the next owner's fence to abort."""
        if self._committing and not self._committing.cancel():
            self._committing.cancelled() or self._committing.exception()
        await release(self._producer)

    async def submit(self, batch: Batch) -> None:
        """Wait for the batch before this one, and start this one."""
        await self.settle()
        self._committing = asyncio.create_task(self._commit(batch))

    async def settle(self) -> None:
        """Wait until all that was submitted is committed."""
        if self._committing:
            await self._committing

    def check(self) -> None:
        """Raise the error of a commit that has failed."""
        if self._committing and self._committing.done():
            self._committing.result()

    async def _commit(self, batch: Batch) -> None:
        timed = self._context.metrics.timed
        async with asyncio.timeout(DELIVERY_SECONDS):  # The producer itself retries for ever.
            await self._producer.begin_transaction()
            with timed(self._stage, "deliver"):
                await self._send_results(batch)
                parcels = self._mentions([mention for _, mention in batch.results])
                for topic, pairs in batch.keyed.items():
                    for number, pair in zip(
                        self._route(topic, (key for key, _ in pairs)), pairs, strict=True
                    ):
                        parcels[topic, number].append(pair)
                for place, pairs in batch.placed.items():
                    parcels[place] += pairs
                await self._send(parcels)
            with timed(self._stage, "commit"):
                if batch.checkpoints:
                    offsets = {
                        TopicPartition(self._source_topic, number): checkpoint.committed_as(self.owner)
                        for number, checkpoint in batch.checkpoints.items()
                    }
                    await self._producer.send_offsets_to_transaction(offsets, self._group)
                await self._producer.commit_transaction()
        self.commits += 1
        batch.after_commit()

    async def _send_results(self, batch: Batch) -> None:
        topic = self._context.topics.results
        keys = [key_of(mention.id) for _, mention in batch.results]
        parcels: Parcels = defaultdict(list)
        mentions = defaultdict(list)
        for number, key, (value, mention) in zip(self._route(topic, keys), keys, batch.results, strict=True):
            parcels[topic, number].append((key, value))
            mentions[topic, number].append(mention)
        for place, offsets in (await self._send(parcels, RESTATED if batch.restated else ())).items():
            for mention, offset in zip(mentions[place], offsets, strict=True):
                mention.result_offset = offset

    def _mentions(self, mentions: list[Mention]) -> Parcels:
        """Each goes to its product's partition. A delete names no product, so it goes to all of them."""
        topic = self._context.topics.mentions
        products = (m.review.product_id if m.review else None for m in mentions)
        homes = self._route(topic, (b"" if product is None else key_of(product) for product in products))
        parcels: Parcels = defaultdict(list)
        for home, mention in zip(homes, mentions, strict=True):
            pair = (mention.key(), encode(mention))
            for number in (home,) if mention.review else range(self._context.layout.partitions[topic]):
                parcels[topic, number].append(pair)
        return parcels

    def _route(self, topic: str, keys: Iterable[bytes]) -> list[int]:
        return partitions_of(list(keys), self._context.layout.partitions[topic])

    async def _send(
        self, parcels: Parcels, headers: Sequence[tuple[str, bytes]] = ()
    ) -> dict[tuple[str, int], list[int]]:
        """Await every delivery, and return each record's offset."""
        now_ms = int(time.time() * 1000)
        header_list = list(headers)
        sent, deliveries = [], []
        for (topic, number), pairs in parcels.items():
            builders = [self._producer.create_batch()]
            for key, value in pairs:
                while not builders[-1].append(timestamp=now_ms, key=key, value=value, headers=header_list):
                    builders.append(self._producer.create_batch())  # An empty one takes a record of any size.
            for builder in builders:
                sent.append(((topic, number), builder.record_count()))
                deliveries.append(await self._producer.send_batch(builder, topic, partition=number))
        offsets: dict[tuple[str, int], list[int]] = defaultdict(list)
        for (place, count), delivered in zip(sent, await asyncio.gather(*deliveries), strict=True):
            if delivered.offset < 0:
                raise KafkaError("A retried write did not say where it landed.")
            offsets[place] += range(delivered.offset, delivered.offset + count)
        return offsets
