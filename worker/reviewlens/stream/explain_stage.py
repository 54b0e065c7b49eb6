"""Reviews in; results, mentions and dead letters out. One batch is explained while the last one commits."""

import asyncio
import time
from dataclasses import dataclass, field
from functools import partial

import orjson

from reviewlens.explainer import Explainer
from reviewlens.messages import Result, Review
from reviewlens.records import FieldSettings
from reviewlens.stats.mentions import Mention, contribution_of
from reviewlens.stats.windows import window_of
from reviewlens.stream.attempts import explain_all
from reviewlens.stream.connection import ClusterError
from reviewlens.stream.context import Context
from reviewlens.stream.dead_letters import DeadLetter, DeadLetterLimit
from reviewlens.stream.group import Checkpoint
from reviewlens.stream.inputs import Delete, dead_letter, read_entry, source_of, version_of
from reviewlens.stream.layout import START_AFRESH
from reviewlens.stream.logs import describe
from reviewlens.stream.merge import Entry, Merge
from reviewlens.stream.offload import Offload
from reviewlens.stream.reader import POLL_SECONDS, Reader
from reviewlens.stream.writer import Batch, Writer

NAME = "explain"
MAX_RECORDS, MAX_BYTES = 4000, 4 << 20  # In one batch, however cheap they are to explain.


@dataclass
class Draft:
    """A batch before it is explained. `fill` reaches 1 when it is full."""

    entries: list[Entry] = field(default_factory=list)
    items: list[Review | Delete | DeadLetter] = field(default_factory=list)
    seconds: float = 0
    size_bytes: int = 0
    fill: float = 0


