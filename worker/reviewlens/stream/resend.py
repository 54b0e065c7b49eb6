"""Sends dead letters to the input again."""

from collections.abc import Collection, Iterator
from contextlib import closing
from itertools import islice

import orjson
from kafka import KafkaProducer

from reviewlens.records import MAX_RECORD_BYTES
from reviewlens.stream.connection import KafkaSettings
from reviewlens.stream.dead_letters import VERSION_HEADER, DeadLetter
from reviewlens.stream.layout import read_layout
from reviewlens.stream.preflight import check_access, connect, refusals
from reviewlens.stream.scan import read_current
from reviewlens.stream.topics import TopicSettings, partitions_of

LETTERS_AT_ONCE = 200


def read_dead_letters(
    kafka: KafkaSettings, topics: TopicSettings, reasons: Collection[str]
) -> Iterator[DeadLetter]:
    """Those that have not been sent again, with any of these reasons, or with any at all if none is given."""
    letters = read_current(kafka, topics.dead_letters, DeadLetter)
    return (letter for letter in letters if not reasons or letter.reason in reasons)


def resend(kafka: KafkaSettings, topics: TopicSettings, reasons: Collection[str]) -> tuple[int, int]:
    """How many were sent, and how many were left for being too large to be a review.

    A letter is sent and struck off in one transaction, so running this again never sends it twice.
    """
    owner = topics.group("resend")
    with connect(kafka) as admin:
        check_access(admin, read=[topics.mentions], write=[topics.dead_letters], transactional_ids=[owner])
        if not (layout := read_layout(kafka, topics.mentions)):
            return 0, 0
        check_access(admin, write=[layout.input_topic])
    sent = left = 0
    options = kafka.client_options() | {"transactional_id": owner, "max_request_size": 8 * MAX_RECORD_BYTES}
    with refusals("send dead letters again"), closing(KafkaProducer(**options)) as producer:
        producer.init_transactions()
        letters = read_dead_letters(kafka, topics, reasons)
        while taken := list(islice(letters, LETTERS_AT_ONCE)):
            fitting = [
                one for one in taken if not one.truncated and len(one.value or b"") <= MAX_RECORD_BYTES
            ]
            if fitting:
                _send(producer, fitting, topics.dead_letters, layout.partitions[topics.dead_letters])
            sent, left = sent + len(fitting), left + len(taken) - len(fitting)
    return sent, left


def _send(producer: KafkaProducer, letters: list[DeadLetter], topic: str, partitions: int) -> None:
    keys = [letter.record_key() for letter in letters]
    producer.begin_transaction()
    deliveries = [
        producer.send(topic, None, key, partition=number)
        for key, number in zip(keys, partitions_of(keys, partitions), strict=True)
    ]
    deliveries += [
        producer.send(
            letter.source.topic,
            letter.value,
            letter.key
            if letter.key is not None or letter.value is not None
            else b"",  # It needs one of them.
            headers=[(VERSION_HEADER, orjson.dumps(letter.version))],
            partition=letter.source.partition,
            timestamp_ms=letter.timestamp and round(letter.timestamp.timestamp() * 1000),
        )
        for letter in letters
    ]
    for delivery in deliveries:
        delivery.get(timeout=60)
    producer.commit_transaction()
