"""Excerpts from reviews outside the sample, so that every listed keyword leads to some of its reviews."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from reviewlens.messages import KeywordKind, Result
from reviewlens.report.store import Store, product_of
from reviewlens.stats.mentions import Contribution

QUOTES = 2
CONTEXT_CHARACTERS = 70

Key = tuple[str, KeywordKind]


@dataclass(frozen=True)
class Mark:
    """A highlight, as the page needs it."""

    start: int
    end: int
    label: str


@dataclass(frozen=True)
class Quote:
    """The words around a keyword. Offsets are into this `text`, and `label` is the keyword's."""

    id: str
    product: str | None
    date: str | None
    language: str
    text: str
    highlights: list[Mark]
    start: int
    end: int
    label: str


class Quotes:
    """Is shown each review of an overview, and tops each keyword's label up to QUOTES of them."""

    def __init__(self, wanted: set[tuple[Key, str]], sampled: set[str]) -> None:
        self._wanted = wanted
        self._sampled = sampled
        self._in_sample: Counter[tuple[Key, str]] = Counter()
        self._best: dict[tuple[Key, str], list[tuple[int, str, str | None, int, int]]] = defaultdict(list)

    def consider(self, review: Contribution) -> None:
        id = str(review.id)
        for keyword, kind, label, weight, start, end in review.keywords:
            if (key := ((keyword, kind), label)) not in self._wanted:
                continue
            if id in self._sampled:
                self._in_sample[key] += 1
            else:
                insort(self._best[key], (-weight, id, review.window, start, end))
                del self._best[key][QUOTES:]

    def read(self, store: Store) -> Iterator[tuple[Key, Quote]]:
        """The strongest mentions."""
        for (key, label), best in sorted(self._best.items()):
            for _, id, day, start, end in best[: max(QUOTES - self._in_sample[key, label], 0)]:
                yield key, _quote(store.result(id), day, start, end, label)


def _quote(result: Result, day: str | None, start: int, end: int, label: str) -> Quote:
    """Cut between words, so that no grapheme is split."""
    first = min((at for at in result.words.start if start - CONTEXT_CHARACTERS <= at <= start), default=start)
    last = max((at for at in result.words.end if end <= at <= end + CONTEXT_CHARACTERS), default=end)
    before = "…" if any(at < first for at in result.words.start[:1]) else ""
    after = "…" if any(at > last for at in result.words.end[-1:]) else ""
    shift = len(before) - first
    marks = [
        Mark(max(each.start, first) + shift, min(each.end, last) + shift, each.label)
        for each in result.highlights
        if each.start < last and each.end > first
    ]
    text = f"{before}{result.text[first:last]}{after}"
    return Quote(
        str(result.id),
        product_of(result),
        day,
        result.language,
        text,
        marks,
        start + shift,
        end + shift,
        label,
    )
