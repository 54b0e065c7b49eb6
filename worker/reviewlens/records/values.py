"""JSON, and the checks on a review's fields. Whatever passes them can be serialised again."""

import json
import re
from typing import Any

import orjson

from reviewlens.messages import MAX_TEXT_CHARACTERS, Id
from reviewlens.records.reasons import BadRecord

MAX_ID_CHARACTERS = 512
MAX_LANGUAGE_CHARACTERS = 64

_SURROGATE = re.compile("[\ud800-\udfff]")
_KINDS = {
    dict: "an object",
    list: "a list",
    str: "a string",
    bool: "a boolean",
    int: "a number",
    float: "a number",
    type(None): "null",
}


def parse_json(data: bytes) -> Any:
    """JSON in UTF-8, allowing the slips of real producers: a BOM, NaN, and half of a surrogate pair."""
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        pass
    try:
        value = json.loads(data.decode("utf-8-sig"), parse_constant=lambda _: None)
        # Like the half, U+FFFD is one code point and one UTF-16 unit, so offsets fit the text as sent.
        return orjson.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    except UnicodeDecodeError as error:
        cause = f"byte {error.start} is not UTF-8"
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if error.lineno > 1 else ""
        cause = f"{error.msg.removesuffix(' at')} at {line}column {error.colno}"
    except (ValueError, RecursionError):
        cause = "it is nested too deeply, or a number is too long"
    raise BadRecord("bad_json", f"The value is not JSON: {cause}.")


def kind_of(value: object) -> str:
    """The name of a value's type, for a message."""
    return _KINDS.get(type(value), f"of type {type(value).__name__}")


def as_text(value: object, name: str) -> str:
    """The text of the field `name`, unchanged."""
    return _string(value, name, MAX_TEXT_CHARACTERS)


def as_language(value: object, name: str) -> str | None:
    """A language tag, or None for a blank."""
    return None if value is None else _string(value, name, MAX_LANGUAGE_CHARACTERS).strip() or None


def as_id(value: object, name: str) -> Id | None:
    """A string or an integer, or None for a blank."""
    if type(value) is str:
        return value if _string(value, name, MAX_ID_CHARACTERS).strip() else None
    if value is None or type(value) is int:
        return value
    # Data frames write whole numbers as 7.0. Past 2**53 digits have been lost, and two ids could meet.
    if type(value) is float and value.is_integer() and abs(value) < 2**53:
        return int(value)
    raise BadRecord("wrong_type", f'"{name}" is {kind_of(value)}, but must be a string or a 64-bit integer.')


def _string(value: object, name: str, limit: int) -> str:
    if type(value) is not str:
        raise BadRecord("wrong_type", f'"{name}" is {kind_of(value)}, but must be a string.')
    if len(value) > limit:
        raise BadRecord("too_large", f'"{name}" has {len(value):,} characters; the limit is {limit:,}.')
    return value
