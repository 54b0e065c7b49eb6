from tests.stream.rig import wait_until
from tests.stream.traffic import Traffic

TEXT = "배송이 정말 좋아요"


def test_backfill_killed_resumed_and_shared_equals_the_live_run_and_goes_live(rig):
    traffic, prefix = Traffic(rig, seed=2), f"{rig.topic}.backfill"
    live = rig.start(name="live")
    traffic.send(1200)
    rig.settle()
    live.stop()
    results, totals, live_ends = rig.results(), rig.totals(), rig.ends(f"{rig.topic}.highlights")

    first = rig.start("--max-rate", 20, command="backfill")
    wait_until(lambda: first.require_alive() or first.metric("reviews_total"), "it has begun")
    wait_until(lambda: "backfill progress" in first.output(), "it shows its progress")
    first.process.terminate()
    assert first.wait() == 1
    assert "stopped before its end" in first.output()
    second = rig.start("--max-rate", 500, command="backfill")
    second.order("explain.committing", "kill")
    assert second.wait() == -9

    rig.send({"id": "after the start", "text": TEXT})
    pair = [rig.start(command="backfill", name=name) for name in ("worker", "helper")]
    assert [process.wait() for process in pair] == [0, 0]
    assert (rig.results(prefix), rig.totals(prefix)) == (results, totals)
    assert traffic.check(prefix).faults == 0
    assert rig.ends(f"{rig.topic}.highlights") == live_ends

    going_on = rig.start("--keep-going", command="backfill")
    rig.settle(prefix)
    assert rig.results(prefix).keys() - results.keys() == {"after the start"}
    wait_until(lambda: "backfill is complete" in going_on.output(), "it says so")
    going_on.stop()


def test_backfill_keeps_to_its_range_and_refuses_a_prefix_that_holds_another(rig):
    new_year_ms, day_ms = 1_767_225_600_000, 86_400_000
    for day in range(6):
        for number in range(2):
            review = {"id": f"{number}-{day}", "text": TEXT}
            rig.send(review, partition=number, timestamp_ms=new_year_ms + day * day_ms)
    bounds = ("--since", "2026-01-02", "--until", "2026-01-05", "--from-offset", "0:2", "--to-offset", "1:2")
    assert rig.start(*bounds, command="backfill").wait() == 0
    prefix = f"{rig.topic}.backfill"
    assert sorted(rig.results(prefix)) == ["0-2", "0-3", "1-1"]
    assert rig.totals(prefix)[None, "2026-01"]["reviews"] == 3

    other_model = rig.start(*bounds, command="backfill", models=["ko-reviews"])
    assert other_model.wait() == 1
    assert "hold another backfill" in other_model.output()
