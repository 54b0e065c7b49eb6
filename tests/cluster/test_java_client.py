import subprocess
import uuid
from pathlib import Path

import orjson

from reviewlens.broker.jars import PINNED, java_command
from reviewlens.messages import Review
from reviewlens.settings import CacheSettings
from reviewlens.stream.connection import KafkaSettings
from reviewlens.stream.preflight import connect
from reviewlens.stream.send import send_reviews
from tests.cluster.processes import eventually, running_worker
from tests.cluster.records import committed

IDS = [*range(20), *("r" * length for length in range(1, 20)), "리뷰-1", "é", "👍", str(uuid.UUID(int=7))]


def console_producer(folder, address, topic, lines):
    pinned = folder / "jars.txt"
    pinned.write_text(PINNED.read_text() + Path(__file__).with_name("console-producer.txt").read_text())
    command = [*java_command(CacheSettings().cache_dir, pinned), "org.apache.kafka.tools.ConsoleProducer"]
    command += ["--bootstrap-server", address, "--topic", topic, "--reader-property", "parse.key=true"]
    subprocess.run(command, input=b"\n".join(lines), check=True)


def placement(records):
    return {record.key: record.partition for record in records}


def test_console_producers_records_are_explained_and_keys_land_where_java_puts_them(broker, tmp_path):
    kafka, java, ours = KafkaSettings(broker.address), uuid.uuid4().hex, uuid.uuid4().hex
    with connect(kafka) as admin:
        admin.create_topics({name: {"num_partitions": 7} for name in (java, ours)}, wait_for_metadata=True)
    lines = [f"{id}\t".encode() + orjson.dumps({"id": id, "text": "정말 좋아요"}) for id in IDS]
    console_producer(tmp_path, broker.address, java, lines)
    send_reviews(kafka, ours, [Review(id, "") for id in IDS])
    arguments = ["--bootstrap-servers", broker.address, "--input-topic", java, "--output-partitions", 7]
    with running_worker(tmp_path, *arguments):
        eventually(lambda: len(committed(broker.address, f"{java}.highlights")) == len(IDS))

    results = committed(broker.address, f"{java}.highlights")
    assert {orjson.loads(record.value)["label"] for record in results} == {"positive"}
    expected = placement(committed(broker.address, java))
    assert len(set(expected.values())) == 7
    assert placement(results) == expected
    assert placement(committed(broker.address, ours)) == expected
