"""The worker's Prometheus metrics. Every label comes from a fixed set or a model, never from a record."""

import time
from collections import Counter as Tally
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from reviewlens.messages import Result

if TYPE_CHECKING:
    from reviewlens.explainer import Explainer

STEP_SECONDS = (0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)
FILL = (0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 1)


class Metrics:
    """Updated once a batch. Count records after their commit, so that a retry is not counted twice."""

    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        ours: dict[str, Any] = {"namespace": "reviewlens", "registry": self.registry}
        self._reviews = Counter("reviews", "Results published.", ["status", "label"], **ours)
        self._evaluations = Counter("evaluations", "Model evaluations behind those results.", **ours)
        self._cache_hits = Counter("cache_hits", "Evaluations answered from memory.", **ours)
        self._dead_letters = Counter("dead_letters", "Records that were not reviews.", ["reason"], **ours)
        self._records = Counter("records", "Input records committed.", ["stage"], **ours)
        self._retries = Counter("retries", "Times that a stage backed off from Kafka.", ["stage"], **ours)
        self._fill = Histogram(
            "batch_fill_ratio", "Batch size over its limit.", ["stage"], buckets=FILL, **ours
        )
        self._steps = Histogram(
            "step_seconds", "Time a step.", ["stage", "step"], buckets=STEP_SECONDS, **ours
        )
        self._lag_records = Gauge(
            "lag_records", "Records waiting in this worker's partitions.", ["stage"], **ours
        )
        self._lag_seconds = Gauge("lag_seconds", "Age of the oldest of them.", ["stage"], **ours)
        self._rebuild = Gauge("rebuild_remaining_records", "Mentions left to read into the state.", **ours)
        self._model = Gauge(
            "model_info",
            "The models in use, and where they run.",
            ["language", "model", "digest", "method", "provider", "precision"],
            **ours,
        )
        self.ready = Gauge("ready", "1 when /readyz answers 200.", **ours)
        self._cache_hits_seen = 0

    def models_loaded(self, explainer: "Explainer") -> None:
        for language, pipeline in explainer.pipelines.items():
            model, ref = pipeline.model, pipeline.ref
            self._model.labels(
                language, ref.name, ref.digest, pipeline.method, model.provider, model.precision
            ).set(1)

    def explained(self, results: Sequence[Result], cache_hits: int) -> None:
        """`cache_hits` is the explainer's running total."""
        for (status, label), count in Tally((result.status, result.label) for result in results).items():
            self._reviews.labels(status, label or "none").inc(count)
        self._evaluations.inc(sum(result.evaluations for result in results))
        self._cache_hits.inc(cache_hits - self._cache_hits_seen)
        self._cache_hits_seen = cache_hits

    def expect_dead_letters(self, reasons: Iterable[str]) -> None:
        """Start each reason at zero, or Prometheus would not see its first burst as an increase."""
        for reason in reasons:
            self._dead_letters.labels(reason)

    def dead_lettered(self, reasons: Iterable[str]) -> None:
        """One reason code for each dead letter."""
        for reason, count in Tally(reasons).items():
            self._dead_letters.labels(reason).inc(count)

    def committed(self, stage: str, records: int, fill: float) -> None:
        self._records.labels(stage).inc(records)
        self._fill.labels(stage).observe(min(fill, 1))

    def retried(self, stage: str) -> None:
        self._retries.labels(stage).inc()

    def timed(self, stage: str, step: str) -> AbstractContextManager[object]:
        timer: AbstractContextManager[object] = self._steps.labels(stage, step).time()
        return timer

    def set_lag(self, stage: str, records: int, oldest_timestamp_ms: int | None) -> None:
        """The age is worked out at each scrape, so it goes on growing while the stage is stuck."""
        self._records.labels(stage)
        self._retries.labels(stage)
        self._lag_records.labels(stage).set(records)
        self._lag_seconds.labels(stage).set_function(
            lambda: max(0, time.time() - oldest_timestamp_ms / 1000) if records and oldest_timestamp_ms else 0
        )

    def set_rebuild(self, remaining_records: int) -> None:
        self._rebuild.set(remaining_records)
