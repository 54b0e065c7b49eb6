import hashlib
import os
import signal
import subprocess
from contextlib import contextmanager

import psutil
import pytest
from jgo.maven import PythonResolver
from kafka import KafkaConsumer, KafkaProducer, TopicPartition

from reviewlens.broker.jars import BrokerError, fetch_jars
from tests.cluster.processes import REVIEWLENS, ended, eventually, run
from tests.kafka import private_broker


@contextmanager
def broker_command(*arguments, **options):
    command = [*REVIEWLENS, "broker", "--port", "0", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process, process.stdout.readline().split()[4].rstrip(".")
        finally:
            process.kill()


def test_topics_survive_a_restart_in_an_awkward_folder(tmp_path):
    folder = tmp_path / "리뷰 data"
    with broker_command("--data-dir", folder) as (process, address):
        producer = KafkaProducer(bootstrap_servers=address)
        producer.send("kept", b"value", partition=0).get(60)
        producer.close()
        assert "Another broker is using" in run("broker", "--port", 0, "--data-dir", folder).stderr
        process.terminate()
        assert process.wait() == 0
    with private_broker(folder) as broker:
        consumer = KafkaConsumer(bootstrap_servers=broker.address, auto_offset_reset="earliest")
        consumer.assign([TopicPartition("kept", 0)])
        assert next(consumer).value == b"value"
        consumer.close()


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGKILL])
def test_kafka_is_on_loopback_and_ends_with_its_parent(tmp_path, sent):
    with broker_command(env=os.environ | {"TMPDIR": str(tmp_path)}) as (process, _):
        children = psutil.Process(process.pid).children()
        listening = [
            c.laddr.ip for child in children for c in child.net_connections() if c.status == "LISTEN"
        ]
        assert {address.removeprefix("::ffff:") for address in listening} == {"127.0.0.1"}
        process.send_signal(sent)
        process.wait()
    eventually(lambda: all(map(ended, children)))
    assert sent == signal.SIGKILL or not list(tmp_path.iterdir())


def test_port_in_use_is_named(broker):
    outcome = run("broker", "--port", broker.port)
    assert outcome.returncode == 1
    assert f"Port {broker.port} is not free" in outcome.stderr


def test_failed_start_shows_what_kafka_said(tmp_path):
    with pytest.raises(BrokerError, match=r"num\.partitions"):
        private_broker(tmp_path, {"num.partitions": "many"}).start()


@pytest.fixture
def repository(monkeypatch, tmp_path):
    """Stands in for the Maven repository, and serves `content` as the one pinned jar."""

    class Repository:
        content = b"jar"
        downloads = 0
        pinned = tmp_path / "jars.txt"

    def download(_, artifact):
        Repository.downloads += 1
        artifact.cached_path.parent.mkdir(parents=True)
        artifact.cached_path.write_bytes(Repository.content)
        return artifact.cached_path

    monkeypatch.setattr(PythonResolver, "download", download)
    Repository.pinned.write_text(f"g:a:1 {hashlib.sha256(b'jar').hexdigest()}\n")
    return Repository


def test_jar_is_fetched_once_and_again_if_damaged(repository, tmp_path):
    for _ in range(2):
        (jar,) = fetch_jars(tmp_path / "jars", repository.pinned)
    assert repository.downloads == 1
    jar.write_bytes(b"ja")
    assert fetch_jars(tmp_path / "jars", repository.pinned)[0].read_bytes() == b"jar"


def test_jar_with_the_wrong_digest_is_refused_and_not_kept(repository, tmp_path):
    repository.content = b"something else"
    with pytest.raises(BrokerError, match="pinned SHA-256"):
        fetch_jars(tmp_path / "jars", repository.pinned)
    assert not list((tmp_path / "jars").iterdir())
