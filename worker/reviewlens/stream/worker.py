"""One worker's life: check, warm up, run both stages, drain."""

import asyncio
import gc
import logging
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from reviewlens.explainer import Explainer
from reviewlens.records import FieldSettings
from reviewlens.settings import ExplainSettings
from reviewlens.stream.backfill import Backfill
from reviewlens.stream.connection import KafkaSettings
from reviewlens.stream.context import Context
from reviewlens.stream.dead_letters import REASONS
from reviewlens.stream.explain_stage import ExplainStage
from reviewlens.stream.health import Health
from reviewlens.stream.layout import agree_on_layout
from reviewlens.stream.loop import StageLoop
from reviewlens.stream.metrics import Metrics
from reviewlens.stream.offload import Offload
from reviewlens.stream.preflight import connect
from reviewlens.stream.provision import partition_count, provision
from reviewlens.stream.settings import WorkerSettings
from reviewlens.stream.stats_stage import StatsStage
from reviewlens.stream.topics import TopicSettings

log = logging.getLogger(__name__)

STALL_SECONDS = 120


@dataclass(frozen=True)
class Job:
    """All that a worker is told."""

    kafka: KafkaSettings
    topics: TopicSettings
    fields: FieldSettings
    explain: ExplainSettings
    settings: WorkerSettings


class Worker:
    def __init__(self, job: Job, backfill: Backfill | None = None) -> None:
        self.job, self._backfill = job, backfill
        self.metrics, self.health = Metrics(), Health(STALL_SECONDS)
        self._threads = {
            stage: Offload(stage, self.health, job.settings.give_up_seconds) for stage in ("explain", "stats")
        }
        self.stopping = asyncio.Event()

    @property
    def busy(self) -> bool:
        """Whether a thread is still at work that nobody waits for."""
        return self._threads["explain"].busy

    async def run(self, folder: Path) -> None:
        """Return once `stopping` is set and the work in hand is committed. Raise what cannot be recovered."""
        await self._run(folder)
        if self._backfill:
            self._backfill.require_complete()

    async def _run(self, folder: Path) -> None:
        self.health.set_waiting("worker", "warming up")
        preparing = asyncio.wrap_future(self._threads["explain"].start(self._prepare))
        stop = asyncio.create_task(self.stopping.wait())
        first: list[asyncio.Future[Any]] = [preparing, stop]
        await asyncio.wait(first, return_when=asyncio.FIRST_COMPLETED)
        if stop.done():
            return
        context, explainer = preparing.result()
        loops = self._loops(context, explainer, folder)
        stages = [asyncio.create_task(loop.run()) for loop in loops]
        watchers = [stop, *([asyncio.create_task(self._backfill.watch(context))] if self._backfill else [])]
        for name in self._threads:
            self.health.set_waiting(name, "joining the group")
        self.health.set_waiting("worker", None)
        done, _ = await asyncio.wait([*stages, *watchers], return_when=asyncio.FIRST_COMPLETED)
        self.health.set_waiting("worker", "draining")
        for watcher in watchers:
            watcher.cancel()
        # One after the other, so that the last results reach the totals.
        for loop, stage in zip(loops, stages, strict=True):
            loop.stop()
            await asyncio.wait([stage])
        await asyncio.gather(*done, *stages)

    def _prepare(self) -> tuple[Context, Explainer]:
        """All that can be refused is refused before any group is joined."""
        kafka, topics, settings = self.job.kafka, self.job.topics, self.job.settings
        with connect(kafka) as admin:
            explainer = Explainer(self.job.explain)
            explainer.warm_up()
            plan = self._backfill.plan(admin, explainer) if self._backfill else None
            shapes = provision(admin, topics, settings.output_partitions)
            if partition_count(admin, topics.input_topic) is None:
                log.warning("waiting for the input topic to be created", extra={"topic": topics.input_topic})
        layout = agree_on_layout(kafka, topics, settings, shapes, plan)
        self.metrics.models_loaded(explainer)
        self.metrics.expect_dead_letters(REASONS)
        gc.freeze()
        return Context(kafka, topics, settings, layout, shapes, self.metrics, self.health), explainer

    def _loops(self, context: Context, explainer: Explainer, folder: Path) -> list[StageLoop]:
        plan, backfill, topics = context.layout.backfill, self._backfill, context.topics
        rate = backfill.settings.max_rate if backfill else None
        explain = partial(ExplainStage, context, explainer, self.job.fields, self._threads["explain"], rate)
        stats = partial(StatsStage, context, folder, self._threads["stats"])
        limits = plan.ends if plan and backfill and not backfill.settings.keep_going else None
        return [
            StageLoop(context, "explain", topics.input_topic, explain, plan.starts if plan else None, limits),
            StageLoop(context, "stats", topics.mentions, stats),
        ]
