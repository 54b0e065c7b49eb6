"""One Kafka value to a review, and back."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import orjson

from reviewlens.errors import SettingsError
from reviewlens.messages import Review
from reviewlens.records.reasons import BadRecord
from reviewlens.records.timestamps import ZoneSettings, parse_timestamp
from reviewlens.records.values import as_id, as_language, as_text, kind_of, parse_json
from reviewlens.settings import setting

MAX_RECORD_BYTES = 2**20

_FRAME_BYTES = 5  # Schema Registry puts a zero byte and a four-byte schema id before the JSON.


@dataclass(frozen=True)
class FieldSettings(ZoneSettings):
    """Where a record keeps each part of a review."""

    id_field: str = setting("id", "Field with the review's id. A dot goes into an object: payload.id.")
    text_field: str = setting("text", "Field with the review's text.")
    product_field: str = setting("product_id", "Field with the product's id.")
    timestamp_field: str = setting("timestamp", "Field with the time of the review.")
    language_field: str = setting("language", "Field with the review's language tag.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.id_field and self.text_field):
            raise SettingsError("id_field and text_field must each name a field.")


def decode_review(value: bytes, fields: FieldSettings, default_timestamp: datetime | None) -> Review:
    """The review in a value. Raises BadRecord, and nothing else, whatever the bytes are."""
    record = _object(value)
    review_id = as_id(_find(record, fields.id_field), fields.id_field)
    if review_id is None:
        raise BadRecord("no_id", f'"{fields.id_field}" is missing or blank. --id-field names another field.')
    text = _find(record, fields.text_field)
    if text is None:
        raise BadRecord("no_text", f'"{fields.text_field}" is missing. --text-field names another field.')
    return Review(
        review_id,
        as_text(text, fields.text_field),
        as_id(_find(record, fields.product_field), fields.product_field),
        _timestamp(_find(record, fields.timestamp_field), fields) or default_timestamp,
        as_language(_find(record, fields.language_field), fields.language_field),
    )


def encode_review(review: Review) -> bytes:
    """A value under the default field names, without the fields that the review lacks."""
    return orjson.dumps({name: value for name, value in vars(review).items() if value is not None})


def _object(value: bytes) -> dict[str, Any]:
    if len(value) > MAX_RECORD_BYTES:
        raise BadRecord(
            "too_large", f"The value has {len(value):,} bytes; the limit is {MAX_RECORD_BYTES:,}."
        )
    if value[:1] != b"\0":
        record = parse_json(value)
    else:
        try:
            record = parse_json(value[_FRAME_BYTES:])
        except BadRecord:
            raise BadRecord(
                "bad_json",
                "The value has Schema Registry framing but no JSON. Avro and Protobuf are not read.",
            ) from None
    if type(record) is not dict:
        raise BadRecord("not_an_object", f"The value is {kind_of(record)}, but must be a JSON object.")
    return record


def _find(record: dict[str, Any], path: str) -> Any:
    """The value under a key or else, with dots, inside objects and lists. None if there is none."""
    value = record.get(path)
    if value is not None or "." not in path:
        return value
    inner: Any = record
    for step in path.split("."):
        if isinstance(inner, dict):
            inner = inner.get(step)
        elif isinstance(inner, list) and step.isdecimal() and int(step) < len(inner):
            inner = inner[int(step)]
        else:
            return None
    return inner


def _timestamp(value: object, fields: FieldSettings) -> datetime | None:
    if value is None or value == "":
        return None
    if moment := parse_timestamp(value, fields.zone):
        return moment
    raise BadRecord(
        "bad_timestamp",
        f'"{fields.timestamp_field}" must be a time such as 2026-03-01T10:00:00Z, a date such as 2026-03-01, '
        "or seconds or milliseconds since 1970.",
    )
