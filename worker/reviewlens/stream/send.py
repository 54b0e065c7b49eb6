"""Publishes reviews to the input topic."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from kafka import KafkaProducer, errors

from reviewlens.messages import Review
from reviewlens.records import encode_review
from reviewlens.stream.connection import ClusterError, KafkaSettings
from reviewlens.stream.preflight import check_access, connect, refusals
from reviewlens.stream.provision import create_missing, partition_count
from reviewlens.stream.topics import key_of

UNCONFIRMED_REVIEWS = 5_000
DELIVERY_SECONDS = 60


def open_input(kafka: KafkaSettings, topic: str) -> bool:
    """Make sure that the topic can be written to. True if it had to be created."""
    with connect(kafka) as admin, refusals(f"describe the topic {topic}"):
        if missing := partition_count(admin, topic) is None:
            create_missing(admin, {topic: {}}, -1)
        check_access(admin, write=[topic])
    return missing


def send_reviews(kafka: KafkaSettings, topic: str, reviews: Iterable[Review]) -> int:
    """Send each review under its id, and return how many there were once Kafka has confirmed them all."""
    with refusals("connect"):
        producer = KafkaProducer(
            **kafka.client_options(),
            enable_idempotence=True,  # A retry neither doubles a review nor lets it pass its own edit.
            acks="all",
            linger_ms=10,
            delivery_timeout_ms=DELIVERY_SECONDS * 1000,
            request_timeout_ms=DELIVERY_SECONDS * 500,
            metrics_enabled=False,
        )
    pending: deque[Any] = deque()
    confirmed = 0

    def confirm(leaving: int) -> None:
        nonlocal confirmed
        while len(pending) > leaving or (pending and pending[0].is_done):
            pending.popleft().get(timeout=DELIVERY_SECONDS + 5)
            confirmed += 1

    try:
        for review in reviews:
            pending.append(producer.send(topic, encode_review(review), key_of(review.id)))
            confirm(leaving=UNCONFIRMED_REVIEWS)
        confirm(leaving=0)
    except errors.KafkaError as error:
        raise ClusterError(
            f"Kafka confirmed only the first {confirmed:,} reviews. {error}. "
            "It is safe to send the whole file again."
        ) from error
    finally:
        with suppress(errors.KafkaTimeoutError):  # It is raised if records are still unconfirmed.
            producer.close(timeout=1)
    return confirmed
