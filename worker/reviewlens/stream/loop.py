"""The loop of both stages: join, fence, work, and on trouble go back to the last commit.

A failure is one of three kinds. A bad record becomes a dead letter, which is the explain stage's business.
Trouble with Kafka is tried again. Anything else ends the process, with nothing committed.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack, suppress
from typing import Protocol

from aiokafka import errors

from reviewlens.stream.connection import ClusterError
from reviewlens.stream.context import Context
from reviewlens.stream.group import Checkpoint, Group, Term
from reviewlens.stream.logs import describe
from reviewlens.stream.reader import Reader
from reviewlens.stream.writer import DELIVERY_SECONDS, Writer

log = logging.getLogger(__name__)

MAX_BACKOFF_SECONDS = 5
PERMANENT = (
    errors.TopicAuthorizationFailedError,
    errors.GroupAuthorizationFailedError,
    errors.ClusterAuthorizationFailedError,
    errors.TransactionalIdAuthorizationFailed,
    errors.InvalidSessionTimeoutError,
    errors.InconsistentGroupProtocolError,
    errors.InvalidTransactionTimeout,
    errors.IncompatibleBrokerVersion,
    errors.MessageSizeTooLargeError,
    errors.UnsupportedCodecError,
)


class Stage(Protocol):
    """The work of one term. It starts from its checkpoints, and keeps nothing that they do not cover."""

    async def open(self) -> dict[int, int]:
        """Get ready, and say where to read from."""

    async def step(self) -> None:
        """Fetch, process and submit a little. It returns soon even when there is nothing to do."""

    async def finish(self) -> None:
        """Submit what is in hand."""

    def close(self) -> None:
        """Drop what is not committed. It is called however the term ends."""


class StageLoop:
    """`starts` are for partitions with no committed offset. Nothing at or past `limits` is read."""

    def __init__(
        self,
        context: Context,
        name: str,
        topic: str,
        make_stage: Callable[[Reader, Writer, dict[int, Checkpoint]], Stage],
        starts: Mapping[int, int] | None = None,
        limits: Mapping[int, int] | None = None,
    ) -> None:
        self._context, self._name, self._make_stage = context, name, make_stage
        self._starts, self._limits = starts or {}, limits
        self._group = Group(context.kafka, context.settings, context.topics.group(name), topic)
        self._stopping = asyncio.Event()
        self._working_at = time.monotonic()
        self._backoff_seconds = 0.0

    def stop(self) -> None:
        """Make `run` commit the work in hand, leave the group and return."""
        self._stopping.set()
        if self._group.term:
            self._group.term.ending.set()

    async def run(self) -> None:
        try:
            while not self._stopping.is_set():
                self._context.health.beat(self._name)
                try:
                    await self._turn()
                except errors.OffsetOutOfRangeError as error:
                    raise ClusterError(
                        f"The group {self._group.name} stands at an offset that its topic no longer has. "
                        "To accept the loss, move it with kafka-consumer-groups --reset-offsets."
                    ) from error
                except PERMANENT as error:
                    raise ClusterError(f"Kafka refuses the {self._name} stage: {describe(error)}") from error
                except (errors.KafkaError, TimeoutError, ConnectionError) as error:
                    await self._back_off(error)
        finally:
            await self._group.leave()

    async def _turn(self) -> None:
        await self._group.join()
        await self._group.check()
        term = self._group.term
        if term is None:
            self._not_working("joining the group")
            await self._pause(0.02)
        elif not term.partitions:
            self._working()
            self._context.health.set_waiting(self._name, None)
            self._context.metrics.set_lag(self._name, 0, None)
            await self._pause(0.1)
        else:
            async with term.serving:
                await self._serve(term)

    async def _serve(self, term: Term) -> None:
        """Work until the term ends, and then for no longer than the drain allows."""
        work = asyncio.create_task(self._work(term))
        ending = asyncio.create_task(term.ending.wait())
        try:
            await asyncio.wait([work, ending], return_when=asyncio.FIRST_COMPLETED)
            await asyncio.wait([work], timeout=self._context.settings.drain_seconds)
        finally:
            ending.cancel()
            if work.cancel():
                log.info("work in hand is left for the next owner", extra={"stage": self._name})
                await asyncio.wait([work])
        if not work.cancelled():
            work.result()

    async def _work(self, term: Term) -> None:
        context, topic = self._context, self._group.topic
        async with AsyncExitStack() as stack:
            async with asyncio.timeout(DELIVERY_SECONDS):
                reader = Reader(context.kafka, topic, term.partitions, self._limits)
                await stack.enter_async_context(reader)
                writer = await stack.enter_async_context(Writer(context, self._name, topic))
                fresh = {
                    number: Checkpoint(self._starts.get(number, start), origin=context.layout.origin)
                    for number, start in reader.starts.items()
                }
                checkpoints = await self._group.claim(term, writer.owner, fresh)
            log.info("partitions claimed", extra={"stage": self._name, "partitions": term.partitions})
            stage = self._make_stage(reader, writer, checkpoints)
            stack.callback(stage.close)
            await reader.seek(await stage.open())
            proven_at = time.monotonic() + 2 * DELIVERY_SECONDS
            while not term.ending.is_set():
                await stage.step()
                writer.check()
                await self._group.check()
                context.health.beat(self._name)
                if writer.commits or time.monotonic() > proven_at:
                    self._working()
            self._working()
            await stage.finish()
            await writer.settle()

    async def _back_off(self, error: Exception) -> None:
        log.warning("going back to the last commit", extra={"stage": self._name, "error": error})
        self._context.metrics.retried(self._name)
        self._not_working(f"waiting for Kafka ({type(error).__name__})")
        self._backoff_seconds = min(2 * self._backoff_seconds + 0.1, MAX_BACKOFF_SECONDS)
        await self._pause(self._backoff_seconds)

    def _working(self) -> None:
        self._working_at, self._backoff_seconds = time.monotonic(), 0

    def _not_working(self, reason: str) -> None:
        self._context.health.set_waiting(self._name, reason)
        seconds = time.monotonic() - self._working_at
        if seconds > self._context.settings.give_up_seconds and not self._stopping.is_set():
            raise ClusterError(
                f"The {self._name} stage has made no progress for {seconds:.0f} seconds: {reason}."
            )

    async def _pause(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stopping.wait(), seconds)
