"""A stage's own thread, which keeps its work off the event loop."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from reviewlens.errors import ReviewlensError
from reviewlens.stream.health import Health

T = TypeVar("T")

PATIENCE = 10  # How many times its estimate work may take before it counts as stuck.


class Offload:
    """Runs calls in order. One whose caller is cancelled still runs, and the next waits for it."""

    def __init__(self, stage: str, health: Health, give_up_seconds: float) -> None:
        self._stage, self._health, self._give_up_seconds = stage, health, give_up_seconds
        self._executor = ThreadPoolExecutor(1, stage)
        self._last: Future[Any] | None = None
        self._excused_until = 0.0

    @property
    def busy(self) -> bool:
        return self._last is not None and not self._last.done()

    def start(self, work: Callable[[], T]) -> Future[T]:
        self._last = future = self._executor.submit(work)
        return future

    async def run(self, work: Callable[[], T], expected_seconds: float = 0) -> T:
        """The stage counts as live while the work is within its estimate, however long that is."""
        excused = time.monotonic() + PATIENCE * expected_seconds
        self._excused_until = max(self._excused_until, excused) if self.busy else excused
        future = asyncio.wrap_future(self.start(work))
        while not (await asyncio.wait([future], timeout=1))[0]:
            overdue = time.monotonic() - self._excused_until
            if overdue < 0:
                self._health.beat(self._stage)
            elif overdue > self._give_up_seconds:
                raise ReviewlensError(f"The {self._stage} stage has been stuck for {overdue:.0f} seconds.")
        self._health.beat(self._stage)
        return future.result()
