"""What the benchmarks on Kafka share: a broker, a quick producer, and workers as child processes."""

import asyncio
import os
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import orjson
import psutil
from aiokafka import AIOKafkaProducer

from benchmarks.harness import rows
from reviewlens.broker.child import Child
from reviewlens.stream.topics import partitions_of
from tests.kafka import private_broker
from tests.stream.rig import Rig, wait_until

PARTITIONS = 4


def reviews(count):
    """Korean film reviews, with their own products and dates. Past 150,000 they repeat under new ids."""
    found = rows("nsmc", "train", count)
    for number in range(count):
        row = found[number % len(found)]
        review = {name: row[name] for name in ("text", "product_id", "timestamp")}
        yield b"r%d" % number, orjson.dumps({"id": f"r{number}", **review, "language": "ko"})


@contextmanager
def cluster():
    """Gives a function that opens a rig, with topics of its own."""
    with tempfile.TemporaryDirectory() as folder, private_broker(Path(folder, "kafka")) as broker:
        yield lambda: Rig(broker.address, Path(tempfile.mkdtemp(dir=folder)), PARTITIONS)


def publish(rig, records):
    """Send (key, value) pairs in whole batches, many times faster than any worker reads them."""

    async def send():
        async with AIOKafkaProducer(bootstrap_servers=rig.address, max_batch_size=1 << 18) as producer:
            batches, deliveries = [producer.create_batch() for _ in range(PARTITIONS)], []
            homes = partitions_of([key for key, _ in records], PARTITIONS)
            for home, (key, value) in zip(homes, records, strict=True):
                while not batches[home].append(key=key, value=value, timestamp=None):
                    deliveries.append(await producer.send_batch(batches[home], rig.topic, partition=home))
                    batches[home] = producer.create_batch()
            for home, batch in enumerate(batches):
                deliveries.append(await producer.send_batch(batch, rig.topic, partition=home))
            await asyncio.gather(*deliveries)

    asyncio.run(send())


def launch(rig, *arguments):
    log = rig.folder / f"{len(rig.processes)}.log"
    child = Child([sys.executable, "-m", *map(str, arguments)], log, os.environ | {"OMP_NUM_THREADS": "1"})
    rig.callback(child.stop)
    rig.processes.append(child)
    return child


def start_worker(rig, choices=("--model", "ko-dnn", "--threads", 1)):
    """At its defaults, but for `choices`. Also gives the seconds until it was ready."""
    started = time.monotonic()
    flags = (*choices, "--state-dir", rig.folder / "state", "--http-port", 0)
    child = launch(rig, "reviewlens", "worker", *rig.flags(), *flags)
    wait_for_line(child, "state is ready")
    return child, time.monotonic() - started


def wait_for_line(child, text):
    def printed():
        assert child.process.poll() is None, child.output()
        return text in child.output()

    wait_until(printed, f"a process prints {text!r}", 900)


def cpu_seconds(children):
    return sum(sum(psutil.Process(child.process.pid).cpu_times()[:2]) for child in children)


def peak_megabytes(child):
    """The most that it has had resident. Linux only."""
    status = Path(f"/proc/{child.process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def print_table(header, lines):
    for line in (header, ["---", *["---:"] * (len(header) - 1)], *lines):
        print("|", " | ".join(line), "|")
    print()
