"""The figures of one product, or of all."""

from collections import Counter
from dataclasses import dataclass
from heapq import nsmallest
from itertools import chain, combinations

from reviewlens.marked import CLASS_COLOURS, SENTIMENT_COLOURS, are_sentiments
from reviewlens.messages import NEGATIVE, POSITIVE
from reviewlens.report.quotes import Key, Quote, Quotes
from reviewlens.report.ranking import least_support, rank
from reviewlens.report.store import Store
from reviewlens.report.summary import overview_summary
from reviewlens.report.timeline import Timeline, timeline
from reviewlens.report.totals import ordered
from reviewlens.stats.totals import Totals

MAX_LINKS = 800
MAX_RANKED_LABELS = 200
MAX_RANKED_LABELS_A_PRODUCT = 8


@dataclass(frozen=True)
class ListedKeyword:
    """A keyword's total. Here, as all over the page's data, pairs stand in for maps, to keep their order."""

    keyword: str
    kind: str
    reviews: int
    labels: list[tuple[str, int]]
    weight: float
    quotes: list[Quote]


@dataclass(frozen=True)
class Overview:
    """`words`, `topics` and `links` hold positions in `keywords`. A link ends with its shared reviews."""

    product: str | None
    name: str
    reviews: int
    labels: list[tuple[str, int]]
    columns: list[str]
    summary: list[str]
    timeline: Timeline | None
    keywords: list[ListedKeyword]
    words: list[tuple[str, list[int]]]
    topics: list[int]
    links: list[tuple[int, int, int]]


def overview(
    store: Store, product: str | None, name: str, totals: Totals, whole: Totals, sampled: set[str]
) -> Overview:
    """`totals` are those of `product`, and `whole` those of all products, for which `product` is None."""
    labels = ordered(totals.labels)
    if are_sentiments(whole.labels):
        ranked, columns, named = list(SENTIMENT_COLOURS), [POSITIVE, NEGATIVE], list(SENTIMENT_COLOURS)
    else:
        most = MAX_RANKED_LABELS if product is None else MAX_RANKED_LABELS_A_PRODUCT
        ranked = [label for label, _ in labels[:most]]
        columns, named = ranked[:2], [label for label, _ in ordered(whole.labels)[: len(CLASS_COLOURS)]]
    rankings = rank(totals, ranked)
    keywords = {(k.keyword, k.kind): k for k in chain(rankings.topics, *rankings.words.values())}
    places = {key: place for place, key in enumerate(keywords)}

    days: Counter[tuple[str | None, str | None]] = Counter()
    pairs: Counter[tuple[int, int]] = Counter()
    wanted = {
        (key, label) for key, keyword in keywords.items() for label in keyword.labels if label in ranked
    }
    quotes = Quotes(wanted, sampled)
    for review in store.contributions(product):
        days[review.window, review.label] += 1
        pairs.update(combinations(sorted({places[k[:2]] for k in review.keywords if k[:2] in places}), 2))
        quotes.consider(review)

    quoted: dict[Key, list[Quote]] = {key: [] for key in keywords}
    for key, quote in quotes.read(store):
        quoted[key].append(quote)
    links = [(*pair, shared) for pair, shared in pairs.items() if shared >= least_support(totals)]
    over_time = timeline(days, named)
    return Overview(
        product=product,
        name=name,
        reviews=totals.reviews,
        labels=labels,
        columns=columns,
        summary=overview_summary(totals, whole, rankings, columns, over_time),
        timeline=over_time,
        keywords=[
            ListedKeyword(k.keyword, k.kind, k.reviews, ordered(k.labels), k.weight, quoted[key])
            for key, k in keywords.items()
        ],
        words=[(label, [places[k.keyword, k.kind] for k in each]) for label, each in rankings.words.items()],
        topics=[places[k.keyword, k.kind] for k in rankings.topics],
        links=nsmallest(MAX_LINKS, links, key=lambda link: (-link[2], link)),
    )
