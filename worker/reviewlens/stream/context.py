"""What the two stages of one process share."""

from dataclasses import dataclass

from reviewlens.stream.connection import KafkaSettings
from reviewlens.stream.health import Health
from reviewlens.stream.layout import Layout
from reviewlens.stream.metrics import Metrics
from reviewlens.stream.provision import Shape
from reviewlens.stream.settings import WorkerSettings
from reviewlens.stream.topics import TopicSettings

FRAMING_BYTES = 4096  # A record's key and headers, and those of its batch.


@dataclass(frozen=True)
class Context:
    kafka: KafkaSettings
    topics: TopicSettings
    settings: WorkerSettings
    layout: Layout
    shapes: dict[str, Shape]
    metrics: Metrics
    health: Health

    def room_bytes(self, topic: str) -> int:
        """The largest value that the topic takes."""
        return self.shapes[topic].max_message_bytes - FRAMING_BYTES
