import pytest

from reviewlens.stream.health import Health
from reviewlens.stream.metrics import Metrics


class Clock:
    now = 0

    def __call__(self):
        return self.now


def test_slow_start_is_alive_but_not_ready():
    clock = Clock()
    health = Health(60, clock)
    clock.now = 1000
    assert (health.stalled(), health.unready()) == ([], ["starting"])


def test_one_stuck_stage_fails_both_checks_until_it_turns():
    clock = Clock()
    health = Health(60, clock)
    health.beat("explain")
    clock.now = 61
    health.beat("stats")
    assert health.stalled() == health.unready() == ["explain: no progress for 61 seconds"]
    health.beat("explain")
    assert health.stalled() == health.unready() == []


def test_rebuild_holds_back_readiness_only():
    health = Health(60, Clock())
    health.beat("stats")
    health.set_waiting("stats", "rebuilding")
    assert (health.stalled(), health.unready()) == ([], ["stats: rebuilding"])
    health.set_waiting("stats", None)
    assert health.unready() == []


@pytest.mark.parametrize(("records", "ages"), [(5, [10, 70]), (0, [0, 0])])
def test_lag_ages_between_updates_only_while_records_wait(monkeypatch, records, ages):
    metrics = Metrics()
    metrics.set_lag("explain", records, 990_000)
    for now, age in zip([1000, 1060], ages, strict=True):
        monkeypatch.setattr("time.time", lambda now=now: now)
        assert metrics.registry.get_sample_value("reviewlens_lag_seconds", {"stage": "explain"}) == age
