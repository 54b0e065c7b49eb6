"""Membership of a consumer group, and the fence between a partition's old owner and its new one.

aiokafka commits a transaction's offsets without the group's generation, so Kafka cannot refuse a member that
has been replaced. Instead each owner writes its transactional id beside the offsets, for the next to fence.
"""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, ConsumerRebalanceListener, TopicPartition, errors
from aiokafka.coordinator.assignors.sticky.sticky_assignor import StickyPartitionAssignor
from aiokafka.protocol.commit import OffsetCommitRequest, OffsetFetchRequest
from aiokafka.structs import OffsetAndMetadata

from reviewlens.stream.connection import KafkaSettings
from reviewlens.stream.reader import RETRY_MS, release
from reviewlens.stream.settings import WorkerSettings


@dataclass(frozen=True)
class Checkpoint:
    """A committed offset. The other fields travel as its metadata."""

    offset: int = 0
    owner: str = ""  # A transactional id.
    origin: str = ""  # The layout's.
    clock: int = 0  # The stamp of the last input record.
    debt: float = 0  # Dead letters beyond their allowed share.
    schema: int = 1

    def committed_as(self, owner: str) -> OffsetAndMetadata:
        return OffsetAndMetadata(self.offset, msgspec.json.encode(replace(self, owner=owner)).decode())


@dataclass(frozen=True)
class Term:
    """One assignment. A rebalance sets `ending`, and then waits for `serving` to be free."""

    partitions: list[int]
    generation: int
    member_id: str
    ending: asyncio.Event = field(default_factory=asyncio.Event)
    serving: asyncio.Lock = field(default_factory=asyncio.Lock)


class Group(ConsumerRebalanceListener):  # type: ignore[misc]
    """A member that reads no records itself, so that slow work never costs it its place."""

    def __init__(self, kafka: KafkaSettings, settings: WorkerSettings, name: str, topic: str) -> None:
        self._kafka, self._settings, self.name, self.topic = kafka, settings, name, topic
        self._member: Any = None
        self.term: Term | None = None

    async def join(self) -> None:
        """Become a member, unless one already. `term` is set once partitions have been shared out."""
        if self._member:
            return
        session_ms = int(self._settings.session_timeout_seconds * 1000)
        rebalance_ms = int(self._settings.drain_seconds * 1000) + 20_000
        member = AIOKafkaConsumer(
            **self._kafka.client_options(),
            group_id=self.name,
            enable_auto_commit=False,
            # It remembers its partitions on the class, so each group needs a class of its own.
            partition_assignment_strategy=[type("Sticky", (StickyPartitionAssignor,), {})],
            session_timeout_ms=session_ms,
            heartbeat_interval_ms=min(1000, session_ms // 4),
            rebalance_timeout_ms=rebalance_ms,
            request_timeout_ms=max(rebalance_ms, session_ms) + 5000,
            max_poll_interval_ms=2**62,
            metadata_max_age_ms=5000,  # How soon a new topic or partition is noticed.
            retry_backoff_ms=2 * RETRY_MS,
        )
        try:
            await member.start()
        except BaseException:
            await release(member)
            raise
        self._member = member
        member.subscribe([self.topic], listener=self)

    async def leave(self) -> None:
        member, self._member, self.term = self._member, None, None
        if member:
            member.unsubscribe()
            await release(member)

    async def check(self) -> None:
        """Raise what has gone wrong in the background. The next `join` then starts again."""
        try:
            self._member._coordinator.check_errors()
        except errors.KafkaError:
            await self.leave()
            raise

    async def on_partitions_assigned(self, assigned: Collection[TopicPartition]) -> None:
        self._member.pause(*assigned)
        coordinator = self._member._coordinator
        self.term = Term(sorted(p.partition for p in assigned), coordinator.generation, coordinator.member_id)

    async def on_partitions_revoked(self, revoked: Collection[TopicPartition]) -> None:
        if term := self.term:
            self.term = None
            term.ending.set()
            async with term.serving:
                pass

    async def claim(self, term: Term, owner: str, fresh: Mapping[int, Checkpoint]) -> dict[int, Checkpoint]:
        """Take the term's partitions for a producer that has already started, and say where each stands.

        Were the producer started after this, it could undo its own fencing.
        """
        # Fence first, or the old owner's commit could land after we read the offset.
        for old_owner in {checkpoint.owner for checkpoint in (await self._committed(term)).values()} - {""}:
            await self._fence(old_owner)
        checkpoints = {**fresh, **await self._committed(term)}
        offsets = [(number, *checkpoint.committed_as(owner)) for number, checkpoint in checkpoints.items()]
        # This commit names the term's generation, so it fails if the partitions have moved on meanwhile.
        request = OffsetCommitRequest(self.name, term.generation, term.member_id, -1, [(self.topic, offsets)])
        for _, code in (await self._ask(request)).topics[0][1]:
            _raise_for(code)
        return checkpoints

    async def _fence(self, transactional_id: str) -> None:
        """Starting a producer ends the open transaction of any other with its id, and locks that one out."""
        producer = AIOKafkaProducer(
            **self._kafka.client_options(), transactional_id=transactional_id, retry_backoff_ms=RETRY_MS
        )
        try:
            await producer.start()
        finally:
            await release(producer)

    async def _committed(self, term: Term) -> dict[int, Checkpoint]:
        """aiokafka's own calls drop the metadata, and read a failure of the whole request as "no offsets"."""
        response = await self._ask(OffsetFetchRequest(self.name, [(self.topic, term.partitions)]))
        _raise_for(response.error_code)
        checkpoints = {}
        for number, offset, metadata, code in response.topics[0][1]:
            _raise_for(code)
            if offset >= 0:
                checkpoints[number] = replace(_parse(metadata), offset=offset)
        return checkpoints

    async def _ask(self, request: object) -> Any:
        await self._member._coordinator.ensure_coordinator_known()
        return await self._member._coordinator._send_req(request)


def _parse(metadata: str | None) -> Checkpoint:
    try:
        return msgspec.json.decode(metadata or "", type=Checkpoint)
    except ValueError:  # An operator has set the offset.
        return Checkpoint()


def _raise_for(code: int) -> None:
    if code:
        raise errors.for_code(code)()
