"""The names of topics and groups, the keys of records, and the partition that a key belongs to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reviewlens.errors import SettingsError
from reviewlens.messages import Id
from reviewlens.settings import setting

TOPIC_NAME = re.compile(r"[a-zA-Z0-9._-]{1,200}")


@dataclass(frozen=True)
class TopicSettings:
    """The topics."""

    input_topic: str = setting("reviews", "The topic of reviews.")
    output_prefix: str | None = setting(None, "How the output topics' names start. Default: the input topic.")

    def __post_init__(self) -> None:
        for name in (self.input_topic, self.prefix):
            if not TOPIC_NAME.fullmatch(name):
                raise SettingsError(
                    f"{name!r} cannot name a topic. Use up to 200 of a-z, A-Z, 0-9, . _ and -."
                )
        if self.input_topic in self.outputs:
            raise SettingsError(f"{self.input_topic} would be both the input and an output.")

    @property
    def prefix(self) -> str:
        return self.output_prefix or self.input_topic

    @property
    def results(self) -> str:
        return f"{self.prefix}.highlights"

    @property
    def totals(self) -> str:
        return f"{self.prefix}.keywords"

    @property
    def dead_letters(self) -> str:
        return f"{self.prefix}.dead-letters"

    @property
    def mentions(self) -> str:
        return f"{self.prefix}.mentions"

    @property
    def outputs(self) -> tuple[str, ...]:
        return (self.results, self.totals, self.dead_letters, self.mentions)

    def group(self, stage: str) -> str:
        """The consumer group of "explain" or "stats". Its transactional ids start with the same name."""
        return f"reviewlens.{self.prefix}.{stage}"


def key_of(id: Id) -> bytes:
    """The Kafka key of a review or a product."""
    return str(id).encode()


def partitions_of(keys: Sequence[bytes], partitions: int) -> list[int]:
    """Where the Java client would put each key: MurmurHash2, here over a whole batch at once."""
    multiplier = np.uint32(0x5BD1E995)
    lengths = np.fromiter(map(len, keys), np.uint32, len(keys))
    whole = lengths // 4
    width = int(whole.max(initial=0)) + 1
    words = np.array(keys, f"S{4 * width}").view("<u4").reshape(len(keys), width)
    mixed = words * multiplier
    mixed = (mixed ^ (mixed >> 24)) * multiplier
    hashes = np.uint32(0x9747B28C) ^ lengths
    for column in range(width - 1):
        hashes = np.where(column < whole, (hashes * multiplier) ^ mixed[:, column], hashes)
    tails = words[np.arange(len(keys)), whole]
    hashes = np.where(lengths % 4 > 0, (hashes ^ tails) * multiplier, hashes)
    hashes = (hashes ^ (hashes >> 13)) * multiplier
    chosen: list[int] = (((hashes ^ (hashes >> 15)) & 0x7FFFFFFF) % partitions).tolist()
    return chosen
