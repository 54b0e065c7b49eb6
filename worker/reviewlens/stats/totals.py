"""A product's keyword totals for one window, as they travel."""

from dataclasses import dataclass, replace
from typing import Literal

import msgspec

from reviewlens.messages import Id, KeywordKind, ModelRef
from reviewlens.settings import require_range, setting


@dataclass(frozen=True)
class TotalsSettings:
    """What a total lists. The store keeps every keyword whatever these are."""

    top_keywords: int = setting(20, "Opinions, and topics, that a total lists.")
    min_support: int = setting(1, "Reviews that must have a keyword before a total lists it.")
    examples: int = setting(3, "Example spans for each keyword.")

    def __post_init__(self) -> None:
        require_range("top_keywords", self.top_keywords, 1)
        require_range("min_support", self.min_support, 1)
        require_range("examples", self.examples, 0)


@dataclass(frozen=True)
class ExampleSpan:
    """Where a keyword stands in the text of a review."""

    id: Id
    start: int
    end: int


@dataclass(frozen=True)
class KeywordTotal:
    """`weight` is the mean, over the keyword's reviews, of its weight over that review's largest."""

    keyword: str
    kind: KeywordKind
    reviews: int
    labels: dict[str, int]
    weight: float
    examples: list[ExampleSpan]


@dataclass(frozen=True)
class ModelShare:
    """How many of a total's reviews one model explained."""

    name: str
    digest: str
    reviews: int


@dataclass(frozen=True)
class Totals:
    """The whole current value for a product and a window. `model` is null when `models` lists several."""

    schema: Literal[1]
    product_id: Id | None
    window: str
    reviews: int
    labels: dict[str, int]
    keywords: list[KeywordTotal]
    model: ModelRef | None
    models: list[ModelShare]

    def encode(self, room_bytes: int) -> bytes:
        """JSON, with the list of keywords cut short in the odd case that the whole would not fit."""
        encoded = msgspec.json.encode(self)
        if len(encoded) <= room_bytes or not self.keywords:
            return encoded
        return replace(self, keywords=self.keywords[: len(self.keywords) // 2]).encode(room_bytes)
