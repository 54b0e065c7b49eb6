"""What an input record is: a review, a delete or a dead letter."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

import msgspec

from reviewlens.messages import Review, Source
from reviewlens.records import BadRecord, FieldSettings, decode_review
from reviewlens.records.values import MAX_ID_CHARACTERS
from reviewlens.stats.mentions import Version
from reviewlens.stream.dead_letters import VERSION_HEADER, DeadLetter
from reviewlens.stream.merge import Entry

LAST_MS = 253_402_300_799_000  # The end of the year 9999.


class Delete(NamedTuple):
    id: str


def read_entry(entry: Entry, fields: FieldSettings) -> Review | Delete | DeadLetter:
    record = entry.record
    if record.value is not None:
        try:
            return decode_review(record.value, fields, _timestamp(entry))
        except BadRecord as error:
            return dead_letter(entry, error.reason, str(error))
    with suppress(UnicodeDecodeError):
        if 0 < len(id := (record.key or b"").decode()) <= MAX_ID_CHARACTERS:
            return Delete(id)
    return dead_letter(entry, "bad_delete", "A null value is a delete, and its key must be an id in UTF-8.")


def version_of(entry: Entry) -> Version:
    """A dead letter that is sent again keeps its old place, so that it cannot undo a later edit."""
    for name, value in entry.record.headers:
        if name == VERSION_HEADER:
            with suppress(ValueError):
                version: Version = msgspec.json.decode(value or b"", type=Version)
                if min(version) >= 0 and max(version) < 2**63:
                    return min(version, entry[:3])
    return entry[:3]


def source_of(entry: Entry) -> Source:
    return Source(entry.record.topic, entry.partition, entry.offset)


def dead_letter(entry: Entry, reason: Any, message: str) -> DeadLetter:
    key, value = entry.record.key, entry.record.value
    return DeadLetter(1, reason, message, key, value, _timestamp(entry), source_of(entry), version_of(entry))


def _timestamp(entry: Entry) -> datetime | None:
    milliseconds = entry.record.timestamp
    return datetime.fromtimestamp(milliseconds / 1000, UTC) if 0 <= milliseconds <= LAST_MS else None
