"""The opinions that someone has marked in a review."""

from typing import Literal

import msgspec

from reviewlens.errors import InputError
from reviewlens.messages import Aspect

Polarity = Literal["positive", "neutral", "negative"]


class Mark(msgspec.Struct, frozen=True):
    """An opinion and what it is about. Files use the names of the research literature for the fields."""

    polarity: Polarity
    opinion: tuple[int, int] | None
    topic: tuple[int, int] | None = msgspec.field(name="aspect", default=None)
    aspect: Aspect | None = msgspec.field(name="category", default=None)


class _Span(msgspec.Struct):
    """The shorter form of a mark, for an opinion alone."""

    start: int
    end: int
    polarity: Polarity


def marks_of(value: object, text: str) -> tuple[Mark, ...] | None:
    """From a list, or from a table's cell that holds one as JSON."""
    if value is None:
        return None
    try:
        items = msgspec.convert(
            msgspec.json.decode(value) if isinstance(value, str) else value, list[dict[str, object]]
        )
        marks = tuple(map(_mark, items))
    except msgspec.DecodeError as error:
        raise InputError(
            f"The marks cannot be read: {error}. --marks-column names another column, or `none`."
        ) from error
    for span in (span for mark in marks for span in (mark.opinion, mark.topic) if span):
        if not 0 <= span[0] < span[1] <= len(text):
            raise InputError(f"The mark {list(span)} is not within the text's {len(text):,} characters.")
    return marks


def _mark(item: dict[str, object]) -> Mark:
    if "start" not in item:
        return msgspec.convert(item, Mark)
    span = msgspec.convert(item, _Span)
    return Mark(span.polarity, (span.start, span.end))
