"""A worker's outputs, as they are committed."""

from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any

from kafka import KafkaConsumer
from msgspec.json import Decoder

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
    decoders: dict[str, Decoder[Any]] = {
        topics.results: Decoder(Result),
        topics.dead_letters: Decoder(DeadLetter),
    }
    with refusals("read the results"):
        consumer = KafkaConsumer(
            *decoders,
            **kafka.client_options(),
            isolation_level="read_committed",
            auto_offset_reset="earliest",
            fetch_max_wait_ms=100,
        )
        with closing(consumer):
            while count:
                check()
                for partition, records in consumer.poll(timeout_ms=200).items():
                    for record in records:
                        if record.headers != RESTATED:
                            count -= 1
                            yield decoders[partition.topic].decode(record.value)
