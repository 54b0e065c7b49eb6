import uuid

import orjson
import pytest

from reviewlens.messages import Review
from reviewlens.stream import send
from reviewlens.stream.connection import ClusterError, KafkaSettings
from reviewlens.stream.preflight import connect
from reviewlens.stream.topics import partitions_of
from tests.cluster.processes import run
from tests.cluster.records import committed
from tests.kafka import private_broker


@pytest.fixture
def topic():
    return uuid.uuid4().hex


def test_csv_arrives_keyed_by_id_in_a_new_topic(broker, topic, tmp_path):
    file = tmp_path / "reviews.csv"
    file.write_text("review_id,product_id,text\nr1,p1,Great\n리뷰2,p1,별로예요\n", "utf-8")
    outcome = run("send", file, "--bootstrap-servers", broker.address, "--input-topic", topic)
    assert (outcome.returncode, outcome.stdout) == (0, "")
    assert outcome.stderr.endswith(f"Created the topic {topic}.\nSent 2 reviews to {topic}.\n")
    texts = {r.key.decode(): orjson.loads(r.value)["text"] for r in committed(broker.address, topic)}
    assert texts == {"r1": "Great", "리뷰2": "별로예요"}


def test_bad_line_in_a_pipe_fails_after_the_good_ones_are_sent(broker, topic):
    lines = '{"id": 1, "text": "a"}\n{oops\n{"id": 2, "text": "b"}\n'
    outcome = run("send", "-", "--bootstrap-servers", broker.address, "--input-topic", topic, input=lines)
    assert outcome.returncode == 1
    assert sorted(record.key for record in committed(broker.address, topic)) == [b"1", b"2"]


def test_edits_stay_in_order_on_their_keys_partition(broker, topic):
    kafka, count = KafkaSettings(broker.address), send.UNCONFIRMED_REVIEWS + 1000
    send.open_input(kafka, topic)
    assert send.send_reviews(kafka, topic, (Review(n % 50, str(n)) for n in range(count))) == count
    records = committed(broker.address, topic)
    assert [record.partition for record in records] == partitions_of([record.key for record in records], 4)
    for key in range(50):
        versions = [int(orjson.loads(r.value)["text"]) for r in records if r.key == b"%d" % key]
        assert versions == list(range(key, count, 50))


def test_refused_record_fails_the_send(broker, topic):
    kafka = KafkaSettings(broker.address)
    with connect(kafka) as admin:
        admin.create_topics({topic: {"configs": {"max.message.bytes": "1000"}}}, wait_for_metadata=True)
    with pytest.raises(ClusterError, match="confirmed only the first 0 reviews") as caught:
        send.send_reviews(kafka, topic, [Review(1, "private " * 1000)])
    assert "private" not in str(caught.value)


def test_broker_that_dies_midway_fails_the_send(tmp_path, topic, monkeypatch):
    monkeypatch.setattr(send, "DELIVERY_SECONDS", 4)
    with private_broker(tmp_path) as broker:
        kafka = KafkaSettings(broker.address)
        send.open_input(kafka, topic)

        def reviews():
            yield Review(1, "first")
            broker.kill()
            yield Review(2, "second")

        with pytest.raises(ClusterError, match=r"confirmed only the first [01] reviews"):
            send.send_reviews(kafka, topic, reviews())
