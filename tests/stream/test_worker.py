"""One or two workers on real Kafka."""

import time

import orjson
from kafka import TopicPartition
from kafka.admin import ConfigResource

from reviewlens.stream.connection import KafkaSettings
from reviewlens.stream.scan import read_results, read_totals
from reviewlens.stream.topics import TopicSettings
from tests.kafka import private_broker
from tests.stats.recount import recount
from tests.stream.faulty import ENDLESS, SLOW
from tests.stream.rig import Rig, wait_until
from tests.stream.schemas import validate
from tests.stream.traffic import Traffic

GOOD, BAD = "배송이 정말 좋아요", "품질이 최악이에요"


def review(id, text=GOOD, product="p", timestamp="2009-05-01T00:00:00Z"):
    return {"id": id, "text": text, "product_id": product, "timestamp": timestamp}


def refusal(process):
    assert process.wait() == 1
    return process.output().splitlines()[-1]


def test_a_backlog_keyed_in_every_way_gives_each_result_once_and_in_order(rig):
    traffic = Traffic(rig, seed=1)
    traffic.send(1500)
    worker = rig.start()
    worker.order("explain.processed", "raise")
    rig.settle()
    verdict = traffic.check()
    assert (verdict.faults, verdict.restated) == (0, 0), verdict
    wait_until(lambda: worker.metric("lag_records") == 0, "lag is zero")

    results, totals = rig.results(), rig.totals()
    validate("result", list(results.values())[:50])
    validate("totals", list(totals.values())[:20])
    validate("mention", [orjson.loads(r.value) for r in rig.read("mentions", only=0) if r.value][:200])
    where = KafkaSettings(rig.address), TopicSettings(rig.topic)
    assert {
        str(one.id): orjson.loads(orjson.dumps(one, option=orjson.OPT_UTC_Z)) for one in read_results(*where)
    } == results
    assert len(list(read_totals(*where))) == len(totals)
    assert [worker.get(path)[0] for path in ("/healthz", "/", "/table/", "/router/")] == [200, 404, 404, 404]


def test_edits_and_deletes_reach_results_and_totals_even_when_the_older_comes_last(rig):
    rig.start()
    rig.send(review(1), review("gone", product="q"), review("late", BAD), review("back"))
    rig.send(None, key=b"gone")
    rig.send(review("1", BAD, timestamp="2010-01-01T00:00:00Z"), {"id": "undated", "text": GOOD})
    rig.settle()
    totals = rig.totals()
    assert totals["p", "2010-01"]["labels"] == {"negative": 1}
    assert totals["p", "all"]["reviews"] == 3
    assert ("q", "all") not in totals
    assert totals == recount(rig.results().values())

    # A new partition brings records from an hour ago. Each loses to what is there, and is covered over.
    rig.admin.create_partitions({rig.topic: 4, f"{rig.topic}.mentions": 9})
    before, producer = rig.results(), rig.new_producer()
    stale = [(None, review("late")), (None, review("gone", product="q")), (b"back", None)]
    for key, value in stale:
        then = int(time.time() * 1000) - 3_600_000
        producer.send(rig.topic, value and orjson.dumps(value), key, partition=3, timestamp_ms=then).get(60)
    rig.settle()
    assert (rig.results(), rig.totals()) == (before, totals)
    assert {record.key for record in rig.read("highlights") if record.headers} == {b"late", b"gone", b"back"}


def test_worker_waits_for_its_input_and_reads_every_codec(broker, tmp_path):
    with Rig(broker.address, tmp_path, partitions=0) as rig:
        worker = rig.start("--id-field", "payload.key", "--text-field", "payload.body").wait_ready()
        assert "waiting for the input topic" in worker.output()
        rig.create(rig.topic, 1)
        codecs = ["gzip", "snappy", "lz4", "zstd"]
        for codec in codecs:  # The broker compresses what it is sent.
            rig.admin.alter_configs([ConfigResource("topic", rig.topic, {"compression.type": codec})])
            time.sleep(0.2)
            rig.send(b"\0\0\0\0\7" + orjson.dumps({"payload": {"key": codec, "body": GOOD}}))
        rig.settle()
        assert sorted(rig.results()) == sorted(codecs)


