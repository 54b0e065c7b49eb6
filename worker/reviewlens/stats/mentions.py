"""What one version of a review adds to the totals. These are Structs, for their speed."""

from typing import Literal

import orjson
from msgspec import Struct

from reviewlens.messages import Id, KeywordKind, ModelRef, Result

WEIGHT_UNIT = 1_000_000  # Weights are summed as integers, so that taking one out is exact.
MAX_KEYWORD_CHARACTERS = 100

Version = tuple[int, int, int]


class Contribution(Struct, gc=False):
    """A keyword is [keyword, kind, label, weight in millionths, start, end]. No label, no count."""

    id: Id
    product_id: Id | None
    window: str | None
    label: str | None
    model: ModelRef | None
    keywords: list[tuple[str, KeywordKind, str, int, int, int]]


class Mention(Struct, gc=False):
    """One version of a review, or with a null `review` its delete. The greatest version of an id wins.

    `version` is [stamp, input partition, input offset]. `result_offset` is where its result was written.
    """

    schema: Literal[1]
    id: str
    version: Version
    result_offset: int
    review: Contribution | None

    def key(self) -> bytes:
        """Each version has a key of its own, so compaction can never keep a loser in place of the winner."""
        return orjson.dumps((self.id, *self.version))


def contribution_of(result: Result, window: str | None) -> Contribution:
    keywords = [
        (k.keyword, k.kind, k.label, round(k.weight * WEIGHT_UNIT), k.start, k.end)
        for k in result.keywords
        if len(k.keyword) <= MAX_KEYWORD_CHARACTERS
    ]
    return Contribution(result.id, result.product_id, window, result.label, result.model, keywords)


def identity(id: Id | None) -> str:
    """The JSON that stands for an id in the store. 7 and "7" are one id, as they are one Kafka key."""
    return "null" if id is None else orjson.dumps(str(id)).decode()
