"""Worker processes on topics of their own, watched through kafka-python, which shares no code with them."""

import os
import subprocess
import sys
import time
import urllib.request
import uuid
from contextlib import ExitStack, closing, suppress

import orjson
from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, TopicPartition
from kafka.errors import KafkaError

from reviewlens.broker.child import Child
from reviewlens.broker.node import free_port
from tests.data import ROOT

PATIENCE_SECONDS = 180
QUICK = ("--threads", "1", "--flush-interval-seconds", "0.2", "--session-timeout-seconds", "6")


def wait_until(condition, what, seconds=PATIENCE_SECONDS):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(KafkaError):
            if outcome := condition():
                return outcome
        time.sleep(0.1)
    raise AssertionError(f"Gave up waiting until {what}.")


class Process:
    """A `reviewlens` command, run through tests/stream/faulty.py."""

    def __init__(self, folder, command, arguments):
        folder.mkdir(exist_ok=True)
        self.port, self.state, self.orders = free_port(), folder / "state", folder / "orders"
        self._child = Child(
            [
                *(sys.executable, "-m", "tests.stream.faulty", self.orders, command),
                *("--state-dir", self.state, "--http-port", str(self.port), *arguments),
            ],
            folder / f"{self.port}.log",
            os.environ | {"PYTHONPATH": str(ROOT), "OMP_NUM_THREADS": "1"},
        )
        self.process, self.output, self.kill = self._child.process, self._child.output, self._child.stop

    def order(self, step, action):
        """Make it do `action` the next time that it comes to `step`."""
        draft = self.orders.with_suffix(".draft")
        draft.write_text(f"{step} {action}")
        draft.rename(self.orders)

    def get(self, path):
        try:
            with urllib.request.urlopen(f"http://127.0.0.1:{self.port}{path}", timeout=30) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()
        except OSError:
            return None, ""

    def metric(self, name):
        lines = self.get("/metrics")[1].splitlines()
        return sum(float(line.rpartition(" ")[2]) for line in lines if line.startswith(f"reviewlens_{name}"))

    def require_alive(self):
        assert self.process.poll() is None, self.output()

    def wait_ready(self):
        wait_until(lambda: self.require_alive() or self.get("/readyz")[0] == 200, "the worker is ready")
        return self

    def wait(self):
        return self.process.wait(PATIENCE_SECONDS)

    def stop(self):
        self.process.terminate()
        assert self.wait() == 0, self.output()


class Rig(ExitStack):
    def __init__(self, address, folder, partitions=3):
        super().__init__()
        self.address, self.folder, self.topic = address, folder, f"reviews-{uuid.uuid4().hex[:8]}"
        self.admin = self.enter_context(closing(KafkaAdminClient(bootstrap_servers=address)))
        self.producer = self.new_producer()
        self.processes = []
        if partitions:
            self.create(self.topic, partitions)

    def new_producer(self, **options):
        producer = KafkaProducer(
            bootstrap_servers=self.address, linger_ms=5, metrics_enabled=False, **options
        )
        self.callback(producer.close, timeout=10)
        return producer

    def create(self, topic, partitions, configs=None):
        wanted = {"num_partitions": partitions, "configs": configs or {}}
        self.admin.create_topics({topic: wanted}, wait_for_metadata=True)

    def start(self, *arguments, command="worker", name="worker", models=("ko-dnn",)):
        """Processes of one name share a state folder."""
        chosen = [flag for model in models for flag in ("--model", str(model))]
        process = Process(self.folder / name, command, [*self.flags(), *chosen, *QUICK, *map(str, arguments)])
        self.callback(process.kill)
        self.processes.append(process)
        return process

    def run(self, *arguments):
        command = [sys.executable, "-m", "reviewlens", *map(str, arguments), *self.flags()]
        done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
        assert done.returncode == 0, done.stderr
        return done

    def flags(self):
        return ["--bootstrap-servers", self.address, "--input-topic", self.topic]

    def send(self, *values, key=None, **options):
        """A dict goes as JSON, under its id unless `key` is given. Bytes and None go as they are."""
        deliveries = []
        for value in values:
            is_review = isinstance(value, dict)
            own_key = str(value["id"]).encode() if is_review and key is None else key
            encoded = orjson.dumps(value) if is_review else value
            deliveries.append(self.producer.send(self.topic, encoded, own_key, **options))
        return [delivery.get(PATIENCE_SECONDS) for delivery in deliveries]

    def partitions(self, topic):
        (described,) = self.admin.describe_topics([topic])
        return [TopicPartition(topic, number) for number in range(len(described["partitions"]))]

    def ends(self, topic):
        found = self.admin.list_partition_offsets(dict.fromkeys(self.partitions(topic), -1))
        return {partition: end.offset for partition, end in found.items()}

    def committed(self, stage, prefix=None):
        group = f"reviewlens.{prefix or self.topic}.{stage}"
        return {at: one.offset for at, one in self.admin.list_group_offsets(group)[group].items()}

    def caught_up(self, stage, prefix=None):
        committed = self.committed(stage, prefix)
        ends = self.ends(self.topic if stage == "explain" else f"{prefix or self.topic}.mentions")
        return committed and all(committed.get(partition, 0) >= end for partition, end in ends.items())

    def settle(self, prefix=None, seconds=PATIENCE_SECONDS):
        """Wait until all input is explained, and all that followed from it is published."""

        def done():
            assert any(one.process.poll() is None for one in self.processes), self.processes[-1].output()
            return self.caught_up("explain", prefix) and self.caught_up("stats", prefix)

        wait_until(done, "both stages are at the end", seconds)

    def read(self, suffix, prefix=None, only=None, isolation="read_committed"):
        """Every committed record of an output, or with no suffix of the input. `only` is a partition."""
        ends = self.ends(f"{prefix or self.topic}.{suffix}" if suffix else self.topic)
        ends = {partition: end for partition, end in ends.items() if only in (None, partition.partition)}
        options = {"isolation_level": isolation, "check_crcs": False, "fetch_max_wait_ms": 50}
        with closing(
            KafkaConsumer(bootstrap_servers=self.address, enable_auto_commit=False, **options)
        ) as consumer:
            consumer.assign(list(ends))
            consumer.seek_to_beginning()
            deadline = time.monotonic() + 3 * PATIENCE_SECONDS
            while any(consumer.position(partition) < end for partition, end in ends.items()):
                assert time.monotonic() < deadline, "A transaction was left open."
                for records in consumer.poll(50, max_records=5000).values():
                    yield from records

    def current(self, suffix, prefix=None):
        """The last value of each key, less the deleted ones."""
        last = {record.key.decode(): record.value for record in self.read(suffix, prefix)}
        return {key: orjson.loads(value) for key, value in last.items() if value is not None}

    def results(self, prefix=None):
        return self.current("highlights", prefix)

    def totals(self, prefix=None):
        return {tuple(orjson.loads(key)): total for key, total in self.current("keywords", prefix).items()}
