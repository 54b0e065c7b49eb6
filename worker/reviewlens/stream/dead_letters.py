"""Records that could not be explained, and the limit on how many there may be."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal, get_args

import msgspec

from reviewlens.errors import ReviewlensError
from reviewlens.messages import Source
from reviewlens.records import Reason as RecordReason
from reviewlens.stats.mentions import Version

StreamReason = Literal["bad_delete", "result_too_large", "unexplainable"]
REASONS: tuple[str, ...] = get_args(RecordReason) + get_args(StreamReason)

VERSION_HEADER = "reviewlens-version"
MAX_DEBT = 50


@dataclass(frozen=True)
class DeadLetter:
    """`key` and `value` are the original bytes, in base64. `truncated` says that they did not fit whole."""

    schema: Literal[1]
    reason: Literal[RecordReason, StreamReason]
    message: str
    key: bytes | None
    value: bytes | None
    timestamp: datetime | None
    source: Source
    version: Version
    truncated: bool = False

    def record_key(self) -> bytes:
        return b"%d-%d-%d" % self.version

    def encode(self, room_bytes: int) -> bytes:
        if len(encoded := msgspec.json.encode(self)) <= room_bytes:
            return encoded
        most = room_bytes // 4
        cut = replace(self, key=self.key and self.key[:most], value=self.value and self.value[:most])
        return msgspec.json.encode(replace(cut, truncated=True))


class TooManyDeadLetters(ReviewlensError):
    """The input is probably not what the settings say it is."""


class DeadLetterLimit:
    """Each dead letter adds 1 - share to its partition's debt, and each other record takes share off.

    The debt passes its limit only if dead letters keep above the share: at 0.5, after 100 in a row. It is
    committed with the offsets, so a restart does not let another hundred through.
    """

    def __init__(self, share: float, debts: dict[int, float]) -> None:
        self._share = share
        self.debts = debts

    def admit(self, partition: int) -> bool:
        """Count a dead letter, unless it is one too many."""
        if self._share < 1 and sum(self.debts.values()) + 1 - self._share > MAX_DEBT:
            return False
        self.debts[partition] += 1 - self._share
        return True

    def relieve(self, partition: int) -> None:
        """Count a good record."""
        if debt := self.debts[partition]:
            self.debts[partition] = max(0, debt - self._share)

    def error(self, letter: DeadLetter) -> TooManyDeadLetters:
        where = letter.source
        return TooManyDeadLetters(
            f"More than {self._share:.0%} of recent records are not reviews, so the worker has stopped at "
            f"offset {where.offset} in partition {where.partition} of {where.topic}. "
            f"That one is {letter.reason}: {letter.message} "
            "See `reviewlens dead-letters count`, and check the topic and the field settings. "
            "To go on regardless, pass --max-dead-letter-share 1."
        )
