"""Reviews and their results, as they travel. Offsets are half-open code points into `text` as received."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, get_args

MAX_TEXT_CHARACTERS = 50_000

Status = Literal["ok", "empty", "unsupported_language", "partial"]
Method = Literal["shapley", "lrp", "backtracking"]
KeywordKind = Literal["opinion", "topic"]
Aspect = Literal[
    "overall", "price", "quality", "durability", "performance", "ease", "size", "comfort", "look", "taste",
    "smell", "freshness", "health", "quantity", "battery", "sound", "picture", "software", "content",
    "accuracy", "delivery", "packaging", "service",
]  # fmt: skip
Id = str | int

POSITIVE, NEUTRAL, NEGATIVE = "positive", "neutral", "negative"
ASPECTS: tuple[Aspect, ...] = get_args(Aspect)


@dataclass(frozen=True)
class Source:
    """Where a record stood in Kafka."""

    topic: str
    partition: int
    offset: int


@dataclass(frozen=True)
class Review:
    """One review. A later one with the same id is an edit."""

    id: Id
    text: str
    product_id: Id | None = None
    timestamp: datetime | None = None
    language: str | None = None


@dataclass(frozen=True)
class ModelRef:
    """The model behind a result. The digest covers the model, the settings and the rules for text."""

    name: str
    digest: str


@dataclass(frozen=True)
class Highlight:
    """A phrase to colour. The UTF-16 offsets slice the same characters in JavaScript and Java."""

    start: int
    end: int
    start_utf16: int
    end_utf16: int
    text: str
    label: str
    score: float
    aspect: Aspect | None = None  # Only a tagger gives one.
    topic: str | None = None  # The keyword of what it is about.


@dataclass(frozen=True)
class Keyword:
    """An opinion word, or the thing that an opinion is about. A result lists it once for each label.

    `weight` is in (0, 1], relative to the review's strongest keyword. The span is its strongest occurrence.
    """

    keyword: str
    kind: KeywordKind
    label: str
    weight: float
    start: int
    end: int


@dataclass(frozen=True)
class Sentence:
    """A stretch explained on its own. With Shapley values and LRP its words add up to `score` - `base`."""

    start: int
    end: int
    score: float
    base: float


@dataclass(frozen=True)
class Words:
    """Columns with one entry a word."""

    start: list[int]
    end: list[int]
    value: list[float]
    smoothed: list[float]


@dataclass(frozen=True)
class LabelValues:
    """The explanation of one label."""

    label: str
    score: float
    sentences: list[Sentence]
    value: list[float]


@dataclass(frozen=True)
class Span:
    """A range of the text."""

    start: int
    end: int


@dataclass(frozen=True)
class Result:
    """A review, its label, and the words behind the label. Scores and values are on the logit scale."""

    schema: Literal[1]
    id: Id
    product_id: Id | None
    timestamp: datetime | None
    text: str
    language: str
    status: Status
    label: str | None
    score: float | None
    probabilities: dict[str, float]
    highlights: list[Highlight]
    keywords: list[Keyword]
    sentences: list[Sentence]
    words: Words
    model: ModelRef | None
    method: Method | None
    evaluations: int
    labels: list[LabelValues] | None = None  # A multi-label model's predictions, and any --classes.
    covered: Span | None = None  # With status "partial" only.
    source: Source | None = None

    def _repr_html_(self) -> str:
        from reviewlens.marked import marked_html

        return marked_html(self)
