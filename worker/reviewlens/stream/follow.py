"""A worker's outputs, as they are committed."""

from collections.abc import Callable, Iterator
from contextlib import closing

import msgspec
from kafka import KafkaConsumer

from reviewlens.messages import Result
from reviewlens.stream.connection import KafkaSettings
from reviewlens.stream.dead_letters import DeadLetter
from reviewlens.stream.preflight import refusals
from reviewlens.stream.topics import TopicSettings
from reviewlens.stream.writer import RESTATED


def follow(
    kafka: KafkaSettings, topics: TopicSettings, count: int, check: Callable[[], None]
) -> Iterator[Result | DeadLetter]:
    """What became of the first `count` reviews. `check` runs between polls, and may raise."""
    with refusals("read the results"):
        consumer = KafkaConsumer(
            topics.results,
            topics.dead_letters,
            **kafka.client_options(),
            isolation_level="read_committed",
            auto_offset_reset="earliest",
            fetch_max_wait_ms=100,
        )
        with closing(consumer):
            while count:
                check()
                for partition, records in consumer.poll(timeout_ms=200).items():
                    kind = Result if partition.topic == topics.results else DeadLetter
                    for record in records:
                        if record.headers != RESTATED:
                            count -= 1
                            yield msgspec.json.decode(record.value, type=kind)