def test_a_compacted_input_drains_and_many_products_add_no_metric_series(tmp_path):
    with (
        private_broker(tmp_path / "kafka", {"log.cleaner.backoff.ms": 100}) as own,
        Rig(own.address, tmp_path, 0) as rig,
    ):
        eager = {"segment.ms": "100", "min.cleanable.dirty.ratio": "0", "delete.retention.ms": "100"}
        rig.create(rig.topic, 1, {"cleanup.policy": "compact", **eager})
        shop = rig.new_producer(transactional_id="shop")
        shop.init_transactions()
        for text, end in ((GOOD, shop.commit_transaction), ("aborted", shop.abort_transaction)):
            shop.begin_transaction()
            shop.send(rig.topic, orjson.dumps(review("r", text)), b"r").get(60)
            end()

        def compacted():
            rig.send(review("r", BAD))
            return next(rig.read(None, isolation="read_uncommitted")).offset > 10

        wait_until(compacted, "it is compacted")
        worker = rig.start("--give-up-seconds", 15)
        rig.settle()
        assert rig.totals()["p", "all"]["labels"] == {"negative": 1}

        def series():
            return {line.rpartition(" ")[0] for line in worker.get("/metrics")[1].splitlines()}

        rig.send(review("s") | {"language": "zz"})
        rig.settle()
        before = series()
        rig.send(*(review(n, product=f"p{n}") | {"language": f"x{n}"} for n in range(50_000)))
        rig.settle()
        assert series() == before

        own.kill()
        wait_until(lambda: worker.get("/readyz")[0] != 200, "the outage shows")
        assert "no progress" in refusal(worker)


def test_an_idle_worker_takes_over_when_the_busy_one_is_killed(broker, tmp_path):
    with Rig(broker.address, tmp_path, partitions=1) as rig:
        workers = [rig.start("--output-partitions", 1), rig.start("--output-partitions", 1)]
        for worker in workers:
            worker.wait_ready()
        rig.send(review(1))
        wait_until(lambda: any(worker.metric("reviews_total") for worker in workers), "one has worked")
        max(workers, key=lambda worker: worker.metric("reviews_total")).kill()
        rig.send(review(2))
        rig.settle()
        assert [record.key for record in rig.read("highlights")] == [b"1", b"2"]
        assert rig.totals()["p", "all"]["reviews"] == 2


def test_slow_results_flow_and_a_stop_commits_what_is_done_and_abandons_what_is_stuck(rig):
    rig.send(*(review(n, f"{GOOD} {SLOW}") for n in range(1000)), partition=0)
    worker = rig.start()
    wait_until(lambda: worker.metric("reviews_total") >= 3, "results flow")
    worker.stop()
    done = rig.committed("explain")[TopicPartition(rig.topic, 0)]
    assert 3 <= done == len(rig.results()) == rig.totals()["p", "all"]["reviews"] < 1000

    rig.send(review("stuck", ENDLESS), partition=1, timestamp_ms=1)
    worker = rig.start("--drain-seconds", 1)
    worker.order("explain.fetched", "raise")
    wait_until(lambda: not worker.orders.exists(), "it is explaining")
    worker.stop()
    assert len(rig.results()) == done


def test_lost_input_and_changed_outputs_are_loud(rig):
    rig.send(review(1), partition=0)
    worker = rig.start()
    rig.settle()
    assert "Pass another --http-port" in refusal(rig.start("--http-port", worker.port))
    worker.stop()
    assert "made with --period month" in refusal(rig.start("--period", "week"))

    rig.send(review(2), review(3), partition=0)
    rig.admin.delete_records({TopicPartition(rig.topic, 0): 2})
    assert "Offsets 1 to 1 in partition 0" in refusal(rig.start())

    rig.admin.delete_topics([f"{rig.topic}.mentions"])
    wait_until(lambda: not rig.partitions(f"{rig.topic}.mentions"), "the topic has gone")
    assert "has been replaced" in refusal(rig.start())


def test_a_mentions_topic_that_forgets_is_refused(rig):
    rig.create(f"{rig.topic}.mentions", 1, {"cleanup.policy": "compact,delete"})
    assert "Set it to compact" in refusal(rig.start())
