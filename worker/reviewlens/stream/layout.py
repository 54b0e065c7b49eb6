"""What every worker on one output prefix must agree on. It is the first record of the mentions topic."""

import logging
import uuid
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Literal

import msgspec
from kafka import KafkaProducer

from reviewlens.stats.windows import Period
from reviewlens.stream.connection import ClusterError, KafkaSettings
from reviewlens.stream.preflight import refusals
from reviewlens.stream.provision import Shape
from reviewlens.stream.scan import scanning
from reviewlens.stream.settings import WorkerSettings
from reviewlens.stream.topics import TopicSettings

log = logging.getLogger(__name__)

KEY_PREFIX = b"layout:"
START_AFRESH = "Backfill into a new --output-prefix."


@dataclass(frozen=True)
class Plan:
    """A backfill as it was asked for, and the offsets that it was fixed to. Each end is exclusive."""

    request: str
    starts: dict[int, int]
    ends: dict[int, int]


@dataclass(frozen=True)
class Layout:
    """`origin` is random, and tells these topics from any others of the same names.

    Keys are spread over `partitions` for good: were a topic's new partitions used, a key would be in two.
    """

    schema: Literal[1]
    origin: str
    input_topic: str
    partitions: dict[str, int]
    period: Period
    time_zone: str
    backfill: Plan | None


def agree_on_layout(
    kafka: KafkaSettings,
    topics: TopicSettings,
    settings: WorkerSettings,
    shapes: Mapping[str, Shape],
    plan: Plan | None,
) -> Layout:
    """Read the layout, proposing one if there is none. Of several proposals, the first in the log stands."""
    partitions = {name: shape.partitions for name, shape in shapes.items()}
    ours = Layout(
        1, uuid.uuid4().hex, topics.input_topic, partitions, settings.period, settings.time_zone, plan
    )
    while (layout := read_layout(kafka, topics.mentions)) is None:
        with (
            refusals(f"write to {topics.mentions}"),
            closing(KafkaProducer(**kafka.client_options())) as producer,
        ):
            key = KEY_PREFIX + ours.origin.encode()
            producer.send(topics.mentions, msgspec.json.encode(ours), key, partition=0).get(timeout=60)
    _check(layout, ours, topics.prefix)
    return layout


def read_layout(kafka: KafkaSettings, topic: str) -> Layout | None:
    """None if no worker has written to the mentions topic."""
    with scanning(kafka, topic, range(1)) as scan:
        first = next(scan(0), None)
    if first is None:
        return None
    try:
        return msgspec.json.decode(first.value or b"", type=Layout)
    except ValueError:
        raise ClusterError(
            f"{topic} has lost its first records, or was not written by this version of reviewlens. "
            + START_AFRESH
        ) from None


def _check(layout: Layout, ours: Layout, prefix: str) -> None:
    for name in ("input_topic", "period", "time_zone"):
        if (theirs := getattr(layout, name)) != getattr(ours, name):
            raise ClusterError(
                f"The totals under {prefix} were made with --{name.replace('_', '-')} {theirs}. "
                f"Pass that. To change it: {START_AFRESH}"
            )
    for topic, now in ours.partitions.items():
        if now < (fixed := layout.partitions.get(topic, now + 1)):
            raise ClusterError(f"{topic} has been replaced by one with other partitions. {START_AFRESH}")
        if now > fixed:
            log.warning(
                "new partitions of an output topic stay unused", extra={"topic": topic, "used": fixed}
            )
    if ours.backfill and not layout.backfill:
        raise ClusterError(f"The topics under {prefix} belong to a live worker. {START_AFRESH}")
    if ours.backfill and layout.backfill and layout.backfill.request != ours.backfill.request:
        raise ClusterError(
            f"The topics under {prefix} hold another backfill ({layout.backfill.request}). "
            "Repeat that to resume it, or pass a new --output-prefix."
        )
