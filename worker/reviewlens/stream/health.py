"""Liveness follows progress. Readiness also waits for whatever a stage says that it lacks."""

import time
from collections.abc import Callable


class Health:
    """Each list of problems is empty when all is well."""

    def __init__(self, stall_seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._stall_seconds = stall_seconds
        self._clock = clock
        self._last_turn: dict[str, float] = {}
        self._waiting: dict[str, str] = {}

    def beat(self, stage: str) -> None:
        """The stage's loop has turned, even if it found nothing or is backing off. It is watched from now."""
        self._last_turn[stage] = self._clock()

    def set_waiting(self, part: str, reason: str | None) -> None:
        """Say what keeps a part of the worker from being ready, or with None that nothing does."""
        if reason:
            self._waiting[part] = reason
        else:
            self._waiting.pop(part, None)

    def stalled(self) -> list[str]:
        now = self._clock()
        return [
            f"{stage}: no progress for {now - turned:.0f} seconds"
            for stage, turned in self._last_turn.copy().items()
            if now - turned > self._stall_seconds
        ]

    def unready(self) -> list[str]:
        waiting = [f"{part}: {reason}" for part, reason in self._waiting.copy().items()]
        return waiting + self.stalled() or ([] if self._last_turn else ["starting"])
