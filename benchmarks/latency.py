"""From sending a review to reading its committed result, at half of one worker's measured throughput."""

import argparse
import asyncio
import time

import numpy as np
from aiokafka import AIOKafkaProducer

from benchmarks.streaming import PARTITIONS, cluster, print_table, publish, reviews, start_worker
from reviewlens.stream.connection import KafkaSettings
from reviewlens.stream.reader import Reader

TICK_SECONDS = 0.005


async def latencies(rig, records, rate):
    """Each is counted from when the review was due, so a sender that falls behind hides nothing."""
    topic = f"{rig.topic}.highlights"
    reader = Reader(KafkaSettings(rig.address), topic, range(len(rig.partitions(topic))))
    async with reader, AIOKafkaProducer(bootstrap_servers=rig.address, max_batch_size=1 << 19) as producer:
        await reader.seek(dict(reader.ends))
        await producer.partitions_for(rig.topic)
        started, size = time.monotonic(), max(1, round(rate * TICK_SECONDS))
        due = {key: started + number // size * size / rate for number, (key, _) in enumerate(records)}

        async def send():
            for tick, at in enumerate(range(0, len(records), size)):
                await asyncio.sleep(due[records[at][0]] - time.monotonic())
                batch = producer.create_batch()
                for key, value in records[at : at + size]:
                    batch.append(key=key, value=value, timestamp=None)
                await producer.send_batch(batch, rig.topic, partition=tick % PARTITIONS)

        sending, found = asyncio.create_task(send()), []
        while len(found) < len(records):
            fetched, now = await reader.fetch(0.1), time.monotonic()
            found += [now - due[record.key] for arrived in fetched.values() for record in arrived]
        await sending
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backlog", type=int, default=40_000, help="reviews that find the throughput")
    parser.add_argument("--seconds", type=float, default=20)
    given = parser.parse_args()
    records, lines = list(reviews(given.backlog + int(10_000 * given.seconds))), []
    with cluster() as new_rig, new_rig() as rig:
        start_worker(rig)
        started = time.monotonic()
        publish(rig, records[: given.backlog])
        rig.settle()
        full, used = given.backlog / (time.monotonic() - started), given.backlog
        for name, rate in (("half", full / 2), ("light", 20)):
            count = int(rate * given.seconds)
            found = asyncio.run(latencies(rig, records[used : used + count], rate))
            used += count
            lines.append(
                [name, f"{rate:,.0f}", *(f"{1000 * p:,.0f}" for p in np.percentile(found, [50, 99]))]
            )
            rig.settle()
    print_table(["load", "reviews a second", "p50 (ms)", "p99 (ms)"], lines)


if __name__ == "__main__":
    main()
