"""What a topic holds now, for commands that are not workers."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import msgspec
from aiokafka import ConsumerRecord
from aiokafka.errors import KafkaError

from reviewlens.errors import InputError
from reviewlens.messages import Result
from reviewlens.stats.totals import Totals
from reviewlens.stream.connection import ClusterError, KafkaSettings
from reviewlens.stream.preflight import check_access, connect, refusals
from reviewlens.stream.reader import POLL_SECONDS, Reader
from reviewlens.stream.topics import TopicSettings

T = TypeVar("T")


def read_results(kafka: KafkaSettings, topics: TopicSettings) -> Iterator[Result]:
    """The current result of each review that exists."""
    return read_current(kafka, topics.results, Result)


def read_totals(kafka: KafkaSettings, topics: TopicSettings) -> Iterator[Totals]:
    """The current totals of each product and window."""
    return read_current(kafka, topics.totals, Totals)


def read_current(kafka: KafkaSettings, topic: str, kind: type[T]) -> Iterator[T]:
    """The last committed value of each key, up to the end as it is at the start, less the deleted ones.

    Each partition is read twice, so that only its keys are held in memory.
    """
    with connect(kafka) as admin, refusals(f"read {topic}"):
        check_access(admin, read=[topic])
        partitions = range(len(admin.describe_topics([topic])[0]["partitions"]))
    decode = msgspec.json.Decoder(kind).decode
    with scanning(kafka, topic, partitions) as scan:
        for partition in partitions:
            last = {record.key: record.offset for record in scan(partition)}
            for record in scan(partition):
                if record.value is not None and last.get(record.key) == record.offset:
                    try:
                        yield decode(record.value)
                    except ValueError:
                        raise InputError(
                            f"Offset {record.offset} in partition {partition} of {topic} was not written by "
                            "this version of reviewlens."
                        ) from None


@contextmanager
def scanning(
    kafka: KafkaSettings, topic: str, partitions: range
) -> Iterator[Callable[[int], Iterator[ConsumerRecord]]]:
    """A function that reads one partition from its start, each time to the same end."""

    async def open_reader() -> Reader:
        return await Reader(kafka, topic, partitions).__aenter__()

    def scan(partition: int) -> Iterator[ConsumerRecord]:
        runner.run(reader.seek({partition: reader.starts[partition]}))
        while reader.positions[partition] < ends[partition]:
            fetched = runner.run(reader.fetch(POLL_SECONDS)).get(partition, ())
            yield from (record for record in fetched if record.offset < ends[partition])

    try:
        with asyncio.Runner() as runner:
            reader = runner.run(open_reader())
            ends = dict(reader.ends)
            try:
                yield scan
            finally:
                runner.run(reader.__aexit__())
    except KafkaError as error:
        raise ClusterError(f"Cannot read {topic}: {error}") from error