class ExplainStage:
    """`max_rate` is in records a second."""

    def __init__(
        self,
        context: Context,
        explainer: Explainer,
        fields: FieldSettings,
        thread: Offload,
        max_rate: float | None,
        reader: Reader,
        writer: Writer,
        checkpoints: dict[int, Checkpoint],
    ) -> None:
        self._context, self._explainer, self._fields, self._thread = context, explainer, fields, thread
        self._max_rate, self._reader, self._writer = max_rate, reader, writer
        _check_continuity(context, reader, checkpoints)
        self._submitted = {number: checkpoint.offset for number, checkpoint in checkpoints.items()}
        self._merge = Merge(reader, {number: checkpoint.clock for number, checkpoint in checkpoints.items()})
        debts = {number: checkpoint.debt for number, checkpoint in checkpoints.items()}
        self._limit = DeadLetterLimit(context.settings.max_dead_letter_share, debts)
        self._pace = 1.0  # Seconds taken for each second estimated.
        self._resume_at = time.monotonic()

    async def open(self) -> dict[int, int]:
        self._context.health.set_waiting(NAME, None)
        return self._submitted

    async def step(self) -> None:
        metrics = self._context.metrics
        if (early := self._resume_at - time.monotonic()) > 0:
            await asyncio.sleep(min(early, POLL_SECONDS))
            return
        with metrics.timed(NAME, "fetch"):
            draft = await self._gather()
        oldest_ms = draft.entries[0].record.timestamp if draft.entries else self._merge.oldest_timestamp_ms()
        metrics.set_lag(NAME, self._reader.lag(self._submitted), oldest_ms)
        if self._max_rate:
            self._resume_at = time.monotonic() + len(draft.entries) / self._max_rate
        if draft.entries:
            with metrics.timed(NAME, "process"):
                work = partial(self._process, draft)
                batch, refused = await self._thread.run(work, draft.seconds * max(1, self._pace))
        else:
            batch, refused = Batch(), None
        await self._submit(batch, draft.entries[refused[0] :] if refused else [])
        if refused:
            await self._writer.settle()
            raise self._limit.error(refused[1])

    async def finish(self) -> None:
        """Each step submits all that it takes."""

    def close(self) -> None:
        """It has no store."""

    async def _gather(self) -> Draft:
        """Take records until their estimated work fills a batch, or the first has waited long enough."""
        draft = Draft()
        await self._merge.fill(0 if self._merge.ready else POLL_SECONDS)
        self._extend(draft)
        deadline = time.monotonic() + self._context.settings.batch_wait_seconds
        while draft.entries and draft.fill < 1 and (left := deadline - time.monotonic()) > 0:
            await self._merge.fill(left)
            self._extend(draft)
        return draft

    def _extend(self, draft: Draft) -> None:
        batch_seconds = self._context.settings.batch_seconds
        most_seconds = batch_seconds / self._pace
        most_records = min(MAX_RECORDS, batch_seconds * self._max_rate) if self._max_rate else MAX_RECORDS
        for entry in self._merge.take():
            item = read_entry(entry, self._fields)
            draft.entries.append(entry)
            draft.items.append(item)
            draft.size_bytes += entry.record.serialized_value_size
            if isinstance(item, Review):
                draft.seconds += self._explainer.cost_seconds(item)
            draft.fill = max(
                draft.seconds / most_seconds, len(draft.items) / most_records, draft.size_bytes / MAX_BYTES
            )
            if draft.fill >= 1:
                break

    def _process(self, draft: Draft) -> tuple[Batch, tuple[int, DeadLetter] | None]:
        """The batch stops short of a dead letter that is one too many, which is returned with its index."""
        context, topics = self._context, self._context.topics
        period, zone = context.settings.period, context.settings.zone
        room_bytes = min(context.room_bytes(topics.results), context.room_bytes(topics.mentions))
        batch, refused = Batch(), None
        results: list[Result] = []
        letters: list[DeadLetter] = []
        for index, (entry, item) in enumerate(zip(draft.entries, self._explain(draft), strict=True)):
            if isinstance(item, Result):
                value = orjson.dumps(item, option=orjson.OPT_UTC_Z)
                if len(value) > room_bytes:
                    why = f"Its result is {len(value):,} bytes. Raise max.message.bytes on the outputs."
                    item = dead_letter(entry, "result_too_large", why)
                else:
                    window = window_of(item.timestamp, period, zone) if item.timestamp else None
                    review = contribution_of(item, window)
                    batch.results.append((value, Mention(1, str(item.id), version_of(entry), 0, review)))
                    results.append(item)
            elif isinstance(item, Delete):
                batch.results.append((None, Mention(1, item.id, version_of(entry), 0, None)))
            if not isinstance(item, DeadLetter):
                self._limit.relieve(entry.partition)
            elif self._limit.admit(entry.partition):
                letters.append(item)
            else:
                refused = (index, item)
                break
        room_bytes = context.room_bytes(topics.dead_letters)
        batch.keyed[topics.dead_letters] = [(one.record_key(), one.encode(room_bytes)) for one in letters]
        batch.after_commit = partial(self._count, results, letters, len(batch.results), draft.fill)
        return batch, refused

    def _explain(self, draft: Draft) -> list[Result | Delete | DeadLetter]:
        pairs = list(zip(draft.entries, draft.items, strict=True))
        reviews = [item for item in draft.items if isinstance(item, Review)]
        sources = [source_of(entry) for entry, item in pairs if isinstance(item, Review)]
        started = time.monotonic()
        outcomes = iter(explain_all(self._explainer, reviews, sources))
        if draft.fill >= 1 and draft.seconds:
            measured = (time.monotonic() - started) / draft.seconds
            self._pace = min(max((self._pace + measured) / 2, 0.001), 100)
        done: list[Result | Delete | DeadLetter] = []
        for entry, item in pairs:
            outcome = next(outcomes) if isinstance(item, Review) else item
            if isinstance(outcome, Exception):
                outcome = dead_letter(entry, "unexplainable", f"Explaining it raised {describe(outcome)}.")
            done.append(outcome)
        return done

    async def _submit(self, batch: Batch, left_out: list[Entry]) -> None:
        offsets, clocks = self._merge.offsets(), dict(self._merge.clocks)
        for entry in reversed(left_out):
            offsets[entry.partition], clocks[entry.partition] = entry.offset, entry.stamp
        origin, debts = self._context.layout.origin, self._limit.debts
        batch.checkpoints = {
            number: Checkpoint(offset, origin=origin, clock=clocks[number], debt=debts[number])
            for number, offset in offsets.items()
            if offset != self._submitted[number]
        }
        if batch.checkpoints:
            await self._writer.submit(batch)
            self._submitted = offsets

    def _count(self, results: list[Result], letters: list[DeadLetter], published: int, fill: float) -> None:
        metrics = self._context.metrics
        metrics.committed(NAME, published + len(letters), fill)
        metrics.explained(results, self._explainer.cache_hits)
        metrics.dead_lettered(letter.reason for letter in letters)


def _check_continuity(context: Context, reader: Reader, checkpoints: dict[int, Checkpoint]) -> None:
    topics, group = context.topics, context.topics.group(NAME)
    for number, checkpoint in checkpoints.items():
        if checkpoint.origin not in ("", context.layout.origin):
            raise ClusterError(
                f"{topics.mentions} has been replaced since the group {group} last committed, so the totals "
                f"would miss every earlier review. Delete that group to start again, or: {START_AFRESH}"
            )
        if checkpoint.offset < min(reader.starts[number], reader.ends[number]):
            raise ClusterError(
                f"Offsets {checkpoint.offset} to {reader.starts[number] - 1} in partition {number} of "
                f"{topics.input_topic} were removed before they were read. To accept that loss, move the "
                f"group {group} on with kafka-consumer-groups --reset-offsets."
            )
