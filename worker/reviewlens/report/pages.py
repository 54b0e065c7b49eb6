"""The sampled reviews, each with all that its own page shows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

import orjson

from reviewlens.highlight.keywords import forms_of
from reviewlens.marked import Explanation, explanations, verdict
from reviewlens.messages import Keyword, Result
from reviewlens.report.heat import Groups, HeatMap, find_cnns, heat_map
from reviewlens.report.quotes import Key, Mark
from reviewlens.report.settings import ReportSettings
from reviewlens.report.store import Store, product_of
from reviewlens.report.summary import review_summary
from reviewlens.stats.totals import Totals
from reviewlens.stats.windows import window_of
from reviewlens.text import Document, segment

T = TypeVar("T")

# Long reviews make the sample smaller, rather than the file larger.
BYTES_A_PAGE = 5_000
LEAST_BYTES = 10_000_000


@dataclass(frozen=True)
class CountedKeyword(Keyword):
    """A review's keyword, with how often it is in that review, and in how many reviews."""

    times: int
    reviews: int


@dataclass(frozen=True)
class ReviewPage:
    """Offsets are code points."""

    id: str
    product: str | None
    date: str | None
    language: str
    text: str
    label: str | None
    score: float
    verdict: str
    model: str | None
    method: str | None
    summary: list[str]
    highlights: list[Mark]
    keywords: list[CountedKeyword]
    words: list[str]
    explanations: list[Explanation]
    heat: HeatMap | None


def review_pages(
    store: Store, featured: list[str], whole: Totals, settings: ReportSettings
) -> Iterator[ReviewPage]:
    """Pages for as much of the sample as fits its bytes. `featured` products get half of the places."""
    room = max(BYTES_A_PAGE * settings.sample, LEAST_BYTES)
    sample = list(_within(room, store.sample(featured, settings.sample), lambda result: 2 * len(result.text)))
    cnns = find_cnns({result.model for result in sample if result.model}, settings.model)
    groups = {model: Groups(store.results(model), sample) for model in cnns}
    reviews = {(keyword.keyword, keyword.kind): keyword.reviews for keyword in whole.keywords}

    def page_of(result: Result) -> ReviewPage:
        page = _page(result, segment(result.text, result.language, casual=True), reviews, settings)
        if result.model and result.model in cnns:
            return replace(page, heat=heat_map(result, cnns[result.model], groups[result.model]))
        return page

    return _within(room, map(page_of, sample), lambda page: len(orjson.dumps(page)))


def _within(room: int, items: Iterator[T], size: Callable[[T], int]) -> Iterator[T]:
    """The first items, while their sizes fit."""
    for item in items:
        room -= size(item)
        if room < 0:
            return
        yield item


def _page(
    result: Result, document: Document, reviews: dict[Key, int], settings: ReportSettings
) -> ReviewPage:
    keywords = [
        CountedKeyword(**vars(k), times=_times(k, document), reviews=reviews.get((k.keyword, k.kind), 1))
        for k in sorted(result.keywords, key=lambda keyword: -keyword.weight)
    ]
    spans = zip(result.words.start, result.words.end, strict=True)
    return ReviewPage(
        id=str(result.id),
        product=product_of(result),
        date=window_of(result.timestamp, "day", settings.zone) if result.timestamp else None,
        language=result.language,
        text=result.text,
        label=result.label,
        score=result.score or 0,
        verdict=verdict(result),
        model=result.model.name if result.model else None,
        method=result.method,
        summary=review_summary(result),
        highlights=[Mark(each.start, each.end, each.label) for each in result.highlights],
        keywords=keywords,
        words=[result.text[start:end] for start, end in spans],
        explanations=explanations(result),
        heat=None,
    )


def _times(keyword: Keyword, document: Document) -> int:
    """How often the words of the keyword's span occur in the review, in any of their forms."""
    forms, words = forms_of(document.language), document.words
    if keyword.kind == "topic":
        stems = [forms.topic([word]) or word.form.lower() for word in words]
    else:
        stems = [forms.opinion([word], 0, 1) for word in words]
    spans = zip(stems, document.starts, document.ends, strict=True)
    phrase = [stem for stem, start, end in spans if start < keyword.end and end > keyword.start]
    return max(sum(stems[at : at + len(phrase)] == phrase for at in range(len(stems)) if phrase), 1)
