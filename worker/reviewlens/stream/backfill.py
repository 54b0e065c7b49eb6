"""A worker with a fixed end. Its plan and progress are in Kafka, so any process can join or resume it."""

import asyncio
import logging
import time
from collections.abc import Mapping
from contextlib import AsyncExitStack
from datetime import timedelta

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import KafkaError
from kafka import KafkaAdminClient, structs

from reviewlens.errors import ReviewlensError, SettingsError
from reviewlens.explainer import Explainer
from reviewlens.stream.backfill_range import BackfillSettings, milliseconds, offsets
from reviewlens.stream.context import Context
from reviewlens.stream.layout import Plan
from reviewlens.stream.preflight import check_access, refusals
from reviewlens.stream.provision import partition_count
from reviewlens.stream.reader import release

log = logging.getLogger(__name__)

LOOK_SECONDS, REPORT_SECONDS = 0.25, 5
LATEST, EARLIEST = -1, -2  # As Kafka's timestamps.


class Backfill:
    def __init__(self, settings: BackfillSettings, input_topic: str) -> None:
        self.settings, self._input_topic = settings, input_topic
        self._complete = False
        self._progress: Progress | None = None
        self._mention_ends: Mapping[int, int] | None = None

    def plan(self, admin: KafkaAdminClient, explainer: Explainer) -> Plan:
        """Fix the range. The plan counts only if the output prefix has none yet."""
        settings, topic = self.settings, self._input_topic
        check_access(admin, read=[topic])
        with refusals(f"find the offsets of {topic}"):
            numbers = range(partition_count(admin, topic) or 0)

            def offsets_at(timestamp: int) -> dict[int, int]:
                asked = {structs.TopicPartition(topic, number): timestamp for number in numbers}
                found = admin.list_partition_offsets(asked, isolation_level="read_committed")
                return {at.partition: one.offset for at, one in found.items() if one.offset >= 0}

            latest = offsets_at(LATEST)
            since, until = milliseconds(settings.since), milliseconds(settings.until)
            starts = latest | offsets_at(EARLIEST if since is None else since)
            ends = latest | offsets_at(LATEST if until is None else until)
        firsts, lasts = offsets(settings.from_offset), offsets(settings.to_offset)
        if unknown := {*firsts, *lasts} - {None, *numbers}:
            raise SettingsError(f"{topic} has no partition {unknown.pop()}. It has 0 to {numbers[-1]}.")
        for number in numbers:
            ends[number] = min(
                ends[number], latest[number], lasts.get(number, lasts.get(None, latest[number]))
            )
            starts[number] = min(max(starts[number], firsts.get(number, firsts.get(None, 0))), latest[number])
        models = [
            f"{language}={one.ref.name}@{one.ref.digest} by {one.method}"
            for language, one in sorted(explainer.pipelines.items())
        ]
        return Plan(f"{settings.describe()}, with {', '.join(models)}", starts, ends)

    async def watch(self, context: Context) -> None:
        """Report the progress of all the processes, and return when the worker should stop."""
        while not self._complete:
            try:
                await self._watch(context)
            except (KafkaError, TimeoutError, ConnectionError):  # The stages report an outage.
                await asyncio.sleep(1)
        log.info("backfill is complete", extra={"prefix": context.topics.prefix})
        if self.settings.keep_going:
            await asyncio.Future()

    def require_complete(self) -> None:
        if not self._complete:
            raise ReviewlensError(
                "The backfill was stopped before its end. Run the same command to resume it."
            )

    async def _watch(self, context: Context) -> None:
        admin = AIOKafkaAdminClient(**context.kafka.client_options())
        consumer = AIOKafkaConsumer(**context.kafka.client_options())
        async with AsyncExitStack() as stack:
            stack.push_async_callback(admin.close)
            stack.push_async_callback(release, consumer)
            await admin.start()
            await consumer.start()
            while not self._complete:
                await asyncio.sleep(LOOK_SECONDS)
                self._complete = await self._look(context, admin, consumer)

    async def _look(self, context: Context, admin: AIOKafkaAdminClient, consumer: AIOKafkaConsumer) -> bool:
        """The order matters: a commit that is seen has put its mentions below the ends read after it."""
        plan, topics = context.layout.backfill, context.topics
        assert plan
        explained = await _committed(admin, topics.group("explain"))
        left = sum(max(0, end - explained.get(n, plan.starts[n])) for n, end in plan.ends.items())
        total = sum(max(0, end - plan.starts[n]) for n, end in plan.ends.items())
        self._progress = self._progress or Progress(total, left)
        self._progress.report(left)
        if left:
            return False
        counted = await _committed(admin, topics.group("stats"))
        # Live traffic never lets the end stand still. Without it, wait also for what the stats stage adds.
        live = any(
            offset > max(plan.ends.get(n, 0), plan.starts.get(n, 0)) for n, offset in explained.items()
        )
        if not (live and self._mention_ends):
            numbers = range(context.layout.partitions[topics.mentions])
            ends = await consumer.end_offsets([TopicPartition(topics.mentions, n) for n in numbers])
            self._mention_ends = {at.partition: end for at, end in ends.items()}
        return all(counted.get(number, 0) >= end for number, end in self._mention_ends.items())


class Progress:
    """Logs how far the backfill is, and the time left at the rate since this process started."""

    def __init__(self, total: int, left: int) -> None:
        self._total, self._first_left = total, left
        self._started, self._report_at = time.monotonic(), 0.0

    def report(self, left: int) -> None:
        if (now := time.monotonic()) < self._report_at:
            return
        self._report_at = now + REPORT_SECONDS
        rate = (self._first_left - left) / max(now - self._started, LOOK_SECONDS)
        facts = {
            "percent": round(100 * (1 - left / self._total), 1) if self._total else 100,
            "done": self._total - left,
            "total": self._total,
            "per_second": round(rate, 1),
            "time_left": str(timedelta(seconds=round(left / rate))) if rate > 0 else None,
        }
        log.info("backfill progress", extra=facts)


async def _committed(admin: AIOKafkaAdminClient, group: str) -> dict[int, int]:
    found = await admin.list_consumer_group_offsets(group)
    return {at.partition: committed.offset for at, committed in found.items()}
